"""The most frequent queries, on tables large enough to affect the planner's choice."""

import random
import re

import pytest
from sqlalchemy import insert

from kockapoker.settings import database_url
from kockapoker.store import (
    apps,
    changes,
    games,
    invites,
    matches,
    outbox,
    players,
    saving,
    schema,
    sessions,
    standings,
)
from kockapoker.store.db.database import Database
from kockapoker.store.migrate import connect, migrate
from tests.support.database import sql

COUNT = 6000


def moment(number):
    return f"2030-{number:06}"


def _game(number):
    return {
        "id": f"g{number}",
        "version": 1,
        "status": "finished" if number % 100 else "waiting",
        "listed_at": None if number % 2 else moment(number),
        "updated_at": moment(number),
        "deadline": None if number % 10 else moment(number),
        "tick": number,
        "state": "x" * 500,
        "locks": "",
        "turn_player_id": None if number % 10 else f"p{number // 50}",
        "turn_listed_at": None if number % 10 else moment(number),
    }


def _listed(number):
    return {"game_id": f"g{number}", "created_at": moment(number), "status": _game(number)["status"]}


def _bests():
    """Return two rows for each player: a total, and a later, lower one."""
    chance = random.Random(1)
    for number in range(COUNT):
        totals = sorted(chance.sample(range(100, 300), 2), reverse=True)
        for total, at in zip(totals, sorted(chance.sample(range(COUNT), 2)), strict=True):
            yield {"player_id": f"p{number}", "ruleset": "yatzy", "total": total, "finished_at": moment(at)}


def _private_bests():
    """Return as many totals again, each higher and later than any public one."""
    for number in range(COUNT):
        for total in (300, 301):
            own = {"player_id": f"private{number}", "ruleset": "yatzy", "total": total}
            yield own | {"finished_at": moment(COUNT + 1), "shown": 0}


@pytest.fixture(scope="module")
def db(new_database):
    url, numbers = new_database(), range(COUNT)
    migrate(database_url(url))
    db = Database(database_url(url))
    no_retry = {"retry_key": None, "retry_request": None}
    rows = {
        schema.games: [_game(n) for n in numbers],
        schema.players: [
            {"id": f"{kind}{n}", "name": "A", "token_hash": f"{kind}{n}", "created_at": ""}
            for kind in ("p", "private")
            for n in numbers
        ],
        schema.events: [{"game_id": f"g{n}", "seq": 1, "body": "", **no_retry} for n in numbers],
        schema.seats: [
            _listed(n) | {"player_id": f"p{n // 5 if n % 2 else 0}", "seated": True} for n in numbers
        ],
        schema.apps: [
            {
                "id": f"a{n}",
                "name": "A",
                "key_hash": str(n),
                "limit_factor": 1,
                "webhook_secret": "",
                "created_at": "",
            }
            for n in numbers
        ],
        schema.app_games: [
            _listed(n) | {"app_id": "a0", "external_id": f"c{n % 3}", "metadata": ""} for n in numbers
        ],
        schema.app_players: [
            {"player_id": f"p{n}", "app_id": "a0", "external_id": f"u{n}", "created_at": moment(n)}
            for n in numbers
        ],
        schema.outbox: [
            {"game_id": f"g{n}", "version": 1, "app_id": "a0", "attempts": 0, "due_at": moment(n)}
            | dict.fromkeys(["id", "type", "state", "queued_at"], "")
            for n in numbers
        ],
        schema.sessions: [
            {
                "id": f"s{n}",
                "player_id": f"p{n}",
                "token_hash": str(n),
                "created_at": "",
                "expires_at": moment(n),
            }
            for n in numbers
        ],
        schema.waiting_matches: [{"match_key": f"k{n}", "game_id": f"g{n}"} for n in numbers],
        schema.bests: [*(row | {"shown": 1} for row in _bests()), *_private_bests()],
        schema.invites: [{"code_hash": f"h{n}", "game_id": f"g{n}"} for n in numbers],
    }
    with connect(database_url(url)) as connection:  # Unlike the service's, this one has no time limit.
        connection.exec_driver_sql("BEGIN")
        for table, own in rows.items():
            connection.execute(insert(table), own)
        connection.commit()
    if not db.is_sqlite:
        sql(url, "ANALYZE")  # Autovacuum does this. Nothing does it for SQLite.
    yield db
    db.close()


