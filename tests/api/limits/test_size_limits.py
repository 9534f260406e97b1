import socket
import subprocess
import sys
import time
from contextlib import suppress
from types import SimpleNamespace

import pytest

from tests.support.api import Api, code, ok
from tests.support.hosting import KIB, SCORE, Wire, ask, listens, logged, settings
from tests.support.server import Server, command_with_constants, environment, free_port, wait_until

pytestmark = pytest.mark.slow

LARGEST = b'{"dice": "22316"}'.ljust(256 * KIB)
CHUNKED = "Transfer-Encoding: chunked"


def chunks(body):
    pieces = [body[start : start + 8 * KIB] for start in range(0, len(body), 8 * KIB)]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces, b""])


def assert_too_large(response, status):
    assert (response.status_code, code(response)) == (status, "too_large")


@pytest.fixture(scope="module")
def gunicorn(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("gunicorn"), free_port()
    options = ["--bind", f"127.0.0.1:{port}", "--workers", "2", "--threads", "4", "--graceful-timeout", "1"]
    env = environment(**settings(CACHE_DIR=str(folder)), HOME=str(folder), XDG_RUNTIME_DIR=str(folder))
    command = [sys.executable, "-m", "gunicorn", *options, "kockapoker:create_app()"]
    with subprocess.Popen(command, cwd=folder, env=env) as process:
        try:
            wait_until(lambda: listens(port))
            yield SimpleNamespace(port=port, url=f"http://127.0.0.1:{port}")
        finally:
            process.terminate()


@pytest.fixture(params=["public", pytest.param("gunicorn", marks=pytest.mark.tools)])
def server(request):
    return request.getfixturevalue(request.param)


def test_a_body_may_have_256_kib_declared_or_chunked(server):
    def post(header, body):
        return ask(server.port, "POST /v1/scores", header, body=body)

    ok(post(f"Content-Length: {len(LARGEST)}", LARGEST))
    ok(post(CHUNKED, chunks(LARGEST)))
    assert_too_large(post(f"Content-Length: {len(LARGEST) + 1}", LARGEST + b" "), 413)
    assert_too_large(post(CHUNKED, chunks(LARGEST + b" ")), 413)


@pytest.mark.parametrize("headers", [[], ["Expect: 100-continue"]])
def test_a_huge_declared_length_is_refused_without_its_body(server, headers):
    assert_too_large(ask(server.port, "POST /v1/scores", f"Content-Length: {10**15}", *headers), 413)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_client_that_goes_on_sending_megabytes_still_gets_its_413(public, chunked):
    body = b" " * (24 * KIB * KIB)
    header, sent = (CHUNKED, chunks(body)) if chunked else (f"Content-Length: {len(body)}", body)
    with Wire(public.port, "POST /v1/scores", header) as wire:
        for start in range(0, len(sent), KIB * KIB):
            wire.socket.sendall(sent[start : start + KIB * KIB])
            time.sleep(0.03)  # This simulates a network that is slower than loopback.
        assert_too_large(wire.response(), 413)


@pytest.mark.parametrize(
    ("header", "sent"),
    [
        ("Content-Length: 20", b""),
        ("Content-Length: 20", b"{}"),
        (CHUNKED, b""),
        (CHUNKED, b"2\r\n{}\r\n"),
        (CHUNKED, b"9\r\n{}"),
        (CHUNKED, b"2\r\n{}\r\nnonsense\r\n"),
    ],
)
@pytest.mark.release
def test_a_truncated_body_makes_no_move_even_if_its_start_is_valid(server, header, sent):
    with Api(server.url) as api:
        table = api.new_game()
        start, token = f"POST {table.path}/turns/current/rolls", f"Authorization: Bearer {table.host}"
        with Wire(server.port, start, token, header, body=sent) as wire:
            time.sleep(0.05)  # This makes sure that the server is reading the body when it ends.
            with suppress(OSError):
                wire.socket.shutdown(socket.SHUT_WR)
            with suppress(ConnectionError):
                assert wire.head().status_code == 400
        assert ok(api.get(f"{table.path}/events?after={table.created['version']}&wait=1"))["events"] == []


def test_a_stalled_body_times_out(tmp_path):
    command = command_with_constants({"server.bodies._BODY_TIMEOUT_SECONDS": 0.2})
    with Server(tmp_path, command=command) as server:
        problem = ok(ask(server.port, "POST /v1/scores", "Content-Length: 20", body=b"{"), 400)
    assert "is incomplete" in problem["detail"]


def test_the_path_and_query_may_have_16_kib(public):
    longest = SCORE.ljust(16 * KIB + len("?"), "&")
    ok(ask(public.port, f"GET {longest}"))
    assert_too_large(ask(public.port, f"GET {longest}&"), 414)
    assert_too_large(ask(public.port, "GET /" + "x" * 60 * KIB), 414)
    assert ask(public.port, "GET /" + "x" * 65 * KIB).status_code == 414


def test_the_headers_may_have_16_kib_even_for_a_cached_response(public):
    room = 16 * KIB - len("Host" + "localhost" + "Padding")
    ok(ask(public.port, f"GET {SCORE}", "Padding: " + "x" * room))
    refused = ask(public.port, f"GET {SCORE}", "Padding: " + "x" * (room + 1))
    assert_too_large(refused, 431)
    assert logged(public, refused)["code"] == "too_large"
    assert ask(public.port, f"GET {SCORE}", *["Padding: x"] * 100).status_code == 431


def test_nesting_seats_and_batches_end_at_their_stated_limits(visitor):
    def nested(levels):
        return b'{"dice": ' + b"[" * (levels - 1) + b"]" * (levels - 1) + b"}"

    assert code(visitor.post("/v1/scores", nested(16))) == "invalid_input"
    assert code(visitor.post("/v1/scores", nested(17))) == "malformed_json"
    assert code(visitor.post("/v1/scores", nested(100_000))) == "malformed_json"
    ok(visitor.post("/v1/games", {"open_seats": 20}), 201)
    assert code(visitor.post("/v1/games", {"players": ["Anna"], "open_seats": 20})) == "invalid_input"
    ok(visitor.post("/v1/scores/batch", {"throws": ["22316"] * 1000}))
    assert code(visitor.post("/v1/scores/batch", {"throws": ["22316"] * 1001})) == "invalid_input"


@pytest.mark.tools
def test_a_plain_wsgi_server_plays_and_streams(gunicorn):
    with Api(gunicorn.url) as api:
        table = api.new_game(["Anna"])
        with api.http.stream("GET", f"{table.path}/stream") as stream:
            lines = stream.iter_lines()
            assert "event: game" in lines
            assert table.play_out()["status"] == "finished"
            assert "event: finished" in lines
