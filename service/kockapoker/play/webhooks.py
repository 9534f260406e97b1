"""Which changes send a webhook message, and when a failed message is retried."""

import random

from kockapoker.play import tokens
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game
from kockapoker.rules.times import add_seconds
from kockapoker.store import outbox
from kockapoker.store.db.database import Write
from kockapoker.store.documents import dump_snapshot

TIMEOUT_SECONDS = 15
LEASE_SECONDS = TIMEOUT_SECONDS + 5  # An attempt must end before another sender may begin one.
TYPES = ("game.turn", "game.finished", "game.abandoned")

_FIRST_DELAYS_SECONDS = (1, 1, 2, 2, 4)  # Each later delay is double the one before.
_MAX_DELAY_SECONDS = 3600
_GIVE_UP_SECONDS = 3 * 86400


def message_writes(app_id: str, before: Game | None, change: Change) -> list[Write]:
    """Return the write that queues a message for the state after this change, if one is needed.

    Bots have already moved by then, so a `game.turn` message is always about a person's turn.
    """
    game, is_corrected = change.game, change.events[-1]["type"] == "corrected"
    if game.is_over and (is_corrected or not (before and before.is_over)):  # A correction changes the result.
        kind = f"game.{game.status}"
    elif game.turn and not (before and before.turn and before.turn.number == game.turn.number):
        kind = "game.turn"
    else:
        return []
    message = {"id": f"msg_{tokens.new_id()}", "app_id": app_id, "type": kind, "state": dump_snapshot(game)}
    return [outbox.enqueue_write(game.updated_at, **message, game_id=game.id, version=game.version)]


def retry_at(failures: int, queued_at: str, now: str) -> str | None:
    """Return the time of the next attempt, or None if the message has expired."""
    if now >= add_seconds(queued_at, _GIVE_UP_SECONDS):
        return None
    doublings = min(max(failures - len(_FIRST_DELAYS_SECONDS), 0), 16)
    delay = _FIRST_DELAYS_SECONDS[min(failures, len(_FIRST_DELAYS_SECONDS)) - 1] * 2**doublings
    return add_seconds(now, min(delay, _MAX_DELAY_SECONDS) * random.uniform(0.5, 1))
