"""Slow work delays nobody else. There is one worker, so that no other can take over."""

import sys
import time
from contextlib import contextmanager

import pytest

from tests.support.api import Api, ok
from tests.support.processes import check_log, database_of
from tests.support.server import Server, wait_until
from tests.support.wire import Call, Stream, bearer

pytestmark = [pytest.mark.slow, pytest.mark.ci_database("sqlite")]


@pytest.fixture(scope="module")
def server(make_server, new_database):
    with make_server(new_database(), workers=1) as running:
        yield running
    check_log(running.log)


@contextmanager
def writes_stuck(server):
    with database_of(server) as database:
        is_sqlite = server.database_url.startswith("sqlite")
        database.exec_driver_sql("BEGIN IMMEDIATE" if is_sqlite else "LOCK TABLE games IN EXCLUSIVE MODE")
        yield


def test_a_game_of_20_bots_delays_no_other_request(server, api):
    table = api.new_game()
    # The first request of each kind loads modules and tables.
    api.get("/v1/scores?dice=22316"), api.new_game([{"bot": "optimal"}])
    with Stream(server, table) as stream:
        next(stream)
        body = {"players": [{"bot": "optimal"}] * 20}
        bots = [Call(server, "/v1/games", method="POST", body=body) for _game in range(6)]
        Call(server, "/v1/scores?dice=11234").json()
        Call(server, f"{table.path}/turns/current/rolls", bearer(table.host), "POST").json()
        assert next(stream).name == "rolled"
        assert not all(call.is_answered for call in bots)
    assert [call.json(201)["status"] for call in bots] == ["finished"] * 6


def test_a_stuck_write_lock_blocks_only_the_writes(server, api):
    writers = 40  # This is more than a worker's threads or connections.
    tables = [api.new_game() for _game in range(writers)]
    with writes_stuck(server), Api(server.url) as other:
        moves = [Call(server, f"{t.path}/turns/current/rolls", bearer(t.host), "POST") for t in tables]
        time.sleep(1)  # Let them take every resource that they can.
        ok(other.get("/v1/scores?dice=66612")), ok(other.get("/healthz"))
        assert tables[0].through(other).read()["version"] == 2
        stream = Stream(server, tables[0])
        assert next(stream).id == "2-game"
        assert not any(move.is_answered for move in moves)
    with stream:
        assert [move.json()["version"] for move in moves] == [3] * writers
        assert next(stream).name == "rolled"


@pytest.mark.release
def test_writes_that_queue_behind_a_stuck_lock_are_all_refused_and_change_nothing(make_server, new_database):
    with make_server(new_database(), workers=1) as server, Api(server.url) as api:
        tables = [api.new_game() for _game in range(80)]  # This is more than a worker's batches can hold.
        with writes_stuck(server):
            moves = [Call(server, f"{t.path}/turns/current/rolls", bearer(t.host), "POST") for t in tables]
            problems = [move.json(503) for move in moves]
        assert any("too busy" in problem["detail"] for problem in problems)
        assert all(move.response.headers["Retry-After"] for move in moves)
        assert {table.read()["version"] for table in tables} == {2}


def test_healthz_responds_while_every_thread_for_stateless_routes_is_stuck(tmp_path):
    gate = tmp_path / "gate"
    script = (
        "import os, time\n"
        "from kockapoker import cli\n"
        "from kockapoker.api.routes import sheets\n"
        "def stuck(grid):\n"
        "    os.write(2, b'stuck\\n')\n"
        f"    while not os.path.exists({str(gate)!r}): time.sleep(0.02)\n"
        "    return b''\n"
        "sheets.to_pdf = stuck\n"
        "cli.main()"
    )
    with Server(tmp_path, command=[sys.executable, "-c", script]) as server:
        pdfs = [Call(server, "/v1/sheets/blank.pdf") for _thread in range(2)]
        wait_until(lambda: server.log.count("stuck\n") == 2)
        assert Call(server, "/healthz").json()["status"] == "ok"
        assert not any(pdf.is_answered for pdf in pdfs)
        gate.touch()
