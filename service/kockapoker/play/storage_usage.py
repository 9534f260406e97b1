"""What a change to a game is charged against the storage limit.

The charge is a fixed number of bytes for each event and each stored seat, so no size has to be measured.
"""

from contextvars import ContextVar

from kockapoker.rules.events import Change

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
        records += _RECORDS_PER_GAME + 2 * seats  # Each seat is in the state and in the first event.
        if game.setup.turn_seconds or game.setup.adjustable_clock:
            # The turns that the clock plays have no request, so they are charged now.
            records += _RECORDS_PER_CLOCKED_TURN * seats * len(game.rules.categories)
    CHARGED_BYTES.set(CHARGED_BYTES.get() + records * _BYTES_PER_RECORD)
