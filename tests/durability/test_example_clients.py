"""The clients to copy from docs/examples, over connections that break."""

import json
import shutil
import subprocess
import sys
import time
import uuid
from pathlib import Path

import pytest

from tests.support.api import Api, ok
from tests.support.apps import App, Receiver
from tests.support.contract import ROOT
from tests.support.database import sql
from tests.support.flaky_proxy import FlakyProxy
from tests.support.server import environment, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.ci_database("sqlite")]

TIMEOUT_SECONDS = 600  # This only keeps a broken test from hanging.


@pytest.fixture(params=["py", pytest.param("js", marks=pytest.mark.tools)])
def start(request, tmp_path):
    """Return a function that starts one of the programs, in a folder with a copy of the client."""
    suffix, started = request.param, []

    def run(name, *arguments):
        shutil.copy(ROOT / f"docs/examples/dice_client.{suffix}", tmp_path)
        program = shutil.copy(Path(__file__).parent / f"client_programs/{name}.{suffix}", tmp_path)
        (tmp_path / "package.json").write_text('{"type": "module"}')
        command = [sys.executable if suffix == "py" else "node", program, *map(str, arguments)]
        started.append(subprocess.Popen(command, env=environment(no_proxy="*"), stdout=subprocess.PIPE))
        return started[-1]

    yield run
    for process in started:
        process.kill()


def output_of(process):
    printed, _errors = process.communicate(timeout=TIMEOUT_SECONDS)
    assert process.returncode == 0
    return printed.decode().splitlines()


@pytest.mark.parametrize("games", [2, pytest.param(20, marks=pytest.mark.release)])
def test_every_move_is_made_once_and_every_event_seen_once(start, make_server, new_database, games):
    with make_server(new_database(), workers=1) as server, FlakyProxy(server.port, share=0.1) as proxy:

        def count(rows):
            return sql(server.database_url, f"SELECT count(*) FROM {rows}")[0][0]

        client = start("play", proxy.url, games)
        wait_until(lambda: client.poll() is not None or count("events") > 25 * games, TIMEOUT_SECONDS)
        server.kill()
        assert count("games WHERE status = 'playing'") > 0
        server.start()
        played = [json.loads(line) for line in output_of(client)]
        assert len({game["id"] for game in played}) == count("games") == games
        with Api(server.url) as api:
            for game in played:
                events = ok(api.get(f"/v1/games/{game['id']}/events?limit=500"))["events"]
                assert game["events"] == events
                assert events[-1]["type"] == "finished"
                own = [event for event in events if event.get("seat") == 1]
                assert [event.get("salt") or event["category"] for event in own] == game["moves"]
                assert game["versions"] == sorted({*game["versions"], len(events)})
                assert game["turns"] == list(range(1, 31))
    assert proxy.dropped.keys() == {"request", "response", "stream"}
    print(f"\n{games} games, dropped: {dict(proxy.dropped)}")


def response(status, header, body):
    return f"HTTP/1.0 {status} X\r\n{header}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


@pytest.mark.sqlite_only
def test_errors_have_their_code_and_only_temporary_ones_are_retried(start, site):
    app = App(site.api, site.database_url)
    session = app.log_in("anna", name="Anna")
    sql(site.database_url, f"UPDATE sessions SET expires_at = created_at WHERE id = '{session['id']}'")
    app.new_game("Anna"), app.new_game("Anna", open_seats=1), app.new_game({"bot": "greedy"})
    times = []
    responses = [
        response(502, "Content-Type: text/html", "<h1>Bad gateway</h1>"),
        response(429, "Retry-After: 1", ""),
        response(201, "Content-Type: application/json", '{"id": "created"}'),
        response(429, "Retry-After: 3600", ""),
    ]

    def respond(post):
        times.append(time.monotonic())
        return responses.pop(0)

    with Receiver(respond) as proxy:
        printed = output_of(start("errors", site.urls[0], app.key, session["token"], proxy.url))
    invalid, expired, renewed, listed, unknown, retried, too_long = printed
    assert invalid == "422 invalid_input 0 Check dice: Each die shows a number from 1 to 6."
    assert expired.startswith("401 token_expired")
    assert unknown.startswith("404 not_found")
    assert (renewed, listed, retried, too_long) == ("Anna", "2", "created", "429 - 3600 HTTP status 429")
    assert times[2] - times[1] > 0.99
    first, second, third, other = (uuid.UUID(post.headers["Idempotency-Key"]) for post in proxy.posts)
    assert first == second == third != other
    assert first.version == 4
