"""The base class of the responses that wait for games to change: long polls and the event stream.

A `Watch` holds no thread, connection or queue. It keeps the last `seq` that it has sent, and what the other
watchers have read of the latest change. The server asks for the next chunk once the previous one is sent, so
a client that stops reading costs nothing more.
"""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from flask import request

from kockapoker.http.context import State
from kockapoker.play.feed import Shared
from kockapoker.rules.errors import ApiError, Unavailable

_POLL_SECONDS = 120  # A purge sends no notification, so watches also poll.
_RETRY_SECONDS = 1
# This is the CPU time of waking and writing, which no single thread's clock shows.
_CPU_SECONDS_PER_SEND = 0.0004


class Watch(ABC):
    """A response that waits for changes.

    Until `done` is set, the server sends `read()` whenever `should_read` is true. Otherwise it waits for up
    to `seconds_until_timeout()` and then sends `idle()`.
    """

    def __init__(self, state: State, topics: list[str], timeout: float) -> None:
        self._client: str | None = state.stream_limits.acquire(request.environ)
        self._state = state
        self._account = state.cpu_budget.account(request.environ)
        self._topics = topics
        self._next_read_at = 0.0
        self._shared: Shared = {}
        self._deadline = time.monotonic() + timeout
        self.on_wake: Callable[[], object] = lambda: None  # Another thread calls this.
        self.done = False
        for topic in topics:
            state.feed.subscribe(topic, self._wake)
        if state.metrics:
            state.metrics.streams.inc()

    @property
    def should_read(self) -> bool:
        return time.monotonic() >= self._next_read_at and not self._state.cpu_budget.delay(self._account)

    def seconds_until_timeout(self) -> float:
        now = time.monotonic()
        read_in = max(self._next_read_at - now, self._state.cpu_budget.delay(self._account))
        return max(0.0, min(read_in, self._deadline - now))

    def idle(self) -> bytes:
        """Return what to send now that time has passed, which may be nothing."""
        return self._on_deadline() if time.monotonic() >= self._deadline else b""

    def read(self) -> bytes:
        """Return whatever is new. This queries the database, so it may block."""
        # This is set before reading, so that no wake-up is lost.
        self._next_read_at = time.monotonic() + _POLL_SECONDS
        started = time.thread_time()
        try:
            return self._read_changes()
        except Unavailable:
            self._next_read_at = time.monotonic() + _RETRY_SECONDS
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
        """Yield the chunks for a WSGI server, which blocks one thread."""
        woken = threading.Event()
        self.on_wake = woken.set
        while not self.done:
            woken.clear()
            if self.should_read:
                chunk = self.read()
            else:
                woken.wait(self.seconds_until_timeout())
                chunk = self.idle()
            if chunk:
                yield chunk

    def _wake(self, shared: Shared) -> None:
        self._shared = shared
        self._next_read_at = 0.0
        self.on_wake()

    @abstractmethod
    def end(self) -> bytes:
        """End the response early, and return its last chunk."""

    @abstractmethod
    def _on_deadline(self) -> bytes: ...

    @abstractmethod
    def _read_changes(self) -> bytes: ...
