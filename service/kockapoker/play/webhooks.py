"""Which changes send a webhook message, and when a failed message is retried."""

import random

from kockapoker.documents.webhooks import SEATS_CHANGED
from kockapoker.play import tokens
from kockapoker.play.conflicts import retry_on_conflict
from kockapoker.play.service import now
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game
from kockapoker.rules.times import add_seconds
from kockapoker.store import apps, outbox
from kockapoker.store.db.database import Database, Write
from kockapoker.store.documents import dump_snapshot
from kockapoker.store.outbox import Message

TIMEOUT_SECONDS = 15
LEASE_SECONDS = TIMEOUT_SECONDS + 5  # An attempt must end before another sender may begin one.
EXPIRY_SECONDS = 3 * 86400

_SEAT_EVENTS = {"joined", "left", "resigned", "erased", "renamed"}
_FIRST_DELAYS_SECONDS = (1, 1, 2, 2, 4)  # Each later delay is double the one before.
_MAX_DELAY_SECONDS = 3600


def message_writes(app_id: str, before: Game | None, change: Change) -> list[Write]:
    """Return the write that queues a message for the state after this change, if one is needed.

    Bots have already moved by then, so a `game.turn` message is always about a person's turn.
    """
    game, kinds = change.game, {event["type"] for event in change.events}
    has_new_result = game.is_over and ("corrected" in kinds or not (before and before.is_over))
    has_new_turn = game.turn and not (before and before.turn and before.turn.number == game.turn.number)
    if has_new_result or has_new_turn:
        kind = _type_for(game)
    elif kinds & _SEAT_EVENTS:
        kind = SEATS_CHANGED
    else:
        return []
    return [outbox.enqueue_write(_message(app_id, kind, game, game.updated_at, is_resent=False))]


def resend(db: Database, app_id: str, since: str) -> int:
    """Queue a message with every turn for each of the app's games that changed since then."""
    types = apps.webhook_types(db, app_id)

    def message_for(game: Game) -> Message | None:
        kind = _type_for(game)
        return _message(app_id, kind, game, now(), is_resent=True) if kind in types else None

    enqueue = retry_on_conflict(outbox.enqueue_again)
    return sum(enqueue(db, page, since, message_for) for page in apps.game_id_pages(db, app_id))


def _type_for(game: Game) -> str:
    """Return the type for a game's status. No app subscribes to that of a waiting game."""
    return "game.turn" if game.turn else f"game.{game.status}"


def _message(app_id: str, kind: str, game: Game, queued_at: str, is_resent: bool) -> Message:
    message_id, state = new_message_id(), dump_snapshot(game)
    return Message(message_id, app_id, kind, game.id, game.version, state, queued_at, int(is_resent))


def new_message_id() -> str:
    return f"msg_{tokens.new_id()}"


def retry_at(failures: int, failed_at: str) -> str:
    """Return the time of the next attempt."""
    doublings = min(max(failures - len(_FIRST_DELAYS_SECONDS), 0), 16)
    delay = _FIRST_DELAYS_SECONDS[min(failures, len(_FIRST_DELAYS_SECONDS)) - 1] * 2**doublings
    return add_seconds(failed_at, min(delay, _MAX_DELAY_SECONDS) * random.uniform(0.5, 1))
