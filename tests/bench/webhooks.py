"""What a webhook adds to a move's cost, and how soon it is sent."""

import asyncio
import json
import re
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from datetime import datetime
from functools import partial
from pathlib import Path
from time import perf_counter, time

from tests.bench import servers
from tests.bench.clients import AppTable
from tests.bench.load import alternate, percentile, playing, together
from tests.bench.wire import HOST, Broken, Http

STEADY_MOVES_A_SECOND = 300


class Receiver(asyncio.Protocol):
    """Records the time from each move's `timestamp` to its message. Without `delays` it hangs."""

    TIMESTAMP = re.compile(rb'"timestamp": ?"([^"]+)"')

    def __init__(self, delays=None):
        self.delays, self.unread = delays, b""

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        self.unread += data
        head, blank, body = self.unread.partition(b"\r\n\r\n")
        if self.delays is None or not blank or len(body) < int(Http.LENGTH.search(head)[1]):
            return
        self.unread = b""
        self.delays.append(
            time() - datetime.fromisoformat(self.TIMESTAMP.search(body)[1].decode()).timestamp()
        )
        self.transport.write(b"HTTP/1.1 204 No Content\r\n\r\n")


class Delivering:
    """A side whose run lasts until its last message is delivered, so no work is left out of its rate."""

    def __init__(self, side, path):
        self.side, self.path = side, path

    async def run(self, seconds):
        run = await self.side.run(seconds)
        start = perf_counter()
        await together([self.drain()])
        return run._replace(rate=run.rate * seconds / (seconds + perf_counter() - start))

    async def drain(self):
        with closing(sqlite3.connect(self.path)) as connection:
            while connection.execute("SELECT 1 FROM outbox LIMIT 1").fetchall():
                await asyncio.sleep(0.005)


async def measure(options, folder, report):
    delays = []
    with ExitStack() as stack:
        start = partial(_start_side, stack, folder)
        sides = {
            "a webhook": Delivering(*await start(partial(Receiver, delays))),
            "no webhook": (await start(None))[0],
            "a receiver that hangs": (await start(Receiver))[0],
        }
        if options.base:
            sides[options.base] = Delivering(*await start(partial(Receiver, []), options.base))
        await together(side.drain() for side in sides.values() if isinstance(side, Delivering))
        delays.clear()
        results = await alternate(sides, options.runs, options.seconds)
        at_full_load = _p99_ms(delays)
        await _play_steadily(sides["a webhook"], options.runs * options.seconds)
        steady = _p99_ms(delays)
    runs = report.add_loads("an app's moves", results, options.base)
    for name in ("a webhook", "a receiver that hangs"):
        report.at_least(
            f"An app's moves/s with {name}, to none", runs[name].rate / runs["no webhook"].rate, 0.8
        )
    report.at_most(f"p99 from a move to its webhook, at {STEADY_MOVES_A_SECOND} moves/s", steady, 250, "ms")
    report.at_most("p99 from a move to its webhook, at full load", at_full_load, 250, "ms")


async def _start_side(stack, folder, receiver, commit=None):
    """Start a server with one app, and return the side that plays for it and the database's path."""
    path = Path(tempfile.mkdtemp(dir=folder)) / "games.db"
    server = stack.enter_context(servers.ours(folder, f"sqlite:///{path}", commit))
    webhook = ["--webhook", await _listen(stack, receiver)] if receiver else []
    created = server.run("apps", "create", "Benchmark", *webhook)
    if created.returncode:
        raise Broken(f"the app was not created:\n{created.stderr}")
    return await playing(partial(AppTable, key=json.loads(created.stdout)["key"]), server), path


async def _listen(stack, receiver):
    listener = await asyncio.get_running_loop().create_server(receiver, HOST, 0)
    stack.callback(listener.close)
    return f"http://{HOST}:{listener.sockets[0].getsockname()[1]}/"


async def _play_steadily(delivering, seconds):
    tables = delivering.side.clients
    start, interval = perf_counter(), len(tables) / STEADY_MOVES_A_SECOND

    async def play(place, table):
        await table.connect()
        for step in range(round(seconds / interval)):
            await asyncio.sleep(start + (step + place / len(tables)) * interval - perf_counter())
            await table.step()
        await table.close()

    await together((play(*each) for each in enumerate(tables)), seconds + 60)
    await together([delivering.drain()])


def _p99_ms(delays):
    """Return the delays' p99, and clear them."""
    if not delays:
        raise Broken("no webhook came")
    p99 = percentile(delays, 0.99)
    delays.clear()
    return 1e3 * p99
