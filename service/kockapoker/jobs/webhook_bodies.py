"""The body of a webhook message. It is built when the message is sent, so it never has an erased name."""

from collections.abc import Sequence

import orjson

from kockapoker.api.app_fields import with_external_ids
from kockapoker.api.serializers import Json, serialize_summary
from kockapoker.play import queries, webhooks
from kockapoker.play.service import now
from kockapoker.rules.events import replay
from kockapoker.rules.game import Status
from kockapoker.rules.turns import TurnRecord, turns_written_in
from kockapoker.store import apps, outbox
from kockapoker.store.db.database import Database
from kockapoker.store.documents import load_snapshot

_TURN_FIELDS = ("number", "round", "seat", "dice", "category", "points", "timed_out")


def message_body(db: Database, message: outbox.DueMessage) -> bytes:
    game = load_snapshot(db, message.state, message.current_state)
    if game.status == Status.WAITING:  # Its seats may have changed since, so the names come from its events.
        game = replay(game.id, game.seed, queries.history(db, game), game.rules)
    events = outbox.new_events(message)
    is_revised = bool(message.is_resent) or any(event["type"] in ("undone", "corrected") for event in events)
    turns = queries.turns(db, game) if is_revised else turns_written_in(events, game)
    app_fields = apps.AppFields(message.external_id, orjson.loads(message.metadata))
    summary = serialize_summary(game) | app_fields._asdict()
    [summary] = with_external_ids(db, message.app_id, [summary])
    data = {"game": summary, "turns": _written(turns), "revised": is_revised}
    return orjson.dumps({"type": message.type, "timestamp": game.updated_at, "data": data})


def ping_body() -> bytes:
    return orjson.dumps({"type": webhooks.PING, "timestamp": now(), "data": {}})


def _written(turns: Sequence[TurnRecord]) -> list[Json]:
    return [{name: getattr(turn, name) for name in _TURN_FIELDS} for turn in turns if turn.category]
