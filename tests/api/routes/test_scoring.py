import pytest

from kockapoker import score
from tests.support.api import code, ok

pytestmark = pytest.mark.sqlite_only

ROLL = [2, 2, 3, 1, 6]
SPELLINGS = ["22316", "2,2,3,1,6", "2 2 3 1 6", "2-2-3-1-6", "2;2;3;1;6", " 2, 2, 3, 1, 6 "]


@pytest.mark.parametrize("dice", [ROLL, 22316, *SPELLINGS])
def test_dice_in_a_body_are_read_in_every_spelling(api, dice):
    response = ok(api.post("/v1/scores", {"dice": dice}))
    assert (response["ruleset"], response["dice"], response["points"]["twos"]) == ("kockapoker", ROLL, 4)


@pytest.mark.parametrize("dice", [ROLL, *SPELLINGS])
def test_dice_in_a_query_are_read_in_every_spelling(api, dice):
    assert ok(api.get("/v1/scores", params={"dice": dice})) == ok(api.post("/v1/scores", {"dice": ROLL}))


@pytest.mark.parametrize(
    "dice",
    [
        "2231",
        "223166",
        "22317",
        "",
        None,
        True,
        2.2,
        [2, 2, 3, 1, 2.5],
        [True] * 5,
        list("2231x"),
        {},
        "２２３１６",
    ],
)
def test_what_is_not_five_dice_is_refused_by_name(api, dice):
    assert list(ok(api.post("/v1/scores", {"dice": dice}), 422)["errors"]) == ["dice"]


def test_points_come_in_sheet_order_and_may_be_cached(api):
    for ruleset in ok(api.get("/v1/rulesets"))["rulesets"]:
        response = api.get(f"/v1/scores?dice=22316&ruleset={ruleset['id']}")
        assert list(ok(response)["points"]) == [category["id"] for category in ruleset["categories"]]
        assert "public" in response.headers["Cache-Control"]


def test_a_category_narrows_the_points_and_the_working(api):
    response = ok(api.get("/v1/scores?dice=44416&category=DRILL&explain=true"))
    assert response["points"] == {"three_of_a_kind": 12}
    assert response["working"] == {"three_of_a_kind": "4 + 4 + 4 = 12"}


def test_a_category_of_another_rule_set_is_refused(api):
    assert "category" in ok(api.get("/v1/scores?dice=22316&ruleset=yahtzee&category=pair"), 422)["errors"]


def test_house_rules_apply_in_a_query_and_in_a_body(api):
    assert ok(api.get("/v1/scores?dice=33333"))["points"]["full_house"] == 0
    assert ok(api.get("/v1/scores?dice=33333&five_as_full_house=true"))["points"]["full_house"] == 25
    body = {"dice": "33335", "house_rules": {"four_as_two_pairs": True}}
    assert ok(api.post("/v1/scores", body))["points"]["two_pairs"] == 12
    assert ok(api.get("/v1/rulesets/kockapoker?rolls_per_turn=3"))["rolls_per_turn"] == 3


def test_house_rules_are_for_kockapoker_alone(api):
    assert (
        "rolls_per_turn" in ok(api.get("/v1/scores?dice=22316&ruleset=yatzy&rolls_per_turn=2"), 422)["errors"]
    )
    body = {"dice": ROLL, "ruleset": "yatzy", "house_rules": {"four_as_two_pairs": True}}
    assert "house_rules" in ok(api.post("/v1/scores", body), 422)["errors"]
    assert ok(api.post("/v1/scores", body | {"house_rules": {}}))["ruleset"] == "yatzy"


def test_a_batch_keeps_its_order_and_names_the_bad_roll(api):
    results = ok(api.post("/v1/scores/batch", {"throws": ["66666", ROLL]}))["results"]
    assert [result["points"]["chance"] for result in results] == [30, 14]
    assert list(ok(api.post("/v1/scores/batch", {"throws": [ROLL, "123"]}), 422)["errors"]) == ["throws.1"]


def test_a_batch_takes_a_thousand_rolls_and_no_more(api):
    assert len(ok(api.post("/v1/scores/batch", {"throws": [ROLL] * 1000}))["results"]) == 1000
    assert "1000" in ok(api.post("/v1/scores/batch", {"throws": [ROLL] * 1001}), 422)["detail"]


def test_rule_sets_list_their_bonuses_and_unknown_ones_are_not_found(api):
    bonuses = ok(api.get("/v1/rulesets/yahtzee"))["bonuses"]
    assert {bonus["id"]: bonus["points"] for bonus in bonuses} == {"upper": 35, "extra_five_of_a_kind": 100}
    assert code(api.get("/v1/rulesets/poker")) == "not_found"


@pytest.mark.parametrize("lang", ["en", "hu"])
def test_every_label_and_alias_shown_is_accepted(api, lang):
    for ruleset in ok(api.get(f"/v1/rulesets?lang={lang}"))["rulesets"]:
        for category in ruleset["categories"]:
            for name in (category["label"], *category["aliases"]):
                asked = {"dice": ROLL, "ruleset": ruleset["id"], "category": name}
                assert list(ok(api.post("/v1/scores", asked))["points"]) == [category["id"]]


def test_every_categorys_example_scores(api):
    for rules in ok(api.get("/v1/rulesets"))["rulesets"]:
        assert all(score(each["example"], rules["id"])[each["id"]] for each in rules["categories"])
