"""Times one default study of the plant system, and the same with ten times the cases.

Usage: python3 benches/torture.py FOLDER, where FOLDER has plants.d3web and
plants-96-cases-positive.xml.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

TIMES = 10
MOST_RATIO = 12.0
# Five sequences of 21 levels, for each of 96 cases.
STUDY_RUNS = 10_080


class Timing(NamedTuple):
    seconds: float
    runs: int
    evaluations: int


def study(scentree: Path, suite: Path, rules: Path, test: str) -> Timing:
    """The whole command on one core: loading, the study, and the ranking."""
    command: list[str | Path] = [scentree, "torture", suite, "--rules", rules, "--test", test]
    start = time.perf_counter()
    done = subprocess.run([*command, "--format", "json"], check=True, stdout=subprocess.PIPE)
    seconds = time.perf_counter() - start
    report = json.loads(done.stdout)
    if report["case_runs"] < STUDY_RUNS:
        sys.exit(f"{test} made {report['case_runs']} case runs, fewer than {STUDY_RUNS}")
    return Timing(seconds, report["case_runs"], report["rule_evaluations"])


def multiply(suite: Path, larger: Path) -> None:
    """Each copy of a case has an id of its own, and so meets other damage."""
    content = json.loads(suite.read_text(encoding="utf-8"))
    content["cases"] = [
        {**case, "id": f"{case['id']} copy {copy}"}
        for copy in range(TIMES)
        for case in content["cases"]
    ]
    larger.write_text(json.dumps(content), encoding="utf-8")


def show(label: str, timings: list[Timing]) -> float:
    seconds = statistics.median(timing.seconds for timing in timings)
    runs, rate = timings[0].runs, timings[0].evaluations / seconds / 1e6
    print(f"{label:20} {seconds:6.2f} s {runs:8,} case runs {rate:5.0f} million evaluations/s")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--scentree", type=Path, default=Path(__file__).parents[1] / "target/release/scentree"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        suite, larger = Path(scratch, "plants.json"), Path(scratch, "larger.json")
        cases, rules = args.folder / "plants-96-cases-positive.xml", args.folder / "plants.d3web"
        subprocess.run([args.scentree, "import", cases, "-o", suite], check=True)
        multiply(suite, larger)
        tests = ["delete-inputs", "modify-inputs", "delete-rules", "modify-rules"]
        jobs = [(test, suite, test) for test in tests] + [
            (f"{tests[0]} x{TIMES}", larger, tests[0])
        ]
        # Taken in turns, so that a busy machine slows all alike.
        rounds = [
            [study(args.scentree, path, rules, test) for _, path, test in jobs]
            for _ in range(args.rounds)
        ]
    times = [show(job[0], [each[index] for each in rounds]) for index, job in enumerate(jobs)]
    ratio = times[-1] / times[0]
    print(f"ratio {ratio:.1f} (the goal is at most {MOST_RATIO:g})")
    sys.exit(ratio > MOST_RATIO)


if __name__ == "__main__":
    main()
