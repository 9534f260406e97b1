import pytest

from kockapoker.ruleset_files import SHIPPED
from kockapoker.solver.value_tables import ValueTables
from tests.support.api import Api, code, ok
from tests.support.rulesets import KOCKAPOKER
from tests.support.server import Server, wait_until
from tests.support.solver import slow_if_large

ALL_BUT_CHANCE = ",".join(category for category in KOCKAPOKER.category_ids if category != "chance")


@pytest.mark.sqlite_only
def test_advice_without_dice_is_the_value_before_the_first_roll(api):
    assert ok(api.get("/v1/advice")) == {
        "expected_points": pytest.approx(215.4850874541, abs=1e-6),
        "moves": [],
    }


@pytest.mark.sqlite_only
def test_advice_lists_every_move_best_first(api):
    moves = ok(api.get(f"/v1/advice?dice=66661&filled={ALL_BUT_CHANCE}"))["moves"]
    assert moves[0] == {
        "action": "keep",
        "keep": [6, 6, 6, 6],
        "expected_points": pytest.approx(27.5),
        "loss": 0,
    }
    assert len(moves) == 9 + 1
    last_roll = ok(api.get(f"/v1/advice?dice=66661&rolls_left=0&filled={ALL_BUT_CHANCE}"))["moves"]
    assert [(move["category"], move["points"]) for move in last_roll] == [("chance", 25)]


@pytest.mark.sqlite_only
def test_a_limit_leaves_only_the_best_moves(api):
    table = api.new_game()
    ok(table.roll())
    for path in ("/v1/advice?dice=22316&", f"{table.path}/advice?"):
        whole = ok(api.get(path))
        assert ok(api.get(f"{path}limit=2")) == whole | {"moves": whole["moves"][:2]}
        assert ok(api.get(f"{path}limit=500")) == whole
        assert list(ok(api.get(f"{path}limit=0"), 422)["errors"]) == ["limit"]


def test_filled_categories_accept_any_name_and_may_repeat(api):
    assert ok(api.get("/v1/advice?filled=1-es&filled=szemét")) == ok(api.get("/v1/advice?filled=ones,chance"))
    assert ok(api.get("/v1/advice?filled=")) == ok(api.get("/v1/advice"))


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("dice=22316&rolls_left=2", "rolls_left"),
        ("rolls_left=1", "rolls_left"),
        (f"dice=22316&filled={ALL_BUT_CHANCE},chance", "filled"),
        ("ruleset=yahtzee&filled=pair", "filled"),
        ("filled=sevens", "filled"),
        ("ruleset=yatzy&filled=ones&upper_total=6", "upper_total"),
        ("ruleset=yahtzee&five_of_a_kind_scored=true", "five_of_a_kind_scored"),
    ],
)
def test_an_impossible_position_is_refused(api, query, field):
    assert list(ok(api.get(f"/v1/advice?{query}"), 422)["errors"]) == [field]


@pytest.mark.parametrize("ruleset", slow_if_large(SHIPPED))
@pytest.mark.ci_database("sqlite")
def test_following_a_games_advice_leaves_no_mistakes_in_its_review(api, cache_dir, ruleset):
    ValueTables(cache_dir).build(SHIPPED[ruleset])
    table = api.new_game(["Anna", {"bot": "optimal"}, {"bot": "random"}, "Béla"], ruleset=ruleset)
    game = ok(table.delete("/players/4"))
    assert code(api.get(f"{table.path}/review")) == "game_not_finished"
    par = table.read("/advice")["expected_points"]
    while game["turn"]:
        [best, *_worse] = table.read("/advice")["moves"] or [{"keep": []}]
        game = ok(table.roll({"keep": best["keep"]}) if "keep" in best else table.write(best["category"]))
    reviews = table.read("/review")["players"]
    assert [review["seat"] for review in reviews] == [1, 2, 3]
    assert [review["mistakes"] > 1e-6 for review in reviews] == [False, False, True]
    for review, player in zip(reviews, game["players"], strict=False):
        assert review["par"] == pytest.approx(par)
        assert player["total"] == pytest.approx(par + review["luck"] - review["mistakes"], abs=1e-6)
    assert code(api.get(f"{table.path}/advice")) == "game_over"


def test_real_dice_get_advice_but_no_review(api):
    table = api.new_game(["Anna"], dice_source="physical")
    ok(table.roll({"dice": "22316"}))
    assert table.read("/advice") == ok(api.get("/v1/advice?dice=22316"))
    for category in KOCKAPOKER.category_ids:
        ok(table.write(category, "22316"))
    assert code(api.get(f"{table.path}/review")) == "wrong_dice_source"


def test_bots_have_moved_by_the_time_of_the_response(api):
    table = api.new_game([{"bot": "greedy"}, "robot 1", {"bot": "optimal"}])
    assert [player["name"] for player in table.created["players"]] == ["Robot 2", "robot 1", "Robot 3"]
    assert (table.created["turn"]["number"], table.play_turn()["turn"]["number"]) == (2, 5)
    assert len(table.read("/turns/1")["rolls"]) == 1


def test_a_game_of_twenty_bots_is_finished_when_it_is_created(api):
    game = api.new_game([{"bot": kind} for kind in ["optimal", "random"] * 10]).created
    assert game["status"] == "finished"
    assert all(None not in player["sheet"].values() for player in game["players"])


@pytest.mark.slow
@pytest.mark.release
def test_while_a_large_table_is_built_only_its_requests_wait_and_nothing_is_changed(tmp_path):
    wish = {"players": ["Anna", {"bot": "optimal"}], "ruleset": "yahtzee", "visibility": "public"}
    with Server(tmp_path, workers=2) as server, Api(server.url) as api:
        response = api.post("/v1/games", wish)
        assert (code(response), int(response.headers["Retry-After"]) > 0) == ("unavailable", True)
        assert ok(api.get("/v1/games"))["games"] == []
        api.new_game(ruleset="yahtzee").play_turn()
        wait_until(lambda: api.get("/v1/advice?ruleset=yahtzee").status_code == 200, 180)
        ok(api.post("/v1/games", wish), 201)
