"""One address cannot take over a worker."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import pytest

from tests.support.api import Api, ok
from tests.support.database import writers_held
from tests.support.hosting import SCORE, Wire, assert_limited, log_lines, settings
from tests.support.resource_exhaustion import memory_for_stalled_bodies
from tests.support.server import Server, command_with_constants, wait_until
from tests.support.wire import Call, Stream, bearer

pytestmark = pytest.mark.slow


def client(server, address):
    api = Api(server.url)
    api.http.headers["X-Forwarded-For"] = address
    return api


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path, env=settings(PROXIES="1")) as running:
        yield running


@pytest.mark.parametrize("spread", [1, 2000], ids=["one address", "2,000 addresses"])
@pytest.mark.release
def test_2000_stalled_bodies_take_under_100_mb_and_delay_no_move(server, spread):
    def play():
        with client(server, "10.9.9.9") as api:
            api.new_game().play_turn()
            ok(api.get("/healthz"))

    addresses = ["10.0.{}.{}".format(*divmod(number % spread, 256)) for number in range(2000)]
    running = SimpleNamespace(pid=server.process.pid, port=server.port)
    assert memory_for_stalled_bodies(running, addresses, play) < 100_000_000
    with client(server, "10.0.0.0") as api:
        wait_until(lambda: api.post("/v1/scores/batch", {"throws": ["22316"] * 1000}).is_success)


def test_a_body_in_tiny_chunks_is_refused_and_one_in_small_chunks_is_read(public, new_address):
    def send(length):
        chunks = b"".join(b"1\r\n%c\r\n" % byte for byte in b'{"dice": 22316}'.ljust(length)) + b"0\r\n\r\n"
        headers = "Transfer-Encoding: chunked", f"X-Forwarded-For: {new_address()}"
        with Wire(public.port, "POST /v1/scores", *headers) as wire:
            with suppress(ConnectionError):
                wire.socket.sendall(chunks)
            return wire.response()

    ok(send(1000))
    assert "at most 4096 chunks" in ok(send(50_000), 413)["detail"]


def test_each_address_has_its_own_queue(server):
    with client(server, "10.0.0.2") as other:
        body, flooder = {"players": [{"bot": "greedy"}] * 20}, {"X-Forwarded-For": "10.0.0.1"}
        flood = [Call(server, "/v1/games", flooder, "POST", body) for _game in range(20)]
        other.new_game()
        assert sum(call.is_answered for call in flood) < 10
    assert {call.json(201)["status"] for call in flood} == {"finished"}


def test_an_address_past_its_share_waits_and_is_then_refused_while_others_play(tmp_path):
    """In this test a response is charged 2 s, and a request waits for at most 1 s."""
    command = command_with_constants(
        {"server.asgi._CPU_SECONDS_PER_REQUEST": 2, "server.admission.DB_TIMEOUT_SECONDS": 1}
    )
    server = Server(tmp_path, env=settings(PROXIES="1"), command=command)
    with server, client(server, "10.0.0.1") as api, client(server, "10.0.0.2") as other:
        table = api.new_game()
        with Stream(server, table, "0") as watcher:  # This comes from 127.0.0.1, which is within its budget.
            ok(api.get(SCORE))
            with ThreadPoolExecutor(1) as pool:
                waiting = pool.submit(api.get, SCORE)
                ok(table.through(other).roll())
                assert_limited(waiting.result(), 75)
            assert [message.name for message in watcher.until(3)][-1] == "rolled"
        assert [api.get("/healthz").status_code for _probe in range(2)] == [200, 200]


def test_a_stream_is_charged_for_what_it_reads_and_waits_past_its_share(tmp_path):
    command = command_with_constants({"api.live.watch._CPU_SECONDS_PER_SEND": 2.7})
    with (
        Server(tmp_path, env=settings(PROXIES="1"), command=command) as server,
        client(server, "10.0.0.1") as api,
    ):
        table = api.new_game()
        with Stream(server, table) as stream:
            next(stream)
            ok(table.roll()), ok(table.write("chance"))
            # Both moves arrive in one chunk, with one full game.
            assert [message.name for message in stream.until(4)] == ["rolled", "scored"]


@pytest.mark.parametrize("limits", ["on", "off"])
def test_a_request_whose_client_has_disconnected_is_never_started(tmp_path, limits):
    with Server(tmp_path, env=settings(RATE_LIMITS=limits)) as server, Api(server.url) as api:
        first, *others = (api.new_game() for _game in range(6))
        with writers_held(server.database_url):
            stuck = Call(server, f"{first.path}/turns/current/rolls", bearer(first.host), "POST")
            time.sleep(0.3)
            with ExitStack() as impatient:
                for table in others:
                    move = Call(server, f"{table.path}/turns/current/rolls", bearer(table.host), "POST", {})
                    impatient.enter_context(move)
                time.sleep(0.3)
            time.sleep(0.3)
        assert stuck.json()["version"] == 3
        ok(first.write("chance"))
        assert {table.read()["version"] for table in others} == {2}
    assert {line["status"] for line in log_lines(server)} == {200, 201}


def test_a_long_poll_keeps_waiting_whenever_the_disconnect_watch_started(tmp_path):
    """The race needs a request that leaves its pool at that very moment, so here most requests do."""
    command = command_with_constants({"server.admission._DISCONNECT_CHECK_AFTER_SECONDS": 0.002})
    with Server(tmp_path, command=command) as server, Api(server.url) as api:
        table = api.new_game()
        with ExitStack() as stack:
            polls = []
            for number in range(300):
                polls.append(stack.enter_context(Call(server, f"{table.path}/events?after=2&wait=30")))
                time.sleep(number % 4 / 1000)
            wait_until(lambda: server.log.count('/events"') == len(polls))
            ok(table.roll({}))
            assert {len(poll.json()["events"]) for poll in polls} == {1}


def test_replacing_a_constant_that_does_not_exist_fails():
    command = command_with_constants({"server.admission.NO_SUCH_CONSTANT": 1})
    done = subprocess.run([*command, "--version"], capture_output=True, text=True)
    assert done.returncode == 1
    assert "NO_SUCH_CONSTANT" in done.stderr
