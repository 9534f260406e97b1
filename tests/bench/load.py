"""Timed runs. Clients send requests as fast as they get responses, while the server's CPU time is counted."""

import asyncio
import json
import sys
from contextlib import suppress
from itertools import cycle
from math import ceil
from statistics import median
from time import perf_counter, process_time
from typing import NamedTuple

import psutil

from tests.bench.clients import SCRIPT, Reader
from tests.bench.wire import Broken, Http, request

CONNECTIONS = 32
TIMEOUT_SECONDS = 120  # The peer never responds to a move that it refuses.


class Run(NamedTuple):
    """One run's figures. Times are in seconds, and CPU times are per operation."""

    rate: float
    p50: float
    p99: float
    server_cpu: float
    database_cpu: float
    client_cpu: float


def middle(runs):
    """Return the median of each figure."""
    return Run(*map(median, zip(*runs, strict=True)))


def percentile(values, share):
    return sorted(values)[ceil(share * len(values)) - 1]


def family(pid):
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def cpu_seconds(pid):
    """Return the CPU time of a process and all its descendants, including those that have exited."""
    total = 0
    for process in family(pid) if pid else ():
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total


def memory_bytes(pid):
    return sum(process.memory_info().rss for process in family(pid))


def progress(text):
    print(text, file=sys.stderr, flush=True)


async def together(jobs, seconds=TIMEOUT_SECONDS):
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        return await asyncio.wait_for(asyncio.gather(*tasks), seconds)
    except TimeoutError:
        raise Broken("the server stopped answering") from None
    finally:
        for task in tasks:
            task.cancel()


async def take_steps(clients, counts):
    """Have each client take its number of steps, without timing them."""

    async def take(client, count):
        await client.connect()
        for _ in range(count):
            await client.step()
        await client.close()

    await together(map(take, clients, counts))


async def create_games(server, requests):
    """Create games on all connections, without timing it, and return their ids."""
    game_ids, unsent = [], iter(requests)

    async def create():
        connection = await Http.open(server.port)
        for message in unsent:
            game_ids.append(json.loads(await connection.ask(message))["id"])
        connection.close()

    await together(create() for _ in range(CONNECTIONS))
    return game_ids


class Side(NamedTuple):
    """One side of a comparison: some clients, and the processes that serve them."""

    clients: list
    server_pid: int
    database_pid: int | None = None

    async def run(self, seconds):
        """Run until every operation started in time has finished, so that slow ones count too."""
        times = []

        async def keep_stepping(client):
            while perf_counter() < end:
                times.append(await client.step())

        await together(client.connect() for client in self.clients)
        server_cpu, database_cpu = cpu_seconds(self.server_pid), cpu_seconds(self.database_pid)
        client_cpu, start = process_time(), perf_counter()
        end = start + seconds
        await together(map(keep_stepping, self.clients), seconds + TIMEOUT_SECONDS)
        client_cpu, elapsed = process_time() - client_cpu, perf_counter() - start
        server_cpu = cpu_seconds(self.server_pid) - server_cpu
        database_cpu = cpu_seconds(self.database_pid) - database_cpu
        await together(client.close() for client in self.clients)
        if not times:
            raise Broken("nothing was accepted")
        costs = (cpu / len(times) for cpu in (server_cpu, database_cpu, client_cpu))
        return Run(len(times) / elapsed, median(times), percentile(times, 0.99), *costs)


def reading(server, paths, headers=""):
    """Return a side that GETs the paths in a cycle."""
    requests = cycle([request("GET", path, headers) for path in paths])
    return Side([Reader(server.port, requests) for _ in range(CONNECTIONS)], server.pid)


async def playing(table, server, database_pid=None):
    """Return a side that plays games. They start at every stage, since later moves may cost more."""
    tables = [table(server.port) for _ in range(CONNECTIONS)]
    await take_steps(tables, [1 + place * len(SCRIPT) // CONNECTIONS for place in range(CONNECTIONS)])
    return Side(tables, server.pid, database_pid)


async def alternate(sides, runs, seconds):
    """Warm up each side and run them in turn, so that a slow spell of the machine affects them all."""
    for side in sides.values():
        await side.run(seconds / 2)
    results = {name: [] for name in sides}
    for _ in range(runs):
        for name, side in sides.items():
            results[name].append(await side.run(seconds))
            progress(f"  {name}: {results[name][-1].rate:,.0f} a second")
    return results
