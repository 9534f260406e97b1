from itertools import combinations

import pytest

from kockapoker.rules import sheet
from tests.support import plain_scorer
from tests.support.rules import Table, error_of
from tests.support.rulesets import KOCKAPOKER, YAHTZEE, YATZY

SIXTY_THREE = {"ones": 3, "twos": 6, "threes": 9, "fours": 12, "fives": 15, "sixes": 18}


@pytest.mark.parametrize(("rules", "bonus"), [(KOCKAPOKER, 0), (YATZY, 50), (YAHTZEE, 35)])
def test_the_upper_bonus_begins_at_63(rules, bonus):
    assert sheet.total(rules, SIXTY_THREE, 0) == 63 + bonus
    assert sheet.total(rules, {**SIXTY_THREE, "ones": 2, "chance": 30}, 0) == 92


def test_every_bonus_of_a_rule_set_is_listed_before_it_is_earned():
    assert sheet.bonuses(KOCKAPOKER, {}, 0) == {}
    assert sheet.bonuses(YATZY, {}, 0) == {"upper": 0}
    assert sheet.bonuses(YAHTZEE, {}, 0) == {"upper": 0, "extra_five_of_a_kind": 0}


@pytest.mark.parametrize(
    ("totals", "ranks"),
    [
        ([200, 200, 100], [1, 1, 3]),
        ([5, 9, 5, 1], [2, 1, 2, 4]),
        ([0], [1]),
        ([None, 0, 7], [None, 2, 1]),
        ([], []),
    ],
)
def test_equal_totals_share_a_rank(totals, ranks):
    assert sheet.ranks(totals) == ranks


def test_five_equal_dice_go_where_a_second_scorer_says_on_every_yahtzee_sheet():
    for count in range(13):
        for filled in combinations(YAHTZEE.category_ids, count):
            column = dict.fromkeys(filled, 0)
            for dice in [(face,) * 5 for face in range(1, 7)]:
                assert sheet.options(YAHTZEE, column, dice) == plain_scorer.options(YAHTZEE, column, dice)


def test_a_joker_goes_to_its_own_category_then_to_a_lower_one_then_to_any_upper_one():
    table = Table("Anna", rules=YAHTZEE, real_dice=True)
    table.write("five_of_a_kind", "44444")
    assert table.game.total(table.game.seat(1)) == 50
    assert error_of(table.write, "large_straight", "44444") == "box_not_allowed"
    table.write("fours", "44444")
    assert error_of(table.write, "ones", "44444") == "box_not_allowed"
    assert error_of(table.write, "fours", "44444") == "box_filled"
    lower = {"full_house": 25, "small_straight": 30, "large_straight": 40}
    lower |= {"three_of_a_kind": 20, "four_of_a_kind": 20, "chance": 20}
    for category in [*lower, "ones"]:
        table.write(category, "44444")
    assert table.game.seat(1).sheet == {"five_of_a_kind": 50, "fours": 20, **lower, "ones": 0}
    assert table.game.seat(1).joker_points == 800


def test_after_a_0_in_its_category_a_joker_is_still_forced_but_earns_nothing_extra():
    table = Table("Anna", rules=YAHTZEE, real_dice=True)
    table.write("five_of_a_kind", "12346")
    assert error_of(table.write, "chance", "66666") == "box_not_allowed"
    table.write("sixes", "66666")
    game = table.write("large_straight", "66666")
    assert game.total(game.seat(1)) == 70


@pytest.mark.parametrize("rules", [KOCKAPOKER, YATZY])
def test_only_yahtzee_has_a_joker(rules):
    table = Table("Anna", rules=rules, real_dice=True)
    table.write("five_of_a_kind", "44444")
    game = table.write("large_straight", "44444")
    assert game.total(game.seat(1)) == 50


def test_the_highest_yahtzee_total_is_1575():
    table = Table("Anna", rules=YAHTZEE, real_dice=True)
    table.write("five_of_a_kind", "66666")
    for face, category in enumerate(plain_scorer.UPPER, 1):
        table.write(category, [face] * 5)
    for category in sheet.options(YAHTZEE, table.game.seat(1).sheet, (6,) * 5):
        table.write(category, "66666")
    assert (table.game.status, table.game.total(table.game.seat(1))) == ("finished", 1575)
