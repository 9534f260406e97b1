import pytest

from tests.support.api import Api, code, ok
from tests.support.server import wait_until

pytestmark = pytest.mark.slow


def wins(table):
    return {str(player["seat"]): player["win"] for player in table.read("/odds")["players"]}


@pytest.mark.usefixtures("odds_dir")
def test_the_odds_include_the_dice_and_the_review_has_their_history(api):
    table = api.new_game(["Anna", "Béla", "Csilla"], first_seat=2)
    seen = [wins(table)]
    assert seen[0] == pytest.approx(dict.fromkeys("123", 0.338810), abs=1e-6)
    for turn in range(1, 100):
        if turn == 8:
            ok(table.delete("/players/1"))
        game = ok(table.roll({}))
        player = game["players"][game["turn"]["seat"] - 1]
        expected = table.read("/odds")["players"][player["seat"] - 1]["expected_total"]
        assert expected == pytest.approx(player["total"] + table.read("/advice")["expected_points"], abs=1e-6)
        game = ok(table.write(next(iter(game["turn"]["options"]))))
        seen.append(wins(table))
        if not game["turn"]:
            break
    assert seen[7]["1"] > 0 == seen[8]["1"]
    assert seen[-1] == {str(seat): float(seat in game["winners"]) for seat in (1, 2, 3)}
    assert [p["expected_total"] for p in table.read("/odds")["players"]] == [
        p["total"] for p in game["players"]
    ]
    assert table.read("/review")["odds"] == [{"turn": turn, "win": win} for turn, win in enumerate(seen)]


@pytest.mark.usefixtures("odds_dir")
def test_a_game_ended_by_a_resignation_has_its_winner_in_the_last_odds(api):
    table = api.new_game([{"bot": "greedy"}, "Anna", "Béla"])
    for _turn in range(29):
        ok(table.write(next(iter(ok(table.roll({}))["turn"]["options"]))))
    winners = ok(table.delete("/players/3"))["winners"]
    assert table.read("/review")["odds"][-1]["win"] == {str(seat): seat in winners for seat in (1, 2, 3)}


@pytest.mark.usefixtures("odds_dir")
def test_a_latecomer_has_odds_from_their_arrival_and_a_review(api):
    table = api.new_game(["Anna"])
    seen = [wins(table) | {"2": 0}]
    for turn in range(1, 31):
        if turn == 3:
            ok(table.add_latecomer("Béla"), 201), ok(table.rename(2, "Bence"))
            assert 0 < wins(table)["2"] < 1
        table.play_turn()
        seen.append({"2": 0} | wins(table))
    review = table.read("/review")
    assert [point["win"] for point in review["odds"]] == seen
    assert [player["seat"] for player in review["players"]] == [1, 2]
    for player in review["players"]:
        assert player["par"] + player["luck"] - player["mistakes"] == pytest.approx(player["total"])


@pytest.mark.usefixtures("odds_dir")
def test_a_win_by_forfeit_is_certain_and_has_no_sheet_to_review(api):
    table = api.new_game()
    table.play_turn(), table.play_turn(), ok(table.delete("/players/1"))
    game, review = ok(table.delete("/players/2")), table.read("/review")
    assert wins(table) == review["odds"][-1]["win"] == {"1": 0, "2": 1}
    assert [p["expected_total"] for p in table.read("/odds")["players"]] == [
        p["total"] for p in game["players"]
    ]
    assert review["players"] == []


@pytest.mark.usefixtures("odds_dir")
def test_points_without_dice_give_the_odds_and_advice_of_dice_that_pay_them(api):
    with_dice, without = (api.new_game(dice_source="physical") for _game in range(2))
    ok(with_dice.write("full_house", "66655")), ok(with_dice.write("ones", "66655"))
    ok(without.write("full_house", points=25)), ok(without.write("ones", points=0))
    for part in ("/odds", "/advice?dice=22316"):
        assert without.read(part) == with_dice.read(part)


def test_games_that_have_no_odds_say_why(api):
    assert code(api.get(f"{api.new_game(ruleset='yatzy').path}/odds")) == "not_available"
    table = api.new_game(["Anna"], open_seats=1)
    assert code(api.get(f"{table.path}/odds")) == "game_not_started"
    ok(table.delete())
    assert code(api.get(f"{table.path}/odds")) == "game_over"


@pytest.mark.parametrize("is_writable", [True, False])
@pytest.mark.release
def test_a_review_neither_waits_for_the_table_nor_fails_without_it(open_app, tmp_path, is_writable):
    if not is_writable:
        (tmp_path / "home").touch()
    api = Api(app=open_app(f"sqlite:///{tmp_path}/games.db", CACHE_DIR=str(tmp_path / "home/cache")))
    table = api.new_game([{"bot": "optimal"}], house_rules={"rolls_per_turn": 1})
    review = table.read("/review")
    assert (review["odds"], review["players"][0]["percentile"]) == (None, None)
    refused = api.get(f"{table.path}/odds")
    assert (code(refused), "Retry-After" in refused.headers) == ("unavailable", True)
    if is_writable:
        wait_until(lambda: api.get(f"{table.path}/odds").status_code == 200, 180)
        review = table.read("/review")
        assert len(review["odds"]) == 16
        assert 0 < review["players"][0]["percentile"] < 100
