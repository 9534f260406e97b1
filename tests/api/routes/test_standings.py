import pytest

from kockapoker.play.service import now
from kockapoker.rules.times import add_seconds
from kockapoker.store.standings import Result, result_writes
from tests.support.api import Api, ok
from tests.support.apps import App
from tests.support.playing import record_of, seated


def test_a_resignation_is_unfinished_at_once_and_a_game_when_it_is_finished(api):
    anna, bela = api.register("Anna"), api.register("Béla")
    table = seated(api, anna, bela)
    table.play_turn(anna["token"]), table.play_turn(bela["token"])
    ok(table.delete("/players/2", token=bela["token"]))
    assert (record_of(api, anna), record_of(api, bela)) == ((0, 0, 0, 0), (0, 0, 0, 1))
    table.play_out({1: anna["token"]})
    ok(table.post("/rematch"), 201)
    assert (record_of(api, anna), record_of(api, bela)) == ((1, 1, 1, 0), (1, 0, 0, 1))
    stats = ok(api.get(f"/v1/players/{bela['id']}", token=bela["token"]))["stats"]["kockapoker"]
    assert (stats["best"], stats["mean"]) == (None, None)


def test_a_full_sheet_counts_although_the_game_is_abandoned_which_marks_nobody(api):
    app = App(api, api.database_url)
    anna, bela = app.register("Anna"), app.register("Béla")
    table = app.new_game(anna, bela, ruleset="kockapoker_junior")
    total = [app.play_turn(table) for _turn in range(11)][-1]["players"][0]["total"]
    board = app.get("/v1/leaderboard", ruleset="kockapoker_junior")["entries"]
    assert [(entry["name"], entry["total"]) for entry in board] == [("Anna", total)]
    ok(table.delete(token=app.key))
    assert [record_of(api, each, "kockapoker_junior") for each in (anna, bela)] == [
        (0, 0, 1, 0),
        (0, 0, 0, 0),
    ]


@pytest.mark.parametrize(
    "settings",
    [{"rated": False}, {"dice_source": "physical"}, {"house_rules": {"rolls_per_turn": 3}}, {"seed": "a"}],
)
def test_an_unrated_game_counts_for_nothing_and_only_a_standard_one_can_be_rated(api, settings):
    anna = api.register("Anna")
    table = seated(api, anna, **settings)
    ok(table.roll({"dice": "12345"} if "dice_source" in settings else None, token=anna["token"]))
    ok(table.write("chance", token=anna["token"]))
    assert ok(table.delete("/players/1", token=anna["token"]))["rated"] is False
    assert record_of(api, anna) == (0, 0, 0, 0)
    asked = api.post("/v1/games", {"players": ["Anna"], **settings, "rated": True})
    assert ok(asked, 201)["rated"] if "rated" in settings else list(ok(asked, 422)["errors"]) == ["rated"]


def test_a_players_own_entry_is_the_one_on_the_board_of_each_period(open_app, new_database):
    url = new_database()
    served = open_app(url)
    api = Api(app=served)
    # These are each player's totals, with their age in days.
    totals = [[(300, 9), (150, 0)], [(200, 0)], [(250, 3), (200, 0)], [(280, 40)], [(100, 0)], []]
    ids = [api.register(f"Player {number}", public=True)["id"] for number in range(len(totals))]
    for player_id, own in zip(ids, totals, strict=True):
        for total, days in own:
            result = Result(
                player_id, "kockapoker", add_seconds(now(), -days * 86400), full_sheets=1, total=total
            )
            served.db.write(result_writes(served.db, [result]))
    ranks = {}
    for period in ("day", "week", "month", "all"):
        board = ok(api.get(f"/v1/leaderboard?period={period}"))["entries"]
        ranks[period] = [entry["rank"] for entry in board]
        for player_id in ids:
            own = ok(api.get(f"/v1/leaderboard?period={period}&player_id={player_id}"))
            assert own == {"entries": [e for e in board if e["player_id"] == player_id], "next_cursor": None}
    assert (ranks["day"], ranks["all"]) == ([1, 1, 3, 4], [1, 2, 3, 4, 5])
    assert App(api, url).get("/v1/leaderboard", player_id=ids[0])["entries"] == []
    served.close()
