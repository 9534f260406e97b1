"""Durable moves beside boardgame.io: on SQLite, and on one PostgreSQL for both."""

from contextlib import ExitStack

from tests.bench import servers
from tests.bench.clients import OurTable, PeerTable
from tests.bench.load import alternate, playing
from tests.bench.wire import Broken
from tests.support.postgres import Postgres


async def on_sqlite(options, folder, report):
    with ExitStack() as stack:
        sides = {"ours on SQLite": await playing(OurTable, stack.enter_context(servers.ours(folder)))}
        stores = {"peer on FlatFile": ("flatfile", folder / "flatfile"), "peer in memory": ("memory",)}
        for name, store in () if options.ours_only else stores.items():
            sides[name] = await playing(PeerTable, stack.enter_context(servers.peer(folder, *store)))
        if options.base:
            server = stack.enter_context(servers.ours(folder, commit=options.base))
            sides[options.base] = await playing(OurTable, server)
        results = await alternate(sides, options.runs, options.seconds)
    ours, *peers = report.add_loads("moves", results, options.base).values()
    if peers:
        flatfile, memory = peers
        _compare(report, "SQLite", ours, "the peer on FlatFile", flatfile, target=2)
        report.note("Moves/s on SQLite, to the peer in memory", ours.rate / memory.rate)


async def on_postgres(options, folder, report):
    with Postgres() as postgres, ExitStack() as stack:
        url = postgres.new_database()
        _check_durable(url)
        server = stack.enter_context(servers.ours(folder, url))
        sides = {"ours on PostgreSQL": await playing(OurTable, server, postgres.pid)}
        if not options.ours_only:
            server = stack.enter_context(servers.peer(folder, "postgres", postgres.new_database()))
            sides["peer on PostgreSQL"] = await playing(PeerTable, server, postgres.pid)
        results = await alternate(sides, options.runs, options.seconds)
    ours, *peers = report.add_loads("moves", results).values()
    if peers:
        _compare(report, "PostgreSQL", ours, "the peer on the same", *peers, target=3)


def _compare(report, database, ours, name, peer, target):
    report.at_least(f"Moves/s on {database}, to {name}", ours.rate / peer.rate, target)
    report.at_most(f"A move's p99 on {database}, to {name}", ours.p99 / peer.p99, 1)
    # The peer is one process and we are two, so this is the like-for-like figure.
    cost = (ours.server_cpu + ours.database_cpu) / (peer.server_cpu + peer.database_cpu)
    report.note(f"A move's CPU time on {database}, to {name}", cost)


def _check_durable(url):
    import psycopg

    with psycopg.connect(url) as connection:
        for setting in ("fsync", "synchronous_commit", "full_page_writes"):
            if connection.execute(f"SHOW {setting}").fetchone() != ("on",):
                raise Broken(f"PostgreSQL runs without {setting}, so its moves would not be durable")
