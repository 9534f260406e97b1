"""The cost of the coach's tables beside yatzy-solver's: `python -m tests.bench.coach_tables [RUNS]`."""

import json
import subprocess
import sys
import tempfile
from statistics import median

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


def measure(runs):
    """Return `cpu_seconds`, `wall_seconds`, `peak_mb` and `par` for `ours` and `peer`, by rule set.

    Kockapóker has no peer. Each build has a fresh process and an empty cache. Imports and all threads count,
    and for ours so does writing and checking the file. Times are medians, and memory is the highest of the
    runs.
    """
    results = {}
    for ruleset, variant in PEER_VARIANTS.items():
        ours, peer = [], []
        for _ in range(runs):  # They alternate, so that a slow spell affects both.
            ours.append(_build(OURS, ruleset))
            if variant:
                peer.append(_build(PEER, variant))
                if abs(ours[-1]["par"] - peer[-1]["par"]) > 1e-6:
                    raise AssertionError(f"the solvers disagree on {ruleset}: {ours[-1]} and {peer[-1]}")
        results[ruleset] = {"ours": _summary(ours), "peer": _summary(peer) if peer else None}
    return results


def _build(work, rules):
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", MEASURED.format(work=work), rules]
        return json.loads(subprocess.check_output(command, cwd=folder))


def _summary(builds):
    return {
        "cpu_seconds": median(build["cpu_seconds"] for build in builds),
        "wall_seconds": median(build["wall_seconds"] for build in builds),
        "peak_mb": max(build["peak_mb"] for build in builds),
        "par": builds[0]["par"],
    }


if __name__ == "__main__":
    print(f"{'rule set':12}{'solver':8}{'CPU s':>8}{'wall s':>8}{'peak MB':>9}")
    for ruleset, solvers in measure(int(sys.argv[1]) if sys.argv[1:] else 1).items():
        for solver, cost in solvers.items():
            if cost:
                times = f"{cost['cpu_seconds']:8.2f}{cost['wall_seconds']:8.2f}"
                print(f"{ruleset:12}{solver:8}{times}{cost['peak_mb']:9.0f}")
