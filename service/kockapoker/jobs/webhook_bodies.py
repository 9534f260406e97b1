"""The body of a webhook message. It is built when the message is sent, so it never has an erased name."""

import orjson

from kockapoker.documents.games import serialize_summary
from kockapoker.documents.webhooks import PING, PingJson, WebhookDataJson, WebhookJson, serialize_written
from kockapoker.play import queries
from kockapoker.play.app_fields import with_fields
from kockapoker.play.service import now
from kockapoker.rules.game import Status
from kockapoker.rules.turns import turns_written_in
from kockapoker.store import apps, outbox
from kockapoker.store.db.database import Database
from kockapoker.store.documents import load_snapshot


def message_body(db: Database, message: outbox.DueMessage) -> bytes:
    game = load_snapshot(db, message.state, message.current_state)
    if game.status == Status.WAITING:  # Its seats may have changed since, so the names come from its events.
        game = queries.replayed(game, queries.history(db, game))
    events = outbox.new_events(message)
    is_revised = bool(message.is_resent) or any(event["type"] in ("undone", "corrected") for event in events)
    turns = queries.turns(db, game) if is_revised else turns_written_in(events, game)
    app_fields = apps.AppFields(message.external_id, orjson.loads(message.metadata))
    [summary] = with_fields(db, message.app_id, [serialize_summary(game)], {game.id: app_fields})
    data: WebhookDataJson = {"game": summary, "turns": serialize_written(turns), "revised": is_revised}
    return orjson.dumps(WebhookJson(type=message.type, timestamp=game.updated_at, data=data))


def ping_body() -> bytes:
    return orjson.dumps(PingJson(type=PING, timestamp=now(), data={}))
