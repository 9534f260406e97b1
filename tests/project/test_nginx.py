"""deploy/nginx.conf, in front of a real server."""

import re
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from tests.support.api import Api, code, ok
from tests.support.contract import validate
from tests.support.hosting import KIB, SCORE, ask, block, doc_page, logged, metric
from tests.support.nginx import SHIPPED, running_nginx, shipped_nginx
from tests.support.server import free_port, wait_until

pytestmark = pytest.mark.tools


@pytest.fixture(scope="module")
def nginx(public, tmp_path_factory):
    with shipped_nginx(tmp_path_factory.mktemp("nginx"), public.port) as running:
        yield running


@pytest.fixture
def outside(nginx):
    """Return a client that trusts only our certificate, on a different loopback address from nginx."""
    trust = ssl.create_default_context(cafile=nginx.folder / "fullchain.pem")
    transport = httpx.HTTPTransport(verify=trust, local_address="127.0.0.2")
    with Api() as api:
        api.http = httpx.Client(base_url=nginx.url, transport=transport, timeout=30, trust_env=False)
        yield api


def test_a_game_is_played_over_tls_and_its_id_stays_out_of_nginxs_log(nginx, outside):
    table = outside.new_game(["Anna"])
    assert table.play_out()["status"] == "finished"
    assert "max-age" in outside.get("/nowhere").headers["Strict-Transport-Security"]
    redirect = ask(nginx.plain, f"GET {table.path}")
    assert (redirect.status_code, redirect.headers["Location"]) == (308, f"https://localhost{table.path}")
    assert [log.name for log in nginx.folder.glob("*.log") if table.id in log.read_text()] == []


def test_each_event_comes_through_while_the_stream_is_open(outside):
    table = outside.new_game()
    with outside.http.stream("GET", f"{table.path}/stream") as stream:
        lines = stream.iter_lines()
        assert "event: game" in lines
        ok(table.roll())
        assert "event: rolled" in lines


def test_a_long_poll_is_held_until_a_move(public, outside):
    table = outside.new_game()
    wait_until(lambda: metric(public, "kockapoker_streams") == 0)
    with ThreadPoolExecutor(1) as waiting:
        poll = waiting.submit(table.read, f"/events?after={table.created['version']}&wait=60")
        wait_until(lambda: metric(public, "kockapoker_streams") == 1)
        ok(table.roll())
        assert [event["type"] for event in poll.result()["events"]] == ["rolled"]
    assert int(re.search(r"proxy_read_timeout (\d+)s", SHIPPED)[1]) > 60


def test_the_service_sees_the_clients_address_whatever_the_client_claims(public, outside):
    for headers in ({}, {"X-Forwarded-For": "10.1.2.3"}):
        assert logged(public, outside.get("/v1/rulesets", headers=headers))["client"] == "127.0.0.2"


def test_the_largest_legal_requests_pass_and_larger_ones_get_the_services_error(outside):
    names = [chr(0x20000 + number) * 40 for number in range(20)]
    assert outside.get("/v1/sheets/blank.pdf", params={"players": names}).status_code == 200
    body = b'{"dice": "22316"}'.ljust(256 * KIB)
    ok(outside.post("/v1/scores", body))
    ok(outside.http.post("/v1/scores", content=iter([body])))
    ok(outside.get(SCORE.ljust(16 * KIB, "&"), headers={"Padding": "x" * 15 * KIB}))
    assert code(outside.post("/v1/scores", body + b" ")) == "too_large"
    assert code(outside.get(SCORE.ljust(17 * KIB, "&"))) == "too_large"
    assert code(outside.get("/v1/rulesets", headers={"Padding": "x" * 17 * KIB})) == "too_large"


def test_scores_come_from_the_cache_but_errors_bodies_and_keys_reach_the_service(public, outside):
    def served():
        return metric(public, "kockapoker_requests_total", route="/v1/scores")

    path = "/v1/scores?dice=66612"
    first, before = ok(outside.get(path)), served()
    assert [ok(outside.get(path)) for _again in range(3)] == [first] * 3
    assert outside.get(path).headers["Access-Control-Allow-Origin"] == "*"
    assert served() == before
    assert ok(outside.get(f"{path}&ruleset=yatzy"))["ruleset"] == "yatzy"
    assert code(outside.get(path, token="kpa_ended")) == "token_invalid"
    for dice in ("11111", "22222"):
        assert ok(outside.post("/v1/scores", {"dice": dice}))["dice"] == list(map(int, dice))
    titles = {
        ok(outside.get("/v1/scores?dice=7", headers={"Accept-Language": tag}), 422)["title"]
        for tag in ("en", "hu")
    }
    assert len(titles) == 2


