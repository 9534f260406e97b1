"""Starting the servers that are measured: ours, the peer, and a bare Flask view."""

import asyncio
import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tests.bench.load import CONNECTIONS, family, progress, together
from tests.bench.wire import HOST, Broken, Http, request
from tests.support.server import Server, free_port

HERE = Path(__file__).parent
WORKERS = 2


class Running(NamedTuple):
    port: int
    pid: int
    run: Callable | None = None  # This runs a `kockapoker` command with the server's code and settings.


def program(name, package):
    if not (path := shutil.which(name)):
        raise Broken(
            f"{name} is not on the PATH. Install it first, on Debian with: apt-get install {package}"
        )
    return path


@contextmanager
def ours(folder, database_url=None, commit=None, **settings):
    """Start our server, or that of another commit, on a new SQLite file by default."""
    settings = {"CACHE_DIR": folder / "tables", "REQUEST_LOG": "on", **settings}
    env = {f"KOCKAPOKER_{name}": str(value) for name, value in settings.items()}
    command = [python_of(commit).with_name("kockapoker")]
    with Server(Path(tempfile.mkdtemp(dir=folder)), database_url, WORKERS, env, command) as server:
        yield Running(server.port, server.process.pid, server.run)


@cache
def python_of(commit):
    """Install a commit with the libraries that it pins, and return its Python. None is this checkout."""
    if commit is None:
        return Path(sys.executable)
    progress(f"  installing {commit}")
    checkout = Path(tempfile.mkdtemp(prefix="kockapoker-base-"))
    atexit.register(shutil.rmtree, checkout)
    archive = subprocess.run(
        [program("git", "git"), "archive", commit], cwd=HERE.parents[1], capture_output=True
    )
    if archive.returncode:
        raise Broken(f"commit {commit} is not in this clone. If it is shallow: git fetch --unshallow")
    subprocess.run(["tar", "-x"], cwd=checkout, input=archive.stdout, check=True)
    subprocess.run(["make", "--silent", ".venv/run"], cwd=checkout, stdout=sys.stderr, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", "service"], cwd=checkout, check=True)
    return checkout / ".venv/bin/python"


def peer(folder, *store):
    _install_peer()
    port = free_port()
    command = [program("node", "nodejs"), HERE / "peer/server.js", str(port), *store]
    return _running(command, port, folder, NODE_ENV="production")


def bare_flask(folder):
    return _granian(folder, "bare_flask:app", "--interface wsgi --blocking-threads 1")


def bare_asgi(folder):
    return _granian(folder, "bare_asgi:app", "--interface asginl")


def _granian(folder, target, options):
    port = free_port()
    options += f" --workers {WORKERS} --host {HOST} --port {port}"
    command = [sys.executable, "-m", "granian", *options.split(), target]
    return _running(command, port, folder, PYTHONPATH=str(HERE))


async def connections_by_worker(server):
    """Connect until every worker is reached, since the system chooses each connection's worker."""
    for _try in range(200):
        connections = [await Http.open(server.port) for _ in range(CONNECTIONS)]
        await together(
            connection.ask(request("GET", "/v1/scores?dice=1,1,1,1,1")) for connection in connections
        )
        by_port = {each.transport.get_extra_info("sockname")[1]: each for each in connections}
        by_worker = defaultdict(list)
        for process in family(server.pid):
            for end in process.net_connections("tcp"):
                if end.raddr and end.raddr.port in by_port:
                    by_worker[process.pid].append(by_port[end.raddr.port])
        if len(by_worker) == WORKERS:
            return by_worker.values()
        for connection in connections:
            connection.close()
        await asyncio.sleep(0.1)  # A worker may still be starting.
    raise Broken("one worker takes no connections")


@cache
def _install_peer():
    progress("  installing the peer")
    options = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]
    command = [program("npm", "npm"), "install", *options]
    done = subprocess.run(command, cwd=HERE / "peer", capture_output=True, text=True)
    if done.returncode:
        raise Broken(f"npm could not install the peer:\n{done.stderr}")


@contextmanager
def _running(command, port, folder, **env):
    log = folder / f"{port}.log"
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=folder, env=os.environ | env, stdout=output, stderr=output)
    try:
        give_up = time.monotonic() + 60
        while not _listens(port):
            if process.poll() is not None or time.monotonic() > give_up:
                raise Broken(f"{' '.join(map(str, command))} did not start:\n{log.read_text()}")
            time.sleep(0.05)
        yield Running(port, process.pid)
    finally:
        process.terminate()
        process.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
