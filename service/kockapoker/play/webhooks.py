"""Which changes send a webhook message, and when a failed message is retried."""

import random

from kockapoker.play import tokens
from kockapoker.play.service import Service
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game
from kockapoker.rules.times import add_seconds
from kockapoker.store import outbox
from kockapoker.store.db.database import Write
from kockapoker.store.documents import dump_snapshot
from kockapoker.store.sizes import estimate_disk_bytes

TIMEOUT_SECONDS = 15
LEASE_SECONDS = TIMEOUT_SECONDS + 5  # An attempt must end before another sender may begin one.
EXPIRY_SECONDS = 3 * 86400
TYPES = ("game.turn", "game.finished", "game.abandoned")

_FIRST_DELAYS_SECONDS = (1, 1, 2, 2, 4)  # Each later delay is double the one before.
_MAX_DELAY_SECONDS = 3600


def message_writes(service: Service, app_id: str, before: Game | None, change: Change) -> list[Write]:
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
    # The statement decides whether a message is queued, since the cache may be a moment behind.
    stored_bytes = (
        estimate_disk_bytes(len(message["state"]), rows=3) if service.app_keys.has_webhook(app_id) else 0
    )
    return [
        outbox.enqueue_write(game.updated_at, stored_bytes, **message, game_id=game.id, version=game.version)
    ]


def retry_at(failures: int, now: str) -> str:
    """Return the time of the next attempt."""
    doublings = min(max(failures - len(_FIRST_DELAYS_SECONDS), 0), 16)
    delay = _FIRST_DELAYS_SECONDS[min(failures, len(_FIRST_DELAYS_SECONDS)) - 1] * 2**doublings
    return add_seconds(now, min(delay, _MAX_DELAY_SECONDS) * random.uniform(0.5, 1))
