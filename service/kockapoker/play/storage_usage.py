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


def charge(change: Change, is_new_game: bool, queues_message: bool) -> None:
    """Add a saved change to the current request's charge."""
    game = change.game
    seats = len(game.seats) + len(game.open_seats)
    records = len(change.events) + (seats if queues_message else 0)  # A message holds a copy of the game.
    if is_new_game:
        records += _RECORDS_PER_GAME + seats * _records_per_seat(game)
    elif game.seats and game.seats[-1].is_latecomer and change.events[0]["type"] == "joined":
        records += _records_per_seat(game)
    CHARGED_BYTES.set(CHARGED_BYTES.get() + records * _BYTES_PER_RECORD)


def _records_per_seat(game: Game) -> int:
    """Count a seat in the state and in an event, and the turns that the clock may play with no request."""
    has_clock = game.setup.turn_seconds or game.setup.adjustable_clock
    return 2 + (_RECORDS_PER_CLOCKED_TURN * len(game.rules.categories) if has_clock else 0)
