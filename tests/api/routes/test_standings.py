from kockapoker.play.service import now
from kockapoker.rules.times import add_seconds
from kockapoker.store.standings import Result, result_writes
from tests.support.api import Api, ok
from tests.support.apps import App


def unfinished(api, *players):
    return [ok(api.get(f"/v1/players/{player['id']}"))["unfinished"] for player in players]


def seated(api, *players, open_seats=0, **settings):
    table = api.new_game([], open_seats=len(players) + open_seats, **settings)
    for player in players:
        ok(table.join(bearer=player["token"]), 201)
    return table


def test_a_game_that_ends_without_a_players_full_sheet_is_unfinished_for_them(api):
    anna, bela = api.register("Anna"), api.register("Béla")
    ok(seated(api, anna, bela).delete())
    assert unfinished(api, anna, bela) == [1, 1]
    table = seated(api, anna, bela)
    ok(table.delete("/players/2", token=bela["token"]))
    assert unfinished(api, anna, bela) == [1, 1]  # The game has not ended yet.
    table.play_out({1: anna["token"]})
    ok(table.post("/rematch"), 201)
    assert unfinished(api, anna, bela) == [1, 2]


def test_a_game_that_would_not_have_counted_is_never_unfinished(api):
    anna = api.register("Anna")
    for settings in ({"open_seats": 1}, {"dice_source": "physical"}, {"house_rules": {"rolls_per_turn": 3}}):
        ok(seated(api, anna, **settings).delete())
    assert unfinished(api, anna) == [0]


def test_a_players_own_entry_is_the_one_on_the_board_of_each_period(open_app, new_database):
    url = new_database()
    served = open_app(url)
    api = Api(app=served)
    # These are each player's totals, with their age in days.
    totals = [[(300, 9), (150, 0)], [(200, 0)], [(250, 3), (200, 0)], [(280, 40)], [(100, 0)], []]
    ids = [api.register(f"Player {number}")["id"] for number in range(len(totals))]
    for player_id, own in zip(ids, totals, strict=True):
        for total, days in own:
            result = Result(player_id, "kockapoker", total, 0, add_seconds(now(), -days * 86400))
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
