"""The benchmark. It prints its figures as Markdown, and fails only if a part is broken."""

import argparse
import sys
import tempfile
import traceback
from pathlib import Path
from time import monotonic

import uvloop

from tests.bench import (
    app_lists,
    bounds,
    coach,
    costs,
    moves,
    public_list,
    refusals,
    scale,
    scoring,
    streams,
    turns,
    web_apps,
    webhooks,
)
from tests.bench.load import CONNECTIONS, progress
from tests.bench.report import Report, machine
from tests.bench.servers import WORKERS
from tests.bench.wire import Broken

PARTS = {
    "moves": moves.on_sqlite,
    "postgres": moves.on_postgres,
    "public-list": public_list.measure,
    "scoring": scoring.measure,
    "streams": streams.measure,
    "scale": scale.measure,
    "turns": turns.measure,
    "webhooks": webhooks.measure,
    "sessions": web_apps.sessions,
    "matchmaking": web_apps.matchmaking,
    "lists": app_lists.measure,
    "coach": coach.measure,
    "costs": costs.measure,
    "refusals": refusals.measure,
    "bounds": bounds.measure,
}


def read_options():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    add = parser.add_argument
    add(
        "--quick", action="store_true", help="small and short: shows that it works, and measures nothing well"
    )
    add("--only", default=",".join(PARTS), metavar="PARTS", help="some of %(default)s")
    add("--ours-only", action="store_true", help="leave out the peer, bare Flask and the coach's tables")
    add("--base", metavar="COMMIT", help="also measure this commit, and compare with it")
    add("--runs", type=int, metavar="N", help="runs of each side (default: 9)")
    add("--seconds", type=float, metavar="S", help="the length of a run (default: 2)")
    if parser.parse_args().quick:
        parser.set_defaults(runs=1, seconds=0.6)
    else:
        parser.set_defaults(runs=9, seconds=2)  # Runs are short, so a slow spell affects both sides.
    options = parser.parse_args()
    options.only = options.only.split(",")
    if unknown := [name for name in options.only if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}: choose from {', '.join(PARTS)}")
    if options.runs < 1 or not 0.5 <= options.seconds <= 3600:
        parser.error("give at least one run, of 0.5 to 3600 seconds")
    return options


def main():
    options, report, broken = read_options(), Report(), []
    for name in options.only:
        progress(name)
        start = monotonic()
        with tempfile.TemporaryDirectory(prefix="kockapoker-bench-") as folder:
            try:
                uvloop.run(PARTS[name](options, Path(folder), report))
            except Exception as error:  # The other parts' figures are still useful.
                progress(f"  BROKEN: {error if isinstance(error, Broken) else traceback.format_exc()}")
                broken.append(name)
        progress(f"  took {monotonic() - start:.0f} s")
    print(f"Measured on {machine(Path(tempfile.gettempdir()).resolve())}.")
    runs = f"{options.runs} × {options.seconds:g} s"
    print(f"{WORKERS} workers, {CONNECTIONS} connections, the median of {runs}.\n")
    print(report)
    if broken:
        sys.exit(f"Broken: {', '.join(broken)}")


main()
