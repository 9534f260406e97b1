"""The transactional outbox. A webhook message is queued with its move, and deleted once it is delivered.

A sender leases a game's oldest message by postponing its `due_at`, so the messages of a crashed sender become
due again. Later messages of that game are parked, with no `due_at`, until the earlier one is deleted.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import orjson
from sqlalchemy import (
    Connection,
    Row,
    bindparam,
    cast,
    delete,
    exists,
    func,
    insert,
    literal_column,
    select,
    update,
)

from kockapoker.rules.event_types import Event
from kockapoker.rules.game import Game
from kockapoker.store.db.database import Database, Write
from kockapoker.store.db.precompiled import Precompiled
from kockapoker.store.documents import load_game
from kockapoker.store.schema import app_games, apps, events, games, outbox

_LOCK_NUMBER = 0x6F7574626F78  # Any number works, as long as all instances use the same one.
_EXPIRED_PER_BATCH = 200  # Transactions stay short so that games can be played meanwhile.


class Message(NamedTuple):
    id: str
    app_id: str
    type: str
    game_id: str
    version: int
    state: str
    queued_at: str
    is_resent: int

    def as_row(self) -> dict[str, object]:
        return self._asdict() | {"attempts": 0, "due_at": self.queued_at}


class Receiver(NamedTuple):
    """An app that has a webhook."""

    id: str
    webhook_url: str
    webhook_secret: str
    old_webhook_secret: str
    old_webhook_secret_until: str | None
    has_due: bool  # It has a message to send now.


class DueMessage(NamedTuple):
    """A queued message, with what its body is built from."""

    id: str
    app_id: str
    type: str
    game_id: str
    version: int
    state: str
    is_resent: int
    attempts: int
    current_state: str
    external_id: str | None
    metadata: str
    new_events: str | None
    is_behind: bool  # An earlier message of its game is still queued.


class Attempt(NamedTuple):
    """The result of one delivery attempt."""

    message: DueMessage
    url: str
    failure: str | None = None
    retry_at: str | None = None  # If this is None, the message is deleted.
    paused_until: str | None = None  # The receiver responded with Retry-After.
    is_gone: bool = False  # The receiver responded with 410 Gone.


class Clock(NamedTuple):
    now: str
    lease_until: str
    expired_before: str  # A message that was queued before this time is never sent.


_HAS_WEBHOOK = apps.c.webhook_url.is_not(None)
_ENQUEUE = Precompiled(
    insert(outbox)
    .inline()
    .from_select(
        list(outbox.c),
        select(*(cast(bindparam(column.name), column.type) for column in outbox.c)).where(
            apps.c.id == bindparam("app_id"), _HAS_WEBHOOK, apps.c.events.contains(bindparam("type"))
        ),
    )
)
_IS_DUE = outbox.c.due_at <= bindparam("now")
_IS_NOT_PAUSED = func.coalesce(apps.c.paused_until, "") <= bindparam("now")
_IS_EXPIRED = outbox.c.queued_at < bindparam("expired_before")
_RECEIVERS = Precompiled(
    select(
        apps.c.id,
        apps.c.webhook_url,
        apps.c.webhook_secret,
        apps.c.old_webhook_secret,
        apps.c.old_webhook_secret_until,
        (_IS_NOT_PAUSED & exists().where(outbox.c.app_id == apps.c.id, _IS_DUE)).label("has_due"),
    ).where(_HAS_WEBHOOK)
)
_other = outbox.alias("other")
_COMMA: Any = literal_column("','")  # A plain string would be rendered too late for Precompiled.
# A message's events are read with it, since a second query can double its delay at full load.
_NEW_EVENTS = (
    select(func.aggregate_strings(events.c.body, _COMMA))
    .where(events.c.game_id == outbox.c.game_id)
    .where(events.c.seq > app_games.c.delivered_version, events.c.seq <= outbox.c.version)
    .scalar_subquery()
)
_DUE = Precompiled(
    select(
        *outbox.c["id", "app_id", "type", "game_id", "version", "state", "is_resent", "attempts"],
        games.c.state.label("current_state"),
        app_games.c.external_id,
        app_games.c.metadata,
        _NEW_EVENTS.label("new_events"),
        exists()
        .where(_other.c.game_id == outbox.c.game_id, _other.c.version < outbox.c.version)
        .label("is_behind"),
    )
    .join_from(outbox, games)
    .join(app_games, app_games.c.game_id == outbox.c.game_id)
    .where(outbox.c.app_id == bindparam("app"), _IS_DUE, ~_IS_EXPIRED)
    .where(exists().where(apps.c.id == bindparam("app"), _IS_NOT_PAUSED))
    .order_by(outbox.c.due_at)
    .limit(bindparam("limit"))
)
_MESSAGE = (outbox.c.game_id == bindparam("game"), outbox.c.version == bindparam("number"))
_POSTPONE = update(outbox).where(*_MESSAGE).values(due_at=bindparam("due"))
_SET_DUE = Precompiled(_POSTPONE)
_RETRY = Precompiled(_POSTPONE.values(attempts=outbox.c.attempts + 1))
_DELETE = Precompiled(delete(outbox).where(*_MESSAGE))
_MARK_DELIVERED = Precompiled(
    update(app_games)
    .where(app_games.c.game_id == bindparam("game"), app_games.c.delivered_version < bindparam("number"))
    .values(delivered_version=bindparam("number"))
)
_OLDEST = select(func.min(_other.c.version)).where(_other.c.game_id == bindparam("game")).scalar_subquery()
_UNPARK = Precompiled(
    update(outbox)
    .where(outbox.c.game_id == bindparam("game"), outbox.c.version == _OLDEST, outbox.c.due_at.is_(None))
    .values(due_at=bindparam("due"))
)
# A leased message is left to its attempt, or the game's next message could overtake it.
_MAY_BE_LEASED = func.coalesce(outbox.c.due_at, "").between(bindparam("now"), bindparam("lease_until"))
_EXPIRED = (
    select(outbox.c.app_id, outbox.c.game_id, outbox.c.version)
    .where(_IS_EXPIRED, ~_MAY_BE_LEASED)
    .limit(_EXPIRED_PER_BATCH)
)
_BACKLOG = select(func.count()).join_from(outbox, apps, apps.c.id == outbox.c.app_id).where(_HAS_WEBHOOK)


def enqueue_write(message: Message) -> Write:
    """Return the write that queues a message. It inserts nothing unless the app gets this type of message."""
    return Write(_ENQUEUE, [message.as_row()])


def enqueue_again(
    db: Database, game_ids: Collection[str], since: str, message_for: Callable[[Game], Message | None]
) -> int:
    """Queue a message for each game that changed since then and has none at its version. Return how many."""
    is_queued = exists().where(outbox.c.game_id == games.c.id, outbox.c.version == games.c.version)
    changed = select(games.c.state).where(games.c.id.in_(game_ids), games.c.updated_at >= since, ~is_queued)
    with db.begin() as connection:
        lock_outbox(connection)  # Otherwise the message of a later move could be sent before these.
        messages = (message_for(load_game(db, state)) for state in connection.scalars(changed).all())
        if rows := [message.as_row() for message in messages if message]:
            connection.execute(insert(outbox), rows)
    return len(rows)


def receivers(db: Database, now: str) -> list[Receiver]:
    return [Receiver(*row) for row in db.read(_RECEIVERS, now=now)]


def backlog(db: Database) -> int:
    return int(db.read(_BACKLOG)[0][0])


def lock_outbox(connection: Connection) -> None:
    """Take the outbox's lock until the transaction ends.

    Without it, a sender could park a message behind one that was just deleted, or deadlock with an operator's
    command.
    """
    if connection.dialect.name == "postgresql":  # SQLite has only one writer anyway.
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK_NUMBER)))


def settle_and_lease(
    db: Database, ended: Sequence[Attempt], wanted: Mapping[str, int], clock: Clock
) -> list[DueMessage]:
    """Record the finished attempts, and lease up to `wanted[app_id]` messages of each app.

    On SQLite no move can be saved meanwhile, so the usual statements are precompiled.
    """
    writes = _settle_writes(ended, clock.now)
    with db.begin() as connection:
        lock_outbox(connection)
        db.run(connection, writes)
        _record_failures(connection, ended, clock.now)
        due = [
            DueMessage(*row)
            for app_id, limit in wanted.items()
            for row in db.read_in(connection, _DUE, app=app_id, limit=limit, **clock._asdict())
        ]
        if leases := [_parameters(m, None if m.is_behind else clock.lease_until) for m in due]:
            db.run(connection, [Write(_SET_DUE, leases)])
    return [message for message in due if not message.is_behind]


def new_events(message: DueMessage) -> list[Event]:
    """Return a leased message's events: those since the last message of its game that was delivered."""
    return sorted(orjson.loads(f"[{message.new_events or ''}]"), key=itemgetter("seq"))


