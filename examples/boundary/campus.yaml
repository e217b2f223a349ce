version: 1
name: Campus
calculus: rcc8
edges:
  - [lab, library, NTPP]
  - [library, campus, TPP | NTPP]
  - [campus, river, EC]
  - [lab, river]