# This player has half the games.
PAGE = {"at": "9999", "id": "", "limit": 51, "status": "waiting", "player_id": "p0"}
OF_APP = PAGE | {"app_id": "a0", "external_id": "c1"}
TOP = {"ruleset": "yatzy", "total": 1_000_000, "player_id": "", "limit": 51}
RECENT = TOP | {"since": moment(COUNT - 20)}
# Each item is a statement, its values, and the index that it must use.
QUERIES = {
    "public games": (games._PUBLIC, PAGE, "ix_games_listed"),
    "public games by status": (games._PUBLIC_BY_STATUS, PAGE, "ix_games_listed_by_status"),
    "a player's games": (games._OF_PLAYER, PAGE, "ix_seats_player"),
    "a player's games by status": (
        games._OF_PLAYER_BY_STATUS,
        PAGE,
        "ix_seats_player_by_status",
    ),
    "my turn": (games._WAITING_FOR_PLAYER, PAGE, "ix_games_turn"),
    "an app's games": (games._of_app(frozenset()), OF_APP, "ix_app_games_listed"),
    "an app's games by status": (games._of_app(frozenset(["status"])), OF_APP, "ix_app_games_by_status"),
    "a channel's games by status": (
        games._of_app(frozenset(["status", "external_id"])),
        OF_APP,
        "ix_app_games_external_by_status",
    ),
    "an app's games of a player": (games._of_app(frozenset(["player_id"])), OF_APP, "ix_seats_player"),
    "an app's players": (apps._PLAYER_PAGE, OF_APP, "ix_app_players_listed"),
    "an app's player": (players._BY_EXTERNAL_ID, OF_APP, "ix_app_players_external"),
    "due webhooks": (
        outbox._DUE.statement,
        {"app": "a0", "now": moment(5), "expired_before": "", "limit": 32},
        "ix_outbox_due",
    ),
    "a player's sessions": (sessions._LIVE, {"player_id": "p1", "now": ""}, "ix_sessions_player"),
    "expired sessions": (sessions._EXPIRED, {"before": moment(5)}, "ix_sessions_expires_at"),
    "a waiting match": (matches._WAITING, {"match_key": "k1"}, "(pk|sqlite_autoindex)_waiting_matches(_1)?"),
    "an invite": (invites._BY_CODE, {"code_hash": "h1"}, "(pk|sqlite_autoindex)_invites(_1)?"),
    "games to erase from": (games._IDS_WITH_PLAYER, {"player_id": "p1"}, "ix_seats_player(_by_status)?"),
    "a game to change": (
        games._FOR_CHANGE.statement,
        {"id": "g1", "retry_key": b"k"},
        "pk_events|PRIMARY KEY",
    ),
    "a player by token": (players._BY_TOKEN, {"token_hash": "1"}, "uq_players_token_hash|token_hash=\\?"),
    "a watcher's read": (
        games._WITH_EVENTS.statement,
        {"id": "g1", "after": 1, "rows": 201},
        "pk_events|PRIMARY KEY",
    ),
    "the clock": (games._OVERDUE, {"now": moment(10)}, "ix_games_deadline"),
    "the change poll": (changes._SINCE.statement, {"tick": COUNT - 1}, "ix_games_tick"),
    "the poll's start": (changes.LAST_TICK, {}, "ix_games_tick"),
    "a save's tick": (saving._LAST_TICK.element, {}, "ix_games_tick"),
    "the leaderboard": (standings._SCANNED_BOARD, TOP | {"since": ""}, "ix_bests_board"),
    "a period's size": (standings._HAS_MANY, RECENT, "ix_bests_recent"),
    "a short period's leaderboard": (standings._SORTED_BOARD, RECENT, "ix_bests_recent"),
}


def plan_of(db, statement, values):
    query = statement.compile(db.engine).construct_expanded_state(values)
    explain = "EXPLAIN QUERY PLAN" if db.is_sqlite else "EXPLAIN"
    with db.engine.connect() as connection:
        rows = connection.exec_driver_sql(f"{explain} {query.statement}", query.parameters)
        return "\n".join(row[-1] for row in rows)


@pytest.mark.parametrize("name", QUERIES)
def test_a_query_uses_its_index_and_scans_no_table(db, name):
    statement, values, index = QUERIES[name]
    plan = plan_of(db, statement, values)
    assert re.search(rf"\b({index})(?!\w)", plan), plan
    assert not re.search(r"Seq Scan|^SCAN (?!page)", plan, re.MULTILINE), plan


@pytest.mark.parametrize(
    ("statement", "values"),
    [
        (standings._SCANNED_BOARD, TOP | {"since": ""}),
        (standings._HAS_MANY, RECENT),
        (standings._SORTED_BOARD, RECENT),
        (standings._ENTRY, TOP | {"since": "", "player_id": "p1"}),
        (standings._ENTRY, RECENT | {"player_id": "p1"}),
    ],
    ids=["all time", "a period's size", "a short period", "a rank", "a rank in a short period"],
)
def test_the_leaderboard_reads_no_private_players_row(db, statement, values):
    """Each search of the totals has to be for one player, or to skip the private ones within its index."""
    plan = plan_of(db, statement, values)
    searches = re.findall(
        r"SEARCH (?:bests|other) .*" if db.is_sqlite else r"_bests.*\n *Index Cond: .*", plan
    )
    assert searches, plan
    assert all(re.search(r"\b(shown|player_id) ?=", search) for search in searches), plan
    assert not re.search(r"Seq Scan on bests|SCAN (bests|other)", plan), plan


@pytest.mark.parametrize("since", ["", moment(COUNT // 2), moment(COUNT - 400), moment(COUNT)])
def test_a_period_of_any_size_gives_each_players_best_in_order(db, since):
    best = {}
    for row in _bests():
        if row["finished_at"] > since:
            best[row["player_id"]] = max(row["total"], best.get(row["player_id"], 0))
    found, below = [], (1_000_000, "")
    while page := standings.leaderboard(db, "yatzy", since, below, 500):
        found += [(entry.total, entry.player_id) for entry in page]
        below = found[-1]
    assert found == sorted(((total, player_id) for player_id, total in best.items()), reverse=True)
