"""The clock, the feed and database connections, in processes that fork or are idle."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from sqlalchemy import event

from kockapoker.play import feed
from tests.support.api import Api
from tests.support.clients import local_client
from tests.support.playing import wait_for
from tests.support.server import WsgiServer, environment, wait_until

HOST = """
import multiprocessing, threading, time, kockapoker, psutil

def look(number):
    time.sleep(0.5)
    process = psutil.Process()
    held = [file.path for file in process.open_files() if "games.db" in file.path] + process.net_connections()
    return sum(thread.name == "clock" for thread in threading.enumerate()), len(held)

client = kockapoker.create_app().test_client()
client.post("/v1/games", json={"players": ["Anna"]})
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(look, range(2)), look(0)[0], client.get("/readyz").status_code)
"""


@pytest.mark.slow
def test_a_hosts_children_get_no_clock_and_no_connection(new_database):
    env = environment(KOCKAPOKER_DATABASE_URL=new_database())
    done = subprocess.run([sys.executable, "-c", HOST], env=env, capture_output=True, text=True, timeout=60)
    assert done.stdout == "[(0, 0), (0, 0)] 1 200\n", done.stderr


@pytest.mark.tools
@pytest.mark.ci_database("postgres")
def test_no_connection_crosses_a_fork_of_uwsgi_and_its_workers_run_the_clock(make_server, new_database):
    server = make_server(new_database(), kind=WsgiServer)
    server.program = "uwsgi"
    server.arguments = [
        *[
            "--master",
            "--processes",
            "2",
            "--threads",
            "2",
            "--max-requests",
            "200",
            "--min-worker-lifetime",
            "0",
        ],
        *["--http-socket", "127.0.0.1:{port}", "--add-header", "Connection: close"],
        *["--virtualenv", sys.prefix, "--module", "kockapoker:create_app()"],
    ]

    def read_often(table):
        with local_client(base_url=server.url, timeout=30) as client:
            return {client.get(table.path).json().get("id") for _read in range(150)}

    with server, Api(server.url) as api, ThreadPoolExecutor(6) as readers:
        tables = [api.new_game() for _game in range(6)]
        assert list(readers.map(read_often, tables)) == [{table.id} for table in tables]
        assert "Respawned" in server.log
        master = psutil.Process(server.process.pid)
        assert [file.path for file in master.open_files() if "games.db" in file.path] == []
        assert [held for held in master.net_connections() if held.raddr] == []
        assert wait_for(api.new_game(turn_seconds=1), "timed_out")
        server.kill()  # uWSGI misses a SIGTERM that arrives while it respawns a worker.
    assert "Traceback" not in server.log


def test_the_feed_stops_without_watchers_and_restarts_for_the_next(open_app, new_database, monkeypatch):
    def feeds():
        return {thread for thread in threading.enumerate() if thread.name == "feed"} - others

    monkeypatch.setattr(feed, "_LINGER_SECONDS", 0)
    others, statements = set(threading.enumerate()), []
    app = open_app(new_database())
    event.listen(app.db.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    table = Api(app=app).new_game(["Anna"], dice_source="physical")
    for version, category in enumerate(["ones", "twos"], 2):
        with ThreadPoolExecutor(1) as waiting:
            poll = waiting.submit(table.read, f"/events?after={version}&wait=30")
            wait_until(feeds)
            table.write(category, "22316")
            assert poll.result()["events"][0]["category"] == category
        wait_until(lambda: not feeds())
        statements.clear()
        time.sleep(0.1)
        assert [statement for statement in statements if "tick" in statement] == []
    app.close()