def test_a_batch_is_compressed_and_a_stream_is_not(outside):
    batch = outside.post("/v1/scores/batch", {"throws": [f"{1 + n % 6}{1 + n % 5}316" for n in range(1000)]})
    assert len(ok(batch)["results"]) == 1000
    assert batch.num_bytes_downloaded < len(batch.content) / 10
    with outside.http.stream("GET", f"{outside.new_game().path}/stream") as stream:
        assert "Content-Encoding" not in stream.headers


def test_a_compressed_games_etag_still_works_in_conditions(outside):
    table = outside.new_game([f"Player {number}" for number in range(8)])
    headers = outside.get(table.path).headers
    assert headers["Content-Encoding"] == "gzip"
    assert outside.get(table.path, headers={"If-None-Match": headers["ETag"]}).status_code == 304
    ok(table.roll(headers={"If-Match": headers["ETag"]}))
    assert code(table.write("chance", headers={"If-Match": headers["ETag"]})) == "stale_version"


def test_more_silent_sockets_than_nginx_has_connections_keep_nobody_out(nginx, outside):
    with ExitStack() as silent:
        for _socket in range(800):  # nginx has 512 connections.
            silent.enter_context(socket.create_connection(("127.0.0.1", nginx.port)))
        ok(outside.new_game().roll())


def check_problem(response, status, expected_code):
    assert (response.status_code, response.headers["Content-Type"]) == (status, "application/problem+json")
    assert response.headers["Access-Control-Allow-Origin"] == "*"
    validate(response.json(), "Problem")
    assert (response.json()["status"], response.json()["code"]) == (status, expected_code)


def test_nginxs_own_size_errors_are_problems_that_another_origin_can_read(outside):
    check_problem(outside.http.post("/v1/scores", content=b" " * 2048 * KIB), 413, "too_large")
    check_problem(outside.http.get(SCORE.ljust(60 * KIB, "&")), 414, "too_large")
    check_problem(outside.http.get("/v1/rulesets", headers={"Padding": "x" * 60 * KIB}), 431, "too_large")


def test_nginxs_own_errors_log_no_game_id_and_no_name(tmp_path):
    path = "/v1/games/0123456789abcdef?players=Titkos"
    closed = free_port()
    with shipped_nginx(tmp_path, closed) as nginx:
        trust = ssl.create_default_context(cafile=nginx.folder / "fullchain.pem")
        with httpx.Client(base_url=nginx.url, verify=trust, trust_env=False) as http:
            assert http.get(path, headers={"Referer": path}).status_code == 502
            assert http.post(path, content=b" " * 2048 * KIB).status_code == 413
        assert ask(nginx.plain, f"POST {path}", "Content-Length: 9999999").status_code in (308, 413)
    port = free_port()
    location = block("nginx", doc_page("embedding.md")).replace(":8000", f":{closed}")
    with running_nginx(tmp_path, f"server {{ listen 127.0.0.1:{port}; {location} }}", port):
        assert ask(port, f"GET /dice{path}").status_code == 502
    logs = (tmp_path / "error.log").read_text() + (tmp_path / "access.log").read_text()
    assert re.findall("0123456789abcdef|Titkos", logs) == []


def test_nginxs_own_429_and_502_are_problems_too(tmp_path):
    limit = int(re.search(r"limit_conn kockapoker (\d+)", SHIPPED)[1])
    # On a busy machine, the first uploads would time out before the last had begun.
    timeouts = {"client_body_timeout 10s": "client_body_timeout 10m"}
    with shipped_nginx(tmp_path, free_port(), replacements=timeouts) as nginx, ExitStack() as stack:
        trust = ssl.create_default_context(cafile=nginx.folder / "fullchain.pem")
        http = stack.enter_context(httpx.Client(base_url=nginx.url, verify=trust, trust_env=False))
        check_problem(http.post("/v1/games", json={}), 502, "unavailable")
        preflight = http.options("/v1/games", headers={"Access-Control-Request-Method": "POST"})
        assert (preflight.status_code, preflight.headers["Access-Control-Allow-Origin"]) == (204, "*")

        head = b"POST /v1/games HTTP/1.1\r\nHost: test\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n"
        for _upload in range(limit):
            plain = socket.create_connection(("127.0.0.1", nginx.port))
            upload = stack.enter_context(trust.wrap_socket(plain, server_hostname="127.0.0.1"))
            upload.sendall(head)
            assert upload.recv(KIB).startswith(b"HTTP/1.1 100 "), "nginx has not counted the upload"
        check_problem(http.get("/v1"), 429, "rate_limited")
        assert http.get("/v1").headers["Retry-After"] == "2"
