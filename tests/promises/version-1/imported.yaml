version: 1
name: Door
measure: risk
cost:
  case: 1
  step: 1
variables:
  knocks: 0
start: door
states:
  door:
    origin:
    - model: Door
      id: v0
      name: door
    events:
    - event: knock
      to: door
      actions:
      - knocks = knocks + 1
      origin:
        model: Door
        id: e0
        name: knock
    - event: open
      to: hall
      guard: knocks >= 2
      tags:
      - R1
      origin:
        model: Door
        id: e1
        name: open
  hall:
    origin:
    - model: Door
      id: v1
      name: hall
    events: []
