"""Compares scentree's plans with HiGHS's on the same seeded instances, in one run.

    python3 benches/selection.py [trees] [large] [states]

It builds the release binary, and needs the packages of benches/requirements.txt. The state
models are found through SCENTREE_CORPUS.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import highs
import instances
import yaml

ROOT = Path(__file__).resolve().parent.parent
SCENTREE = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "scentree"
SHARES = (0.5, 0.8, 0.95)

# A child's peak memory starts from its parent's, so a small process does the measuring.
STOPWATCH = """
import os, sys, time
begun = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
cpu = usage.ru_utime + usage.ru_stime
megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
print(time.perf_counter() - begun, cpu, megabytes, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""
LOAD = """
import json, sys, time
begun = time.perf_counter()
with open(sys.argv[1]) as file:
    model = json.load(file)
print(time.perf_counter() - begun)
"""


@dataclass
class Run:
    """The median times of a few runs of `scentree plan`."""

    plan: dict[str, Any]
    solve: float
    whole: float
    megabytes: float


def plan(model: Path, *flags: str, repeats: int = 5) -> Run:
    command = [str(SCENTREE), "plan", str(model), "--format", "json", *flags]
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile() as out:
            watched = [sys.executable, "-S", "-c", STOPWATCH, *command]
            done = subprocess.run(watched, stdout=out, stderr=subprocess.PIPE, check=True)
            out.seek(0)
            answer = json.load(out) | {"cases": None}
        seconds, _, megabytes = map(float, done.stderr.split()[-3:])
        runs.append(Run(answer, answer["solve_seconds"], seconds, megabytes))
    solve, whole = median(run.solve for run in runs), median(run.whole for run in runs)
    return Run(runs[0].plan, solve, whole, max(run.megabytes for run in runs))


def plan_tree(model: Path, share: float, repeats: int = 5) -> Run:
    return plan(model, "--target", str(share), "--of-ceiling", repeats=repeats)


def aim(text: str, is_met: bool) -> None:
    print(f"{'met ' if is_met else 'MISS'}  {text}", flush=True)


def trees(folder: Path) -> None:
    same, ratios, wholes = [], [], []
    for size in (1_000, 3_000, 10_000):
        pairs = []
        for seed in range(4):
            events = instances.random_tree(size, seed)
            instances.write_tree(events, folder / "tree.json", nested=seed % 2 == 1)
            ceiling = sum(event.gain for event in events if not event.unknown)
            for share in SHARES:
                ours = plan_tree(folder / "tree.json", share)
                pairs.append((ours, highs.solve_tree(events, share * ceiling)))
        same += [a.plan["cost"] == b.cost and a.plan["status"] == "optimal" for a, b in pairs]
        ratios += [b.seconds / a.solve for a, b in pairs]
        wholes = [b.seconds / a.whole for a, b in pairs]
        print(
            f"      {size} nodes: solve {median(a.solve for a, _ in pairs) * 1e3:.2f} ms,"
            f" process {median(a.whole for a, _ in pairs) * 1e3:.1f} ms,"
            f" HiGHS {median(b.seconds for _, b in pairs):.2f} s,"
            f" ratio {median(ratios[-len(pairs) :]):.0f}"
        )
    aim(f"{sum(same)} of {len(same)} trees proved at the cost of HiGHS", all(same))
    aim(f"the median solve is {median(ratios):.0f} times shorter (300)", median(ratios) >= 300)
    whole = median(wholes)
    aim(f"the whole process on 10,000 nodes is {whole:.0f} times shorter (100)", whole >= 100)


def large(folder: Path) -> None:
    path, before = folder / "tree.json", None
    for size in (10_000, 100_000, 1_000_000):
        events = instances.random_tree(size, 0)
        instances.write_tree(events, path, nested=False)
        runs = [plan_tree(path, share, repeats=3) for share in SHARES]
        solve, memory = median(run.solve for run in runs), max(run.megabytes for run in runs)
        print(f"      {size} nodes: solve {solve * 1e3:.1f} ms, {memory:.0f} MB")
        if before:
            slower, larger = solve / before[0], memory / before[1]
            text = (
                f"ten times the nodes: {slower:.1f} times the solve (20), {larger:.1f} the memory"
            )
            aim(f"{text} (12)", slower <= 20 and larger <= 12)
        before = solve, memory
    for form in ("flat", "nested"):
        instances.write_tree(events, path, nested=form == "nested")
        # In turns, so that a slow spell of the machine hits both sides.
        runs, loads = [], []
        for share in SHARES * 3:
            loads.append(float(subprocess.check_output([sys.executable, "-c", LOAD, path])))
            runs.append(plan_tree(path, share, repeats=1))
        ratios = [run.whole / load for run, load in zip(runs, loads, strict=True)]
        memory = max(run.megabytes for run in runs)
        proved = sum(run.plan["status"] == "optimal" for run in runs)
        aim(
            f"a million nodes, {form}: {proved} of {len(runs)} proved,"
            f" {median(run.whole for run in runs):.2f} s against {median(loads):.2f} s,"
            f" {median(ratios):.1f} times json.load (3; {min(ratios):.1f} to {max(ratios):.1f}),"
            f" {memory:.0f} MB (1000)",
            proved == len(runs) and median(ratios) <= 3 and memory < 1000,
        )


def states(_: Path) -> None:
    if not os.environ.get("SCENTREE_CORPUS"):
        print("      skipped: SCENTREE_CORPUS is not set")
        return
    models = Path(os.environ["SCENTREE_CORPUS"]) / "models"
    unlimited = ("--max-steps", "100000")
    for name in ("star-bank-fraud", "star-all-tasks"):
        for target in ("50%", "80%", "90%", "95%", "max"):
            flags = ("--target", target, *unlimited)
            run = plan(models / f"{name}.yaml", *flags, repeats=1)
            greedy = plan(models / f"{name}.yaml", *flags, "--solver", "greedy", repeats=1)
            print(
                f"      {name} at {target}: {run.plan['cost']:g}, bound {run.plan['bound']:g},"
                f" in {run.whole:.2f} s; greedy {greedy.plan['cost']:g}"
            )
    path = models / "star-all-tasks.yaml"
    run = plan(path, "--target", "80%", *unlimited, repeats=3)
    events = instances.counted_states(yaml.safe_load(path.read_text()))
    theirs = highs.solve_states(events, 0.8, 10 * run.whole)
    aim(
        f"all tasks at 80%: {run.plan['cost']:g} in {run.whole:.2f} s; HiGHS {theirs.cost:g},"
        f" bound {theirs.bound:.0f}, in {theirs.seconds:.1f} s",
        run.plan["cost"] <= theirs.cost,
    )


def main() -> None:
    parts: dict[str, Callable[[Path], None]] = {"trees": trees, "large": large, "states": states}
    chosen = sys.argv[1:] or list(parts)
    if not set(chosen) <= set(parts):
        sys.exit(__doc__)
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in chosen:
            print(name, flush=True)
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
