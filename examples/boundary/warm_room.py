"""The warm-room rule, written by hand, as a system for the tests of warm-room.yaml."""

import json
import sys

Relations = dict[str, list[list[str]]]


def warm_rooms(holds: Relations, not_holds: Relations) -> list[str]:
    placed = [
        (thing, room) for thing, room in holds.get("in", []) if [thing] in holds.get("light", [])
    ]
    with_warm = {room for light, room in placed if [light] in holds.get("warm", [])}
    with_other = {room for light, room in placed if [light] in not_holds.get("warm", [])}
    return sorted(with_warm - with_other)


for line in sys.stdin:
    scenario = json.loads(line).get("findings", {})
    rooms = warm_rooms(scenario.get("holds", {}), scenario.get("not_holds", {}))
    print(json.dumps({"solutions": rooms}), flush=True)
