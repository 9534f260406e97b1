"""Queries for games and their events."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import orjson
from sqlalchemy import Column, Row, Select, and_, bindparam, exists, literal_column, select, tuple_, union_all

from kockapoker.rules.event_types import Event
from kockapoker.rules.game import Game, Status
from kockapoker.store.db.database import Database
from kockapoker.store.db.precompiled import Precompiled
from kockapoker.store.documents import TokenHashes, load_game, load_hashes
from kockapoker.store.schema import app_games, events, games, seats

Cursor = tuple[str, str]  # A position in a list of games is a creation time and an id.
FIRST_PAGE: Cursor = ("9999", "")
Page = Sequence[Row[str, str, str]]  # Each row has a game's `created_at`, `id` and `state`.


class EarlierRequest(NamedTuple):
    version: int  # This is the game's version in the original response.
    request: bytes


class StoredGame(NamedTuple):
    game: Game
    hashes: TokenHashes
    earlier_request: EarlierRequest | None


_GAME = select(games.c.state).where(games.c.id == bindparam("id"))
# One statement reads both the game and the idempotency record, so a concurrent duplicate never runs twice.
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
# Watchers run this after every move, so one statement reads both the game, as row 0, and its new events.
_WITH_EVENTS = Precompiled(
    union_all(
        select(literal_column("0").label("seq"), games.c.state).where(games.c.id == bindparam("id")),
        select(events.c.seq, events.c.body).where(
            events.c.game_id == bindparam("id"), events.c.seq > bindparam("after")
        ),
    )
    .order_by("seq")
    .limit(bindparam("rows"))
)
_CURSOR = tuple_(bindparam("at"), bindparam("id"))


def _page(created_at: Column[str], game_id: Column[str]) -> Select[str, str, str]:
    """Return a query for a page of games, newest first. It needs an index that ends with these columns."""
    return (
        select(created_at.label("created_at"), games.c.id, games.c.state)
        .select_from(games if game_id.table is games else game_id.table.join(games))
        .where(tuple_(created_at, game_id) < _CURSOR)
        .order_by(created_at.desc(), game_id.desc())
        .limit(bindparam("limit"))
    )


_PUBLIC = _page(games.c.listed_at, games.c.id).where(games.c.listed_at.is_not(None))
_PUBLIC_BY_STATUS = _PUBLIC.where(games.c.status == bindparam("status"))
_OF_PLAYER = _page(seats.c.created_at, seats.c.game_id).where(
    seats.c.player_id == bindparam("player_id"), seats.c.seated
)
_OF_PLAYER_BY_STATUS = _OF_PLAYER.where(seats.c.status == bindparam("status"))
_WAITING_FOR_PLAYER = _page(games.c.turn_listed_at, games.c.id).where(
    games.c.turn_player_id == bindparam("player_id")
)
_OF_APP = _page(app_games.c.created_at, app_games.c.game_id)
_IDS_WITH_PLAYER = select(seats.c.game_id).where(seats.c.player_id == bindparam("player_id"))
_OVERDUE = select(games.c.id).where(games.c.deadline <= bindparam("now")).order_by(games.c.deadline)
_OVERDUE_AND_FREE = _OVERDUE.with_for_update(skip_locked=True, key_share=True)


def find(db: Database, game_id: str) -> Game | None:
    rows = db.read(_GAME, id=game_id)
    return load_game(db, rows[0][0]) if rows else None


def find_for_change(db: Database, game_id: str, retry_key: bytes | None) -> StoredGame | None:
    rows = db.read(_FOR_CHANGE, id=game_id, retry_key=retry_key)
    if not rows:
        return None
    state, locks, seq, request = rows[0]
    retry = EarlierRequest(seq, request) if seq else None
    return StoredGame(load_game(db, state), load_hashes(locks), retry)


def find_with_events(db: Database, game_id: str, after: int, limit: int) -> tuple[Game, list[Event]] | None:
    texts = [text for _seq, text in db.read(_WITH_EVENTS, id=game_id, after=after, rows=1 + limit)]
    return (load_game(db, texts[0]), [orjson.loads(body) for body in texts[1:]]) if texts else None


def events_between(db: Database, game_id: str, first: int, last: int) -> list[Event]:
    return [orjson.loads(body) for (body,) in db.read(_EVENTS, id=game_id, first=first, last=last)]


def public(db: Database, status: str | None, before: Cursor, limit: int) -> Page:
    return _read_page(db, _PUBLIC_BY_STATUS if status else _PUBLIC, before, limit, status=status)


def of_player(db: Database, player_id: str, status: str | None, before: Cursor, limit: int) -> Page:
    statement = _OF_PLAYER_BY_STATUS if status else _OF_PLAYER
    return _read_page(db, statement, before, limit, player_id=player_id, status=status)


def waiting_for_player(db: Database, player_id: str, status: str | None, before: Cursor, limit: int) -> Page:
    """Return a page of the games in which it is this player's turn."""
    is_wanted = status in (None, Status.PLAYING)
    return _read_page(db, _WAITING_FOR_PLAYER, before, limit, player_id=player_id) if is_wanted else []


def of_app(
    db: Database, app_id: str, filters: dict[str, str], status: str | None, before: Cursor, limit: int
) -> Page:
    """Return a page of an app's games. The filters are `external_id` and `player_id`."""
    filters = filters | {"status": status} if status else filters
    return _read_page(db, _of_app(frozenset(filters)), before, limit, app_id=app_id, **filters)


@cache
def _of_app(filters: frozenset[str]) -> Select[str, str, str]:
    """Return the query for these filters. With `player_id` it uses the seats' index, otherwise the app's."""
    own = [app_games.c[name] == bindparam(name) for name in sorted({"app_id", *filters} - {"player_id"})]
    if "player_id" not in filters:
        return _OF_APP.where(*own)
    of_seats = _OF_PLAYER_BY_STATUS if "status" in filters else _OF_PLAYER
    return of_seats.where(exists().where(app_games.c.game_id == seats.c.game_id, *own))


def _read_page(
    db: Database, statement: Select[str, str, str], before: Cursor, limit: int, **values: object
) -> Page:
    return db.read(statement, at=before[0], id=before[1], limit=limit, **values)


def ids_with_player(db: Database, player_id: str) -> list[str]:
    """Return the ids of all games that contain this player's name."""
    return [game_id for (game_id,) in db.read(_IDS_WITH_PLAYER, player_id=player_id)]


def overdue(db: Database, now: str) -> list[str]:
    """Return the ids of the overdue games, except those that another transaction has locked."""
    # The first query usually finds none, and unlike the second it works while the database is read-only.
    rows = db.read(_OVERDUE, now=now) and db.read(_OVERDUE_AND_FREE, now=now)
    return [game_id for (game_id,) in rows]
