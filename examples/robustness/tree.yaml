# Two questions name a fruit, and the first answer chooses the second question.
name: Fruit by a decision tree

inputs:
  peel: [eaten, removed]
  size: [small, medium, large]
  colour: [red, yellow, green]
  shape: [round, oval, long]
  taste: [sweet, sour]

solutions: [apple, banana, cherry, lemon]

ask: peel

rules:
  - {if: peel == eaten, ask: colour}
  - {if: peel == removed, ask: shape}
  - {if: colour == green, rate: {apple: established}}
  - {if: colour == red, rate: {cherry: established}}
  - {if: shape == long, rate: {banana: established}}
  - {if: shape == oval, rate: {lemon: established}}
