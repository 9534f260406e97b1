"""How long a game's history may grow. Play is never refused, so a game can always be finished.

These checks stand apart from the moves, since `verify` has to replay longer games from earlier releases.
"""

from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.game import MAX_SEATS, Game, Status
from kockapoker.rules.text import _

MAX_EVENTS_WAITING = 500
MAX_EVENTS = 2000  # twenty seats of Yatzy that use every roll make 1,200

_NO_MORE_SEATING = _(
    "Too many players have come and gone in this game. Start it as it is, or create a new one."
)


def check_may_join(game: Game) -> None:
    """It outlasts leaving, so that the table can still fill. An empty table could not even start."""
    if game.status == Status.WAITING and game.seats and game.version >= MAX_EVENTS_WAITING + MAX_SEATS:
        raise ApiError(Code.HISTORY_FULL, _NO_MORE_SEATING)


def check_may_leave(game: Game) -> None:
    if game.status == Status.WAITING and game.version >= MAX_EVENTS_WAITING:
        raise ApiError(Code.HISTORY_FULL, _NO_MORE_SEATING)


def check_may_revise(game: Game) -> None:
    if game.version >= MAX_EVENTS:
        raise ApiError(
            Code.HISTORY_FULL, _("This game has been changed too many times. Play on as it stands.")
        )
