"""Paginated lists. Each function returns a page of items and the cursor of the next page."""

import logging
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Row

from kockapoker.documents.games import GameSummaryJson, serialize_summary
from kockapoker.documents.players import LeaderboardEntryJson, StatsJson
from kockapoker.play.app_fields import with_app_fields
from kockapoker.play.service import now
from kockapoker.rules.times import add_seconds
from kockapoker.ruleset_files import SHIPPED
from kockapoker.store import apps, games, players, standings
from kockapoker.store.apps import AppRecord
from kockapoker.store.db.database import Database
from kockapoker.store.documents import load_game
from kockapoker.store.games import FIRST_PAGE, Cursor, Page
from kockapoker.store.players import Player

log = logging.getLogger(__name__)

GamePage = tuple[Sequence[GameSummaryJson], Cursor | None]
ReadPage = Callable[[str | None, Cursor, int], Page]
R = TypeVar("R", Row[Any], Row[str, str, str])
PERIOD_DAYS = {"day": 1, "week": 7, "month": 30, "all": None}

# This describes the last entry returned: its total, player id and rank, and the number of entries so far.
LeaderboardCursor = tuple[int, str, int, int]
_TOP: LeaderboardCursor = (1_000_000, "", 0, 0)


class Selection(NamedTuple):
    """The part of a list of games that a request asks for."""

    statuses: Collection[str | None]  # None stands for any status.
    after: Cursor | None
    limit: int


def public_games(db: Database, app: AppRecord | None, selection: Selection) -> GamePage:
    return _games(db, app, selection, partial(games.public, db))


def own_games(
    db: Database, app: AppRecord | None, player_id: str, my_turn: bool, selection: Selection
) -> GamePage:
    read = games.waiting_for_player if my_turn else games.of_player
    return _games(db, app, selection, partial(read, db, player_id))


def app_games(db: Database, app: AppRecord, selection: Selection, filters: dict[str, str]) -> GamePage:
    return _games(db, app, selection, partial(games.of_app, db, app.id, filters))


def app_players(
    db: Database, app_id: str, external_id: str | None, after: Cursor | None, limit: int
) -> tuple[Sequence[Row[Any] | Player], Cursor | None]:
    if external_id is None:
        return _page(apps.player_page(db, app_id, after or FIRST_PAGE, limit + 1), limit)
    player = players.find_by_external_id(db, app_id, external_id)
    return [player] if player else [], None


def leaderboard(
    db: Database, app_id: str | None, ruleset: str, period: str, after: LeaderboardCursor | None, limit: int
) -> tuple[list[LeaderboardEntryJson], LeaderboardCursor | None]:
    since = _start_of(period)
    total, player_id, rank, shown = after or _TOP
    bests = standings.leaderboard(
        db, standings.leaderboard_key(ruleset, app_id), since, (total, player_id), limit + 1
    )
    entries: list[LeaderboardEntryJson] = []
    for best in bests[:limit]:
        shown += 1
        rank = rank if best.total == total else shown
        total, player_id = best.total, best.player_id
        entries.append({"rank": rank, "player_id": player_id, "name": best.name, "total": total})
    return entries, (total, player_id, rank, shown) if len(bests) > limit else None


def own_entry(
    db: Database, app_id: str | None, ruleset: str, period: str, player_id: str
) -> list[LeaderboardEntryJson]:
    """Return a list with the player's leaderboard entry, or an empty list."""
    found = standings.leaderboard_entry(
        db, standings.leaderboard_key(ruleset, app_id), _start_of(period), player_id
    )
    return [
        {"rank": own.ahead + 1, "player_id": player_id, "name": own.name, "total": own.total} for own in found
    ]


def _start_of(period: str) -> str:
    days = PERIOD_DAYS[period]
    return add_seconds(now(), -days * 86400) if days else ""


def stats(db: Database, player_id: str) -> dict[str, StatsJson]:
    """Return a player's statistics for each rule set in which they have a counted game."""
    known = standings.stats_of(db, player_id)
    return {
        ruleset: {
            "games": own.games,
            "wins": own.wins,
            "full_sheets": own.full_sheets,
            "best": own.best if own.full_sheets else None,
            "mean": round(own.points / own.full_sheets, 2) if own.full_sheets else None,
        }
        for ruleset in dict.fromkeys([*SHIPPED, *sorted(known)])
        if (own := known.get(ruleset))
    }


def _games(db: Database, app: AppRecord | None, selection: Selection, read: ReadPage) -> GamePage:
    """Read a page for each status, since an index serves one at a time, and keep the newest games."""
    statuses, after, limit = selection
    found, *others = (read(status, after or FIRST_PAGE, limit + 1) for status in statuses)
    if others:  # A game whose status changed between two reads is in both pages.
        found = sorted({row.id: row for row in chain(found, *others)}.values(), reverse=True)
    rows, position = _page(found, limit)
    summaries = [summary for _at, game_id, state in rows if (summary := _summary(db, game_id, state))]
    return with_app_fields(db, app, summaries), position


@lru_cache(maxsize=1000)
def _summary(db: Database, game_id: str, state: str) -> GameSummaryJson | None:
    """Return a stored game's summary, or None if it is damaged.

    This is cached, because lists are read often while few of their games change. The key is the whole stored
    state, so an entry is never stale. Callers share the result and must not modify it.
    """
    try:
        return serialize_summary(load_game(db, state))
    except (ValueError, LookupError, TypeError, AttributeError):
        log.error("Game %s is damaged, so lists leave it out", game_id)
        return None


def _page(found: Sequence[R], limit: int) -> tuple[Sequence[R], Cursor | None]:
    page = found[:limit]
    return page, (page[-1].created_at, page[-1].id) if len(found) > limit else None
