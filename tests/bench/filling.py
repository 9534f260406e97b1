"""Large SQLite databases, filled in bulk: a few games are really played, and then copied under new ids.

The service has been running at a steady pace, so a database with more games has a longer history.
"""

import random
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import insert

from kockapoker.play import tokens
from kockapoker.play.service import now
from kockapoker.rules import moves, seating, sheet
from kockapoker.rules.events import Change
from kockapoker.rules.game import PUBLIC, UNLISTED, Game, Seat, Setup
from kockapoker.rules.moves import RollSpec
from kockapoker.rules.times import add_seconds
from kockapoker.ruleset_files import SHIPPED
from kockapoker.settings import database_url
from kockapoker.store import schema
from kockapoker.store.db.database import Database, Write
from kockapoker.store.documents import TokenHashes
from kockapoker.store.migrate import migrate
from kockapoker.store.saving import IdempotencyHashes, game_writes
from kockapoker.store.standings import Result, result_writes

GAMES_A_DAY = 200
GAMES_A_PLAYER = 10  # This is the number of stored games for each registered player.
# Every original contains these, and each copy replaces them with its own.
MOMENT = "2000-01-01T00:00:00.000000Z"
PLAYERS = ("a" * 24, "b" * 24)


class Copy(NamedTuple):
    id: str
    original: Game
    moment: str
    players: list[str]


class Filled(NamedTuple):
    path: Path
    game_ids: list[str]
    player_ids: list[str]


def play_originals(path, count):
    """Play finished games of two seats. A quarter are public, and half are between registered players."""
    db = _open(path)
    _register(db, PLAYERS)
    originals = [
        _play(db, PUBLIC if number % 8 < 2 else UNLISTED, PLAYERS if number % 2 else (None, None))
        for number in range(count)
    ]
    db.close()
    return originals


def fill(path, count, originals_path, originals, player_count=None):
    chance, end = random.Random(count), now()
    player_ids = [tokens.new_id() for _ in range(player_count or count // GAMES_A_PLAYER)]
    copies = [
        Copy(tokens.new_id(), chance.choice(originals), add_seconds(end, -age * 86400 / GAMES_A_DAY), players)
        for age in range(count, 0, -1)
        for players in [chance.sample(player_ids, 2)]
    ]
    db = _open(path)
    _register(db, player_ids)
    db.write([write for copy in copies for write in result_writes(db, _results(copy))])
    db.close()
    _copy_games(path, originals_path, copies)
    return Filled(path, [copy.id for copy in copies], player_ids)


def _open(path):
    url = database_url(f"sqlite:///{path}")
    migrate(url)
    return Database(url)


def _new_hash():
    return tokens.token_hash(tokens.new_token())


def _register(db, player_ids):
    rows = [
        {"id": player_id, "name": f"Player {number}", "token_hash": _new_hash(), "created_at": MOMENT}
        for number, player_id in enumerate(player_ids, 1)
    ]
    db.write([Write(insert(schema.players).values(public=1), rows)])


def _play(db, visibility, player_ids):
    """Save a game move by move with idempotency records, as the service would, but in one transaction."""
    seats = [Seat(1, "Anna", player_ids[0]), Seat(2, "Béla", player_ids[1])]
    setup = Setup(SHIPPED["kockapoker"], visibility=visibility)
    locks = TokenHashes(_new_hash(), {_new_hash(): 1, _new_hash(): 2}, [1, 2], None)
    change = seating.create(tokens.new_id(), tokens.new_seed(), setup, seats, 0, MOMENT)
    writes = game_writes(db, None, change, locks, None)
    while turn := (game := change.game).turn:
        change = Change(game, MOMENT)
        if turn.rolls < game.rules.rolls_per_turn:
            change = moves.roll(change, [turn.seat], RollSpec(keep=turn.dice and turn.dice[:2]))
        else:
            change = moves.score(change, [turn.seat], sheet.highest_scoring(game.options()))
        writes += game_writes(
            db, game, change, locks, IdempotencyHashes(random.randbytes(16), random.randbytes(16))
        )
    db.write(writes)
    return game


def _results(copy):
    game = copy.original
    return [
        Result(
            player_id, game.rules.id, copy.moment, 1, int(seat.number in game.winners()), 1, game.total(seat)
        )
        for seat, player_id in zip(game.seats, copy.players, strict=True)
        if seat.player_id
    ]


def _copy_games(path, originals_path, copies):
    """Copy the games oldest first, so that pages split and fill as they would in real use."""
    with closing(sqlite3.connect(path)) as connection:
        for pragma in ("journal_mode=OFF", "cache_size=-1000000"):  # Serving switches back to WAL.
            connection.execute(f"PRAGMA {pragma}")
        connection.execute("ATTACH ? AS originals", [str(originals_path)])
        connection.execute("CREATE TEMP TABLE copies (id, original, moment, first, second)")
        rows = ((copy.id, copy.original.id, copy.moment, *copy.players) for copy in copies)
        connection.executemany("INSERT INTO copies VALUES (?, ?, ?, ?, ?)", rows)
        for table, game_id in ((schema.games, "id"), (schema.events, "game_id"), (schema.seats, "game_id")):
            connection.execute(
                f"INSERT INTO main.{table.name} ({', '.join(table.c.keys())}) "
                f"SELECT {', '.join(map(_copied, table.c))} FROM copies "
                f"CROSS JOIN originals.{table.name} AS old ON old.{game_id} = copies.original"
            )
        connection.commit()


def _copied(column):
    """Return the SQL for a column's value in the copy."""
    if column is schema.games.c.tick:
        return "copies.rowid"
    value = f"old.{column.name}"
    if column.type.python_type is str:
        swaps = {
            "original": "id",
            f"'{MOMENT}'": "moment",
            f"'{PLAYERS[0]}'": "first",
            f"'{PLAYERS[1]}'": "second",
        }
        for was, becomes in swaps.items():
            value = f"replace({value}, {was}, copies.{becomes})"
    return value
