"""Reading games and their events."""

from typing import NamedTuple

import orjson
from sqlalchemy import and_, bindparam, select, tuple_

from kockapoker.rules.event_types import Event
from kockapoker.rules.game import Game
from kockapoker.store.database import Database
from kockapoker.store.documents import TokenHashes, load_game, load_hashes
from kockapoker.store.precompiled import Precompiled
from kockapoker.store.schema import events, games, seats

Place = tuple[str, str]  # in a list of games: the time of creation, and the id
NEWEST: Place = ("9999", "")


class RetryRecord(NamedTuple):
    version: int  # of the first response
    request: bytes


class Stored(NamedTuple):
    game: Game
    hashes: TokenHashes
    retry: RetryRecord | None


_GAME = select(games.c.state).where(games.c.id == bindparam("id"))
# One statement, so the game and the retry record are of one moment: a racing twin is never played twice.
_FOR_CHANGE = Precompiled(
    select(games.c.state, games.c.locks, events.c.seq, events.c.retry_request)
    .outerjoin(events, and_(events.c.game_id == games.c.id, events.c.retry_key == bindparam("retry_key")))
    .where(games.c.id == bindparam("id"))
)
_EVENTS = (
    select(events.c.body)
    .where(events.c.game_id == bindparam("id"), events.c.seq.between(bindparam("first"), bindparam("last")))
    .order_by(events.c.seq)
)
_PLACE = tuple_(bindparam("at"), bindparam("id"))
_PUBLIC = (
    select(games.c.state)
    .where(games.c.listed_at.is_not(None), tuple_(games.c.listed_at, games.c.id) < _PLACE)
    .order_by(games.c.listed_at.desc(), games.c.id.desc())
    .limit(bindparam("limit"))
)
_OF_PLAYER = (
    select(games.c.state)
    .join_from(seats, games)
    .where(seats.c.player_id == bindparam("player_id"), seats.c.seated)
    .where(tuple_(seats.c.created_at, seats.c.game_id) < _PLACE)
    .order_by(seats.c.created_at.desc(), seats.c.game_id.desc())
    .limit(bindparam("limit"))
)
_PUBLIC_BY_STATUS = _PUBLIC.where(games.c.status == bindparam("status"))
_OF_PLAYER_BY_STATUS = _OF_PLAYER.where(games.c.status == bindparam("status"))
_NAMING = select(seats.c.game_id).where(seats.c.player_id == bindparam("player_id"))
_OVERDUE = select(games.c.id).where(games.c.deadline <= bindparam("now")).order_by(games.c.deadline)


def find(db: Database, game_id: str) -> Game | None:
    rows = db.read(_GAME, id=game_id)
    return load_game(rows[0][0]) if rows else None


def find_for_change(db: Database, game_id: str, retry_key: bytes | None) -> Stored | None:
    rows = db.read(_FOR_CHANGE, id=game_id, retry_key=retry_key)
    if not rows:
        return None
    state, locks, seq, request = rows[0]
    return Stored(load_game(state), load_hashes(locks), RetryRecord(seq, request) if seq else None)


def events_between(db: Database, game_id: str, first: int, last: int) -> list[Event]:
    return [orjson.loads(body) for (body,) in db.read(_EVENTS, id=game_id, first=first, last=last)]


def public(db: Database, status: str | None, before: Place, limit: int) -> list[Game]:
    """Newest first."""
    statement = _PUBLIC_BY_STATUS if status else _PUBLIC
    rows = db.read(statement, status=status, at=before[0], id=before[1], limit=limit)
    return [load_game(state) for (state,) in rows]


def of_player(db: Database, player_id: str, status: str | None, before: Place, limit: int) -> list[Game]:
    """Newest first."""
    statement = _OF_PLAYER_BY_STATUS if status else _OF_PLAYER
    rows = db.read(statement, player_id=player_id, status=status, at=before[0], id=before[1], limit=limit)
    return [load_game(state) for (state,) in rows]


def naming(db: Database, player_id: str) -> list[str]:
    """The ids of all games that hold this player's name."""
    return [game_id for (game_id,) in db.read(_NAMING, player_id=player_id)]


def overdue(db: Database, now: str) -> list[str]:
    return [game_id for (game_id,) in db.read(_OVERDUE, now=now)]
