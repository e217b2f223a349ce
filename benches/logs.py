"""Learns from a short and a long log of the same sessions, to show that memory does not follow rows.

Usage: python3 benches/logs.py. It needs Linux or macOS, and 2 GB in the temporary folder.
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
from collections.abc import Callable, Iterator
from pathlib import Path

EVENTS = 50
MOST_GROWTH = 1.25


def event(session: int, step: int) -> str:
    """In time order each event is followed by the next, so the right model is a ring."""
    return "".join(chr(ord("a") + digit) for digit in divmod((session + step) % EVENTS, 10))


def rows(sessions: int, steps: int) -> Iterator[tuple[int, str, str]]:
    """The worst order: sessions are interleaved, and their steps shuffled."""
    for step in random.Random(steps).sample(range(steps), steps):
        for session in range(sessions):
            yield session, f"00:{step // 60:02}:{step % 60:02}", event(session, step)


def table(sessions: int, steps: int) -> Iterator[str]:
    yield "session_id,timestamp,event\n"
    for session, clock, name in rows(sessions, steps):
        yield f"s{session},2025-01-01T{clock}Z,event {name}\n"


def access_log(sessions: int, steps: int) -> Iterator[str]:
    for number, (session, clock, name) in enumerate(rows(sessions, steps)):
        request = f'"GET /{name}/{number} HTTP/1.1" 200 5'
        yield f'10.0.0.1 - - [01/Jan/2025:{clock} +0000] {request} "-" "agent {session}"\n'


def wrapped_list(sessions: int, steps: int) -> Iterator[str]:
    yield '{"events": ['
    for number, (session, clock, name) in enumerate(rows(sessions, steps)):
        row = {"session": session, "time": f"2025-01-01T{clock}Z", "event": name}
        yield ("," if number else "") + json.dumps(row)
    yield '], "next": null}'


def transcripts(sessions: int, steps: int) -> Iterator[str]:
    for session in range(sessions):
        messages: list[object] = []
        for step in range(steps):
            call = {"function": {"name": event(session, step)}}
            messages.append({"role": "user", "content": f"{session} {step}"})
            messages.append({"role": "assistant", "tool_calls": [call]})
        yield json.dumps({"messages": messages}) + "\n"


FORMATS: dict[str, Callable[[int, int], Iterator[str]]] = {
    "csv": table,
    "access": access_log,
    "wrapped": wrapped_list,
    "chats": transcripts,
}


def learn(scentree: Path, log: Path, row_count: int) -> tuple[float, float]:
    """The seconds and the peak megabytes."""
    model = log.with_name("model.json")
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    child = subprocess.Popen([scentree, "learn", log, "-o", model], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(child.pid, 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        sys.exit("scentree failed")
    states = json.loads(model.read_text(encoding="utf-8"))["states"].values()
    counts = [event["count"] for state in states for event in state["events"]]
    if (len(counts), sum(counts)) != (2 * EVENTS, row_count):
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
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    parser.add_argument("--sessions", type=int, default=100_000, help="at least 50")
    parser.add_argument("--steps", type=int, nargs=2, default=[10, 100], help="at most 1800")
    args = parser.parse_args()
    growths = []
    print("format        rows  file MB  peak MB  learn s  csv.reader s")
    for name in args.formats:
        peaks = []
        for steps in args.steps:
            with tempfile.TemporaryDirectory() as scratch:
                log, count = Path(scratch, "log"), args.sessions * steps
                with log.open("w", encoding="utf-8") as file:
                    file.writelines(FORMATS[name](args.sessions, steps))
                seconds, peak = learn(args.scentree, log, count)
                peaks.append(peak)
                size = log.stat().st_size / 1e6
                plain = f"{split_rows(log):13.2f}" if name == "csv" else ""
                print(f"{name:7} {count:10,} {size:8.0f} {peak:8.1f} {seconds:8.2f} {plain}")
        growths.append(peaks[1] / peaks[0])
    print(f"more rows take up to {max(growths):.2f} times the memory (the goal is {MOST_GROWTH})")
    sys.exit(max(growths) > MOST_GROWTH)


if __name__ == "__main__":
    main()
