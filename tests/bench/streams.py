"""What idle streams cost, and how soon a watcher receives a move."""

import resource
from functools import partial
from math import ceil
from statistics import median

from tests.bench import servers
from tests.bench.clients import NEW_GAME, OurTable, WatchedTable
from tests.bench.load import CONNECTIONS, create_games, memory_bytes, percentile, playing, progress, together
from tests.bench.wire import Broken, Stream

# Every stream gets a comment at least every 20 s. At the default length, a run pays for all of them.
LONGER = 10
MANY_WATCHERS = 8


async def measure(options, folder, report):
    count = 200 if options.quick else 5000
    _allow_open_files(count + 1000)
    # Each run gets a new server, since one that has had streams keeps their memory and keeps polling.
    serve = partial(servers.ours, folder, f"sqlite:///{folder}/streams.db", MAX_STREAMS_PER_ADDRESS=10000)
    with serve() as server:
        game_ids = await create_games(server, [NEW_GAME] * count)
    seconds = options.seconds * (1 if options.quick else LONGER)
    without, idle, watched, many_watched, sizes, delay_p99s = [], [], [], [], [], []
    for _ in range(ceil(options.runs / 2)):  # There are fewer runs, since they are long.
        with serve() as server:
            side = await _warmed_up(server, options.seconds / 2)
            without.append(await side.run(seconds))
        with serve() as server:
            side = await _warmed_up(server, options.seconds / 2)
            before = memory_bytes(server.pid)
            streams = await _watch_all(server, game_ids)
            sizes.append((memory_bytes(server.pid) - before) / count)
            idle.append(await side.run(seconds))
            delays = []
            side = await playing(partial(WatchedTable, delays=delays), server)
            delays.clear()
            watched.append(await side.run(seconds / 4))
            delay_p99s.append(percentile(delays, 0.99))
            side = await playing(partial(WatchedTable, delays=[], watchers=MANY_WATCHERS), server)
            many_watched.append(await side.run(seconds / 4))
            _close_all(streams)
        progress(f"  without: {without[-1].rate:,.0f} a second; with: {idle[-1].rate:,.0f}")
    name = f"{count:,} idle streams"
    results = {"no streams": without, name: idle, f"{name}, and every game watched": watched}
    results[f"{name}, and {MANY_WATCHERS} watchers of every game"] = many_watched
    without, idle, watched, many_watched = report.add_loads("moves", results).values()
    report.at_most(f"Memory for each of {name}", median(sizes) / 1e3, 50, "KB")
    report.at_least(f"Moves per CPU second with {name}, to none", without.server_cpu / idle.server_cpu, 0.9)
    report.at_least(f"Moves/s with {name}, to none", idle.rate / without.rate, 0.95)
    report.at_least(f"Moves/s with {name} and every game watched, to none", watched.rate / without.rate, 0.75)
    report.note(
        f"Moves/s with {name} and {MANY_WATCHERS} watchers of every game, to none",
        many_watched.rate / without.rate,
    )
    report.at_most(
        "p99 from a move's response to its watcher, at full load", 1e3 * median(delay_p99s), 50, "ms"
    )


async def _warmed_up(server, seconds):
    """Wait for every worker to start. A late one would slow the run, and add its memory to the streams'."""
    for connections in await servers.connections_by_worker(server):
        for connection in connections:
            connection.close()
    side = await playing(OurTable, server)
    await side.run(seconds)
    return side


async def _watch_all(server, game_ids):
    streams, unwatched = [], iter(game_ids)

    async def watch():
        for game_id in unwatched:
            streams.append(await Stream.watch(server.port, game_id))

    await together(watch() for _ in range(CONNECTIONS))
    return streams


def _close_all(streams):
    if lost := sum(stream.transport.is_closing() for stream in streams):
        raise Broken(f"the server dropped {lost} idle streams")
    for stream in streams:
        stream.close()


def _allow_open_files(count):
    """Raise the limit on open files, for this process and the servers that it starts."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, count), most))
    except ValueError:
        raise Broken(f"the streams need {count} open files, and `ulimit -Hn` allows {most}") from None
