"""Plays X against an opponent who blocks and wins when it can, and otherwise moves at random."""

import argparse
import random

from board import EMPTY, forks, free, place, threats, value, winner

CORNERS, CENTRE = (0, 2, 6, 8), 4


def safe_replies(first: int) -> set[int]:
    """The expert's table: the second moves that do not lose."""
    if first == CENTRE:
        return set(CORNERS)
    if first in CORNERS:
        return {CENTRE}
    neighbours = {first - 1, first + 1} if first in (1, 7) else {first - 3, first + 3}
    return {CENTRE, 8 - first, *neighbours}


def best(board: str, cells: list[int]) -> list[int]:
    values = {cell: value(place(board, cell, "X")) for cell in cells}
    return [cell for cell in cells if values[cell] == max(values.values())]


def second_moves(board: str, is_confused: bool) -> list[int]:
    is_safe = board.index("O") in safe_replies(board.index("X"))
    if is_safe != is_confused:
        # <goal name="Reply to a safe second move"/>
        return best(board, free(board))
    # <goal name="Reply to a fatal second move with a forcing move"/>
    return best(board, [cell for cell in free(board) if threats(place(board, cell, "X"), "X")])


def machine_moves(board: str, level: str) -> list[int]:
    if board == EMPTY:
        # <goal name="Make a random first move"/>
        return free(board)
    if level != "intermediate" and board.count("X") == 1:
        return second_moves(board, level == "confused")
    if cells := threats(board, "X"):
        # <goal name="Make a winning move"/>
        return cells
    blocks = threats(board, "O")
    if cells := [cell for cell in forks(board) if blocks in ([], [cell])]:
        # <goal name="Create a fork"/>
        return cells
    if blocks:
        # <goal name="Block a threat"/>
        return blocks
    if level == "intermediate":
        # <goal name="Make a random move"/>
        return free(board)
    # <goal name="Make a safe move"/>
    return best(board, free(board))


def play(level: str, seed: int, script: list[int]) -> str:
    board, chance = EMPTY, random.Random(seed)
    while free(board) and not winner(board):
        if len(free(board)) % 2:
            mark, cells = "X", machine_moves(board, level)
        else:
            mark, cells = "O", threats(board, "O") or threats(board, "X") or free(board)
        cell = script.pop(0) if script else chance.choice(cells)
        if cell not in cells:
            raise SystemExit(f"{mark} would not move at {cell}, only at one of {cells}")
        board = place(board, cell, mark)
        # <event name="move" player="{mark}" cell="{cell}"/>
    # <event name="end" winner="{winner(board) or 'nobody'}"/>
    return board


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("level", choices=["expert", "intermediate", "confused"])
    parser.add_argument("moves", type=int, nargs="*", help="how chance falls: cells from 0 to 8")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    board = play(args.level, args.seed, args.moves)
    print(board[:3], board[3:6], board[6:], sep="\n")


if __name__ == "__main__":
    main()
