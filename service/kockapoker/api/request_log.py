"""One JSON line a request, written by a thread of its own: a slow log must not hold up play.

A line names the route, never the path or the query, since a game's id opens the game.
"""

import atexit
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime

import orjson

# time, request id, client, method, route, status, error code, seconds
Entry = tuple[float, str, str, str, str | None, int, str | None, float]

_FLUSH_SECONDS = 0.05
_MOST_WAITING = 50_000  # past this, the oldest lines are lost
_ATOMIC_BYTES = 4096  # a pipe keeps a write of this size in one piece, so workers' lines never mix


class RequestLog:
    def __init__(self) -> None:
        self._waiting: deque[Entry] = deque(maxlen=_MOST_WAITING)
        self._writing = threading.Lock()
        self._writer: threading.Thread | None = None
        atexit.register(self.flush)

    def add(self, entry: Entry) -> None:
        self._waiting.append(entry)
        if self._writer is None:  # at the first request, so after any fork
            self._writer = threading.Thread(target=self._run, name="request log", daemon=True)
            self._writer.start()

    def flush(self) -> None:
        with self._writing, suppress(OSError, ValueError):  # a full disk, or a closed stream
            chunk = b""
            for _entry in range(len(self._waiting)):
                line = _line(*self._waiting.popleft())
                if len(chunk) + len(line) > _ATOMIC_BYTES:
                    _write(chunk)
                    chunk = b""
                chunk += line
            if chunk:
                _write(chunk)

    def _run(self) -> None:
        while True:
            time.sleep(_FLUSH_SECONDS)
            self.flush()


def _write(chunk: bytes) -> None:
    sys.stderr.write(chunk.decode())
    sys.stderr.flush()


def _line(
    at: float,
    request_id: str,
    client: str,
    method: str,
    route: str | None,
    status: int,
    code: str | None,
    seconds: float,
) -> bytes:
    entry = {
        "time": datetime.fromtimestamp(at, UTC),
        "request_id": request_id,
        "client": client,
        "method": method[:16],
        "route": route,
        "status": status,
        "code": code,
        "ms": int(seconds * 100_000) / 100,
    }
    return orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z)
