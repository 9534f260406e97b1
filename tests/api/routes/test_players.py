from sqlalchemy import MetaData, select

from kockapoker.play import commands
from kockapoker.play.service import now
from kockapoker.rules.times import add_seconds
from kockapoker.settings import database_url
from kockapoker.store.migrate import connect
from tests.support.api import Table, code, ok
from tests.support.apps import App
from tests.support.database import contents


def seat(api, *players, others=(), **settings):
    """Return a game that these registered players have joined, and their tokens by seat."""
    table = api.new_game(others, open_seats=len(players), **settings)
    return table, {ok(table.join(bearer=player["token"]), 201)["seat"]: player["token"] for player in players}


def play(api, *players, **settings):
    table, tokens = seat(api, *players, **settings)
    return table.play_out(tokens)


def path(player):
    return f"/v1/players/{player['id']}"


def test_a_player_joins_once_and_moves_with_the_player_token(api):
    anna, table = api.register("Anna"), api.new_game([], open_seats=1)
    assert code(table.roll(token=anna["token"])) == "not_allowed"
    assert code(table.join(bearer="x" * 40)) == "token_invalid"
    joined = ok(table.join(bearer=anna["token"]), 201)
    assert (joined["token"], joined["game"]["players"][0]["player_id"]) == (None, anna["id"])
    assert ok(table.join(bearer=anna["token"]), 200) == joined
    ok(table.roll(token=anna["token"]))


def test_only_their_own_token_changes_a_player_or_lists_their_games(api):
    anna, other = api.register("Anna"), api.register("Béla")
    asks = [
        ("PATCH", "", {"name": "X"}),
        ("DELETE", "", None),
        ("POST", "/token", None),
        ("GET", "/games", None),
    ]
    for method, part, body in asks:
        codes = [
            code(api.request(method, path(anna) + part, body, token)) for token in (None, "x", other["token"])
        ]
        assert codes == ["token_required", "token_invalid", "not_allowed"]
    unchanged = {"id": anna["id"], "name": "Anna", "public": False, "stats": {}, "unfinished": 0}
    assert ok(api.get(path(anna), token=anna["token"])) == unchanged


def test_a_token_or_a_session_finds_out_whose_it_is(api):
    anna, app = api.register("Anna"), App(api, api.database_url)
    play(api, anna, ruleset="kockapoker_junior")
    session = ok(api.post(f"{path(anna)}/sessions", token=anna["token"]), 201)
    user = app.log_in("17", name="Béla")
    for player_id, token in (
        (anna["id"], anna["token"]),
        (anna["id"], session["token"]),
        (user["player_id"], user["token"]),
    ):
        assert ok(api.get("/v1/me", token=token)) == ok(api.get(f"/v1/players/{player_id}", token=token))
    codes = [code(api.get("/v1/me", token=token)) for token in (None, api.new_game().host, app.key)]
    assert codes == ["token_required", "token_invalid", "not_allowed"]


def test_a_new_name_applies_to_future_games_but_not_to_a_rematch(api):
    anna = api.register("Anna")
    table, tokens = seat(api, anna)
    assert ok(api.request("PATCH", path(anna), {"name": "Panni"}, anna["token"]))["name"] == "Panni"
    assert table.play_out(tokens)["players"][0]["name"] == "Anna"
    assert ok(table.post("/rematch"), 201)["players"][0]["name"] == "Anna"
    assert seat(api, anna)[0].read()["players"][0]["name"] == "Panni"


def test_a_replaced_token_stops_working_in_running_games(api):
    anna, other = api.register("Anna"), api.register("Béla")
    table, _tokens = seat(api, anna)
    assert (
        code(api.post(f"{path(anna)}/token", {"token": other["token"]}, token=anna["token"]))
        == "invalid_input"
    )
    own = f"own-{anna['id']}-token"
    assert ok(api.post(f"{path(anna)}/token", {"token": own}, token=anna["token"]))["token"] == own
    assert code(table.roll(token=anna["token"])) == "token_invalid"
    ok(table.roll(token=own))


def test_own_games_are_those_in_which_the_player_sits(api):
    anna = api.register("Anna")
    playing = seat(api, anna)[0]
    left, waiting = api.new_game([], open_seats=2), api.new_game([], open_seats=2)
    for table in (left, waiting):
        ok(table.join(bearer=anna["token"]), 201)
        ok(table.delete("/players/1", token=anna["token"]))
    ok(waiting.join(bearer=anna["token"]), 201)

    def listed(query):
        page = ok(api.get(f"{path(anna)}/games?{query}", token=anna["token"]))
        return [game["id"] for game in page["games"]], page["next_cursor"]

    first, cursor = listed("limit=1")
    assert (first, listed(f"cursor={cursor}")) == ([waiting.id], ([playing.id], None))
    assert listed("status=playing") == ([playing.id], None)


