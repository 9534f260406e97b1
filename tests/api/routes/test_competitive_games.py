"""The options that let strangers trust a game: no unwanted rematch, wins by forfeit, and grace time."""

from datetime import datetime

import pytest

from tests.support.api import Api, code, ok
from tests.support.apps import App, Receiver
from tests.support.playing import rematch_of, verified


def finished(table):
    ok(table.post("/autoplay"))
    return table


def record_of(api, player):
    shown = ok(api.get(f"/v1/players/{player['id']}"))
    stats = shown["stats"].get("kockapoker", {})
    return stats.get("games"), stats.get("wins"), shown["unfinished"]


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


def test_grace_seconds_lengthen_each_seats_first_turn_of_one_rematch(api):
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
    assert seconds(rematch_of(rematch).read()) == 600


def test_a_forfeit_ends_the_game_and_a_partial_sheet_counts_for_nothing(api, duel):
    table, anna, bela = duel
    table.play_turn(anna["token"])
    game = ok(table.delete("/players/2", token=bela["token"]))
    assert (game["status"], game["forfeited"], game["winners"], game["turn"]) == ("finished", True, [1], None)
    assert (record_of(api, anna), record_of(api, bela)) == ((None, None, 0), (None, None, 1))
    assert verified(table) == game


def test_a_full_sheet_that_wins_by_forfeit_counts_as_usual(api, duel):
    table, anna, bela = duel
    for turn in range(29):
        table.play_turn((anna, bela)[turn % 2]["token"])
    api.delete(f"/v1/players/{bela['id']}", token=bela["token"])
    assert (verified(table)["forfeited"], record_of(api, anna)) == (True, (1, 1, 0))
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
