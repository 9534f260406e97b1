import os
import signal
import time
from contextlib import ExitStack

import pytest

from tests.support.api import Api, ok
from tests.support.processes import check_log, is_gone, worker_holding, workers_of
from tests.support.server import COMMAND, Server, wait_until
from tests.support.wire import Call, Stream, bearer

pytestmark = [pytest.mark.slow, pytest.mark.ci_database("sqlite")]


@pytest.fixture(autouse=True)
def hangup_not_ignored():
    """Let servers receive SIGHUP under nohup too. A child inherits an ignored signal, but no handler."""
    previous = signal.signal(signal.SIGHUP, lambda number, frame: None)
    yield
    signal.signal(signal.SIGHUP, previous)


def waiting_clients(server, stack):
    """Open streams and long polls, and wait until the server has accepted them all."""
    table = stack.enter_context(Api(server.url)).new_game()  # Its connection stays open and idle.
    polls = [stack.enter_context(Call(server, f"{table.path}/events?after=2&wait=60")) for _ in range(8)]
    streams = [stack.enter_context(Stream(server, table)) for _ in range(8)]
    for stream in streams:
        next(stream)
    wait_until(lambda: server.log.count('/events"') == len(polls))
    return streams, polls


def check_ended_cleanly(streams, polls):
    assert [list(stream) for stream in streams] == [[]] * len(streams)
    assert [poll.json() for poll in polls] == [{"events": [], "version": 2}] * len(polls)


def exit_code_within_two_seconds(server, stop):
    workers, started = workers_of(server), time.monotonic()
    stop()
    exit_code = server.process.wait(20)
    assert time.monotonic() - started < 2
    assert all(map(is_gone, workers))
    return exit_code


@pytest.mark.parametrize(
    ("send", "number"),
    [
        (os.kill, signal.SIGTERM),
        (os.killpg, signal.SIGTERM),
        (os.killpg, signal.SIGINT),
        (os.killpg, signal.SIGHUP),
    ],
    ids=["SIGTERM", "SIGTERM to the group", "Ctrl-C", "a closed terminal"],
)
def test_a_signal_ends_all_waiting_cleanly_and_lets_a_request_finish(make_server, new_database, send, number):
    def stop():
        send(server.process.pid, number)
        check_ended_cleanly(*clients)
        time.sleep(0.2)  # By now the worker has received every signal that it will get.
        unfinished.socket.sendall(b'{"open_seats":1}')
        unfinished.json(201)

    with make_server(new_database()) as server, ExitStack() as stack:
        unfinished = stack.enter_context(Call(server, "/v1/games", {"Content-Length": 16}, "POST"))
        worker_holding(server, unfinished)
        clients = waiting_clients(server, stack)
        assert exit_code_within_two_seconds(server, stop) == 0
    check_log(server.log)


@pytest.mark.release
def test_clients_that_neither_read_nor_finish_their_requests_cannot_delay_the_exit(make_server):
    with make_server() as server, Api(server.url) as api, ExitStack() as stack:
        table = api.new_game([f"{number:02}" + "🎲" * 38 for number in range(20)], dice_source="physical")
        next(stack.enter_context(Stream(server, table, narrow=True)))
        for category in list(table.created["players"][0]["sheet"])[:10]:
            for seat in range(1, 21):
                Call(
                    server,
                    f"{table.path}/scores",
                    bearer(table.host),
                    "POST",
                    {"seat": seat, "category": category, "dice": 22316},
                ).json()
                # Otherwise one message would cover several moves, and no buffer would fill.
                time.sleep(0.005)
        worker_holding(server, stack.enter_context(Call(server, "/v1/games", {"Content-Length": 9}, "POST")))
        assert exit_code_within_two_seconds(server, server.process.terminate) == 0
    check_log(server.log)


def test_workers_exit_when_their_parent_is_killed(make_server):
    with make_server() as server, ExitStack() as stack:
        clients, workers = waiting_clients(server, stack), workers_of(server)
        server.process.kill()
        check_ended_cleanly(*clients)
        wait_until(lambda: all(map(is_gone, workers)))
    check_log(server.log)


def test_a_second_server_on_the_same_port_is_refused(make_server):
    with make_server(workers=1) as server, Api(server.url) as api:
        second = make_server()
        second.port = server.port
        second.launch()
        try:
            assert second.process.wait(60) == 1
        finally:
            second.kill()
        assert second.log.startswith(f"kockapoker: Cannot listen on 127.0.0.1:{server.port}")
        assert "Traceback" not in second.log
        ok(api.get("/readyz"))


def test_under_nohup_a_closed_terminal_changes_nothing(tmp_path):
    with Server(tmp_path, command=["nohup", COMMAND]) as server, Api(server.url) as api:
        table, workers = api.new_game(), workers_of(server)
        with Stream(server, table) as stream:
            next(stream)
            os.killpg(server.process.pid, signal.SIGHUP)
            time.sleep(2)  # This is longer than a shutdown takes.
            ok(table.roll())
            assert next(stream).name == "rolled"
        assert workers_of(server) == workers
