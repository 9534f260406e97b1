"""The idempotency records of requests that create a game or a player, or take a seat."""

from typing import NamedTuple

from sqlalchemy import bindparam, insert, select

from kockapoker.store.db.database import Database, Write
from kockapoker.store.schema import creations


class IdempotencyRecord(NamedTuple):
    id: str
    request: str  # This is a hash of the route and the body.
    nonce: str
    expires_at: str | None = None
    game_id: str | None = None
    version: int | None = None
    player_id: str | None = None
    seat: int | None = None
    took_seat: int | None = None


_BY_ID = select(*(creations.c[name] for name in IdempotencyRecord._fields)).where(
    creations.c.id == bindparam("id")
)


def find(db: Database, record_id: str) -> IdempotencyRecord | None:
    return next(map(IdempotencyRecord._make, db.read(_BY_ID, id=record_id)), None)


def build_insert(record: IdempotencyRecord) -> Write:
    """Return the write that stores a record. Among concurrent duplicates, all but one get a Conflict."""
    return Write(insert(creations), [record._asdict()], may_conflict=True)
