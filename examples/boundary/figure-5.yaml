# Figure 5 of J. F. Allen, "Maintaining Knowledge about Temporal Intervals" (1983). Every three of
# the intervals can be placed, but not all four.
version: 1
name: Allen's Figure 5
calculus: allen
edges:
  - [D, A, starts | meets]
  - [D, B, overlaps]
  - [D, C, starts | meets]
  - [A, B, during | contains]
  - [B, C, during | contains]
  - [A, C, finishes | finished by]
