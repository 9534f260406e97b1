"""Queries for apps, and for the data that they attach to their games and players."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Row, bindparam, delete, func, insert, select, tuple_, update

from kockapoker.rules.game import Game
from kockapoker.store.db.database import Database, Write
from kockapoker.store.db.errors import key_violation_is_conflict
from kockapoker.store.db.precompiled import Precompiled
from kockapoker.store.documents import dump
from kockapoker.store.games import FIRST_PAGE, Cursor
from kockapoker.store.outbox import lock_outbox
from kockapoker.store.schema import app_games, app_players, apps, outbox, players


class AppRecord(NamedTuple):
    id: str
    limit_factor: int


class AppFields(NamedTuple):
    """The fields that an app attaches to a game. Only that app can see them."""

    external_id: str | None
    metadata: dict[str, str]


_GAMES_PER_PAGE, _PLAYERS_PER_PAGE = 100, 500
_BY_KEY = select(apps.c.id, apps.c.limit_factor).where(
    (apps.c.key_hash == bindparam("key_hash"))
    | ((apps.c.old_key_hash == bindparam("key_hash")) & (apps.c.old_key_until > bindparam("now")))
)
# The app is compared in Python, because the planner might otherwise scan all of the app's games.
_APP_FIELDS = select(app_games.c.game_id, app_games.c.app_id, app_games.c.external_id, app_games.c.metadata)
_APP_FIELDS_OF_ONE = Precompiled(_APP_FIELDS.where(app_games.c.game_id == bindparam("game_id")))
_APP_FIELDS_OF_SOME = _APP_FIELDS.where(app_games.c.game_id.in_(bindparam("game_ids", expanding=True)))
_EXTERNAL_IDS = select(app_players.c.player_id, app_players.c.app_id, app_players.c.external_id).where(
    app_players.c.player_id.in_(bindparam("player_ids", expanding=True))
)
_WAITING = select(func.count()).where(outbox.c.app_id == apps.c.id).scalar_subquery().label("waiting")
_PLAYERS = (
    select(players.c.id, players.c.name, app_players.c.external_id, app_players.c.created_at)
    .join_from(app_players, players)
    .where(app_players.c.app_id == bindparam("app_id"))
)
_PLAYER_PAGE = (
    _PLAYERS.where(
        tuple_(app_players.c.created_at, app_players.c.player_id) < tuple_(bindparam("at"), bindparam("id"))
    )
    .order_by(app_players.c.created_at.desc(), app_players.c.player_id.desc())
    .limit(bindparam("limit"))
)


def find_by_key(db: Database, key_hash: str, now: str) -> AppRecord | None:
    return next(map(AppRecord._make, db.read(_BY_KEY, key_hash=key_hash, now=now)), None)


def webhook_types(db: Database, app_id: str) -> list[str]:
    """Return the types of message that the app gets, which are none if it has no webhook."""
    rows = db.read(select(apps.c.events).where(apps.c.id == app_id, apps.c.webhook_url.is_not(None)))
    return rows[0].events.split(",") if rows else []


def list_apps(db: Database, app_id: str | None = None) -> Sequence[Row[Any]]:
    """Return all apps, or the one with this id. Each row has `waiting`, its number of queued messages."""
    statement = select(apps, _WAITING).order_by(apps.c.created_at)
    return db.read(statement if app_id is None else statement.where(apps.c.id == app_id))


def add(db: Database, **values: object) -> None:
    db.write([Write(insert(apps), [values])])


def change(db: Database, app_id: str, **values: object) -> None:
    """Update an app.

    Turning its webhook off deletes its queued messages. So does turning it on, because a concurrent move may
    have left one behind.
    """
    with db.begin() as connection:
        lock_outbox(connection)
        old_url = connection.scalar(select(apps.c.webhook_url).where(apps.c.id == app_id))
        connection.execute(update(apps).where(apps.c.id == app_id).values(values))
        if not (old_url and values.get("webhook_url", old_url)):
            connection.execute(delete(outbox).where(outbox.c.app_id == app_id))


def remove(db: Database, app_id: str) -> None:
    """Delete an app and its games' `AppFields`. Raise Conflict if it still has a player."""
    with db.begin() as connection, key_violation_is_conflict():
        connection.execute(delete(apps).where(apps.c.id == app_id))


def app_fields_of(db: Database, app_id: str, game_ids: Collection[str]) -> dict[str, AppFields]:
    """Return the `AppFields` of those of the games that belong to the app."""
    if len(game_ids) == 1:  # Every move of an app needs this.
        rows = db.read(_APP_FIELDS_OF_ONE, game_id=next(iter(game_ids)))
    else:
        rows = db.read(_APP_FIELDS_OF_SOME, game_ids=list(game_ids))
    return {
        game_id: AppFields(external_id, orjson.loads(metadata))
        for game_id, owner, external_id, metadata in rows
        if owner == app_id
    }


def app_fields_write(app_id: str, game: Game, app_fields: AppFields) -> Write:
    """Return the write that links a new game to its app. It conflicts if the app has been removed."""
    row = {"game_id": game.id, "app_id": app_id, "status": game.status.value, "created_at": game.created_at}
    given = {"external_id": app_fields.external_id, "metadata": dump(app_fields.metadata)}
    return Write(insert(app_games), [row | given], may_conflict=True)


def app_fields_update(
    game_id: str, external_id: str | None = None, metadata: dict[str, str] | None = None
) -> Write:
    """Return the write that replaces the given fields. An empty value clears one."""
    values: dict[str, str | None] = {} if external_id is None else {"external_id": external_id or None}
    values |= {} if metadata is None else {"metadata": dump(metadata)}
    return Write(update(app_games).where(app_games.c.game_id == game_id).values(values))


def external_ids(db: Database, app_id: str, player_ids: Collection[str]) -> dict[str, str]:
    """Return the app's own id for each of these players who belongs to it."""
    rows = db.read(_EXTERNAL_IDS, player_ids=list(player_ids)) if player_ids else ()
    return {row.player_id: row.external_id for row in rows if row.app_id == app_id}


def game_id_pages(db: Database, app_id: str) -> Iterator[list[str]]:
    """Yield the ids of all the app's games, in pages that are small enough for one transaction."""
    position = (app_games.c.created_at, app_games.c.game_id)
    own = select(*position).where(app_games.c.app_id == app_id).order_by(*position).limit(_GAMES_PER_PAGE)
    page = db.read(own)
    while page:
        yield [row.game_id for row in page]
        page = db.read(own.where(tuple_(*position) > tuple(page[-1])))


def player_id_pages(db: Database, app_id: str) -> Iterator[list[str]]:
    before = FIRST_PAGE
    while page := player_page(db, app_id, before, _PLAYERS_PER_PAGE):
        yield [player.id for player in page]
        before = page[-1].created_at, page[-1].id


def player_page(db: Database, app_id: str, before: Cursor, limit: int) -> Sequence[Row[Any]]:
    """Return a page of the app's players, newest first."""
    return db.read(_PLAYER_PAGE, app_id=app_id, at=before[0], id=before[1], limit=limit)
