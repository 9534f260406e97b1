"""The cost of the coach's tables beside yatzy-solver's: `python -m tests.bench.coach_tables [RUNS]`."""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from statistics import median

from tests.bench import servers

PEER_VARIANTS = {"kockapoker": None, "yatzy": "yatzy-scandinavian", "yahtzee": "american+forced-joker"}

OURS = """
from pathlib import Path
from kockapoker.ruleset_files import SHIPPED
from kockapoker.solver.advice import Position, advise
from kockapoker.solver.value_tables import ValueTables

tables, rules = ValueTables(Path.cwd()), SHIPPED[sys.argv[1]]
tables.build(rules)
par = advise(tables.get(rules), Position(frozenset()))["expected_points"]
"""

PEER = """
import yatzy_solver

par = yatzy_solver.Solver.build(yatzy_solver.Variant(sys.argv[1])).state_value("upper 0 | filled -")
"""

# This reads VmHWM, because on Linux getrusage reports the parent's peak if that is higher.
MEASURED = """
import json, resource, sys, time
start = time.perf_counter()
{work}
if sys.platform == "linux":
    peak = 1024 * next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
else:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
wall = time.perf_counter() - start
print(json.dumps(dict(cpu_seconds=time.process_time(), wall_seconds=wall, peak_mb=peak / 1e6, par=par)))
"""


def measure(runs, base=None):
    """Return `cpu_seconds`, `wall_seconds`, `peak_mb` and `par` by rule set and solver.

    The solvers are `ours`, the commit `base` and `peer`, but Kockapóker has no peer. Each build has a fresh
    process and an empty cache. Imports and all threads count, and for ours so does writing and checking the
    file. Times are medians, and memory is the highest of the runs.
    """
    return {ruleset: _compare(ruleset, base, runs) for ruleset in PEER_VARIANTS}


def _compare(ruleset, base, runs):
    builds = defaultdict(list)
    for _ in range(runs):  # They alternate, so that a slow spell affects all of them.
        builds["ours"].append(_build(OURS, ruleset))
        if base:
            builds["base"].append(_build(OURS, ruleset, base))
        if variant := PEER_VARIANTS[ruleset]:
            builds["peer"].append(_build(PEER, variant))
    pars = [build["par"] for each in builds.values() for build in each]
    if max(pars) - min(pars) > 1e-6:
        raise AssertionError(f"the solvers disagree on {ruleset}: {dict(builds)}")
    return {solver: _summary(each) for solver, each in builds.items()}


def _build(work, rules, commit=None):
    with tempfile.TemporaryDirectory() as folder:
        command = [servers.python_of(commit), "-c", MEASURED.format(work=work), rules]
        return json.loads(subprocess.check_output(command, cwd=folder))


def _summary(builds):
    return {
        "cpu_seconds": median(build["cpu_seconds"] for build in builds),
        "wall_seconds": median(build["wall_seconds"] for build in builds),
        "peak_mb": max(build["peak_mb"] for build in builds),
        "par": builds[0]["par"],
    }


if __name__ == "__main__":
    print(f"{'rule set':12}{'solver':10}{'CPU s':>8}{'wall s':>8}{'peak MB':>9}")
    for ruleset, solvers in measure(int(sys.argv[1]) if sys.argv[1:] else 1).items():
        for solver, cost in solvers.items():
            times = f"{cost['cpu_seconds']:8.2f}{cost['wall_seconds']:8.2f}"
            print(f"{ruleset:12}{solver:10}{times}{cost['peak_mb']:9.0f}")
