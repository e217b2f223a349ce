# Every answer counts for the fruits that it fits, and against the others.
name: Fruit by scores

inputs:
  peel: [eaten, removed]
  size: [small, medium, large]
  colour: [red, yellow, green]
  shape: [round, oval, long]
  taste: [sweet, sour]

solutions: [apple, banana, cherry, lemon]

rules:
  - {if: peel == eaten, score: {apple: P4, banana: N4, cherry: P4, lemon: N4}}
  - {if: peel == removed, score: {apple: N4, banana: P4, cherry: N4, lemon: P4}}
  - {if: size == small, score: {apple: N4, banana: N4, cherry: P4, lemon: N4}}
  - {if: size == medium, score: {apple: P4, banana: N4, cherry: N4, lemon: P4}}
  - {if: size == large, score: {apple: N4, banana: P4, cherry: N4, lemon: N4}}
  - {if: colour == red, score: {apple: N4, banana: N4, cherry: P4, lemon: N4}}
  - {if: colour == yellow, score: {apple: N4, banana: P4, cherry: N4, lemon: P4}}
  - {if: colour == green, score: {apple: P4, banana: N4, cherry: N4, lemon: N4}}
  - {if: shape == round, score: {apple: P4, banana: N4, cherry: P4, lemon: N4}}
  - {if: shape == oval, score: {apple: N4, banana: N4, cherry: N4, lemon: P4}}
  - {if: shape == long, score: {apple: N4, banana: P4, cherry: N4, lemon: N4}}
  - {if: taste == sweet, score: {apple: N4, banana: P4, cherry: P4, lemon: N4}}
  - {if: taste == sour, score: {apple: P4, banana: N4, cherry: N4, lemon: P4}}
