"""The coach: advice and odds beside a GET of a game, and its tables beside yatzy-solver's."""

import random
import time
from math import ceil

from kockapoker.ruleset_files import SHIPPED
from kockapoker.solver.files import OddsFile
from tests.bench import coach_tables, servers
from tests.bench.clients import OurTable
from tests.bench.load import alternate, progress, reading, take_steps
from tests.support.rulesets import KOCKAPOKER

LIVE_GAMES = 120
POSITIONS = 50_000


async def measure(options, folder, report):
    with servers.ours(folder) as server:
        odds, started = OddsFile(folder / "tables", KOCKAPOKER), time.process_time()
        odds.build()
        report.note("CPU time to build the table of odds", time.process_time() - started, "s")
        report.at_most("The table of odds", odds.path.stat().st_size / 1e6, 50, "MB")
        games = [
            f"/v1/games/{game_id}"
            for game_id in await _live_games(server, 12 if options.quick else LIVE_GAMES)
        ]
        sides = {
            "a game": reading(server, games),
            "advice for a position": reading(server, _positions()),
            "advice for a live game": reading(server, [f"{game}/advice" for game in games]),
            "odds for two seats": reading(server, [f"{game}/odds" for game in games]),
        }
        medians = report.add_loads("coach", await alternate(sides, options.runs, options.seconds / 2))
    game = medians.pop("a game")
    for name, load in medians.items():
        most = 3 if name.startswith("odds") else 2
        report.at_most(f"CPU time of {name}, to a GET of a game", load.server_cpu / game.server_cpu, most)
    if not (options.quick or options.ours_only):
        progress("  building the tables")
        _judge_tables(report, coach_tables.measure(ceil(options.runs / 3), options.base))


async def _live_games(server, count):
    """Return games in every round, with dice on the table. Half of them have their reroll left."""
    tables = [OurTable(server.port) for _ in range(count)]
    await take_steps(tables, [3 * (number // 2 % 30) + 1 + number % 2 for number in range(count)])
    return [table.game_id for table in tables]


def _positions():
    """Return enough positions that few repeat in a run. All have a reroll left, which is the most work."""
    chance, categories = random.Random(1), [category.id for category in SHIPPED["kockapoker"].categories]
    paths = []
    for _ in range(POSITIONS):
        filled = ",".join(chance.sample(categories, chance.randrange(len(categories))))
        dice = "".join(chance.choices("123456", k=5))
        paths.append(f"/v1/advice?dice={dice}" + (f"&filled={filled}" if filled else ""))
    return paths


def _judge_tables(report, builds):
    for ruleset, solvers in builds.items():
        ours, peer, table = solvers["ours"], solvers.get("peer"), f"the `{ruleset}` table"
        if base := solvers.get("base"):
            report.note(f"CPU time to build {table}, to the base", ours["cpu_seconds"] / base["cpu_seconds"])
        if peer is None:
            report.at_most(f"Time to build {table}", ours["wall_seconds"], 1, "s")
            continue
        report.at_most(
            f"CPU time to build {table}, to yatzy-solver", ours["cpu_seconds"] / peer["cpu_seconds"], 1
        )
        report.note(f"CPU time to build {table}", ours["cpu_seconds"], "s")
        report.at_most(f"Peak memory to build {table}", ours["peak_mb"], 500, "MB")
