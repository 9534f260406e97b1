"""The streams of one game share the read of a change, if they are at the same version."""

import threading
from contextlib import ExitStack, closing

import pytest
from werkzeug.test import create_environ

from kockapoker.play import queries
from tests.support.api import Api, ok
from tests.support.server import wait_until


@pytest.fixture
def watched(new_database, open_app):
    """Return a game, and a function that opens a stream of it and reads the first chunk."""
    app = open_app(new_database())
    table = Api(app=app).new_game()

    # The feed wakes everybody once when it starts, which must not be taken for a move.
    started = threading.Event()
    app.state.feed.subscribe(table.created["id"], lambda shared: started.set())
    wait_until(started.is_set)

    def watch():
        environ = create_environ(f"{table.path}/stream", environ_base={"REMOTE_ADDR": "127.0.0.1"})
        stream = stack.enter_context(closing(app(environ, lambda *arguments: None)))
        stream.read()
        return stream

    with ExitStack() as stack:
        yield table, watch


def move(streams, make_move):
    """Make a move, and return once the feed has woken every stream for it."""
    woken = [threading.Event() for _ in streams]
    for stream, event in zip(streams, woken, strict=True):
        stream.on_wake = event.set
    ok(make_move())
    wait_until(lambda: all(event.is_set() for event in woken))


def ids(chunk):
    return [line.removeprefix("id: ") for line in chunk.decode().splitlines() if line.startswith("id: ")]


def test_a_move_is_read_once_for_all_streams_and_one_that_lags_misses_nothing(watched, monkeypatch):
    table, watch = watched
    *prompt, lagging = streams = [watch() for _ in range(5)]
    move(streams, table.roll)
    assert [ids(stream.read()) for stream in prompt] == [["3", "3-game"]] * 4

    reads, read = [], queries.game_and_events
    monkeypatch.setattr(queries, "game_and_events", lambda *given: reads.append(given) or read(*given))
    move(streams, lambda: table.roll({"keep": []}))
    assert [ids(stream.read()) for stream in prompt] == [["4", "4-game"]] * 4
    assert len(reads) == 1
    assert ids(lagging.read()) == ["3", "4", "4-game"]
