# Each case has every answer, so that it suits any rule base for the task.
name: Fruit
similarity: plain
cases:
  - id: apple
    steps:
      - findings: {peel: eaten, size: medium, colour: green, shape: round, taste: sour}
        expect: [apple]
  - id: banana
    steps:
      - findings: {peel: removed, size: large, colour: yellow, shape: long, taste: sweet}
        expect: [banana]
  - id: cherry
    steps:
      - findings: {peel: eaten, size: small, colour: red, shape: round, taste: sweet}
        expect: [cherry]
  - id: lemon
    steps:
      - findings: {peel: removed, size: medium, colour: yellow, shape: oval, taste: sour}
        expect: [lemon]
