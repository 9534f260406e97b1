"""Queries for finding and removing offensive names. They read in pages, so play continues meanwhile."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Row, Select, delete, select

from kockapoker.rules.erasure import named_parts
from kockapoker.rules.game import PUBLIC, UNLISTED
from kockapoker.store.changes import notify
from kockapoker.store.db.database import Database
from kockapoker.store.schema import app_players, events, games, players

_ROWS_PER_PAGE = 200


class ListedGame(NamedTuple):
    id: str
    status: str
    visibility: str
    updated_at: str
    names: list[str]  # This includes players who have left.


def all_players(db: Database) -> Iterator[Row[Any]]:
    statement = select(players.c.id, players.c.name, players.c.created_at, app_players.c.app_id)
    for page in _pages(db, statement.outerjoin_from(players, app_players)):
        yield from page


def all_games(db: Database, statuses: Sequence[str], only_public: bool) -> Iterator[ListedGame]:
    """Yield games with their players' names.

    The names come from the events, which stay readable if the state is damaged.
    """
    statement = select(games.c.id, games.c.status, games.c.listed_at, games.c.updated_at)
    statement = statement.where(games.c.status.in_(statuses)) if statuses else statement
    for page in _pages(db, statement.where(games.c.listed_at.is_not(None)) if only_public else statement):
        # This only saves reading the moves. `named_parts` says which names are players'.
        naming = select(events.c.game_id, events.c.body).where(
            events.c.game_id.in_([game.id for game in page]), events.c.body.contains('"name":')
        )
        names: dict[str, list[str]] = defaultdict(list)
        for game_id, body in db.read(naming.order_by(events.c.game_id, events.c.seq)):
            names[game_id] += [part["name"] for part in named_parts(orjson.loads(body))]
        for game_id, status, listed_at, updated_at in page:
            visibility = PUBLIC if listed_at else UNLISTED
            yield ListedGame(game_id, status, visibility, updated_at, list(dict.fromkeys(names[game_id])))


def remove_game(db: Database, game_id: str) -> bool:
    """Delete a game, and return whether it existed."""
    with db.begin() as connection:
        removing = delete(games).where(games.c.id == game_id).returning(games.c.id, games.c.turn_player_id)
        if removed := connection.execute(removing).all():
            notify(connection, list(filter(None, removed[0])))
    return bool(removed)


def _pages(db: Database, statement: Select[Any]) -> Iterator[Sequence[Any]]:
    key, after = statement.selected_columns.id, ""
    while page := db.read(statement.where(key > after).order_by(key).limit(_ROWS_PER_PAGE)):
        yield page
        after = page[-1].id
