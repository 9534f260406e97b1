"""A cache that serves the responses that a view has marked `cacheable`, without calling Flask."""

from collections.abc import Iterable
from functools import partial
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from kockapoker.http.request_info import request_info

MAX_ENTRIES = 20_000  # All 7,776 rolls fit in twice.
_MAX_QUERY_LENGTH = 200


class ResponseCache:
    def __init__(self) -> None:
        # This maps a path and a query to the route, the status, the headers and the body.
        self._entries: dict[tuple[str, str], tuple[str | None, str, list[tuple[str, str]], bytes]] = {}

    def contains(self, method: str, path: str, query: str) -> bool:
        return method == "GET" and (path, query) in self._entries

    def wrap(self, app: WSGIApplication) -> WSGIApplication:
        return partial(self._respond, app)

    def _respond(
        self, app: WSGIApplication, environ: WSGIEnvironment, start_response: StartResponse
    ) -> Iterable[bytes]:
        key, info = (environ["PATH_INFO"], environ.get("QUERY_STRING", "")), request_info(environ)
        if (
            environ["REQUEST_METHOD"] != "GET"
            or len(key[1]) > _MAX_QUERY_LENGTH
            or info.caller.has_unknown_key
        ):
            return app(environ, start_response)
        if entry := self._entries.get(key):
            info.route, status, headers, content = entry
            start_response(status, headers)
            return [content]
        started: list[Any] = []

        def start(*arguments: Any) -> Any:
            started.extend(arguments)
            return start_response(*arguments)

        body = app(environ, start)
        if not info.cacheable:
            return body
        if len(self._entries) >= MAX_ENTRIES:
            self._entries = {}
        content = join_body(body)
        self._entries[key] = info.route, started[0], started[1], content
        return [content]


def join_body(body: Iterable[bytes]) -> bytes:
    try:
        return b"".join(body)
    finally:
        if hasattr(body, "close"):
            body.close()