def test_statistics_count_full_sheets_of_plain_games_and_wins_against_somebody(api):
    anna, bela = api.register("Anna", public=True), api.register("Béla", public=True)
    alone, together = play(api, anna), play(api, anna, bela)
    play(api, anna, house_rules={"rolls_per_turn": 1})
    real, _tokens = seat(api, anna, dice_source="physical")
    for category in alone["players"][0]["sheet"]:
        ok(real.write(category, "66666", token=anna["token"]))
    given_up, tokens = seat(api, anna, bela)
    ok(given_up.delete("/players/1", token=anna["token"]))
    given_up.play_out(tokens)
    totals = [game["players"][0]["total"] for game in (alone, together)]
    assert ok(api.get(path(anna)))["stats"] == {
        "kockapoker": {
            "games": 2,
            "wins": int(1 in together["winners"]),
            "full_sheets": 2,
            "best": max(totals),
            "mean": sum(totals) / 2,
        }
    }
    assert ok(api.get(path(bela)))["stats"]["kockapoker"]["wins"] == 1 + (2 in together["winners"])


def test_the_leaderboard_shows_each_players_best_of_the_period(own_api, monkeypatch):
    players = [own_api.register(name, public=True) for name in ("Anna", "Béla", "Csilla")]
    results = []
    for days_ago in (40, 20, 3, 0.5):
        monkeypatch.setattr(commands, "now", lambda days=days_ago: add_seconds(now(), -days * 86400))
        results += [(days_ago, player) for player in play(own_api, *players)["players"]]
    for period, days in {"day": 1, "week": 7, "month": 30, "all": 99}.items():
        bests = {
            player["id"]: max(
                seat["total"] for ago, seat in results if ago < days and seat["player_id"] == player["id"]
            )
            for player in players
        }
        entries, query = [], f"/v1/leaderboard?period={period}&limit=1"
        page = ok(own_api.get(query))
        while page["next_cursor"]:
            entries += page["entries"]
            page = ok(own_api.get(f"{query}&cursor={page['next_cursor']}"))
        entries += page["entries"]
        totals = sorted(bests.values(), reverse=True)
        assert {entry["player_id"]: entry["total"] for entry in entries} == bests
        assert [(entry["rank"], entry["total"]) for entry in entries] == [
            (totals.index(t) + 1, t) for t in totals
        ]
    assert ok(own_api.get("/v1/leaderboard?ruleset=yatzy"))["entries"] == []


def test_equal_totals_share_a_rank_across_pages(own_api, monkeypatch):
    monkeypatch.setattr("kockapoker.play.tokens.new_seed", lambda: "00" * 32)  # Everyone gets the same dice.
    for name in ("Anna", "Béla"):
        play(own_api, own_api.register(name, public=True))
    first = ok(own_api.get("/v1/leaderboard?limit=1"))
    entries = first["entries"] + ok(own_api.get(f"/v1/leaderboard?cursor={first['next_cursor']}"))["entries"]
    assert sorted((entry["rank"], entry["name"]) for entry in entries) == [(1, "Anna"), (1, "Béla")]


def all_rows(url):
    with connect(database_url(url)) as connection:
        tables = MetaData()
        tables.reflect(connection)
        return repr([connection.execute(select(table)).all() for table in tables.sorted_tables])


def test_after_erasure_the_name_is_in_no_response_and_no_table(own_api):
    api, player = own_api, own_api.register("Zebulon", public=True)
    finished, tokens = seat(api, player, others=["Anna"], visibility="public")
    first_response = finished.roll(key="k")
    ok(finished.write("chance"))
    totals = [seat["total"] for seat in finished.play_out(tokens)["players"]]
    rematch = Table(api, finished.created | {"id": ok(finished.post("/rematch"), 201)["id"]})
    rematch.play_turn()
    left, waiting = api.new_game(open_seats=2), api.new_game(open_seats=2)
    ok(left.join("Zebulon's nickname", bearer=player["token"]), 201)
    ok(left.delete("/players/3"))
    ok(waiting.join(bearer=player["token"]), 201)
    assert "Zebulon" in first_response.text
    assert "Zebulon" in all_rows(api.database_url)

    assert api.delete(path(player), token=player["token"]).status_code == 204

    responses = [finished.roll(key="k"), api.get("/v1/games"), api.get("/v1/leaderboard")]
    for table in (finished, rematch, left, waiting):
        responses += [
            api.get(table.path + part) for part in ("", "/events?limit=500", "/scores", "/sheet.csv")
        ]
        assert table.events()[-1]["type"] == "erased"
    assert all(response.status_code == 200 for response in responses)
    everything = "".join(response.text for response in responses) + all_rows(api.database_url)
    assert "Zebulon" not in everything
    assert everything.count(player["id"]) == 1
    assert {"player_id": player["id"]} in contents(api.database_url)["erasures"]
    assert code(api.get(path(player))) == "not_found"
    assert [(seat["name"], seat["total"]) for seat in finished.read()["players"]] == list(
        zip(["Anna", "Player 2"], totals, strict=True)
    )
    assert waiting.read()["open_seats"] == 2
    assert rematch.read()["status"] == "abandoned"
