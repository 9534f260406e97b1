"""The writes that save a change to a game."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from sqlalchemy import bindparam, cast, delete, func, insert, literal_column, select, update

from kockapoker.rules.event_types import Event
from kockapoker.rules.events import Change
from kockapoker.rules.game import PUBLIC, Game
from kockapoker.store.changes import CHANNEL, LAST_TICK
from kockapoker.store.db.database import Database, Write
from kockapoker.store.db.precompiled import Precompiled
from kockapoker.store.db.revisions import IS_NOT_NEWER
from kockapoker.store.documents import TokenHashes, dump, dump_game
from kockapoker.store.schema import app_games, events, games, seats, waiting_matches


class IdempotencyHashes(NamedTuple):
    """The hashes that identify a move. `key` covers the game, owner and key, `request` the route and body."""

    key: bytes
    request: bytes

    @classmethod
    def of(cls, game_id: str, owner: str, key: str, request: bytes) -> "IdempotencyHashes":
        return cls(sha256(f"{game_id}\n{owner}\n{key}".encode()).digest()[:16], sha256(request).digest()[:16])


_UPDATED_COLUMNS = (
    "version",
    "status",
    "updated_at",
    "deadline",
    "state",
    "locks",
    "turn_player_id",
    "turn_listed_at",
)
_UPDATE = (
    update(games)
    .where(games.c.id == bindparam("game_id"), games.c.version == bindparam("read_version"), IS_NOT_NEWER)
    # Revoking a game's tokens replaces its host's hash without a new version, and a move must not undo that.
    .where(games.c.locks.contains(bindparam("host_hash")))
    .values({name: bindparam(name) for name in _UPDATED_COLUMNS})
)
# SQLite and PostgreSQL notify other processes of a change differently. See `store/changes.py`.
_LAST_TICK = LAST_TICK.correlate(None).scalar_subquery()
_NEXT_TICK = func.coalesce(_LAST_TICK, 0) + 1
_TOPICS = func.concat_ws(literal_column("' '"), games.c.id, games.c.turn_player_id)
_NOTIFY = func.pg_notify(literal_column(f"'{CHANNEL}'"), _TOPICS)
_TICK_NEW = update(games).where(games.c.id == bindparam("game")).values(tick=_NEXT_TICK)
_NOTIFY_NEW = select(_NOTIFY).where(games.c.id == bindparam("game"))
_UPDATE_AND_TICK = Precompiled(_UPDATE.values(tick=_NEXT_TICK))
_NOTIFYING = _UPDATE.returning(_NOTIFY)
_UPDATE_AND_NOTIFY = Precompiled(_NOTIFYING)
# Most moves have one event, and PostgreSQL saves those in one round trip instead of four.
_EVENT = select(*(cast(bindparam(column.name), column.type) for column in events.c))
_UPDATE_WITH_EVENT = Precompiled(
    insert(events).inline().from_select(list(events.c), _EVENT.select_from(_NOTIFYING.cte("changed")))
)
_INSERT_EVENT = Precompiled(insert(events).inline())
_INSERT_GAME = insert(games)
_INSERT_SEAT = insert(seats)
_SEAT = (seats.c.game_id == bindparam("game"), seats.c.player_id == bindparam("player"))
_DELETE_SEAT = delete(seats).where(*_SEAT)
_UNSEAT = update(seats).where(*_SEAT).values(seated=False)
_SEATS_STATUS, _APP_GAME_STATUS = (
    update(table).where(table.c.game_id == bindparam("game")).values(status=bindparam("new_status"))
    for table in (seats, app_games)
)
_STOP_WAITING = delete(waiting_matches).where(waiting_matches.c.game_id == bindparam("game"))
_REWRITE_EVENT = (
    update(events)
    .where(events.c.game_id == bindparam("game"), events.c.seq == bindparam("number"))
    .values(body=bindparam("body"))
)


def game_writes(
    db: Database, before: Game | None, change: Change, hashes: TokenHashes, retry: IdempotencyHashes | None
) -> list[Write]:
    """Return the writes for a change.

    They conflict unless the stored game is `before` (None if it is new).
    """
    game = change.game
    turn_player_id = game.seat(game.turn.seat).player_id if game.turn else None
    row = {
        "version": game.version,
        "status": game.status.value,
        "updated_at": game.updated_at,
        "deadline": game.deadline,
        "state": dump_game(game),
        "locks": dump(hashes),
        "turn_player_id": turn_player_id,
        "turn_listed_at": turn_player_id and game.created_at,
    }
    event_rows = [_event_row(game.id, event, None) for event in change.events[:-1]]
    event_rows.append(_event_row(game.id, change.events[-1], retry))
    insert_events = Write(_INSERT_EVENT, event_rows)
    if before is None:
        listed_at = game.created_at if game.setup.visibility == PUBLIC else None
        row |= {"id": game.id, "listed_at": listed_at, "tick": None}
        writes = [Write(_INSERT_GAME, [row]), insert_events, *_seat_writes(None, game)]
        if turn_player_id:  # Nobody watches a new game yet, but its first player may be waiting for a turn.
            writes.append(Write(_TICK_NEW if db.is_sqlite else _NOTIFY_NEW, [{"game": game.id}]))
        return writes
    row |= {"game_id": game.id, "read_version": before.version, "host_hash": hashes.host}
    if db.is_sqlite or len(event_rows) > 1:
        statement = _UPDATE_AND_TICK if db.is_sqlite else _UPDATE_AND_NOTIFY
        writes = [Write(statement, [row], may_conflict=True, checks_revision=True), insert_events]
    else:
        writes = [Write(_UPDATE_WITH_EVENT, [row | event_rows[0]], may_conflict=True, checks_revision=True)]
    # The tables behind a player's and an app's lists have a copy of the status.
    if game.status != before.status:
        copies = [_SEATS_STATUS] if any(seat.player_id for seat in before.seats) else []
        copies += [_APP_GAME_STATUS] if hashes.app else []
        writes += [Write(copy, [{"game": game.id, "new_status": game.status.value}]) for copy in copies]
        writes += [Write(_STOP_WAITING, [{"game": game.id}])] if before.wait_until else []
    return writes + _seat_writes(before, game)


def rewriting_writes(game_id: str, rewritten: Sequence[Event]) -> list[Write]:
    return [
        Write(_REWRITE_EVENT, [{"game": game_id, "number": e["seq"], "body": dump(e)} for e in rewritten])
    ]


def erasure_writes(game_id: str, player_id: str, rewritten: Sequence[Event]) -> list[Write]:
    return [
        *rewriting_writes(game_id, rewritten),
        Write(_DELETE_SEAT, [{"game": game_id, "player": player_id}]),
    ]


def _event_row(game_id: str, event: Event, retry: IdempotencyHashes | None) -> dict[str, Any]:
    key, request = retry or (None, None)
    return {
        "game_id": game_id,
        "seq": event["seq"],
        "body": dump(event),
        "retry_key": key,
        "retry_request": request,
    }


def _seat_writes(before: Game | None, game: Game) -> list[Write]:
    old_players = {seat.player_id for seat in before.seats if seat.player_id} if before else set()
    new_players = {seat.player_id for seat in game.seats if seat.player_id}
    writes = [Write(_UNSEAT, [{"game": game.id, "player": player}]) for player in old_players - new_players]
    for player in new_players - old_players:
        row = {"game_id": game.id, "player_id": player, "created_at": game.created_at, "seated": True}
        # The player may have joined and left before.
        writes.append(Write(_DELETE_SEAT, [{"game": game.id, "player": player}]))
        row["status"] = game.status.value
        # This conflicts if the player was just erased.
        writes.append(Write(_INSERT_SEAT, [row], may_conflict=True))
    return writes
