"""Statistics and leaderboards. They are updated with the moves, so that reading them is cheap."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Row, bindparam, case, delete, exists, func, literal_column, select, tuple_, update
from sqlalchemy.dialects import postgresql, sqlite

from kockapoker.store.db.database import Database, Write
from kockapoker.store.schema import bests, players, stats


class Result(NamedTuple):
    """What one change to a game adds to a player's statistics. Each count is 0 or 1."""

    player_id: str
    ruleset: str
    finished_at: str
    games: int = 0
    wins: int = 0
    full_sheets: int = 0
    total: int = 0  # That of the full sheet
    unfinished: int = 0
    app_id: str | None = None  # Only for an app's player


def _count_game(insert: Any) -> Any:
    total = bindparam("total", type_=stats.c.best.type)
    given = ("player_id", "ruleset", "games", "wins", "full_sheets")
    first = insert(stats).values({name: bindparam(name) for name in given} | {"best": total, "points": total})
    new = first.excluded
    sums = {name: stats.c[name] + new[name] for name in ("games", "wins", "full_sheets", "points")}
    return first.on_conflict_do_update(
        index_elements=["player_id", "ruleset"],
        set_=sums | {"best": case((new.best > stats.c.best, new.best), else_=stats.c.best)},
    )


_COUNT_ON_SQLITE, _COUNT_ON_POSTGRES = _count_game(sqlite.insert), _count_game(postgresql.insert)
_DROP_MATCHED = delete(bests).where(
    bests.c.player_id == bindparam("player_id"),
    bests.c.ruleset == bindparam("ruleset"),
    bests.c.total <= bindparam("total"),
)
_IS_PUBLIC = select(players.c.public).where(players.c.id == bindparam("player_id")).scalar_subquery()
_INSERT_BEST = bests.insert().values(
    {name: bindparam(name) for name in ("player_id", "ruleset", "total", "finished_at")}
    | {"shown": _IS_PUBLIC + bindparam("is_in_app", type_=bests.c.shown.type)}
)
_COUNT_UNFINISHED = (
    update(players)
    .where(players.c.id == bindparam("player"))
    .values(unfinished=players.c.unfinished + bindparam("more"))
)
_STATS = select(stats).where(stats.c.player_id == bindparam("player_id"))

# There are two leaderboard queries. Scanning down from the highest total has to skip every total from before
# the period. So a period with at most this many totals is sorted instead, at a cost that is independent of
# the history.
_MAX_SORTED_TOTALS = 1000
_IN_PERIOD = (
    bests.c.ruleset == bindparam("ruleset"),
    bests.c.shown == literal_column("1"),
    bests.c.finished_at > bindparam("since"),
)
_CURSOR = tuple_(bindparam("total"), bindparam("player_id"))
_HAS_MANY = select(bests.c.finished_at).where(*_IN_PERIOD).limit(1).offset(_MAX_SORTED_TOTALS)
_other = bests.alias("other")
_SCANNED_BOARD = (
    select(bests.c.player_id, players.c.name, bests.c.total)
    .join_from(bests, players)
    .where(
        *_IN_PERIOD,
        tuple_(bests.c.total, bests.c.player_id) < _CURSOR,
        ~exists().where(
            _other.c.player_id == bests.c.player_id,
            _other.c.ruleset == bests.c.ruleset,
            _other.c.total > bests.c.total,
            _other.c.finished_at > bindparam("since"),
        ),
    )
    .order_by(bests.c.total.desc(), bests.c.player_id.desc())
    .limit(bindparam("limit"))
)
_highest = func.max(bests.c.total)
_page = (
    select(bests.c.player_id, _highest.label("total"))
    .where(*_IN_PERIOD)
    .group_by(bests.c.player_id)
    .having(tuple_(_highest, bests.c.player_id) < _CURSOR)
    .order_by(_highest.desc(), bests.c.player_id.desc())
    .limit(bindparam("limit"))
    .subquery("page")
)
# With a join, PostgreSQL would scan all the players.
_NAME = select(players.c.name).where(players.c.id == _page.c.player_id).scalar_subquery().label("name")
_SORTED_BOARD = select(_page.c.player_id, _NAME, _page.c.total).order_by(
    _page.c.total.desc(), _page.c.player_id.desc()
)
_own = (
    select(bests.c.player_id, _highest.label("total"))
    .where(*_IN_PERIOD, bests.c.player_id == bindparam("player_id"))
    .group_by(bests.c.player_id)
    .subquery("own")
)
_AHEAD = select(func.count(bests.c.player_id.distinct())).where(*_IN_PERIOD, bests.c.total > _own.c.total)
_ENTRY = select(players.c.name, _own.c.total, _AHEAD.scalar_subquery().label("ahead")).join_from(
    _own, players, players.c.id == _own.c.player_id
)


def leaderboard_key(ruleset: str, app_id: str | None) -> str:
    """Return a leaderboard's key. An app's has a prefix, so that the same indexes serve every board."""
    return f"{app_id}/{ruleset}" if app_id else ruleset


def result_writes(db: Database, results: list[Result]) -> list[Write]:
    # The players are locked first, so that `public` cannot change, and in order, so that nothing deadlocks.
    rows = [result._asdict() for result in sorted(results)]
    counted = [row for row in rows if row["games"] or row["full_sheets"]]
    on_boards = [
        row
        | {"ruleset": leaderboard_key(row["ruleset"], row["app_id"]), "is_in_app": int(bool(row["app_id"]))}
        for row in rows
        if row["full_sheets"]
    ]
    writes = [
        (_COUNT_UNFINISHED, [{"player": row["player_id"], "more": row["unfinished"]} for row in rows]),
        (_COUNT_ON_SQLITE if db.is_sqlite else _COUNT_ON_POSTGRES, counted),
        (_DROP_MATCHED, on_boards),
        (_INSERT_BEST, on_boards),
    ]
    return [Write(statement, values) for statement, values in writes if values]


def stats_of(db: Database, player_id: str) -> dict[str, Row[Any]]:
    return {row.ruleset: row for row in db.read(_STATS, player_id=player_id)}


def leaderboard(
    db: Database, ruleset: str, since: str, below: tuple[int, str], limit: int
) -> Sequence[Row[Any]]:
    """Return each player's id, name and best total since `since`, highest first. "" means all time."""
    statement = (
        _SCANNED_BOARD if not since or db.read(_HAS_MANY, ruleset=ruleset, since=since) else _SORTED_BOARD
    )
    return db.read(statement, ruleset=ruleset, since=since, total=below[0], player_id=below[1], limit=limit)


def leaderboard_entry(db: Database, ruleset: str, since: str, player_id: str) -> Sequence[Row[Any]]:
    """Return the player's name, their best total since `since`, and how many players are `ahead`."""
    return db.read(_ENTRY, ruleset=ruleset, since=since, player_id=player_id)
