"""The request log: one JSON line for each request, on the logger `kockapoker.requests`.

A line has the route but never the path or the query, since anyone with a game's id can read the game.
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

from kockapoker.http.request_info import RequestInfo

log = logging.getLogger("kockapoker.requests")

_FLUSH_SECONDS = 0.05
_MAX_QUEUED_LINES = 50_000  # Beyond this, the oldest lines are dropped.
_ATOMIC_BYTES = 4096  # A pipe does not split a write of this size, so workers' lines never interleave.


def set_up_request_log() -> None:
    """Log to standard error unless the host application has set up a handler, as Flask's own logger does."""
    log.setLevel(log.level or logging.INFO)
    if not log.hasHandlers():
        log.addHandler(_handler)
        log.propagate = False


def log_request(info: RequestInfo, status: int, seconds: float) -> None:
    entry = {
        "time": datetime.now(UTC),
        "request_id": info.id,
        "client": info.client_address,
        "app": info.caller.known_app_id,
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
        _handler.add(line)  # No other handler would see a log record, and creating one is slow.
    else:
        log.info(line)


class _BatchingHandler(logging.Handler):
    """A handler that writes batches from its own thread, so that a slow log delays no request.

    QueueListener is not used because it wakes its thread for every line.
    """

    def __init__(self) -> None:
        super().__init__()
        self._pid = 0  # This is the process in which the writing thread runs.

    def emit(self, record: logging.LogRecord) -> None:
        self.add(record.getMessage())

    def add(self, line: str) -> None:
        if self._pid != os.getpid():
            self._start()
        self._waiting.append(f"{line}\n")

    def _start(self) -> None:
        with self.lock or nullcontext():
            if self._pid != os.getpid():
                self._waiting: deque[str] = deque(maxlen=_MAX_QUEUED_LINES)
                self._writing = threading.Lock()
                self._pid = os.getpid()
                threading.Thread(target=self._run, name="request log", daemon=True).start()

    def flush(self) -> None:
        if self._pid != os.getpid():
            return
        with self._writing, suppress(OSError, ValueError):  # The disk may be full, or the stream closed.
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
