"""The long poll for a game's next events."""

from flask import Response

from kockapoker.api.live.long_poll import LongPoll
from kockapoker.documents.turns import EventListJson
from kockapoker.http.context import current_caller
from kockapoker.http.responses import json_response
from kockapoker.play import queries
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.event_types import Event
from kockapoker.rules.game import Game


class EventPoll(LongPoll):
    def __init__(self, game: Game, after: int, limit: int, wait: int) -> None:
        self._caller = caller = current_caller()
        # Revoking a session notifies its player's topic.
        super().__init__(
            [game.id, caller.player.id] if caller.is_session and caller.player else [game.id], wait
        )
        self._game, self._after, self._limit = game, after, limit
        self._events: list[Event] = []

    @property
    def may_be_refused(self) -> bool:
        """Whether the status can still change, because the caller's session may end during the wait."""
        return self._caller.is_session

    def _poll(self) -> bool:
        service = self._state.service
        if self._caller.is_session:
            self._caller.recheck()
            self._caller.check_session()
        try:
            self._game, self._events = queries.game_and_events(
                service.db, self._game.id, self._after, self._limit
            )
        except ApiError as error:
            if error.code is not Code.NOT_FOUND:
                raise
            return True  # The game was removed. This poll ends empty, and the next one gets the error.
        return bool(self._events)

    def _response(self) -> Response:
        return json_response(EventListJson(events=self._events, version=self._game.version))
