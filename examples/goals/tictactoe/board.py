"""The rules of tic-tac-toe. A board is nine marks, row by row, and X moves first."""

from functools import cache

EMPTY = "." * 9
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def place(board: str, cell: int, mark: str) -> str:
    return board[:cell] + mark + board[cell + 1 :]


def free(board: str) -> list[int]:
    return [cell for cell, mark in enumerate(board) if mark == "."]


def winner(board: str) -> str | None:
    marks = (board[a] for a, b, c in LINES if board[a] == board[b] == board[c] != ".")
    return next(marks, None)


def threats(board: str, mark: str) -> list[int]:
    """The cells at which `mark` would win."""
    return [cell for cell in free(board) if winner(place(board, cell, mark)) == mark]


def forks(board: str) -> list[int]:
    """The cells at which X would make two threats."""
    return [cell for cell in free(board) if len(threats(place(board, cell, "X"), "X")) > 1]


@cache
def value(board: str) -> int:
    """How the game ends if both play perfectly: 1 if X wins, -1 if O does, and else 0."""
    if winner(board) or not free(board):
        return {"X": 1, "O": -1, None: 0}[winner(board)]
    mark, best = ("X", max) if len(free(board)) % 2 else ("O", min)
    return best(value(place(board, cell, mark)) for cell in free(board))
