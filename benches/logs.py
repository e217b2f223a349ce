"""Learns from 1 and 10 million rows of the same sessions, to show that memory does not follow rows.

Usage: python3 benches/logs.py. It needs Linux or macOS, and 1 GB in the temporary folder.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SESSIONS = 100_000
EVENTS = 50
MOST_GROWTH = 1.25


def write_log(path: Path, steps: int) -> None:
    """The worst order: sessions are interleaved, and their steps shuffled."""
    chance = random.Random(steps)
    with path.open("w", encoding="utf-8") as file:
        file.write("session_id,timestamp,event\n")
        for step in chance.sample(range(steps), steps):
            stamp = f"2025-01-01T{step // 60:02}:{step % 60:02}:00Z"
            # In time order each event is followed by the next, so the right model is a ring.
            file.writelines(
                f"s{session},{stamp},event {(session + step) % EVENTS}\n"
                for session in range(SESSIONS)
            )


def learn(scentree: Path, log: Path, steps: int) -> tuple[float, float]:
    """The seconds and the peak megabytes."""
    model = log.with_name(f"{steps}.json")
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    child = subprocess.Popen([scentree, "learn", log, "-o", model], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(child.pid, 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        sys.exit("scentree failed")
    states = json.loads(model.read_text(encoding="utf-8"))["states"].values()
    counts = [event["count"] for state in states for event in state["events"]]
    if (len(counts), sum(counts)) != (2 * EVENTS, SESSIONS * steps):
        sys.exit("the model is not the ring that the log follows")
    return elapsed, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def split_rows(log: Path) -> float:
    start = time.perf_counter()
    with log.open(encoding="utf-8", newline="") as file:
        for _ in csv.reader(file):
            pass
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--scentree", type=Path, default=Path(__file__).parents[1] / "target/release/scentree"
    )
    args = parser.parse_args()
    peaks = []
    print("      rows  file MB  peak MB  learn s  csv.reader s")
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log.csv")
        for steps in (10, 100):
            write_log(log, steps)
            seconds, peak = learn(args.scentree, log, steps)
            peaks.append(peak)
            rows, size = SESSIONS * steps, log.stat().st_size / 1e6
            print(f"{rows:10,} {size:8.0f} {peak:8.1f} {seconds:8.2f} {split_rows(log):13.2f}")
    growth = peaks[1] / peaks[0]
    print(f"ten times the rows take {growth:.2f} times the memory (the goal is {MOST_GROWTH})")
    sys.exit(growth > MOST_GROWTH)


if __name__ == "__main__":
    main()
