import re
from itertools import product

import pytest

import kockapoker
from kockapoker.rules.rulesets import HouseRules
from kockapoker.rules.scoring import points, possible_points, working
from kockapoker.rules.text import InvalidValue
from tests.support import plain_scorer
from tests.support.rules import EVERY_RULE_SET, describe
from tests.support.rulesets import KOCKAPOKER, YAHTZEE, YATZY, rules_for

ROLLS = list(product(range(1, 7), repeat=5))


@pytest.mark.parametrize("rules", EVERY_RULE_SET, ids=describe)
def test_all_7776_rolls_score_what_a_second_scorer_says_in_sheet_order(rules):
    assert len(ROLLS) == 7776
    for dice in ROLLS:
        assert list(points(rules, dice).items()) == list(plain_scorer.score(rules, dice).items()), dice


@pytest.mark.parametrize(
    ("dice", "category", "paid"),
    [
        ("22316", "twos", 4),
        ("22316", "one_pair", 4),
        ("11445", "two_pairs", 10),
        ("11146", "three_of_a_kind", 3),
        ("33335", "four_of_a_kind", 12),
        ("44444", "five_of_a_kind", 50),
        ("34566", "small_straight", 30),
        ("23456", "large_straight", 40),
        ("11222", "full_house", 25),
        ("34161", "chance", 15),
        pytest.param("11445", "one_pair", 8, id="the higher pair counts"),
        pytest.param("55555", "one_pair", 10, id="five hold a pair"),
        pytest.param("55555", "three_of_a_kind", 15, id="five hold three"),
        pytest.param("55555", "four_of_a_kind", 20, id="five hold four"),
        pytest.param("33333", "four_of_a_kind", 12, id="four means at least four"),
        pytest.param("12345", "small_straight", 30, id="a large straight holds a small one"),
        pytest.param("11222", "two_pairs", 6, id="a full house holds two pairs"),
        pytest.param("33335", "two_pairs", 0, id="two pairs need two faces"),
        pytest.param("33333", "full_house", 0, id="a full house needs two faces"),
        pytest.param("12334", "small_straight", 30, id="a repeated face does not break a run"),
        pytest.param("11155", "small_straight", 0, id="two ends make no small run"),
        pytest.param("11155", "large_straight", 0, id="two ends make no large run"),
    ],
)
def test_kockapoker_scores_its_examples(dice, category, paid):
    assert kockapoker.score(dice)[category] == paid


@pytest.mark.parametrize(
    ("ruleset", "dice", "category", "paid"),
    [
        ("yatzy", "12345", "small_straight", 15),
        ("yatzy", "12344", "small_straight", 0),
        ("yatzy", "23456", "small_straight", 0),
        ("yatzy", "23456", "large_straight", 20),
        ("yatzy", "12345", "large_straight", 0),
        ("yatzy", "11222", "full_house", 8),
        ("yatzy", "11146", "three_of_a_kind", 3),
        ("yahtzee", "11146", "three_of_a_kind", 13),
        ("yahtzee", "33335", "four_of_a_kind", 17),
        ("yahtzee", "33333", "full_house", 0),
    ],
)
def test_the_other_rule_sets_score_their_examples(ruleset, dice, category, paid):
    assert kockapoker.score(dice, ruleset)[category] == paid


def test_house_rules_widen_two_pairs_and_the_full_house():
    rules = rules_for("kockapoker", HouseRules(3, four_as_two_pairs=True, five_as_full_house=True))
    assert rules.rolls_per_turn == 3
    assert points(rules, (3, 3, 3, 3, 5))["two_pairs"] == 12
    assert points(rules, (3, 3, 3, 3, 3))["two_pairs"] == 12
    assert points(rules, (3, 3, 3, 3, 3))["full_house"] == 25
    assert points(rules, (3, 3, 3, 3, 5))["full_house"] == 0


@pytest.mark.parametrize("ruleset", ["yatzy", "yahtzee"])
def test_house_rules_are_refused_where_the_rule_set_takes_none(ruleset):
    with pytest.raises(InvalidValue, match="has no house rules"):
        kockapoker.score("22316", ruleset, {"four_as_two_pairs": True})


def test_kockapoker_has_two_rolls_and_the_others_three():
    assert [rules.rolls_per_turn for rules in (KOCKAPOKER, YATZY, YAHTZEE)] == [2, 3, 3]


def test_the_highest_kockapoker_total_is_356():
    assert sum(max(possible_points(KOCKAPOKER, category)) for category in KOCKAPOKER.category_ids) == 356


@pytest.mark.parametrize("rules", [KOCKAPOKER, YATZY, YAHTZEE], ids=describe)
def test_the_working_adds_up_and_ends_in_the_points(rules):
    for dice in {tuple(sorted(dice)) for dice in ROLLS}:
        for category, spelled in working(rules, dice).items():
            *terms, result = map(int, re.findall(r"\d+", spelled))
            assert result == points(rules, dice)[category]
            assert all(terms.count(face) <= dice.count(face) for face in terms)
            assert "=" not in spelled or sum(terms) == result


def test_the_working_reads_as_a_child_writes_it():
    spelled = working(KOCKAPOKER, (2, 2, 3, 1, 6))
    assert (spelled["twos"], spelled["sixes"], spelled["fives"]) == ("2 + 2 = 4", "6", "0")


@pytest.mark.parametrize("dice", [[2, 2, 3, 1, 6], (2, 2, 3, 1, 6), "2 2 3 1 6", 22316])
def test_score_takes_every_spelling_and_gives_a_plain_dict(dice):
    scored = kockapoker.score(dice)
    assert type(scored) is dict
    assert scored == plain_scorer.kockapoker([2, 2, 3, 1, 6])


def test_changing_the_result_of_score_affects_no_later_call():
    kockapoker.score("22316")["twos"] = 99
    assert kockapoker.score("22316")["twos"] == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["2231"], "five dice"), (["22317"], "1 to 6"), ([None], "list"), (["22316", "poker"], "'poker'")],
)
def test_score_raises_a_value_error_that_names_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        kockapoker.score(*arguments)
