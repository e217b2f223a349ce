version: 1
name: A stand-in system
inputs:
  password:
  - right
  - wrong
  action:
  - pay
  - sign out
solutions:
- paid
- refused
- signed in
ask:
- password
- action
rules:
- id: r1
  if: password == right
  unless: action == "sign out"
  rate:
    signed in: established
- id: r2
  if: password == right and action == pay
  rate:
    paid: excluded
- id: r3
  if: password == wrong
  rate:
    refused: established
