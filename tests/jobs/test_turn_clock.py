import time
from contextlib import closing
from datetime import UTC, datetime

import pytest
from sqlalchemy import text

from kockapoker.settings import database_url
from kockapoker.store.migrate import connect
from tests.support.api import Api, code, ok
from tests.support.apps import App
from tests.support.playing import wait_for
from tests.support.processes import check_log, database_of
from tests.support.server import wait_until

pytestmark = pytest.mark.slow


def moment(stamp):
    return datetime.fromisoformat(stamp)


def types(events):
    return [event["type"] for event in events]


def stored_status(server, table):
    with database_of(server) as database:
        return database.scalar(text("SELECT status FROM games WHERE id = :id"), {"id": table.id})


def test_the_clock_finishes_each_turn_once_at_its_deadline_and_three_timeouts_resign(server, api):
    """Ten games make it likely that the two workers' clocks race."""
    tables = [api.new_game(["Anna"], turn_seconds=1) for _game in range(10)]
    wait_until(lambda: all(stored_status(server, table) == "abandoned" for table in tables))
    for table in tables:
        events = table.events()
        assert types(events[2:]) == ["timed_out", "rolled", "scored"] * 3 + ["resigned", "abandoned"]
        assert events[-2]["reason"] == "timed_out"
        for turn_opened, timed_out in ((1, 2), (4, 5), (7, 8)):
            assert (moment(events[timed_out]["at"]) - moment(events[turn_opened]["at"])).total_seconds() >= 1
        assert [turn["timed_out"] for turn in table.read("/turns")["turns"][:3]] == [True] * 3


def test_the_clock_scores_the_current_dice_in_the_highest_scoring_category(api):
    table = api.new_game(turn_seconds=2)
    turn = ok(table.roll())["turn"]
    assert turn["deadline"] == table.created["turn"]["deadline"]  # A throw does not extend the deadline.
    events = wait_for(table, "scored")
    assert types(events[2:5]) == ["rolled", "timed_out", "scored"]
    best = max(turn["options"], key=turn["options"].get)
    assert (events[4]["dice"], events[4]["category"]) == (turn["dice"], best)
    assert code(table.write("chance", token=table.seats[0], headers={"If-Match": '"3"'})) == "stale_version"
    ok(table.delete())


def test_a_player_who_walks_away_never_blocks_the_others(api):
    table = api.new_game(turn_seconds=1, house_rules={"rolls_per_turn": 1})
    anna, game = table.seats[0], table.created
    while turn := game["turn"]:
        # On a busy machine the clock may take one of her turns too, so refusals are ignored.
        if turn["seat"] == 2:
            table.read(f"/events?after={game['version']}&wait=30")
        elif turn["dice"]:
            table.write(next(iter(turn["options"])), token=anna)
        else:
            table.roll(token=anna)
        game = table.read()
    assert (game["status"], game["winners"]) == ("finished", [1])
    assert [player["resigned"] for player in game["players"]] == [False, True]
    assert sum(points is not None for points in game["players"][1]["sheet"].values()) == 3


@pytest.mark.release
def test_deadlines_survive_a_restart_and_the_next_turn_gets_its_full_time(make_server, new_database):
    with make_server(new_database()) as server, Api(server.url) as api:
        table = api.new_game(turn_seconds=2)
        server.kill()
        time.sleep(2)
        restarted = datetime.now(UTC)
        server.start()
        first, second = [event for event in wait_for(table, "timed_out", 2) if event["type"] == "timed_out"][
            :2
        ]
    assert (first["turn"], second["turn"]) == (1, 2)
    assert moment(first["at"]) > restarted
    assert (moment(second["at"]) - moment(first["at"])).total_seconds() >= 2
    check_log(server.log)


def test_a_damaged_game_is_logged_once_and_the_others_turns_go_on(make_server):
    with make_server(workers=1) as server, Api(server.url) as api:
        damaged = api.new_game(turn_seconds=600)
        with database_of(server) as database:
            database.execute(text("UPDATE games SET state = 'x', deadline = '2000'"))
        wait_for(api.new_game(turn_seconds=1), "timed_out")
    assert server.log.count(f"could not finish a turn of game {damaged.id}") == 1


@pytest.mark.postgres
@pytest.mark.parametrize("row", ["games WHERE id", "app_games WHERE game_id"])
def test_a_locked_row_delays_only_its_own_games_timeout(open_app, postgres, caplog, row):
    """The timeout of the locked game is its third, which ends it, and so also needs its row in app_games."""
    url = postgres.new_database()
    with closing(open_app(url)) as served, connect(database_url(url)) as other:
        api = Api(app=served)
        locked = App(api, url).new_game("Anna", turn_seconds=1)
        wait_for(locked, "timed_out", 2)
        other.exec_driver_sql("BEGIN")
        other.exec_driver_sql(f"SELECT 1 FROM {row} = '{locked.id}' FOR UPDATE")
        table = api.new_game(turn_seconds=1)
        timed_out = next(event for event in wait_for(table, "timed_out") if event["type"] == "timed_out")
        assert (moment(timed_out["at"]) - moment(table.created["turn"]["deadline"])).total_seconds() < 1
        assert locked.read()["turn"]
        other.rollback()
        wait_for(locked, "abandoned")
    assert caplog.records == []
