"""Compares `plan --from` with HiGHS on the 2,051 cases of d3web's dano rule base, in one run.

Usage: python3 benches/choosing.py dano-2051-cases.zip
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import highs
import selection
from selection import Run, aim

Json = dict[str, Any]
# The numbers of a case's events.
Walk = tuple[int, ...]

COST = ("--cost", "case=0,step=1")
TARGETS = (0.5, 0.8, 0.95, 1.0)
# Half a percent and two percent of the suite's steps.
BUDGETS = (167, 670)


class Interviews:
    """The suite, and the state model whose state is the pending question."""

    def __init__(self, cases: Path, folder: Path) -> None:
        self.model, imported = folder / "model.json", folder / "imported.json"
        call("import", cases, "-o", imported)
        call("import", imported, "--as", "model", "--by-question", "-o", self.model)
        model = json.loads(self.model.read_bytes())
        self.start, self.cases = model["start"], json.loads(imported.read_bytes())["cases"]
        self.events: list[Json] = []
        self.exits: dict[str, list[int]] = {}
        for name, state in model["states"].items():
            for event in (state or {}).get("events", []):
                self.exits.setdefault(name, []).append(len(self.events))
                self.events.append(event)
        nodes = json.loads(call("score", self.model, "--format", "json"))["nodes"]
        assert [node["event"] for node in nodes] == [event["event"] for event in self.events]
        self.gains = [node["gain"] for node in nodes]
        numbers = {node["id"]: number for number, node in enumerate(nodes)}
        listed = json.loads(call("plan", self.model, "--from", imported, "--format", "json"))
        paths = {case["id"]: case["path"] for case in listed["cases"]}
        self.walks = [tuple(numbers[it] for it in paths[case["id"]]) for case in self.cases]
        assert all(
            [self.events[event]["findings"] for event in walk]
            == [step["findings"] for step in case["steps"]]
            for walk, case in zip(self.walks, self.cases, strict=True)
        )

    def allow_a_second(self) -> None:
        """Lets another interview follow. The suite has every single one, so more cases need two."""
        model = json.loads(self.model.read_bytes())
        again = {"stop": "50%", "events": [{"event": "again", "impact": 1, "to": self.start}]}
        ends = {name: again for name in model["states"] if name not in self.exits}
        model |= {"states": model["states"] | ends, "horizon": 2 * max(map(len, self.walks)) + 1}
        self.model.write_text(json.dumps(model))

    def pairs(self, count: int) -> list[Json]:
        """Seeded cases of two interviews each."""
        draw = random.Random(0)
        paths = [[{"event": self.events[it]["event"]} for it in walk] for walk in self.walks]
        return [
            {
                "id": f"pair {it}",
                "steps": [*draw.choice(paths), {"event": "again"}, *draw.choice(paths)],
            }
            for it in range(count)
        ]


def call(*args: str | Path) -> bytes:
    return subprocess.run([selection.SCENTREE, *args], capture_output=True, check=True).stdout


def requests() -> Iterator[tuple[tuple[str, str], float | None, int | None]]:
    for share in TARGETS:
        yield ("--target", "max" if share == 1 else f"{share:.0%}"), share, None
    for budget in BUDGETS:
        yield ("--budget", str(budget)), None, budget


def choose(interviews: Interviews, suite: Path, *flags: str, repeats: int = 3) -> Run:
    return selection.plan(interviews.model, "--from", str(suite), *COST, *flags, repeats=repeats)


def against_highs(interviews: Interviews, suite: Path) -> None:
    ratios, same = [], []
    for flags, share, budget in requests():
        ours = choose(interviews, suite, *flags)
        theirs = highs.solve_sets(interviews.walks, interviews.gains, share, budget)
        value = ours.plan["cost"] if budget is None else ours.plan["confidence"]
        best = theirs.cost if budget is None else 1 - theirs.cost / highs.SCALE
        ratios.append(theirs.seconds / ours.solve)
        same.append(abs(value - best) < 1e-8)
        print(
            f"      {' '.join(flags)}: {value:g} ({ours.plan['status']}, bound"
            f" {ours.plan['bound']:g}), solve {ours.solve:.3f} s, process {ours.whole:.2f} s;"
            f" HiGHS {best:g} in {theirs.seconds:.2f} s; ratio {ratios[-1]:.1f}",
            flush=True,
        )
    aim(f"{sum(same)} of {len(same)} choices are as good as HiGHS's", all(same))
    text = f"the solve is {min(ratios):.1f} to {max(ratios):.1f} times shorter"
    aim(f"{text}, in the median {median(ratios):.1f} (10)", min(ratios) >= 10)


def ten_times(interviews: Interviews, small: Path, large: Path) -> None:
    ratios = []
    for strength in ("1", "2"):
        for flags, _, _ in requests():
            request = [*flags, "--strength", strength, *["--of-ceiling"] * ("%" in flags[1])]
            few, many = (choose(interviews, suite, *request, repeats=1) for suite in (small, large))
            ratios.append(many.whole / few.whole)
            print(
                f"      {' '.join(request)}: process {few.whole:.2f} and {many.whole:.2f} s,"
                f" solve {few.solve:.3f} and {many.solve:.3f} s,"
                f" {few.megabytes:.0f} and {many.megabytes:.0f} MB; {gap(few)} and {gap(many)}",
                flush=True,
            )
    text = f"ten times the candidates take {min(ratios):.1f} to {max(ratios):.1f} times as long"
    aim(f"{text} (15)", max(ratios) <= 15)


def gap(run: Run) -> str:
    value = run.plan["confidence" if run.plan["bound"] <= 1 else "cost"]
    is_proved = run.plan["status"] == "optimal"
    return "proved" if is_proved else f"a gap of {abs(run.plan['bound'] - value) / value:.2%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--scentree", type=Path, default=selection.SCENTREE)
    args = parser.parse_args()
    selection.SCENTREE = args.scentree.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small.json"), Path(scratch, "large.json")
        interviews = Interviews(args.cases, Path(scratch))
        small.write_text(json.dumps({"cases": interviews.cases}))
        against_highs(interviews, small)
        interviews.allow_a_second()
        small.write_text(json.dumps({"cases": interviews.pairs(len(interviews.cases))}))
        large.write_text(json.dumps({"cases": interviews.pairs(10 * len(interviews.cases))}))
        ten_times(interviews, small, large)


if __name__ == "__main__":
    main()
