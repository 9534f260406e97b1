"""Limits on the number of open streams and long polls in a worker."""

import re
import sys
import threading
import time
from collections import Counter
from wsgiref.types import WSGIEnvironment

from kockapoker.http.errors import HttpCode
from kockapoker.http.limits.rate_limits import report_refusal
from kockapoker.http.request_info import request_info
from kockapoker.rules.errors import ApiError, Unavailable
from kockapoker.rules.text import _
from kockapoker.settings import DEFAULT_MAX_STREAMS

_RETRY_SECONDS = 5


class StreamLimits:
    def __init__(self, max_streams: int | None, max_per_address: int = sys.maxsize) -> None:
        self._max_streams = max_streams
        self._max_per_address = max_per_address
        self._by_client: Counter[str] = Counter()
        self._count = 0
        self._lock = threading.Lock()

    def acquire(self, environ: WSGIEnvironment) -> str:
        """Count one more stream, or refuse it. Return the client's key for `release`."""
        info = request_info(environ)
        client, factor = info.limit_key_and_factor
        own = self._max_per_address * factor
        maximum = _default_limit(environ) if self._max_streams is None else self._max_streams
        with self._lock:
            if self._by_client[client] >= own:
                detail = (
                    _("Your app already has {maximum} open streams. Close one first.", maximum=own)
                    if info.caller.app
                    else _("Your address already has {maximum} open streams. Close one first.", maximum=own)
                )
                report_refusal(info, own, time.time() + _RETRY_SECONDS)
                raise ApiError(HttpCode.RATE_LIMITED, detail, retry_after=_RETRY_SECONDS)
            if self._count >= maximum:
                detail = _("The server has reached its limit of open streams. Try again soon.")
                raise Unavailable(detail, _RETRY_SECONDS)
            self._by_client[client] += 1
            self._count += 1
        return client

    def release(self, client: str) -> None:
        with self._lock:
            self._count -= 1
            self._by_client[client] -= 1
            if not self._by_client[client]:
                del self._by_client[client]


def _default_limit(environ: WSGIEnvironment) -> int:
    """Return the default limit. On a WSGI server each stream holds a thread, so allow half the threads."""
    if uwsgi := sys.modules.get("uwsgi"):
        return int(uwsgi.cores) // 2
    server = environ.get("SERVER_SOFTWARE")
    if server and not environ["wsgi.multithread"]:
        return 0
    # This is our own server, a test client, or a server that starts a thread for each request.
    if not server or server.startswith("Werkzeug"):
        return DEFAULT_MAX_STREAMS
    # WSGI does not report the number of threads.
    threads = re.search(r"--threads[ =]([0-9]+)", " ".join(sys.argv))
    return int(threads[1]) // 2 if threads else 1
