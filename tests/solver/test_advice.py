from random import Random

import orjson
import pytest

from kockapoker.solver.advice import Position, advise, position_of
from tests.support.rulesets import KOCKAPOKER, YAHTZEE, YATZY


def all_but(rules, *empty):
    return frozenset(rules.category_ids) - set(empty)


def positions(rules, count=300):
    chance = Random(1)
    for _ in range(count):
        filled = frozenset(chance.sample(rules.category_ids, chance.randrange(len(rules.categories))))
        dice = tuple(chance.choices(chance.sample(range(1, 7), chance.randint(1, 6)), k=5))
        scored = chance.random() < 0.5
        yield Position(filled, chance.randrange(106), scored, dice, chance.randrange(rules.rolls_per_turn))


def test_advice_lists_each_legal_move_once_and_never_keeps_all_five(table_of):
    position = Position(all_but(KOCKAPOKER, "chance"), dice=(6, 6, 6, 6, 6), rolls_left=1)
    keeps = [
        {"action": "keep", "keep": [6] * (5 - n), "expected_points": 30 - 2.5 * n, "loss": 2.5 * n}
        for n in range(1, 6)
    ]
    assert advise(table_of(KOCKAPOKER), position) == {
        "expected_points": 30,
        "moves": [
            {"action": "score", "category": "chance", "points": 30, "expected_points": 30, "loss": 0},
            *keeps,
        ],
    }


def test_moves_come_best_first_with_their_distance_to_the_best(table):
    for position in positions(table.rules):
        advice = advise(table, position)
        losses = [move["loss"] for move in advice["moves"]]
        assert losses == sorted(losses)
        assert losses[0] == 0
        for move in advice["moves"]:
            assert move["expected_points"] + move["loss"] == pytest.approx(
                advice["expected_points"], abs=1e-8
            )
        assert advise(table, position, limit=1)["moves"] == advice["moves"][:1]


def test_advice_is_plain_json(table):
    for position in positions(table.rules):
        advice = advise(table, position)
        assert orjson.loads(orjson.dumps(advice)) == advice


def test_equal_moves_come_in_a_fixed_order_and_lose_exactly_nothing(table_of):
    position = Position(all_but(KOCKAPOKER, "five_of_a_kind"), dice=(6, 4, 3, 2, 1), rolls_left=1)
    moves = advise(table_of(KOCKAPOKER), position)["moves"]
    assert [move["keep"] for move in moves if move["loss"] == 0] == [[], [1], [2], [3], [4], [6]]


def test_writing_comes_before_a_reroll_that_gains_nothing(table_of):
    position = Position(all_but(KOCKAPOKER, "small_straight"), dice=(1, 2, 3, 4, 6), rolls_left=1)
    first, second = advise(table_of(KOCKAPOKER), position)["moves"][:2]
    assert (first["category"], second["keep"], second["loss"]) == ("small_straight", [1, 2, 3, 4], 0)


@pytest.mark.parametrize("upper", [0, 62, 63, 105])
@pytest.mark.parametrize("dice", [None, (3, 3, 3, 3, 3)])
def test_a_full_sheet_is_worth_nothing(table, upper, dice):
    position = Position(all_but(table.rules), upper, True, dice, table.rules.rolls_per_turn - 1)
    assert advise(table, position) == {"expected_points": 0, "moves": []}


@pytest.mark.slow
@pytest.mark.parametrize(("upper", "expected"), [(59, 3), (60, 53), (62, 53), (63, 3), (105, 3)])
def test_the_upper_bonus_counts_only_for_the_move_that_earns_it(table_of, upper, expected):
    position = Position(all_but(YATZY, "ones"), upper, dice=(1, 1, 1, 2, 3))
    assert advise(table_of(YATZY), position)["expected_points"] == expected


@pytest.mark.slow
def test_a_move_that_gains_nothing_is_worth_a_plain_zero(table_of):
    position = Position(all_but(YATZY, "five_of_a_kind"), 63, dice=(1, 2, 3, 4, 5), rolls_left=1)
    worthless = [m for m in advise(table_of(YATZY), position)["moves"] if m["expected_points"] < 1e-6]
    assert {repr(move["expected_points"]) for move in worthless} == {"0.0"}


@pytest.mark.slow
@pytest.mark.parametrize(("scored", "expected"), [(True, 140), (False, 40)])
def test_a_joker_scores_in_full_and_earns_its_bonus_after_a_scored_five(table_of, scored, expected):
    position = Position(all_but(YAHTZEE, "large_straight"), 0, scored, (2, 2, 2, 2, 2))
    move = advise(table_of(YAHTZEE), position)["moves"][0]
    assert (move["points"], move["expected_points"]) == (40, expected)


def test_a_five_of_a_kind_counts_as_scored_only_in_a_filled_category(table):
    assert advise(table, Position(frozenset(), 0, True)) == advise(table, Position(frozenset()))


def test_a_position_holds_what_the_bonuses_depend_on():
    sheet = {"twos": 6, "sixes": 18, "ones": 0, "five_of_a_kind": 50, "chance": 20}
    dice = (1, 2, 3, 4, 5)
    assert position_of(YAHTZEE, sheet, dice, 2) == Position(frozenset(sheet), 24, True, dice, 2)
    assert not position_of(YAHTZEE, {"five_of_a_kind": 0}, None, 0).five_of_a_kind_scored
