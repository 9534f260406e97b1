"""With real dice, a box can be written as on paper."""

import pytest

from kockapoker.rules import audit
from tests.support.api import code, ok
from tests.support.playing import verified
from tests.support.rulesets import verify_events


@pytest.fixture
def table(api):
    return api.new_game(["Anna"], ruleset="yahtzee", dice_source="physical")


def test_points_are_written_with_null_dice_and_count_for_the_bonus(table):
    for category, points in (("sixes", 30), ("Fives", "25"), ("fours", 8), ("yahtzee", 0)):
        game = ok(table.write(category, points=points))
    assert (game["players"][0]["total"], game["players"][0]["bonuses"]["upper"]) == (98, 35)
    for shown in (game["last_turn"], table.read("/turns/4"), table.events()[-1]):
        assert (shown["dice"], shown["category"], shown["points"]) == (None, "five_of_a_kind", 0)
    assert ok(table.delete("/scores/4"))["players"][0]["sheet"]["five_of_a_kind"] is None
    assert ok(table.delete("/scores/3"))["players"][0]["total"] == 55
    ok(table.delete()), verified(table)


@pytest.mark.parametrize(
    ("category", "points"),
    [
        ("twos", 7),
        ("twos", 12),
        ("full_house", 24),
        ("chance", 4),
        ("chance", -1),
        ("chance", 5.5),
        ("ones", True),
    ],
)
def test_a_number_that_the_box_cannot_pay_is_refused(table, category, points):
    assert list(ok(table.write(category, points=points), 422)["errors"]) == ["points"]
    ok(table.write(category, points=0))  # No dice pay 0 in Chance, but any box can be crossed out.
    assert list(ok(table.correct(1, category, points=points), 422)["errors"]) == ["points"]
    assert code(table.write(category, points=0)) == "box_filled"


def test_points_must_agree_with_dice_that_are_sent_or_on_the_table(table):
    assert "pay 4" in ok(table.write("twos", "22316", points=0), 422)["detail"]
    assert ok(table.write("twos", "22316", points=4))["last_turn"]["dice"] == [2, 2, 3, 1, 6]
    ok(table.roll({"dice": "66655"}))
    assert "pay 25" in ok(table.write("full_house", points=0), 422)["detail"]
    assert ok(table.write("full_house", points=25))["last_turn"]["dice"] == [6, 6, 6, 5, 5]
    assert "pay 6" in ok(table.correct(1, "twos", "22216", points=4), 422)["detail"]
    assert code(table.write("ones")) == "not_rolled"
    assert list(ok(table.correct(1, "twos"), 422)["errors"]) == ["dice"]


def test_such_a_turn_is_no_joker_but_can_make_a_later_one(table):
    ok(table.write("yahtzee", points=50))
    assert ok(table.write("sixes", points=30))["players"][0]["total"] == 80
    assert ok(table.write("large_straight", "66666"))["players"][0]["total"] == 80 + 40 + 100
    assert ok(table.correct(1, "yahtzee", points=0))["players"][0]["total"] == 30 + 40
    assert ok(table.correct(1, "yahtzee", "11111"))["players"][0]["total"] == 80 + 40 + 100
    assert table.events()[-1]["previous"] == {"dice": None, "category": "five_of_a_kind", "points": 0}
    assert ok(table.correct(3, "large_straight", points=40))["players"][0]["total"] == 80 + 40
    ok(table.delete()), verified(table)


@pytest.mark.parametrize("dice_source", ["server", "physical"])
def test_verify_refuses_points_without_dice_that_the_rules_would_refuse(api, dice_source):
    table = api.new_game(["Anna"], dice_source=dice_source)
    table.play_turn() if dice_source == "server" else ok(table.write("twos", points=4))
    ok(table.delete())
    forgery = {"dice": None} if dice_source == "server" else {"points": 7}
    with pytest.raises(audit.Discrepancy, match=r"Turn 1: (dice should be|the rules refuse)"):
        verify_events(verified(table), [e | forgery if e["type"] == "scored" else e for e in table.events()])
