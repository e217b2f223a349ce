"""Verifies a session and one ten times as long, and permutations of 30 goals.

Usage: python3 benches/goals.py. It needs Linux, where it reads each run's peak memory.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).parents[1]
MOST_TIME_RATIO = 12.0
# Peaks differ by a few pages from run to run.
MOST_MEMORY_RATIO = 1.05
# "At once": against verifying the same 30 goals as a sequence, which is mostly starting up.
MOST_PERMUTATION_RATIO = 3.0

# A transaction after one wrong PIN, where the plan of the ATM can be read in three ways.
ROUND = [
    "Read transaction type",
    "Send transaction request to bank",
    "Get PIN",
    "Do transaction",
    "Print receipt",
    "Ask if the customer wants another transaction",
]


def lines(goals: Iterable[str]) -> str:
    return "".join(json.dumps({"goal": goal}) + "\n" for goal in goals)


def seconds(scentree: Path, spec: Path, trace: Path) -> float:
    start = time.perf_counter()
    subprocess.run([scentree, "goals", "verify", spec, trace], check=True, stdout=subprocess.PIPE)
    return time.perf_counter() - start


def peak_kilobytes(scentree: Path, spec: Path, trace: Path) -> int:
    """Read before the input is closed: a child's `ru_maxrss` would include Python's own memory."""
    command: list[str | Path] = [scentree, "goals", "verify", spec, "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin is not None
        process.stdin.write(trace.read_bytes() + b"\n" * 2**17)  # More than a pipe holds.
        process.stdin.flush()
        status = Path(f"/proc/{process.pid}/status").read_text()
        process.communicate()
    if process.returncode != 0:
        sys.exit(f"{trace.name} was not satisfied")
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0])


def medians(scentree: Path, jobs: list[tuple[Path, Path]], rounds: int) -> list[float]:
    """Taken in turns, so that a busy machine slows all alike."""
    times = [[seconds(scentree, *job) for job in jobs] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def long_sessions(scentree: Path, scratch: Path, rounds: int) -> bool:
    spec, jobs = ROOT / "examples/goals/atm/atm.xml", []
    for count in (50_000, 500_000):
        trace = scratch / f"{count * len(ROUND)} goals"
        trace.write_text(
            lines(["Read card", "Get PIN"]) + lines(ROUND) * count + lines(["End session"])
        )
        jobs.append((spec, trace))
    times = medians(scentree, jobs, rounds)
    peaks = [statistics.median(peak_kilobytes(scentree, *job) for _ in range(3)) for job in jobs]
    for (_, trace), took, peak in zip(jobs, times, peaks, strict=True):
        print(f"{trace.name:>16}  {took:.3f} s  {peak / 1024:.1f} MiB")
    slower, larger = times[1] / times[0], peaks[1] / peaks[0]
    print(f"{'ratio':>16}  {slower:.2f} (at most {MOST_TIME_RATIO:g})  {larger:.2f} (the same)")
    return slower <= MOST_TIME_RATIO and larger <= MOST_MEMORY_RATIO


def permutations(scentree: Path, scratch: Path, rounds: int) -> bool:
    goals = [f"goal {number}" for number in range(30)]
    shuffled = random.Random(1).sample(goals, len(goals))
    plans = {
        "sequence": {"sequence": shuffled},
        "permutation": {"permutation": goals},
        "interleaved": {"permutation": goals, "interleave": True},
    }
    trace = scratch / "shuffled"
    trace.write_text(lines(shuffled))
    for name, plan in plans.items():
        (scratch / f"{name}.json").write_text(json.dumps({"plans": [plan]}))
    times = medians(scentree, [(scratch / f"{name}.json", trace) for name in plans], 10 * rounds)
    for name, took in zip(plans, times, strict=True):
        print(f"{name:>16}  {took * 1000:.1f} ms  ratio {took / times[0]:.2f}")
    return max(times) / times[0] <= MOST_PERMUTATION_RATIO


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--scentree", type=Path, default=ROOT / "target/release/scentree")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts = (long_sessions, permutations)
        met = [part(args.scentree, Path(scratch), args.rounds) for part in parts]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
