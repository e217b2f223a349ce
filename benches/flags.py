"""Plans a GraphWalker model with far too many situations to list, and checks each case.

Usage: python3 benches/flags.py. The model is generated in the shape of an industrial one: 18 linked
models and 260 edges, of which 61 have guards over 50 flags. Most flags allow an action once, some
are calculated from others, and logging out waits for twelve of them.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

MODELS, EDGES, GUARDS, FLAGS, BEFORE_LOGOUT = 18, 260, 61, 50, 12
MAX_MEGABYTES = 500

Json = dict[str, Any]


class Page:
    """One model: the vertex `home`, and loops of edges that come back to it."""

    def __init__(self, number: int) -> None:
        self.name = f"Page{number}"
        self.vertices: list[Json] = [{"id": "home", "name": "v_Home", "sharedState": self.name}]
        self.edges: list[Json] = []
        self.actions: list[str] = []

    def vertex(self, shared: str | None = None) -> str:
        name = f"v{len(self.vertices)}"
        self.vertices.append({"id": name, "name": name, "sharedState": shared})
        return name

    def edge(self, source: str, target: str, guard: str = "", action: str = "") -> None:
        name = f"e{len(self.edges)}"
        ends = {"sourceVertexId": source, "targetVertexId": target}
        self.edges.append({"id": name, "name": name, **ends, "guard": guard, "actions": [action]})

    def loop(self, source: str, target: str, guard: str = "", action: str = "") -> None:
        middle = self.vertex()
        self.edge(source, middle, guard)
        self.edge(middle, target, action=action)

    def model(self) -> Json:
        parts = {"vertices": self.vertices, "edges": self.edges, "actions": self.actions}
        return {"name": self.name, "generator": "random(edge_coverage(100))", **parts}


def generated(seed: int) -> list[Json]:
    draw = random.Random(seed)
    pages = [Page(number) for number in range(MODELS)]
    for number, page in enumerate(pages[1:], 1):
        parent = pages[draw.randrange(min(number, 5))]
        parent.edge("home", parent.vertex(page.name))
        page.edge("home", page.vertex(parent.name))
    calculated = GUARDS - FLAGS - 1
    owners = [draw.choice(pages) for _ in range(FLAGS - calculated)]
    flags = [f"global.may{number}" for number in range(len(owners))]
    for flag, page in zip(flags, owners, strict=True):
        pages[0].actions.append(f"{flag} = true")
        page.loop("home", "home", flag, f"{flag} = false")
    for number in range(calculated):
        page, done = draw.choice(pages), f"global.done{number}"
        pages[0].actions.append(f"{done} = false")
        first, second, third = draw.sample(flags, 3)
        page.loop("home", "home", third, f"{done} = !{first} && !{second}")
        page.loop("home", "home", done)
    used_up = " && ".join(f"!{flag}" for flag in draw.sample(flags, BEFORE_LOGOUT))
    pages[0].loop("home", "home", used_up)
    while sum(len(page.edges) for page in pages) < EDGES:
        page = draw.choice(pages)
        own = [it["id"] for it in page.vertices if it["sharedState"] in (None, page.name)]
        page.loop(draw.choice(own), "home")
    models = [page.model() for page in pages]
    models[0]["startElementId"] = "home"
    return models


def holds(conjunction: str, flags: dict[str, bool]) -> bool:
    values = {"true": True, "false": False, "": True, **flags}
    parts = (part.strip() for part in conjunction.split("&&"))
    return all(values[part.lstrip("!")] != part.startswith("!") for part in parts)


def walk(models: list[Json], case: list[tuple[str, str]]) -> None:
    """Exits unless the edges, each given by its model and id, can be walked from the start."""
    flags: dict[str, bool] = {}
    actions, at = models[0]["actions"], ("Page0", models[0]["vertices"][0])
    for name, edge_id in case:
        for target, _, value in (action.partition(" = ") for action in actions if action):
            flags[target] = holds(value, flags)
        [model] = [it for it in models if it["name"] == name]
        [edge] = [it for it in model["edges"] if it["id"] == edge_id]
        vertices = {it["id"]: it for it in model["vertices"]}
        source = vertices[edge["sourceVertexId"]]
        can_jump = source["sharedState"] and source["sharedState"] == at[1]["sharedState"]
        if not ((name, source) == at or can_jump) or not holds(edge["guard"], flags):
            sys.exit(f"{name}.{edge_id} cannot be taken in {case}")
        actions, at = edge["actions"], (name, vertices[edge["targetVertexId"]])


def timed(*command: str | Path) -> tuple[str, float]:
    began = time.perf_counter()
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    return done.stdout, time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--scentree", type=Path, default=Path(__file__).parents[1] / "target/release/scentree"
    )
    args = parser.parse_args()
    models = generated(args.seed)
    with tempfile.TemporaryDirectory() as scratch:
        source, imported = Path(scratch, "pages.json"), Path(scratch, "model.json")
        source.write_text(json.dumps({"models": models}), encoding="utf-8")
        _, importing = timed(args.scentree, "import", source, "-o", imported)
        text, planning = timed(args.scentree, "plan", imported, "--must", "all", "--format", "json")
        states = json.loads(imported.read_text(encoding="utf-8"))["states"]
    plan, edges = json.loads(text), {}
    for name, state in states.items():
        for event in state["events"]:
            origin = event["origin"]
            edges[event.get("id", f"{name}/{event['event']}")] = (origin["model"], origin["id"])
    cases = [[edges[step] for step in case["path"]] for case in plan["cases"]]
    for case in cases:
        walk(models, case)
    covered = len({edge for case in cases for edge in case})
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"edges   {covered} of {len(edges)} in {len(cases)} cases, all walked")
    print(f"cost    {plan['cost']:g}; no plan costs less than {plan['bound']:g}")
    print(f"time    {importing:.1f} s to import, {planning:.1f} s to plan")
    print(f"memory  {megabytes:.0f} MB")
    sys.exit(covered < len(edges) or megabytes > MAX_MEGABYTES)


if __name__ == "__main__":
    main()
