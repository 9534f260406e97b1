"""Responses that wait for games to change: the long polls and the event stream.

A `Watch` holds no thread, connection or queue, only the last `seq` that it has sent. Its driver asks for
the next piece once the last has gone out, so a client that stops reading costs nothing more.
"""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

import orjson
from flask import request

from kockapoker.api.responses import dumps
from kockapoker.api.serializers import serialize_game
from kockapoker.api.state import State
from kockapoker.play import queries
from kockapoker.rules.errors import ApiError, Unavailable
from kockapoker.rules.game import Game

HEARTBEAT_SECONDS = 15
_LOOK_SECONDS = 120  # nothing announces a purge
_RETRY_SECONDS = 1
_EVENTS_AT_ONCE = 200
_CPU_SECONDS_PER_SEND = 0.0004  # the CPU time of waking and writing, which no one thread's clock shows


class Watch(ABC):
    """A response that waits for changes.

    Until `done`, the driver sends `read()` if `should_read`. Otherwise it waits for up to
    `seconds_until_timeout()` and sends `idle()`.
    """

    def __init__(self, state: State, topics: list[str], due_in: float) -> None:
        self._client: str | None = state.stream_limits.acquire(request.environ)
        self._state = state
        self._account = state.cpu_budget.account(request.environ)
        self._topics = topics
        self._next_look = 0.0
        self._due = time.monotonic() + due_in
        self.on_wake: Callable[[], object] = lambda: None  # called from another thread
        self.done = False
        for topic in topics:
            state.feed.subscribe(topic, self._wake)
        if state.metrics:
            state.metrics.streams.inc()

    @property
    def should_read(self) -> bool:
        return time.monotonic() >= self._next_look and not self._state.cpu_budget.delay(self._account)

    def seconds_until_timeout(self) -> float:
        now = time.monotonic()
        look_in = max(self._next_look - now, self._state.cpu_budget.delay(self._account))
        return max(0.0, min(look_in, self._due - now))

    def idle(self) -> bytes:
        """What to send because time has passed."""
        return self._when_due() if time.monotonic() >= self._due else b""

    def read(self) -> bytes:
        """Whatever is new. This asks the database, so it may block."""
        self._next_look = time.monotonic() + _LOOK_SECONDS  # before reading, so that no wake is lost
        started = time.thread_time()
        try:
            return self._news()
        except Unavailable:
            self._next_look = time.monotonic() + _RETRY_SECONDS
            return self.idle()
        except ApiError:
            return self.end()
        finally:
            self._state.cpu_budget.charge(self._account, time.thread_time() - started + _CPU_SECONDS_PER_SEND)

    def close(self) -> None:
        client, self._client = self._client, None
        if client:
            self._state.stream_limits.release(client)
            for topic in self._topics:
                self._state.feed.unsubscribe(topic, self._wake)
            if self._state.metrics:
                self._state.metrics.streams.dec()

    def __iter__(self) -> Iterator[bytes]:
        """For a plain WSGI server, at a thread each."""
        woken = threading.Event()
        self.on_wake = woken.set
        while not self.done:
            woken.clear()
            if self.should_read:
                piece = self.read()
            else:
                woken.wait(self.seconds_until_timeout())
                piece = self.idle()
            if piece:
                yield piece

    def _wake(self) -> None:
        self._next_look = 0.0
        self.on_wake()

    @abstractmethod
    def end(self) -> bytes:
        """Ends it early, and gives the last piece."""

    @abstractmethod
    def _when_due(self) -> bytes: ...

    @abstractmethod
    def _news(self) -> bytes: ...


class LongPoll(Watch):
    def __init__(self, state: State, game: Game, after: int, limit: int, wait: int) -> None:
        super().__init__(state, [game.id], wait)
        self._version, self._after, self._limit = game.version, after, limit

    def end(self) -> bytes:
        self.done = True
        return dumps({"events": [], "version": self._version})

    _when_due = end

    def _news(self) -> bytes:
        game = queries.game(self._state.service.db, self._topics[0])
        events = queries.events(self._state.service.db, game, self._after, self._limit)
        self._version, self.done = game.version, bool(events)
        return dumps({"events": events, "version": game.version}) if events else b""


class Stream(Watch):
    def __init__(self, state: State, game_id: str, after: int | None) -> None:
        """Without `after`, it starts at the present."""
        super().__init__(state, [game_id], HEARTBEAT_SECONDS)
        self._after = after
        self._shown: int | None = None  # the version of the last whole game sent

    def _when_due(self) -> bytes:
        self._due = time.monotonic() + HEARTBEAT_SECONDS
        return b": still here\n\n"

    def end(self) -> bytes:
        self.done = True
        return b""

    def _news(self) -> bytes:
        game = queries.game(self._state.service.db, self._topics[0])
        # A client may be ahead of a database that was restored from a backup.
        after = game.version if self._after is None else min(self._after, game.version)
        events = queries.events(self._state.service.db, game, after, _EVENTS_AT_ONCE)
        messages = [_message(event["seq"], event["type"], event) for event in events]
        self._after = after + len(events)
        if self._after < game.version:
            self._next_look = 0.0
        elif self._shown != game.version:
            messages.append(_message(f"{game.version}-game", "game", serialize_game(game)))
            self._shown, self.done = game.version, game.is_over
        return b"".join(messages)


def _message(message_id: object, name: str, data: object) -> bytes:
    return f"id: {message_id}\nevent: {name}\ndata: ".encode() + orjson.dumps(data) + b"\n\n"
