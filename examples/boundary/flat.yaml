# A scenario for adjacent.yaml, from the same paper.
version: 1
objects: [kitchen, lounge, study]
holds:
  adjacent: [[lounge, study], [lounge, kitchen]]
