"""Wins by forfeit, grace time, and the rules of games between strangers."""

from datetime import datetime

import pytest

from tests.support.api import Api, code, ok
from tests.support.apps import App, Receiver
from tests.support.playing import record_of, rematch_of, run_out_of_time, verified


def finished(table):
    ok(table.post("/autoplay"))
    return table


@pytest.fixture
def duel(api):
    """Return a game of two registered players that can be won by forfeit, and the players."""
    anna, bela = api.register("Anna"), api.register("Béla")
    table = api.new_game([], open_seats=2, win_by_forfeit=True)
    ok(table.join(bearer=anna["token"]), 201), ok(table.join(bearer=bela["token"]), 201)
    return table, anna, bela


def test_without_allow_rematch_only_the_host_may_ask_and_the_rematch_inherits_that(api):
    table = finished(api.new_game(seed="a", allow_rematch=False))
    assert code(table.post("/rematch", token=table.seats[0])) == "not_allowed"
    rematch = finished(rematch_of(table))
    assert code(rematch.post("/rematch", token=table.seats[0])) == "not_allowed"
    assert [each.read()["rematch_of"] for each in (table, rematch)] == [None, table.id]


def test_grace_seconds_lengthen_each_seats_first_turn(api):
    def seconds(game):
        start, end = (datetime.fromisoformat(each) for each in (game["updated_at"], game["turn"]["deadline"]))
        return (end - start).total_seconds()

    rematch = rematch_of(finished(api.new_game(seed="a", turn_seconds=600)), grace_seconds=90)
    assert [seconds(game) for game in (rematch.read(), rematch.play_turn(), rematch.play_turn())] == [
        690,
        690,
        600,
    ]
    verified(finished(rematch))
    assert seconds(rematch_of(rematch).read()) == 720
    assert seconds(api.new_game(turn_seconds=600, grace_seconds=30).read()) == 630


def test_a_forfeit_ends_the_game_and_counts_for_those_who_played(api, duel):
    table, anna, bela = duel
    table.play_turn(anna["token"])
    game = ok(table.delete("/players/2", token=bela["token"]))
    assert (game["status"], game["forfeited"], game["winners"], game["turn"]) == ("finished", True, [1], None)
    assert (record_of(api, anna), record_of(api, bela)) == ((1, 1, 0, 0), (0, 0, 0, 0))
    assert verified(table) == game


def test_a_full_sheet_that_wins_by_forfeit_counts_as_usual(api, duel):
    table, anna, bela = duel
    for turn in range(29):
        table.play_turn((anna, bela)[turn % 2]["token"])
    api.delete(f"/v1/players/{bela['id']}", token=bela["token"])
    assert (verified(table)["forfeited"], record_of(api, anna)) == (True, (1, 1, 1, 0))
    assert [player["seat"] for player in table.read("/review")["players"]] == [1]


@pytest.mark.parametrize(
    ("players", "options", "status"),
    [
        (["Anna", "Béla"], {}, "playing"),
        (["Anna"], {"win_by_forfeit": True}, "abandoned"),
        (["Anna", {"bot": "greedy"}], {"win_by_forfeit": True}, "abandoned"),
        (["Anna", "Béla", {"bot": "greedy"}], {"win_by_forfeit": True}, "playing"),
    ],
)
def test_what_is_no_forfeit(api, players, options, status):
    game = ok(api.new_game(players, **options).delete("/players/1"))
    assert (game["status"], game["forfeited"]) == (status, False)


@pytest.mark.parametrize("turns", [0, 3])
def test_a_forfeited_game_works_wherever_a_finished_one_does(open_app, odds_dir, tmp_path, turns):
    url = f"sqlite:///{tmp_path}/games.db"
    served = open_app(url)
    with Receiver() as receiver:
        app = App(Api(app=served), url, receiver.url)
        table = app.new_game("Anna", "Béla", win_by_forfeit=True)
        for _turn in range(turns):
            table.play_turn()
        game = ok(table.delete("/players/1"))
        last = receiver.messages(app, turns + 2)[-1]
    assert (last["type"], last["data"]["game"]["forfeited"]) == ("game.finished", True)
    review = table.read("/review")
    assert (review["players"], review["odds"][-1]["win"]) == ([], {"1": 0, "2": 1})
    assert [(odds["win"], odds["expected_total"]) for odds in table.read("/odds")["players"]] == [
        (win, player["total"]) for win, player in enumerate(game["players"])
    ]
    assert "First place goes to Béla." in app.api.get(f"{table.path}/sheet.txt").text
    assert {app.api.get(f"{table.path}/sheet.{kind}").status_code for kind in ("pdf", "csv")} == {200}
    assert verified(table)["winners"] == [2]
    served.close()


def test_an_undo_cannot_reopen_a_forfeited_game(api):
    table = api.new_game(dice_source="physical", win_by_forfeit=True)
    ok(table.write("ones", "11234")), ok(table.delete("/players/2"))
    assert code(table.delete("/scores/1")) == "cannot_undo"
    ok(table.correct(1, "twos", "11234"))
    assert verified(table)["winners"] == [1]


@pytest.mark.parametrize("way", ["resigns", "times out", "is stopped by the host"])
def test_the_last_person_wins_however_they_stop(api, way):
    table = api.new_game(turn_seconds=600)
    table.play_turn()
    assert ok(table.delete("/players/2"))["status"] == "playing"
    if way == "times out":
        run_out_of_time(table), run_out_of_time(table), run_out_of_time(table)
    else:
        ok(table.delete("/players/1" if way == "resigns" else ""))
    game = verified(table)
    assert (game["winners"], game["forfeited"], game["players"][0]["resigned"]) == ([1], True, False)
    before = "scored" if way == "times out" else "resigned"
    assert [event["type"] for event in table.events()[-2:]] == [before, "finished"]


@pytest.mark.parametrize("win_by_forfeit", [False, True])
def test_nobody_wins_if_nobody_turns_up(api, win_by_forfeit):
    table = api.new_game(turn_seconds=600, win_by_forfeit=win_by_forfeit)
    while run_out_of_time(table)["turn"]:
        pass
    assert (verified(table)["status"], table.events()[-1]["reason"]) == ("abandoned", "no_humans")


def test_a_public_game_has_a_fixed_clock_and_only_an_app_can_abandon_it_in_play(api):
    for field, value in (("turn_seconds", 9), ("adjustable_clock", True)):
        refused = api.post("/v1/games", {"players": ["Anna"], "visibility": "public", field: value})
        assert list(ok(refused, 422)["errors"]) == [field]
    table = api.new_game(visibility="public")
    assert table.read()["turn_seconds"] == 86400
    assert "Resign" in ok(table.delete(), 403)["detail"]
    ok(api.new_game(visibility="public", open_seats=1).delete())
    assert ok(api.new_game(visibility="public", dice_source="physical").delete())["turn_seconds"] is None
    app = App(api, api.database_url)
    table = app.new_game("Anna", "Béla", visibility="public")
    assert (code(table.delete()), ok(table.delete(token=app.key))["status"]) == ("not_allowed", "abandoned")
