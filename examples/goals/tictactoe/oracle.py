"""Judges X's moves by searching the whole game, and not by the expert's table."""

import json
import sys
from collections.abc import Callable

from board import EMPTY, place, threats, value

# What must hold of the boards before and after X's move, and what it means if it does not.
CLAIMS: dict[str, tuple[Callable[[str, str], bool], str]] = {
    "Reply to a fatal second move with a forcing move": (
        lambda _, after: bool(threats(after, "X")) and value(after) == 1,
        "the move does not force a win",
    ),
    "Reply to a safe second move": (
        lambda before, after: value(before) == value(after) == 0,
        "the second move was fatal, or the reply is",
    ),
    "Create a fork": (lambda _, after: len(threats(after, "X")) > 1, "it is no fork"),
    "Block a threat": (lambda _, after: not threats(after, "O"), "O still threatens to win"),
    "Make a safe move": (lambda _, after: value(after) >= 0, "O can force a win"),
}


def main() -> None:
    games: dict[str, list[str]] = {}
    for request in map(json.loads, sys.stdin):
        reply: dict[str, object] = {}
        if request["op"] == "reset":
            games[request["session"]] = [EMPTY]
        boards = games[request["session"]]
        if request["op"] == "event" and request["event"]["event"] == "move":
            boards.append(place(boards[-1], request["event"]["cell"], request["event"]["player"]))
        if request.get("condition") == "post" and request["goal"] in CLAIMS:
            claim, reason = CLAIMS[request["goal"]]
            last = len(boards) - 1 - len(boards) % 2  # X makes the odd moves.
            reply = {"holds": claim(boards[last - 1], boards[last]), "reason": reason}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
