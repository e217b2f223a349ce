version: 1
name: Refunds
goals:
  Greet:
  Check the order:
  Check the customer:
  Pay:
    post: paid == price
  Decline:
plans:
  - goal: Handle a request
    sequence:
      - Greet
      - goal: Make sure
        permutation: [Check the order, Check the customer]
      - alternation: [Pay, Decline]
