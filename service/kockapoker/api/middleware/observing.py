"""Tells the request log and the metrics of each response, as it starts."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from kockapoker.api.middleware.request_info import RequestInfo, request_info

Observer = Callable[[RequestInfo, str, int, float], None]  # takes the method, the status and the seconds too


def with_observers(app: WSGIApplication, observers: Sequence[Observer]) -> WSGIApplication:
    def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, *rest: Any) -> Any:
            info = request_info(environ)
            for observe in observers:
                observe(info, environ["REQUEST_METHOD"], int(status[:3]), time.perf_counter() - info.started)
            return start_response(status, *rest)

        return app(environ, start)

    return middleware
