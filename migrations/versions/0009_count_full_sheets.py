"""Count full sheets apart from games, and record which of the apps' test games are rated.

A full sheet and a resignation used to be counted when their game ended. They now count at once, so those in
the games that are in play are counted here.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

Json = dict[str, Any]

# The number of boxes and throws, and the upper bonus's target and points
_SHIPPED = {
    "kockapoker": (15, 2, 0, 0),
    "kockapoker_junior": (6, 2, 0, 0),
    "kockapoker_nine": (9, 2, 0, 0),
    "yacht": (12, 3, 0, 0),
    "yahtzee": (13, 3, 63, 35),
    "yatzy": (15, 3, 63, 50),
}
_UPPER = ("ones", "twos", "threes", "fours", "fives", "sixes")

_TEST_GAMES = "SELECT id FROM games JOIN app_games ON game_id = id WHERE state LIKE '%\"test\"\\:true%'"
_IN_PLAY = "SELECT DISTINCT game_id FROM seats WHERE status = 'playing'"
_COUNT_SHEET = """
INSERT INTO stats (player_id, ruleset, games, wins, full_sheets, best, points)
VALUES (:player, :ruleset, 0, 0, 1, :best, :points)
ON CONFLICT (player_id, ruleset) DO UPDATE SET
    full_sheets = stats.full_sheets + 1,
    points = stats.points + excluded.points,
    best = CASE WHEN excluded.best > stats.best THEN excluded.best ELSE stats.best END
"""
_ADD_BEST = """
INSERT INTO bests (player_id, ruleset, total, finished_at) VALUES (:player, :board, :best, :at)
ON CONFLICT (player_id, ruleset, total) DO UPDATE SET finished_at = CASE
    WHEN excluded.finished_at > bests.finished_at THEN excluded.finished_at ELSE bests.finished_at END
"""


def upgrade() -> None:
    op.add_column("stats", sa.Column("full_sheets", sa.Integer(), server_default="0", nullable=False))
    op.execute("UPDATE stats SET full_sheets = games")
    for game, _locks, _rules in _standard_games(_TEST_GAMES):
        game["setup"]["rated"] = True
        state = json.dumps(game, ensure_ascii=False, separators=(",", ":"))
        _run("UPDATE games SET state = :state WHERE id = :id", state=state, id=game["id"])
    for game, locks, rules in _standard_games(_IN_PLAY):
        with suppress(LookupError, TypeError):
            _count_seats(game, locks, rules)


def _run(statement: str, **values: object) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.text(statement), values)


def _standard_games(query: str) -> Iterator[tuple[Json, Json, tuple[int, ...]]]:
    """Yield the state, token hashes and rules of the games with the server's dice and no house rules."""
    recorded = {key: _read_definition(json.loads(text)) for key, text in _run("SELECT * FROM rulesets")}
    for game_id in _run(query).scalars().all():
        state, locks = _run("SELECT state, locks FROM games WHERE id = :id", id=game_id).one()
        with suppress(ValueError, LookupError, TypeError):  # A damaged game must not stop the upgrade.
            game = json.loads(state)
            ruleset, house_rules, *is_recorded = game["setup"]["rules"]
            rules = (recorded if is_recorded else _SHIPPED)[ruleset]
            usual = {"rolls_per_turn": rules[1], "four_as_two_pairs": False, "five_as_full_house": False}
            if game["setup"]["dice_source"] == "server" and house_rules in (None, usual):
                yield game, json.loads(locks), rules


def _read_definition(definition: Json) -> tuple[int, ...]:
    bonus = definition.get("upper_bonus") or {"target": 0, "points": 0}
    return len(definition["categories"]), definition["rolls_per_turn"], bonus["target"], bonus["points"]


def _count_seats(game: Json, locks: Json, rules: tuple[int, ...]) -> None:
    boxes, _throws, target, bonus = rules
    setup, ruleset = game["setup"], game["setup"]["rules"][0]
    people = [seat for seat in game["seats"] if not seat["bot"]]
    played = [seat for seat in people if len(seat["sheet"]) > seat["timeouts"]]
    is_pending = setup.get("rematch_of") and len(played) < 2 <= len(people)
    for seat in played:
        player, sheet, is_apps = (
            seat["player_id"],
            seat["sheet"],
            seat["number"] in locks.get("app_seats", ()),
        )
        if not player or (setup.get("test") and not is_apps):
            continue
        if seat["resigned"] and not is_pending:
            _run("UPDATE players SET unfinished = unfinished + 1 WHERE id = :player", player=player)
        if len(sheet) == boxes:
            has_bonus = sum(sheet.get(box, 0) for box in _UPPER) >= target
            total = sum(sheet.values()) + seat["joker_points"] + bonus * has_bonus
            board = f"{locks['app']}/{ruleset}" if is_apps else ruleset
            _run(_COUNT_SHEET, player=player, ruleset=ruleset, best=total, points=total)
            _run(_ADD_BEST, player=player, board=board, best=total, at=game["updated_at"])
