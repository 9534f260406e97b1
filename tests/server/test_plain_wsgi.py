"""`kockapoker.create_app()` under third-party WSGI servers."""

import re

import pytest

from tests.support.api import code, ok
from tests.support.playing import wait_for
from tests.support.server import WsgiServer
from tests.support.wire import Call, Stream, events_in

pytestmark = [pytest.mark.slow, pytest.mark.ci_database("sqlite")]

WERKZEUG = """
import sys, kockapoker, werkzeug.serving
app = kockapoker.create_app()
werkzeug.serving.make_server("127.0.0.1", int(sys.argv[1]), app, threaded=True).serve_forever()
"""
GUNICORN = (
    "-m gunicorn --workers 2 --threads 8 --no-control-socket --graceful-timeout 1 --bind 127.0.0.1:{port}"
)
ARGUMENTS = {
    "werkzeug": ["-c", WERKZEUG, "{port}"],
    "gunicorn": [*GUNICORN.split(), "kockapoker:create_app()"],
    "gunicorn --preload": [*GUNICORN.split(), "--preload", "kockapoker:create_app()"],
}


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=[] if name == "werkzeug" else pytest.mark.tools) for name in ARGUMENTS],
)
def server(request, make_server, new_database):
    made = make_server(new_database(), kind=WsgiServer, MAX_STREAMS="4")
    made.arguments = ARGUMENTS[request.param]
    with made:
        yield made
        assert not re.search("Traceback|WARNING|ERROR|Warning", made.log), made.log


def test_a_game_is_played_and_streamed(server, api):
    table = api.new_game(["Anna", {"bot": "greedy"}])
    with Stream(server, table) as stream:
        assert next(stream).id == "2-game"
        ok(table.roll())
        first = next(stream)  # It arrives at once, not when the stream ends.
        ok(table.write("chance"))
        game = table.play_out()
        messages = [first, *stream]
    assert events_in(messages) == table.events()[2:]
    assert messages[-1].data == game
    assert api.get(f"{table.path}/stream", headers={"Last-Event-ID": messages[-1].id}).status_code == 204


def test_long_polls_wait_and_release_their_stream_slots(server, api):
    table = api.new_game(["Anna"], dice_source="physical")
    for version in range(2, 14):
        poll = Call(server, f"{table.path}/events?after={version}&wait=30")
        assert api.http.head(f"{table.path}/stream").status_code == 200
        assert not poll.is_answered
        ok(table.delete("/scores/1") if version % 2 else table.write("chance", "22316"))
        assert [event["seq"] for event in poll.json()["events"]] == [version + 1]


def test_a_chunked_body_is_read_up_to_the_limit(api):
    created = ok(api.http.post("/v1/games", content=iter([b'{"players": ', b'["Anna"]}'])), 201)
    assert created["players"][0]["name"] == "Anna"
    assert code(api.http.post("/v1/games", content=iter([b" " * 1024] * 256 + [b"{}"]))) == "too_large"


def test_the_clock_runs(api):
    table = api.new_game(turn_seconds=1)
    assert [event["type"] for event in wait_for(table, "scored")[2:5]] == ["timed_out", "rolled", "scored"]
    ok(table.delete())
