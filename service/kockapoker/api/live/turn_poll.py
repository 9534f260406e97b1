"""The long poll for the games in which it is a player's turn."""

import hashlib
from collections.abc import Callable

from flask import Response, request
from werkzeug.datastructures import ETags

from kockapoker.api.live.long_poll import DeferredResponse, LongPoll
from kockapoker.documents.games import GameListJson
from kockapoker.http.context import current_caller
from kockapoker.http.responses import dumps, json_response, known_etags


def turn_response(player_id: str, read_page: Callable[[], GameListJson], wait: int) -> Response:
    """Return the list at once if it has changed or `wait` is 0, and otherwise a response that waits."""
    page, client_etags = read_page(), known_etags()
    if not wait or request.method == "HEAD" or _has_changed(page, client_etags):
        return _response(page, client_etags)
    return DeferredResponse(_TurnPoll(player_id, read_page, page, wait))


class _TurnPoll(LongPoll):
    def __init__(
        self, player_id: str, read_page: Callable[[], GameListJson], page: GameListJson, wait: int
    ) -> None:
        # A game that enters the list notifies the player's topic. One that leaves it only notifies its own.
        super().__init__([player_id, *(game["id"] for game in page["games"])], wait)
        self._caller = current_caller()
        self._read_page, self._page, self._client_etags = read_page, page, known_etags()

    def _poll(self) -> bool:
        self._caller.recheck()
        self._page = self._read_page()
        return _has_changed(self._page, self._client_etags)

    def _response(self) -> Response:
        return _response(self._page, self._client_etags)


def _etag(page: GameListJson) -> str:
    versions = [(game["id"], game["version"]) for game in page["games"]]
    return hashlib.sha256(dumps([versions, page["next_cursor"]])).hexdigest()[:24]


def _has_changed(page: GameListJson, client_etags: ETags) -> bool:
    return not client_etags.contains_weak(_etag(page)) if client_etags else bool(page["games"])


def _response(page: GameListJson, client_etags: ETags) -> Response:
    headers = {"ETag": f'"{_etag(page)}"'}
    if client_etags.contains_weak(_etag(page)):
        return Response(status=304, headers=headers)
    return json_response(page, 200, headers)
