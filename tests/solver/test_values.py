from dataclasses import replace
from random import Random

import pytest

from kockapoker.rules.categories import FIVE_OF_A_KIND, UPPER
from kockapoker.rules.definitions import build
from kockapoker.rules.rulesets import HouseRules
from kockapoker.solver.advice import Position, advise, position_of
from tests.support.plain_solver import falls, solver_for
from tests.support.rulesets import KOCKAPOKER, YAHTZEE, YATZY, rules_for
from tests.support.solver import RULES


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "par"),
    [
        (KOCKAPOKER, 215.4850874541),
        (rules_for("kockapoker", HouseRules(rolls_per_turn=3)), 259.3675571782),
        (rules_for("kockapoker", HouseRules(2, four_as_two_pairs=True)), 215.6013940163),
        (YATZY, 248.4399893779),
        (YAHTZEE, 254.5877287345),
        (build("free", YAHTZEE.definition | {"joker": {"mode": "free", "bonus": 100}}), 254.5896094820),
        (build("none", {k: v for k, v in YAHTZEE.definition.items() if k != "joker"}), 245.8707745141),
        (rules_for("kockapoker_nine"), 97.9549291555),
        (rules_for("kockapoker_junior"), 48.8009140707),
        (rules_for("yacht"), 166.9550677046),
        (rules_for("yacht_dice"), 191.7608797522),
        (rules_for("yatzy_forced"), 150.2167965110),
    ],
)
def test_an_empty_sheet_is_worth_the_reference_figure(table_of, rules, par):
    assert advise(table_of(rules), Position(frozenset()))["expected_points"] == pytest.approx(par, abs=1e-8)


@pytest.mark.parametrize(
    ("category", "worth"),
    [("chance", 21.25), ("sixes", 9.166667), ("small_straight", 12.353633), ("five_of_a_kind", 0.631573)],
)
def test_a_last_category_is_worth_the_reference_figure(table_of, category, worth):
    position = Position(frozenset(KOCKAPOKER.category_ids) - {category})
    assert advise(table_of(KOCKAPOKER), position)["expected_points"] == pytest.approx(worth, abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "empty", "upper", "five"),
    [
        ("kockapoker", "twos small_straight five_of_a_kind", 40, None),
        ("kockapoker", "two_pairs full_house", 70, 50),
        ("one-throw", "ones full_house large_straight", 30, 0),
        ("every-house-rule", "two_pairs full_house", 50, 0),
        ("yatzy", "twos sixes", 41, 0),
        ("yatzy", "fours large_straight", 62, 50),
        ("yatzy", "fours five_of_a_kind", 63, None),  # The bonus is earned.
        ("yatzy", "threes full_house", 48, 0),  # Only five threes earn it.
        ("yatzy", "threes full_house", 47, 0),  # Nothing earns it.
        ("yatzy", "ones one_pair", 105, 0),  # No game reaches this total.
        ("yahtzee", "fours large_straight", 51, 50),  # A joker goes to the upper section if it can.
        ("yahtzee", "fours full_house", 51, 0),  # This joker earns no bonus.
        ("yahtzee", "ones sixes", 44, 50),  # This joker scores 0.
        ("yahtzee", "small_straight four_of_a_kind", 1, 50),
        ("yahtzee", "fives five_of_a_kind large_straight", 53, None),  # Jokers may still earn a bonus later.
    ],
)
@pytest.mark.release
def test_advice_agrees_with_a_plain_recursive_solver(table_of, name, empty, upper, five):
    rules = RULES[name]
    table = table_of(rules)
    sheet = {category: 0 for category in rules.category_ids if category not in empty.split()}
    sheet[next(category for category in UPPER if category in sheet)] = upper
    if five is not None:
        sheet[FIVE_OF_A_KIND] = five
    column = frozenset(sheet.items())
    before_turn, moves = solver_for(rules)

    opening = advise(table, position_of(rules, sheet, None, 0))
    assert opening == {"expected_points": pytest.approx(before_turn(column), abs=1e-8), "moves": []}
    for rolls_left in range(rules.rolls_per_turn):
        for dice, _ in falls(5):
            advice = advise(table, position_of(rules, sheet, dice[::-1], rolls_left))
            worth = {m.get("category") or tuple(m["keep"]): m["expected_points"] for m in advice["moves"]}
            assert len(worth) == len(advice["moves"])
            assert worth == pytest.approx(moves(column, dice, rolls_left), abs=1e-8)


@pytest.mark.release
def test_a_sheet_is_worth_the_mean_of_its_first_rolls_whatever_its_upper_total(table):
    """The table and the advice are computed by different code. Most of these totals cannot occur."""
    rules, chance = table.rules, Random(5)
    for upper in range(106):
        filled = frozenset(chance.sample(rules.category_ids, chance.randrange(len(rules.categories))))
        position = Position(filled, upper, FIVE_OF_A_KIND in filled and chance.random() < 0.5)
        rolled = replace(position, rolls_left=rules.rolls_per_turn - 1)
        mean = sum(p * advise(table, replace(rolled, dice=dice))["expected_points"] for dice, p in falls(5))
        assert advise(table, position)["expected_points"] == pytest.approx(mean, abs=1e-8)
