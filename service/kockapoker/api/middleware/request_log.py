"""One JSON line a request, on the logger `kockapoker.requests`.

A line names the route, never the path or the query, since a game's id opens the game.
"""

import logging
import os
import sys
import threading
import time
from collections import deque
from contextlib import nullcontext, suppress
from datetime import UTC, datetime

import orjson

from kockapoker.api.middleware.request_info import RequestInfo

log = logging.getLogger("kockapoker.requests")

_FLUSH_SECONDS = 0.05
_MOST_WAITING = 50_000  # past this, the oldest lines are lost
_ATOMIC_BYTES = 4096  # a pipe keeps a write of this size in one piece, so workers' lines never mix


def set_up_request_log() -> None:
    """Like Flask's own logger, it goes to standard error unless the host application has a handler for it."""
    log.setLevel(log.level or logging.INFO)
    if not log.hasHandlers():
        log.addHandler(_handler)
        log.propagate = False


def log_request(info: RequestInfo, status: int, seconds: float) -> None:
    entry = {
        "time": datetime.now(UTC),
        "request_id": info.id,
        "client": info.client,
        "method": info.method[:16],
        "route": info.route,
        "status": status,
        "code": info.error_code,
        "ms": int(seconds * 100_000) / 100,
    }
    if not log.isEnabledFor(logging.INFO):
        return
    line = orjson.dumps(entry, option=orjson.OPT_UTC_Z).decode()
    if log.handlers == [_handler] and not (log.propagate or log.filters):
        _handler.add(line)  # nobody else would see a record, and making one is slow
    else:
        log.info(line)


class _BatchingHandler(logging.Handler):
    """Writes from a thread of its own, so a slow log holds up no move. QueueListener wakes for every line."""

    def __init__(self) -> None:
        super().__init__()
        self._pid = 0  # of the process whose thread writes

    def emit(self, record: logging.LogRecord) -> None:
        self.add(record.getMessage())

    def add(self, line: str) -> None:
        if self._pid != os.getpid():
            self._start()
        self._waiting.append(f"{line}\n")

    def _start(self) -> None:
        with self.lock or nullcontext():
            if self._pid != os.getpid():
                self._waiting: deque[str] = deque(maxlen=_MOST_WAITING)
                self._writing = threading.Lock()
                self._pid = os.getpid()
                threading.Thread(target=self._run, name="request log", daemon=True).start()

    def flush(self) -> None:
        if self._pid != os.getpid():
            return
        with self._writing, suppress(OSError, ValueError):  # a full disk, or a closed stream
            lines = deque(self._waiting.popleft() for _line in range(len(self._waiting)))
            while lines:
                chunk = lines.popleft()
                while lines and len(chunk) + len(lines[0]) <= _ATOMIC_BYTES:
                    chunk += lines.popleft()
                sys.stderr.write(chunk)
                sys.stderr.flush()

    def _run(self) -> None:
        while True:
            time.sleep(_FLUSH_SECONDS)
            self.flush()


_handler = _BatchingHandler()
