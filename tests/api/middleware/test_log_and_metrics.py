"""Health, metrics, the log and scoring-only mode."""

import json
import os
import re
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

import psutil
import pytest

from tests.support.api import Api, code, ok
from tests.support.apps import App
from tests.support.hosting import (
    METRICS_TOKEN,
    SCORE,
    Wire,
    ask,
    block,
    doc_page,
    log_lines,
    logged,
    metric,
    settings,
)
from tests.support.server import COMMAND, Server, wait_until

pytestmark = pytest.mark.slow


def test_health_and_readiness_are_open_and_never_cached(visitor):
    for path in ("/healthz", "/readyz"):
        response = visitor.get(path)
        assert (ok(response), response.headers["Cache-Control"]) == ({"status": "ok"}, "no-store")


def test_metrics_need_their_token(public, visitor):
    assert code(visitor.get("/metrics")) == "token_required"
    assert code(visitor.get("/metrics", token=METRICS_TOKEN[:-1])) == "token_invalid"
    assert code(ask(public.port, "GET /metrics", "Authorization: Bearer \xff")) == "token_invalid"
    assert "kockapoker_requests_total" in visitor.get("/metrics", token=METRICS_TOKEN).text


def test_no_client_can_add_a_label_to_the_metrics(public, visitor):
    ask(public.port, "INVENTED /invented")
    visitor.get("/v1/games/invented")
    assert "invented" not in visitor.get("/metrics", token=METRICS_TOKEN).text.lower()
    assert metric(public, "kockapoker_requests_total", method="other", route="none") >= 1


@pytest.fixture(scope="module")
def two_workers(tmp_path_factory):
    env = settings(METRICS_TOKEN=METRICS_TOKEN, RATE_LIMITS="off")
    with Server(tmp_path_factory.mktemp("two"), workers=2, env=env) as server:
        yield server


def worker_of(server, wire):
    port = wire.socket.getsockname()[1]
    [worker] = [
        worker
        for worker in psutil.Process(server.process.pid).children()
        if any(connection.raddr and connection.raddr.port == port for connection in worker.net_connections())
    ]
    return worker


def test_the_lines_of_two_workers_never_mix(two_workers):
    def send(number):
        return ask(two_workers.port, "GET /v1/rulesets/none").headers["X-Request-Id"]

    def written():
        return [line["request_id"] for line in log_lines(two_workers) if line["status"] == 404]

    with ThreadPoolExecutor(8) as clients:
        sent = set(clients.map(send, range(400)))
    wait_until(lambda: len(written()) >= 400)
    assert sorted(written()) == sorted(sent)


def test_metrics_add_up_all_workers_and_survive_a_killed_worker(two_workers):
    server, streams = two_workers, {}
    with Api(server.url) as api:
        path = api.new_game().path

    def follow_on_workers(count):
        wire = held.enter_context(Wire(server.port, f"GET {path}/stream"))
        assert wire.head().status_code == 200
        streams.setdefault(worker_of(server, wire), []).append(wire)
        return len(streams) == count

    def check(gone=0):
        opened, route = sum(map(len, streams.values())), "/v1/games/<game_id>/stream"
        for _scrape in range(6):
            assert metric(server, "kockapoker_requests_total", route=route) == opened
            assert metric(server, "kockapoker_request_seconds_count", route=route) == opened
            assert metric(server, "kockapoker_streams") == opened - gone

    with ExitStack() as held:
        wait_until(lambda: follow_on_workers(2))
        check()
        killed = next(iter(streams))
        killed.kill()
        wait_until(lambda: not killed.is_running())
        wait_until(lambda: follow_on_workers(3))
        check(gone=len(streams[killed]))
    wait_until(lambda: metric(server, "kockapoker_streams") == 0)


@pytest.mark.slow
def test_metrics_go_on_after_their_folder_is_cleaned(tmp_path):
    with Server(tmp_path, env=settings(METRICS_TOKEN=METRICS_TOKEN)) as server, Api(server.url) as api:
        [worker] = psutil.Process(server.process.pid).children()
        [folder] = {Path(file.path).parent for file in worker.open_files() if "counter_" in file.path}
        shutil.rmtree(folder)
        api.new_game()
        for _scrape in range(2):
            assert metric(server, "kockapoker_requests_total", route="/v1/games") == 1
    assert (server.log.count("was cleaned"), "Traceback" in server.log) == (1, False)


def test_a_request_gives_one_line_as_the_docs_show_it(public, visitor):
    table = visitor.new_game()
    response = table.roll(token=table.seats[1])
    line, shown = logged(public, response), json.loads(block("json", doc_page("monitoring.md")))
    assert list(line) == list(shown)
    assert datetime.fromisoformat(line.pop("time")).tzname() == "UTC"
    assert line.pop("ms") > 0
    assert line == {
        "request_id": response.headers["X-Request-Id"],
        "client": visitor.address,
        "app": None,
        "method": "POST",
        "route": "/v1/games/<game_id>/turns/current/rolls",
        "status": 409,
        "code": "not_your_turn",
    }


