"""GET /v1/scores over every throw, beside a bare Flask view. wrk makes the load."""

import json
import os
import resource
import subprocess
from contextlib import ExitStack
from functools import partial
from itertools import product
from time import perf_counter
from typing import NamedTuple

from tests.bench import servers
from tests.bench.load import CONNECTIONS, Run, alternate, cpu_seconds, together
from tests.bench.wire import HOST, Broken, request
from tests.support.nginx import shipped_nginx

ROLLS = [request("GET", f"/v1/scores?dice={''.join(dice)}") for dice in product("123456", repeat=5)]
LIMITER = {"RATE_LIMITS": "on", "LIMIT_REQUESTS": "100000000/minute"}


class Wrk(NamedTuple):
    """A `Side` that uses wrk, since our own client would be the bottleneck here."""

    path: str
    server: servers.Running
    scheme: str = "http"

    async def run(self, seconds):
        options = ["-t1", f"-c{CONNECTIONS}", f"-d{max(1, round(seconds))}s", "--timeout", "30s"]
        command = [
            self.path,
            *options,
            "-s",
            servers.HERE / "throws.lua",
            f"{self.scheme}://{HOST}:{self.server.port}",
        ]
        server_cpu, client_cpu = cpu_seconds(self.server.pid), _cpu_of_ended_children()
        done = subprocess.run(command, capture_output=True, text=True)
        server_cpu, client_cpu = (
            cpu_seconds(self.server.pid) - server_cpu,
            _cpu_of_ended_children() - client_cpu,
        )
        found = None if done.returncode else json.loads(done.stdout.splitlines()[-1])
        if not found or found["faults"] or not (responses := found["answers"]):
            raise Broken(f"wrk met faults:\n{done.stdout}{done.stderr}")
        rate = responses / found["seconds"]
        return Run(rate, found["p50"], found["p99"], server_cpu / responses, 0, client_cpu / responses)


async def measure(options, folder, report):
    wrk = servers.program("wrk", "wrk")
    with ExitStack() as stack:
        server = stack.enter_context(servers.ours(folder, **LIMITER))
        cold_rate = await _first_pass(server)
        sides = {"ours": Wrk(wrk, server)}
        baselines = (
            {
                "bare Flask": servers.bare_flask,
                "bare ASGI": servers.bare_asgi,
            }
            if not options.ours_only
            else {}
        )
        if options.base:
            baselines[options.base] = partial(servers.ours, commit=options.base, **LIMITER)
        for name, start in baselines.items():
            server = stack.enter_context(start(folder))
            await _first_pass(server)
            sides[name] = Wrk(wrk, server)
        if not options.ours_only:
            sides["through nginx, with TLS"] = await _behind_nginx(stack, folder, wrk, sides["ours"].server)
        results = await alternate(sides, options.runs, options.seconds)
    ours, *others = report.add_loads("scores", results, options.base).values()
    if others:
        bare, empty, proxied = others
        report.at_least("Scores/s, to a bare Flask view", ours.rate / bare.rate, 1.5)
        report.at_least("Scores/s through nginx, to a bare Flask view", proxied.rate / bare.rate, 3)
        report.note("An ASGI app that does nothing, to a bare Flask view", empty.rate / bare.rate)
        report.note("Scores/s on a worker's first pass, to a bare Flask view", cold_rate / bare.rate)
    report.note("Scores on a worker's first pass", cold_rate, "a second")


async def _behind_nginx(stack, folder, wrk, server):
    """Start nginx with a worker for each core, as Debian does, and with every throw in its cache."""
    nginx = stack.enter_context(shipped_nginx(folder, server.port, workers="auto"))
    side = Wrk(wrk, servers.Running(nginx.port, nginx.pid), "https")
    while len(os.listdir(folder / "scores")) < len(ROLLS):
        await side.run(1)
    return side


async def _first_pass(server):
    """Send every throw through every worker once, and return the requests per second."""

    async def ask(connection, rolls):
        for throw in rolls:
            await connection.ask(throw)
        connection.close()

    jobs = []
    for connections in await servers.connections_by_worker(server):
        rolls = iter(ROLLS)
        jobs += [ask(connection, rolls) for connection in connections]
    start = perf_counter()
    await together(jobs)
    return servers.WORKERS * len(ROLLS) / (perf_counter() - start)


def _cpu_of_ended_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
