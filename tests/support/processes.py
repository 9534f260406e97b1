"""Inspecting a running server from outside: its log, its workers and its database."""

import json
import re
from contextlib import contextmanager

import psutil
from sqlalchemy import NullPool, create_engine

from kockapoker.settings import database_url
from tests.support.server import wait_until

_GREETING = re.compile(r"Kockapóker is at |Games are kept in ")


def check_log(log):
    """Check that the log has only the start-up and request lines, and no server error."""
    for line in log.splitlines(keepends=True):
        if line.startswith("{") and line.endswith("\n"):
            assert json.loads(line)["status"] != 500, log
        else:
            assert line.startswith("{") or _GREETING.match(line), log[-4000:]


def workers_of(server):
    def listening():
        children = psutil.Process(server.process.pid).children(recursive=True)
        # This skips multiprocessing's helpers.
        found = [child for child in children if child.num_threads() > 3]
        return len(found) == server.workers and found

    return wait_until(listening)


def worker_holding(server, connection):
    port = connection.socket.getsockname()[1]

    def holder():
        for worker in workers_of(server):
            if any(held.raddr and held.raddr.port == port for held in worker.net_connections()):
                return worker.pid
        return None

    return wait_until(holder)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def database_of(server):
    """Open a separate transaction on the server's database."""
    with create_engine(database_url(server.database_url), poolclass=NullPool).begin() as connection:
        yield connection
