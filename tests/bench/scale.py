"""Whether anything slows down, or takes more memory, when the database holds ten times the games."""

import json
import random
from contextlib import ExitStack

from tests.bench import filling, servers
from tests.bench.clients import OurTable
from tests.bench.load import alternate, memory_bytes, playing, progress, reading
from tests.bench.wire import Broken, Http, request

PAGE = 50
# Each read has its paths, and the name of the list in its response.
READS = {
    "a game": (lambda filled: [f"/v1/games/{game_id}" for game_id in filled.game_ids], None),
    "the public list": (lambda filled: ["/v1/games"], "games"),
    "statistics": (lambda filled: [f"/v1/players/{player_id}" for player_id in filled.player_ids], None),
    "the leaderboard": (lambda filled: ["/v1/leaderboard?period=all"], "entries"),
    "the day's leaderboard": (lambda filled: ["/v1/leaderboard?period=day"], "entries"),
}


async def measure(options, folder, report):
    originals, counts = (24, (1000, 3000)) if options.quick else (200, (10_000, 100_000))
    progress("  filling the databases")
    source = folder / "originals.db"
    games = filling.play_originals(source, originals)
    databases = {
        f"{count:,} games": filling.fill(folder / f"{count}.db", count, source, games) for count in counts
    }
    few, many = databases
    bytes_a_game = databases[many].path.stat().st_size / counts[-1]
    seconds = options.seconds / 2

    async def compare(operation, sides):
        progress(f"  {operation}")
        for each in databases.values():
            _read_through(each.path)
        small, large = report.add_loads(operation, await alternate(sides, options.runs, seconds)).values()
        report.at_most(
            f"CPU time of {operation} at {many}, to {few}", large.server_cpu / small.server_cpu, 1.2
        )
        report.note(f"Time of {operation} at {many}, to {few}", small.rate / large.rate)

    with ExitStack() as stack:
        running = {
            name: stack.enter_context(servers.ours(folder, f"sqlite:///{each.path}"))
            for name, each in databases.items()
        }
        await compare("a move", {name: await playing(OurTable, server) for name, server in running.items()})
        for operation, (paths_of, listed) in READS.items():
            sides = {}
            for name, server in running.items():
                paths = paths_of(databases[name])
                random.shuffle(paths)
                if listed:
                    await check_full_page(server, paths[0], listed)
                sides[name] = reading(server, paths)
            await compare(operation, sides)
        small, large = (memory_bytes(server.pid) for server in running.values())
    report.at_most(f"Memory at {many}, to {few}", large / small, 1.1)
    report.note(f"Memory at {many}", large / 1e6, "MB")
    report.note("Stored for a finished game of two", bytes_a_game, "bytes")


def _read_through(path):
    """Read the file into the page cache. Some virtual machines drop idle pages, which would time the disk."""
    with path.open("rb") as file:
        while file.read(1 << 20):
            pass


async def check_full_page(server, path, listed):
    """Check that a page is full, since a shorter page on one side would be less work."""
    connection = await Http.open(server.port)
    entries = json.loads(await connection.ask(request("GET", path)))[listed]
    connection.close()
    if len(entries) != PAGE:
        raise Broken(f"{path} gave {len(entries)} entries, not {PAGE}")
