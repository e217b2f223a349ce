version: 1
name: Tic-tac-toe

world: {moves: 0}
events:
  - {event: move, set: {moves: moves + 1}}

# The program states each goal before the move that is to satisfy it, so postconditions wait.
# What makes a move forcing or a fork is for oracle.py to say.
goals:
  Play like an expert:
    post: winner != "O"
  Make a random first move:
    pre: moves == 0
  Reply to a fatal second move with a forcing move:
    pre: moves == 2
    check: after
  Reply to a safe second move:
    pre: moves == 2
    check: after
  Create a fork: {check: after}
  Make a winning move:
    post: winner == "X"
    check: after
  Block a threat: {check: after}
  Make a safe move: {check: after}

plans:
  - name: expert
    goal: Play like an expert
    sequence:
      - Make a random first move
      - alternation:
          - goal: Punish a fatal second move
            sequence: [Reply to a fatal second move with a forcing move, Finish the game]
          - goal: Hold a safe game
            sequence: [Reply to a safe second move, Finish the game]
  - goal: Finish the game
    iteration:
      - alternation: [Make a winning move, Block a threat, Create a fork, Make a safe move]
    min: 1
    max: 3
