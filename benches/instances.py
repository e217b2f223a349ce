"""Seeded models for the benchmark, and their gains, worked out without scentree."""

import json
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CASE, STEP, WRITE = 10, 2, 5
IMPACTS = {"low": 1, "medium": 10, "high": 100, "critical": 1000}


@dataclass
class Event:
    """A step from one place to another. In a tree, event i leads to place i + 1."""

    source: int
    target: int
    count: float
    impact: float
    step: int
    unknown: bool = False
    gain: float = 0.0


def random_tree(size: int, seed: int) -> list[Event]:
    """Grows by giving a random leaf two to five events; one node in ten has an unknown class."""
    rng = random.Random(seed)
    events: list[Event] = []
    leaves = [0]
    while len(events) < size:
        index = rng.randrange(len(leaves))
        leaves[index], leaves[-1] = leaves[-1], leaves[index]
        place = leaves.pop()
        kinds = [False] * rng.randint(2, 5) + [True] * (rng.random() < 0.1)
        for unknown in kinds[: size - len(events)]:
            count = rng.randint(1, 5 if unknown else 100)
            impact = round(10 ** rng.uniform(0, 3), 1)
            step = rng.randint(1, 9) if rng.random() < 0.3 else STEP
            events.append(Event(place, len(events) + 1, count, impact, step, unknown))
            if not unknown:
                leaves.append(len(events))
    totals = totals_by_place(events, {})
    reach = [1.0]
    for event in events:
        reach.append(reach[event.source] * event.count / totals[event.source])
        event.gain = reach[-1] * event.impact
    return normalised(events)


def write_tree(events: list[Event], path: Path, nested: bool) -> None:
    """Writes compact JSON: nested with default ids, or flat with ids and parents."""
    nodes: list[dict[str, Any]] = [{}]
    for index, event in enumerate(events):
        node: dict[str, Any] = {} if nested else {"id": f"n{index + 1}"}
        if nested:
            nodes[event.source].setdefault("events", []).append(node)
        elif event.source > 0:
            node["parent"] = f"n{event.source}"
        node |= {"unknown": True} if event.unknown else {"event": f"e{index + 1}"}
        node |= {"count": event.count, "impact": event.impact}
        if event.step != STEP:
            node["cost"] = event.step
        nodes.append(node)
    model = {"measure": "risk", "cost": {"case": CASE, "step": STEP, "write": WRITE}}
    shape = {"root": nodes[0]} if nested else {"root": {}, "nodes": nodes[1:]}
    path.write_text(json.dumps(model | shape, separators=(",", ":")))


def counted_states(model: dict[str, Any]) -> list[Event]:
    """The events of a state model with counts and named impacts. The start is place 0."""
    names = sorted(model["states"], key=lambda name: name != model["start"])
    places = {name: index for index, name in enumerate(names)}
    events, stops = [], {}
    for name, place in places.items():
        state = model["states"][name]
        stops[place] = state.get("stop", 0)
        written = state.get("events", [])
        largest = max((IMPACTS[each["impact"]] for each in written if "impact" in each), default=0)
        for each in written:
            impact = IMPACTS[each["impact"]] if "impact" in each else largest
            target = places[each["to"]] if "to" in each else len(places)
            events.append(Event(place, target, each["count"], impact, STEP, "to" not in each))
    totals = totals_by_place(events, stops)
    present = [1.0] + [0.0] * len(places)
    for _ in range(model.get("horizon", 100)):
        arriving = [0.0] * len(present)
        for event in events:
            taken = present[event.source] * event.count / totals[event.source]
            arriving[event.target] += taken
            event.gain += taken * event.impact
        present = arriving
    return normalised(events)


def totals_by_place(events: list[Event], stops: dict[int, float]) -> dict[int, float]:
    totals = dict(stops)
    for event in events:
        totals[event.source] = totals.get(event.source, 0) + event.count
    return totals


def normalised(events: list[Event]) -> list[Event]:
    total = sum(event.gain for event in events)
    for event in events:
        event.gain /= total
    return events


def random_states(size: int, counter: int = 0) -> dict[str, Any]:
    """A ring of states with five events each. With a `counter`, one of the five is guarded."""
    rng, count = random.Random(1), size // 5
    states = {}
    for place in range(count):
        targets = [(place + 1) % count, *(rng.randrange(count) for _ in range(4))]
        stop = rng.randint(1, 15)
        events: list[dict[str, Any]] = []
        for number, target in enumerate(targets):
            event = {"event": f"e{number}", "to": f"s{target}", "expect": [f"e{number}"]}
            events.append(event | {"count": 1 + int(100 * rng.random() ** 3)})
            events[-1]["impact"] = rng.choice(["low", "low", "medium", "high"])
        if counter:
            events[1]["actions"], events[2]["actions"] = "n++", "n--"
            events[3]["guard"] = f"n > {rng.randrange(counter)}"
        states[f"s{place}"] = {"stop": stop, "events": events}
    model = {"start": "s0", "cost": {"case": CASE, "step": STEP, "write": WRITE}, "states": states}
    return (
        model | {"variables": {"n": {"start": 0, "min": 0, "max": counter}}} if counter else model
    )


def comb(size: int) -> dict[str, Any]:
    """A spine with a leaf at each joint, so that its cases have far more steps than it has nodes."""
    rng = random.Random(1)
    nodes: list[dict[str, Any]] = []
    for joint in range(size // 2):
        above = {"parent": f"n{joint - 1}"} if joint else {}
        for kind, count, impact in (("n", 9999, 1), ("l", 1, rng.randint(1, 99))):
            nodes.append({"id": f"{kind}{joint}", "event": kind, "count": count, "impact": impact})
            nodes[-1] |= above
    return {"measure": "risk", "root": {}, "nodes": nodes}
