"""Reading a game, its events and its turns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from kockapoker.play.tokens import is_id
from kockapoker.rules.errors import ApiError, Code, Unavailable
from kockapoker.rules.event_types import Event
from kockapoker.rules.events import replay
from kockapoker.rules.game import Game
from kockapoker.rules.text import _
from kockapoker.rules.turns import TurnRecord, turn_of, turns_of
from kockapoker.store import games, migrate
from kockapoker.store.db.database import Database
from kockapoker.store.games import StoredGame

T = TypeVar("T")


def check_ready(db: Database) -> None:
    if not migrate.is_current(db):
        raise Unavailable(
            _(
                "The database schema belongs to another release. Run kockapoker migrate, or upgrade the "
                "service."
            )
        )


def game(db: Database, game_id: str) -> Game:
    return _found(games.find(db, game_id) if is_id(game_id) else None)


def for_change(db: Database, game_id: str, retry_key: bytes | None = None) -> StoredGame:
    return _found(games.find_for_change(db, game_id, retry_key) if is_id(game_id) else None)


def events(db: Database, game: Game, after: int, limit: int) -> list[Event]:
    """Return up to `limit` events after `after`. None is newer than `game`, so the two are consistent."""
    if after >= game.version:
        return []
    # This gives 404 if the game was purged after it was read.
    return _found(games.events_between(db, game.id, after + 1, min(after + limit, game.version)))


def game_and_events(db: Database, game_id: str, after: int, limit: int) -> tuple[Game, list[Event]]:
    """Return a game and up to `limit` of its events after `after`, as they were at one moment."""
    return _found(games.find_with_events(db, game_id, after, limit) if is_id(game_id) else None)


def history(db: Database, game: Game) -> list[Event]:
    return events(db, game, 0, game.version)


def turns(db: Database, game: Game) -> list[TurnRecord]:
    return turns_of(history(db, game), game.rules)


def turn(db: Database, game: Game, number: int) -> TurnRecord:
    return turn_of(turns(db, game), number)


def game_at_version(db: Database, game: Game, version: int) -> Game:
    if version == game.version:
        return game
    return replayed(game, events(db, game, 0, version))


def replayed(game: Game, its_events: Sequence[Event]) -> Game:
    """Return the game after these events. Those of an earlier release do not say whether it is rated."""
    past = replay(game.id, game.seed, its_events, game.rules)
    return replace(past, setup=replace(past.setup, rated=game.setup.rated))


def _found(part: T | None) -> T:
    if not part:
        raise ApiError(
            Code.NOT_FOUND, _("No game has this id. Use the id that you got on creating the game.")
        )
    return part