def drop_expired(db: Database, clock: Clock) -> Counter[str]:
    """Delete a batch of expired messages without sending them. Return how many each app had."""
    if not db.read(_EXPIRED, **clock._asdict()):  # This usually finds none, and needs no lock for that.
        return Counter()
    with db.begin() as connection:
        lock_outbox(connection)
        expired = connection.execute(_EXPIRED, clock._asdict()).all()
        if expired:
            db.run(connection, _delete_writes(expired, clock.now))
        counts = Counter(message.app_id for message in expired)
        for app_id, count in counts.items():
            connection.execute(update(apps).where(apps.c.id == app_id).values(expired=apps.c.expired + count))
    return counts


def retry_now(db: Database, app_id: str, now: str, later_than: str) -> None:
    """Make the app's retries due now. Messages due before `later_than` may be leased, and are skipped."""
    waiting = update(outbox).where(outbox.c.app_id == app_id, outbox.c.due_at > later_than)
    with db.begin() as connection:
        lock_outbox(connection)
        connection.execute(waiting.values(due_at=now))
        connection.execute(update(apps).where(apps.c.id == app_id).values(paused_until=None))


def _delete_writes(messages: Sequence[DueMessage | Row[*tuple[Any, ...]]], now: str) -> list[Write]:
    parameters = [_parameters(message, now) for message in messages]
    return [Write(_DELETE, parameters), Write(_UNPARK, parameters)]


