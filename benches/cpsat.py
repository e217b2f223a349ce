"""The integer program of highs.py's state models, for OR-Tools' CP-SAT on every core.

    python3 benches/cpsat.py MODEL TARGET SECONDS

It prints the cost and the bound. It is a process of its own, since OR-Tools and highspy each
bring a HiGHS, and cannot both be imported.
"""

import math
import os
import sys
from collections import defaultdict
from pathlib import Path

import instances
import yaml
from ortools.sat.python import cp_model

SCALE = 1e9


def solve(events: list[instances.Event], target: float, seconds: float) -> tuple[float, float]:
    known = [event for event in events if not event.unknown]
    model, most = cp_model.CpModel(), len(known)
    cases = model.new_int_var(0, most, "")
    walked: dict[int, list[cp_model.LinearExpr]] = defaultdict(list, {0: [cases]})
    supplied: dict[int, list[cp_model.LinearExpr]] = defaultdict(list)
    costs, gains = [instances.CASE * cases], []
    for event in known:
        times, commodity = model.new_int_var(0, most, ""), model.new_int_var(0, most, "")
        own = model.new_bool_var("")
        model.add(times >= own)
        model.add(times <= most * own)
        model.add(commodity <= most * own)
        walked[event.target].append(times)
        walked[event.source].append(-times)
        supplied[event.target].append(commodity)
        supplied[event.source].append(-commodity - own)
        costs.append(event.step * times + instances.WRITE * own)
        gains.append(math.ceil(event.gain * SCALE) * own)
    for place, terms in walked.items():
        model.add(sum(terms) >= 0)
        if place > 0:
            model.add(sum(supplied[place]) == 0)
    model.add(sum(gains) >= int(target * SCALE))
    model.minimize(sum(costs))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = os.cpu_count() or 1
    has_plan = solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    return solver.objective_value if has_plan else math.inf, solver.best_objective_bound


if __name__ == "__main__":
    written = yaml.safe_load(Path(sys.argv[1]).read_text())
    print(*solve(instances.counted_states(written), float(sys.argv[2]), float(sys.argv[3])))
