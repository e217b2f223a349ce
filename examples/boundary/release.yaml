version: 1
name: Release day
calculus: allen
edges:
  - [build, tests, before | meets]
  - [tests, freeze, during | finishes]
  - [freeze, rollout, meets]
  - [build, freeze, overlaps | starts | after]