def test_a_line_names_the_app_whose_key_or_session_was_sent(public, visitor):
    app = App(visitor, public.database_url)
    for token in (app.key, app.log_in("1", name="Anna")["token"]):
        sent = visitor.get("/v1/leaderboard", token=token).headers["X-Request-Id"]
        [line] = wait_until(lambda sent=sent: [line for line in public.log.splitlines() if sent in line])
        assert json.loads(line)["app"] == app.id


def test_the_log_holds_no_secret(public, visitor):
    player, table = visitor.register("Titkos Tihamér"), visitor.new_game(open_seats=2)
    guest = ok(table.join("Rejtett Rozi"), 201)
    ok(table.join(bearer=player["token"]), 201)
    ok(table.roll(key="a-key-of-my-own"))
    visitor.get(f"{table.path}/misspelt?token={table.host}")
    visitor.get(f"/v1/players/{player['id']}/games", token=player["token"])
    seed = ok(table.delete())["fairness"]["seed"]
    logged(public, visitor.get("/metrics", token=METRICS_TOKEN))
    secrets = [table.id, table.host, *table.seats, table.invite_code, guest["token"], player["token"], seed]
    secrets += [player["id"], "Titkos", "Rejtett", "a-key-of-my-own", METRICS_TOKEN]
    assert [secret for secret in secrets if secret in public.log] == []


def test_a_client_may_set_its_request_id_but_cannot_break_or_forge_a_line(public):
    named = ask(public.port, f"GET {SCORE}", "X-Request-Id: trace-1.a_B")
    assert logged(public, named)["request_id"] == "trace-1.a_B"
    for start, *headers in [
        (f"GET {SCORE}", 'X-Request-Id: ", "forged": "\xff'),
        (f"GET {SCORE}", "X-Request-Id: forged" + "x" * 5000),
        (f"GET {SCORE}", 'X-Forwarded-For: "}forged\x85\xff'),
        (f"GET {SCORE}", 'X-Forwarded-For: fe80::1%"forged'),
        ("GET /%0a%7B%22forged%22%7D%0d%00%ff?%0aforged=%ff",),
        ("GET /v1/games/%0aforged%00%ff",),
        ("M" * 5000 + "forged /",),
    ]:
        response = ask(public.port, start, *headers)
        assert logged(public, response)["status"] == response.status_code < 500
    assert "forged" not in public.log
    assert [line for line in public.log.splitlines()[2:] if not line.startswith("{")] == []


@pytest.mark.parametrize("database", ["", pytest.param("postgresql", marks=pytest.mark.postgres)])
def test_scoring_only_touches_no_database_and_makes_no_file(tmp_path, database):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = database and f"postgresql://nobody@127.0.0.1:{listener.getsockname()[1]}/none"
        env = settings(SCORING_ONLY="on", DATABASE_URL=url, REQUEST_LOG="off", CACHE_DIR="")
        env |= dict.fromkeys(["HOME", "TMPDIR", "XDG_CACHE_HOME"], str(tmp_path))
        with Server(tmp_path, env=env, command=[COMMAND]) as server, Api(server.url) as api:
            for path in (SCORE, "/v1/rulesets", "/v1/advice?dice=22316", "/v1/sheets/blank.pdf", "/readyz"):
                assert api.get(path).status_code == 200
            ok(api.post("/v1/sheets", {"players": [{"name": "Anna", "sheet": {"twos": 4}}]}))
            for path in ("/v1/games", "/v1/leaderboard", "/v1/players/someone", "/metrics"):
                assert code(api.http.get(path)) == "not_found"
            document = ok(api.get("/openapi.json"))
            taught = re.findall(r"`(?:GET|POST) (/[^?`]*)", document["info"]["description"])
            assert (len(taught), set(taught) - set(document["paths"])) == (6, set())
            assert "/v1/games" not in json.dumps(document)
            assert api.http.get("/", follow_redirects=True).url.path == "/docs"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert list(tmp_path.iterdir()) == [server.log_file]
    assert log_lines(server) == []


def test_requests_go_on_while_nobody_reads_the_log(tmp_path):
    server = Server(tmp_path)
    os.mkfifo(server.log_file)
    unread = os.open(server.log_file, os.O_RDONLY | os.O_NONBLOCK)
    with server:
        try:
            statuses = {ask(server.port, f"GET {SCORE}").status_code for _request in range(1000)}
        finally:
            os.close(unread)
    assert statuses == {200}
