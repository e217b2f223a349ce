"""Times the daily commands on large models, each against a simpler command in the same run.

    cargo build --release && python3 benches/interactive.py [curves] [large] [trees] [logs]

All tasks of STAR join the curves if SCENTREE_CORPUS is set.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import instances
import selection
import yaml
from selection import ROOT, SCENTREE, STOPWATCH


@dataclass
class Run:
    wall: float
    cpu: float
    megabytes: float
    out: bytes

    def gap(self) -> str:
        plan = json.loads(self.out)
        above = plan["cost"] / plan["bound"] - 1
        return f"{plan['cost']:g}, bound {plan['bound']:g} ({above:.1%}), in {self.wall:.2f} s"


def run(words: str, *, code: int = 0, repeats: int = 1) -> Run:
    """The quickest of some runs, in the working folder."""
    runs = []
    for _ in range(repeats):
        command = [sys.executable, "-S", "-c", STOPWATCH, str(SCENTREE), *words.split()]
        done = subprocess.run(command, capture_output=True, check=False)
        if done.returncode != code:
            sys.exit(f"{words}\n{done.stderr.decode()}")
        wall, cpu, megabytes = map(float, done.stderr.split()[-3:])
        runs.append(Run(wall, cpu, megabytes, done.stdout))
    return min(runs, key=lambda each: each.wall)


def aim(text: str, value: float, most: float) -> None:
    selection.aim(f"{text}: {value:.1f} ({most:g})", value <= most)


def write(name: str, model: dict[str, Any]) -> str:
    Path(name).write_text(json.dumps(model))
    return name


def curves() -> None:
    models = [write("states.json", instances.random_states(2_000))]
    if corpus := os.environ.get("SCENTREE_CORPUS"):
        Path("star.yaml").write_bytes((Path(corpus) / "models/star-all-tasks.yaml").read_bytes())
        models.append("star.yaml")
    for model in models:
        plan = run(f"plan {model} --target 80% --format json", repeats=3)
        print(f"      {model} at 80%: {plan.gap()}, {plan.cpu:.2f} s of CPU")
        for words, most in (("tradeoff", 2), ("report -o r.html", 3)):
            ratio = run(f"{words} {model}", repeats=3).cpu / plan.cpu
            aim(f"{words}, times that CPU", ratio, most)
        free = run(f"plan {model} --target 80% --max-steps 100000 --format json")
        print(f"      with no limit on steps: {free.gap()}")
        for seconds in (free.wall, 10 * free.wall):
            peer = [sys.executable, str(ROOT / "benches/cpsat.py"), model, "0.8", str(seconds)]
            cost, bound = subprocess.check_output(peer, text=True).split()
            print(f"      CP-SAT in {seconds:.1f} s: {cost}, bound {bound}", flush=True)


def large() -> None:
    request = "--target 80% --format json"
    walls = []
    for size, counter in ((20_000, 0), (2_000, 9)):
        model = write(f"m{size}.json", instances.random_states(size, counter))
        print(f"      {size} events, counter {counter}: {run(f'plan {model} {request}').gap()}")
    write("m200000.json", instances.random_states(200_000))
    for size in (20_000, 200_000):
        hurried = run(f"plan m{size}.json {request} --time-limit 1s")
        searched = json.loads(hurried.out)["solve_seconds"]
        print(f"      {size} events within 1 s: {hurried.gap()}, {searched:.2f} s of search")
        walls.append(hurried.wall)
    aim("ten times the events, times as long", walls[1] / walls[0], 15)
    most = run("plan m200000.json --target max --format json --time-limit 1s")
    print(f"      200000 events at max within 1 s: {most.gap()}")


def trees() -> None:
    curve = run(f"tradeoff {write('comb.json', instances.comb(60_000))}")
    aim(f"tradeoff on a comb of 60,000 in {curve.wall:.1f} s, MB", curve.megabytes, 300)
    request = "--target 80% --of-ceiling --format json"
    instances.write_tree(instances.random_tree(100_000, 0), Path("t.json"), nested=False)
    plan = run(f"plan t.json {request}", repeats=3)
    report = run("report t.json -o t.html", repeats=3)
    aim(f"report on 100,000 nodes in {report.wall:.1f} s, times plan", report.wall / plan.wall, 5)
    instances.write_tree(instances.random_tree(10_000, 0), Path("t.json"), nested=False)
    tree = json.loads(Path("t.json").read_text())
    Path("t.yaml").write_text(yaml.safe_dump(tree, default_flow_style=None))
    walls = [run(f"plan t.{kind} {request}", repeats=7).wall for kind in ("json", "yaml")]
    aim("10,000 nodes as YAML, times JSON", walls[1] / walls[0], 4)


def logs() -> None:
    rng = random.Random(1)
    rows = (f"s{row // 25},e{int(200 * rng.random() ** 2)}\n" for row in range(1_000_000))
    Path("log.csv").write_text("session,event\n" + "".join(rows))
    learn = "learn log.csv -o m.yaml"
    plain, held = (run(words, repeats=3).wall for words in (learn, f"{learn} --holdout 20%"))
    aim(f"--holdout on a million rows in {held:.1f} s, times learn", held / plain, 3)
    Path("j.xml").write_text(f"<testsuite>{'<a/>' * 10_100_000}</testsuite>")
    Path("lists.yaml").write_text(f"[{'[],' * 4_000_000}]")
    for words in (f"{learn} --order 20", "status m.yaml --junit j.xml", "check lists.yaml"):
        refusal = run(words, code=2)
        aim(f"refusing `{words}` in {refusal.wall:.1f} s, MB", refusal.megabytes, 1000)


def main() -> None:
    parts = {part.__name__: part for part in (curves, large, trees, logs)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in sys.argv[1:] or parts:
            print(name, flush=True)
            parts[name]()


if __name__ == "__main__":
    main()
