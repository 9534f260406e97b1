"""Limits on the number of events in a game. Rolls and scores are exempt, so a game can always be finished.

These checks are separate from the moves, because `verify` has to replay longer games from earlier releases.
"""

from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.game import MAX_SEATS, Game, Status
from kockapoker.rules.text import _

MAX_EVENTS_WAITING = 500
MAX_EVENTS = 2000  # For scale, twenty Yatzy players who use every roll produce 1,200 events.

_NO_MORE_SEATING = _(
    "Too many players have come and gone in this game. Start it as it is, or create a new one."
)


def check_may_join(game: Game) -> None:
    """Refuse a join if the history is full.

    The limit is higher than that for leaving, so that the open seats can still be filled. A game with no
    players is exempt, because it could not start otherwise.
    """
    if game.status == Status.WAITING and game.seats and game.version >= MAX_EVENTS_WAITING + MAX_SEATS:
        raise ApiError(Code.HISTORY_FULL, _NO_MORE_SEATING)


def check_may_leave(game: Game) -> None:
    """Refuse to leave if the history is full. Matchmaking seats nobody in such a game, so it is exempt."""
    if is_full_while_waiting(game) and not game.setup.is_matched:
        raise ApiError(Code.HISTORY_FULL, _NO_MORE_SEATING)


def is_full_while_waiting(game: Game) -> bool:
    return game.status == Status.WAITING and game.version >= MAX_EVENTS_WAITING


def check_may_revise(game: Game) -> None:
    if game.version >= MAX_EVENTS:
        raise ApiError(
            Code.HISTORY_FULL,
            _("This game has been changed too many times. Continue it without further changes."),
        )
