"""The long poll for the games in which it is a player's turn."""

import hashlib
from collections.abc import Callable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Response, request
from werkzeug.datastructures import ETags

from kockapoker.api.errors import problem_response
from kockapoker.api.live.watch import Watch
from kockapoker.api.middleware.cache import join_body
from kockapoker.api.responses import dumps, json_response
from kockapoker.api.state import state
from kockapoker.rules.errors import ApiError, Unavailable

Page = dict[str, Any]


def turn_response(player_id: str, read_page: Callable[[], Page], wait: int) -> Response:
    """Return the list at once if it has changed or `wait` is 0, and otherwise a response that waits."""
    page, client_etags = read_page(), request.if_none_match
    if not wait or request.method == "HEAD" or _has_changed(page, client_etags):
        return _response(page, client_etags)
    return _Deferred(_TurnPoll(player_id, read_page, page, wait))


class _TurnPoll(Watch):
    def __init__(self, player_id: str, read_page: Callable[[], Page], page: Page, wait: int) -> None:
        # A game that enters the list notifies the player's topic. One that leaves it only notifies its own.
        super().__init__(state(), [player_id, *(game["id"] for game in page["games"])], wait)
        self._read_page, self._page = read_page, page
        self._client_etags, self._environ = request.if_none_match, request.environ
        self.start_response: StartResponse

    def end(self) -> bytes:
        return self._send(_response(self._page, self._client_etags))

    _on_deadline = end

    def _read_changes(self) -> bytes:
        try:
            self._page = self._read_page()
        except Unavailable:
            raise
        except ApiError as error:  # The token was revoked, or the player was erased.
            return self._send(problem_response(error, self._environ))
        return self.end() if _has_changed(self._page, self._client_etags) else b""

    def _send(self, response: Response) -> bytes:
        self.done = True
        return join_body(response(self._environ, self.start_response))


class _Deferred(Response):
    """A response whose status and ETag come later. WSGI allows starting a response at its first chunk."""

    def __init__(self, poll: _TurnPoll) -> None:
        super().__init__()
        self._poll = poll

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Watch:
        self._poll.start_response = start_response
        return self._poll


def _etag(page: Page) -> str:
    versions = [(game["id"], game["version"]) for game in page["games"]]
    return hashlib.sha256(dumps([versions, page["next_cursor"]])).hexdigest()[:24]


def _has_changed(page: Page, client_etags: ETags) -> bool:
    return not client_etags.contains_weak(_etag(page)) if client_etags else bool(page["games"])


def _response(page: Page, client_etags: ETags) -> Response:
    headers = {"ETag": f'"{_etag(page)}"'}
    if client_etags.contains_weak(_etag(page)):
        return Response(status=304, headers=headers)
    return json_response(page, 200, headers)
