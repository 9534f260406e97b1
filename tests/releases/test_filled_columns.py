"""Columns that a migration added are filled for the games that were there before."""

import json
import shutil
from pathlib import Path

import pytest

from kockapoker.settings import database_url
from kockapoker.store.migrate import migrate
from tests.support.api import Api, ok
from tests.support.apps import App
from tests.support.database import copy_at_revision, sql
from tests.support.playing import record_of

pytestmark = pytest.mark.slow

RELEASE = Path(__file__).parent / "1.0.0"
RECORD = json.loads((RELEASE / "record.json").read_text("utf-8"))


@pytest.fixture
def old_database(tmp_path, new_database):
    """The release's rows at revision 0001, on either kind of database."""
    source, url = f"sqlite:///{shutil.copy(RELEASE / 'games.db', tmp_path)}", new_database()
    return copy_at_revision(source, url, "0001")


def games_of(api, player, **params):
    return ok(api.get(f"/v1/players/{player['id']}/games", token=player["token"], params=params))["games"]


def test_old_games_are_found_by_status_and_by_turn(old_database, open_app):
    api = Api(app=open_app(old_database))
    awaited = []
    for player in RECORD["players"]:
        games = games_of(api, player)
        for status in ("playing", "finished"):
            assert games_of(api, player, status=status) == [g for g in games if g["status"] == status] != []
        for game in games_of(api, player, my_turn="true"):
            assert game["players"][game["turn"]["seat"] - 1]["player_id"] == player["id"]
            awaited.append(game["id"])
    assert awaited == [RECORD["games"]["rematch"]["id"]]


def test_a_damaged_game_does_not_stop_the_upgrade(old_database, open_app):
    sql(old_database, f"UPDATE games SET state = 'x' WHERE id = '{RECORD['games']['rematch']['id']}'")
    ok(Api(app=open_app(old_database)).get(f"/v1/games/{RECORD['games']['playing']['id']}"))


def test_games_from_before_the_count_are_unfinished_if_they_ended_without_a_full_sheet(tmp_path, open_app):
    url = f"sqlite:///{tmp_path}/games.db"
    api = Api(app=open_app(url))
    anna = api.register("Anna")
    settings = [
        {},
        {"ruleset": "yahtzee"},
        {"house_rules": {"rolls_per_turn": 1}},
        {"dice_source": "physical"},
    ]
    tables = [api.new_game(["Béla"], open_seats=1, **each) for each in [*settings, {}, {}, {}]]
    tables.append(api.new_game(["Béla"], open_seats=2))
    for table in tables:
        ok(table.join(bearer=anna["token"]), 201)
    *abandoned, resigned, finished, _playing, waiting = tables
    for table in (*abandoned, waiting):
        ok(table.delete())
    ok(resigned.delete("/players/2", token=anna["token"]))
    resigned.play_out(), finished.play_out({2: anna["token"]})

    old = copy_at_revision(url, f"sqlite:///{tmp_path}/old.db", "0002")
    assert record_of(Api(app=open_app(old)), anna)[-1] == 3


def test_copied_columns_that_an_older_process_left_wrong_are_recomputed(own_api, new_database):
    app = App(own_api, own_api.database_url)
    anna, bela = app.register("Anna"), app.register("Béla")
    app.play_turn(app.new_game(anna, bela)), app.new_game("Cili", anna), ok(app.new_game(anna).delete())
    old = copy_at_revision(app.url, new_database(), "0003")
    sql(
        old,
        "UPDATE seats SET status = NULL",
        "UPDATE app_games SET status = 'waiting'",
        f"UPDATE games SET turn_player_id = '{anna['id']}', turn_listed_at = '2020'",
    )
    migrate(database_url(old))
    for query in (
        "SELECT id, turn_player_id, turn_listed_at FROM games",
        "SELECT game_id, player_id, status FROM seats",
        "SELECT game_id, status FROM app_games",
    ):
        assert set(sql(old, query)) == set(sql(app.url, query))
