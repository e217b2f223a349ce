version: 1
important:
- password
ambivalent:
- action
