"""Games that version 1.2.0 stored, and to which other rules apply now."""

import json
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from kockapoker.rules import audit
from tests.support.api import Api, Table, ok
from tests.support.database import copy_at_revision
from tests.support.playing import record_of, rematch_of, verified
from tests.support.rulesets import verify_events

DATABASE = Path(__file__).with_name("1.2.0") / "changed_rules.db"
RECORD = json.loads(DATABASE.with_suffix(".json").read_text("utf-8"))


@pytest.fixture
def upgraded(tmp_path, new_database, open_app, time_machine):
    time_machine.move_to(datetime.fromisoformat(RECORD["recorded_at"]), tick=True)
    source, target = f"sqlite:///{shutil.copy(DATABASE, tmp_path)}", new_database()
    app = open_app(source if target.startswith("sqlite") else copy_at_revision(source, target, "0007"))
    yield Api(app=app)
    app.close()


def test_games_that_ended_by_the_old_rules_pass_verify_but_a_new_game_would_not(upgraded):
    for name, then in RECORD["ended"].items():
        table = Table(upgraded, then)
        game, (created, *events) = verified(table), table.events()
        assert (game["status"], game["winners"]) == (then["status"], then["winners"])
        if name != "the clock waited":
            with pytest.raises(audit.Discrepancy):
                verify_events(game, [created | {"rated": game["rated"]}, *events])


def test_games_that_were_running_go_on_by_the_new_rules(upgraded):
    waiting, public, test = (
        Table(upgraded, RECORD["games"][name]) for name in ("waiting clock", "public", "an app's test")
    )
    assert [bool(waiting.play_turn()["turn"]["deadline"]) for _turn in range(2)] == [False, True]
    ok(waiting.delete("/players/1")), ok(waiting.delete("/players/2"))
    assert verified(waiting)["forfeited"]
    rematch = rematch_of(public).read()
    assert (rematch["turn_seconds"], rematch["adjustable_clock"], rematch["rated"]) == (86400, False, True)
    ok(test.post("/autoplay", token=RECORD["app_key"]))
    board = upgraded.get("/v1/leaderboard?ruleset=kockapoker_junior", token=RECORD["app_key"])
    assert (verified(test)["rated"], len(ok(board)["entries"])) == (True, 1)


@pytest.mark.parametrize("is_finished", [True, False])
def test_a_sheet_that_was_full_in_a_running_game_counts_once(upgraded, is_finished):
    anna, bela, _cili = players = RECORD["players"]
    table = Table(upgraded, RECORD["games"]["one sheet is full"])
    game = table.play_turn(bela["token"]) if is_finished else ok(table.delete())
    games, wins = int(is_finished), [int(seat in verified(table)["winners"]) for seat in (1, 2)]
    assert [record_of(upgraded, player, "yahtzee") for player in players] == [
        (1 + games, wins[0], 2, 0),
        (games, wins[1], games, 0),
        (games, 0, 0, 1),
    ]
    totals = [anna["stats"]["yahtzee"]["best"], game["players"][0]["total"]]
    stats = ok(upgraded.get(f"/v1/players/{anna['id']}", token=anna["token"]))["stats"]["yahtzee"]
    assert (stats["best"], stats["mean"]) == (max(totals), sum(totals) / 2)
