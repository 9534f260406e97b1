"""How much of a worker one address can take under the default limits, and how that affects others."""

import asyncio
import re
from contextlib import asynccontextmanager, suppress
from itertools import count
from time import perf_counter
from typing import NamedTuple

from kockapoker.solver.files import OddsFile
from tests.bench import expensive_requests, filling
from tests.bench.clients import OurTable
from tests.bench.load import CONNECTIONS, cpu_seconds, percentile, progress
from tests.bench.wire import HOST, Broken
from tests.support.api import Api
from tests.support.contract import DOCUMENT
from tests.support.hosting import METRICS_TOKEN, settings
from tests.support.rulesets import KOCKAPOKER
from tests.support.server import COMMAND, Server

MINUTE = 60
_SCREENING = 8  # This is in seconds. The burst ends in the first half.
_MOVE_EVERY = 0.05
_OPERATIONS = {
    operation["operationId"]
    for path in DOCUMENT["paths"].values()
    for method, operation in path.items()
    if method != "parameters"
}
_addresses = ("10.0.{}.{}".format(*divmod(number, 256)) for number in count(1))


class Screened(NamedTuple):
    rate: float  # This is CPU seconds per second, after the burst.
    p99: float
    form: expensive_requests.Form


async def measure(options, folder, report):
    originals = filling.play_originals(folder / "originals.db", 8)
    games = 20 if options.quick else 4000
    path = filling.fill(folder / "games.db", games, folder / "originals.db", originals, games // 4).path
    url, tables = f"sqlite:///{path}", str(folder / "tables")
    with Server(folder, url, env={"KOCKAPOKER_CACHE_DIR": tables}) as unlimited, Api(unlimited.url) as api:
        if options.quick:
            OddsFile(folder / "tables", KOCKAPOKER).build()
        else:
            unlimited.run("build-tables")
        forms = expensive_requests.prepare(api, options.quick)
    if missing := _OPERATIONS - {form.operation for form in forms}:
        raise Broken(f"expensive_requests.py has no form of {', '.join(sorted(missing))}")

    env = settings(PROXIES="1", METRICS_TOKEN=METRICS_TOKEN, CACHE_DIR=tables)
    with Server(folder, url, env=env, command=[COMMAND]) as server:
        *repeatable, once = forms
        for form in repeatable:
            if (status := await _send_once(server, form)) != form.status:
                raise Broken(f"{_name(form)} got {status}, not {form.status}")
        seconds, minute = (0.5, 0.5) if options.quick else (_SCREENING, MINUTE)
        quiet = await _screen(server, None, seconds)
        screened = [
            await _screen(server, form, seconds) for form in repeatable[: 1 if options.quick else None]
        ]
        worst = [each.form for each in sorted(screened, key=lambda each: -each.rate)[:5]]
        # A screening has about 150 moves, so its p99 depends on one or two of them.
        felt = sorted(screened, key=lambda each: -each.p99)[:2]
        slowest = max([await _screen(server, each.form, minute) for each in felt], key=lambda each: each.p99)
        shares = {_name(form): await _share(server, form, minute) for form in (*worst, once)}

    for name in sorted(shares, key=shares.get, reverse=True)[:5]:
        report.at_most(f"Of a core, for a minute's flood of {name}", 100 * shares[name], 25, "%")
    report.at_most(
        f"A bystander's p99 for a move, in a minute of {_name(slowest.form)}", 1e3 * slowest.p99, 100, "ms"
    )
    report.note("A bystander's p99 for a move, with no flood", 1e3 * quiet.p99, "ms")


def _name(form):
    if form is None:
        return "no flood"
    return f"`{form.operation}` ({form.about})" if form.operation else form.about


@asynccontextmanager
async def _flooding(server, form):
    """Flood the server from a new address on every connection, ignoring Retry-After."""
    message = form and form.message(next(_addresses))
    senders = [asyncio.create_task(_keep_sending(server, message)) for _ in range(CONNECTIONS if form else 0)]
    yield
    for sender in senders:
        if sender.done():
            raise sender.exception()
        sender.cancel()
    await asyncio.sleep(1)  # Wait for the running requests to end.


async def _screen(server, form, seconds):
    """Measure a flood together with a bystander, whose moves count in the CPU time too."""
    times, bystander, start = [], OurTable(server.port), perf_counter()
    await bystander.connect()
    async with _flooding(server, form):
        for half in (1, 2):
            since, cpu = perf_counter(), cpu_seconds(server.process.pid)
            while perf_counter() < start + half * seconds / 2:
                times.append(await bystander.step())
                await asyncio.sleep(max(0, _MOVE_EVERY - times[-1]))
        rate = (cpu_seconds(server.process.pid) - cpu) / (perf_counter() - since)
    await bystander.close()
    progress(f"  {rate:6.1%} {1e3 * percentile(times, 0.99):4.0f} ms: {_name(form)}")
    return Screened(rate, percentile(times, 0.99), form)


async def _share(server, form, seconds):
    """Measure the server's whole CPU time under a flood, with no other client."""
    before = cpu_seconds(server.process.pid)
    async with _flooding(server, form):
        await asyncio.sleep(seconds)
    return (cpu_seconds(server.process.pid) - before) / MINUTE


async def _send_once(server, form):
    reader, writer = await asyncio.open_connection(HOST, server.port, limit=2**24)
    try:
        return await _exchange(reader, writer, form.message(next(_addresses)))
    finally:
        writer.close()


async def _keep_sending(server, message):
    while True:
        reader, writer = await asyncio.open_connection(HOST, server.port, limit=2**24)
        try:
            with suppress(ConnectionError, asyncio.IncompleteReadError):
                while True:
                    await _exchange(reader, writer, message)
        finally:
            writer.transport.abort()


async def _exchange(reader, writer, message):
    writer.write(message)
    head = await reader.readuntil(b"\r\n\r\n")
    if length := re.search(rb"content-length: (\d+)", head):
        await reader.readexactly(int(length[1]))
    elif b"transfer-encoding: chunked" in head:
        await reader.readuntil(b"\r\n0\r\n\r\n")
    return int(head[9:12])