def _settle_writes(ended: Sequence[Attempt], now: str) -> list[Write]:
    delivered = [attempt.message for attempt in ended if not attempt.retry_at]
    writes = [
        *_delete_writes(delivered, now),
        Write(_MARK_DELIVERED, [_parameters(message, None) for message in delivered]),
        Write(_RETRY, [_parameters(each.message, each.retry_at) for each in ended if each.retry_at]),
    ]
    return [write for write in writes if write.rows]


def _record_failures(connection: Connection, ended: Sequence[Attempt], now: str) -> None:
    for attempt in ended:
        if attempt.paused_until:
            is_longer = func.coalesce(apps.c.paused_until, "") < attempt.paused_until
            app = update(apps).where(apps.c.id == attempt.message.app_id, apps.c.webhook_url == attempt.url)
            connection.execute(app.where(is_longer).values(paused_until=attempt.paused_until))
    # Record each app's last failure, but prefer a 410.
    failed = sorted((attempt for attempt in ended if attempt.failure), key=lambda attempt: attempt.is_gone)
    for app_id, attempt in {attempt.message.app_id: attempt for attempt in failed}.items():
        app = update(apps).where(apps.c.id == app_id, apps.c.webhook_url == attempt.url)
        connection.execute(app.values(failed_at=now, failure=attempt.failure))
        if attempt.is_gone and connection.execute(app.values(webhook_url=None)).rowcount:
            connection.execute(delete(outbox).where(outbox.c.app_id == app_id))


def _parameters(message: DueMessage | Row[*tuple[Any, ...]], due: str | None) -> dict[str, object]:
    return {"game": message.game_id, "number": message.version, "due": due}
