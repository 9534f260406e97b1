"""What a change to a game is charged against the storage limit.

The charge is a fixed number of bytes for each event and each stored seat, so no size has to be measured.
"""

from contextvars import ContextVar

from kockapoker.rules.events import Change
from kockapoker.rules.game import Game

_BYTES_PER_RECORD = 500  # An event or a seat, with its key, on a half-empty database page
_RECORDS_PER_GAME = 8  # A game's settings, and its entries in the indexes
_RECORDS_PER_CLOCKED_TURN = 2

CHARGED_BYTES: ContextVar[int] = ContextVar("charged_bytes", default=0)


def charge(before: Game | None, change: Change, queues_message: bool) -> None:
    """Add a saved change to the current request's charge."""
    seats = _seat_count(change.game)
    records = len(change.events) + (seats if queues_message else 0)  # A message holds a copy of the game.
    if before is None:
        records += _RECORDS_PER_GAME
    if (new_seats := seats - _seat_count(before)) > 0:
        records += new_seats * _records_per_seat(change.game)
    CHARGED_BYTES.set(CHARGED_BYTES.get() + records * _BYTES_PER_RECORD)


def _seat_count(game: Game | None) -> int:
    return len(game.seats) + len(game.open_seats) if game else 0


def _records_per_seat(game: Game) -> int:
    """Count a seat in the state and in an event, and the turns that the clock may play with no request."""
    has_clock = game.setup.turn_seconds or game.setup.adjustable_clock
    return 2 + (_RECORDS_PER_CLOCKED_TURN * len(game.rules.categories) if has_clock else 0)
