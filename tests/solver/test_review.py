from random import Random

import orjson
import pytest

from kockapoker.rules import moves
from kockapoker.rules.dice import HOLD_NONE
from kockapoker.rules.game import BOTS
from kockapoker.rules.turns import Roll, TurnRecord
from kockapoker.solver.advice import Position, advise
from kockapoker.solver.review import review
from tests.support.rulesets import KOCKAPOKER, YAHTZEE
from tests.support.solver import new_game, play, reviews


def adds_up(total, found):
    return total == pytest.approx(found["par"] + found["luck"] - found["mistakes"], abs=1e-6)


def turn(number, category, points, *rolls):
    return TurnRecord(number, number, 1, list(rolls), rolls[-1].dice, category, points)


def test_every_total_is_par_plus_luck_minus_mistakes(table):
    for seed in range(25):
        change = play(table, BOTS, seed)
        found = reviews(table, change)
        assert all(adds_up(*seat) for seat in found)
        assert [seat["mistakes"] > 0 for _, seat in found] == [True, True, False]
        rolls = sum(event["type"] == "rolled" for event in change.events)
        assert sum(len(seat["decisions"]) for _, seat in found) == rolls


@pytest.mark.slow
def test_a_game_of_nothing_but_jokers_adds_up(table_of):
    categories = {
        "five_of_a_kind": 50,
        "sixes": 30,
        "three_of_a_kind": 30,
        "four_of_a_kind": 30,
        "chance": 30,
    }
    categories |= {"full_house": 25, "small_straight": 30, "large_straight": 40}
    categories |= dict.fromkeys(["ones", "twos", "threes", "fours", "fives"], 0)
    sixes = Roll((6,) * 5, HOLD_NONE, "")
    turns = [
        turn(number, category, points, sixes)
        for number, (category, points) in enumerate(categories.items(), 1)
    ]
    assert adds_up(265 + 12 * 100, review(table_of(YAHTZEE), turns))


def test_turns_that_the_clock_finished_are_reviewed_like_any_other(table_of):
    change = new_game(KOCKAPOKER, [None], Random(1))
    while change.game.turn:
        change = moves.time_out(change)
        if change.game.turn:
            change = moves.roll(change, [1], moves.RollSpec())
            change = moves.score(change, [1], next(iter(change.game.options())))
    [(total, found)] = reviews(table_of(KOCKAPOKER), change)
    assert adds_up(total, found)


def test_a_decision_shows_the_move_played_beside_the_best_one(table_of):
    table = table_of(KOCKAPOKER)
    first = Roll((5, 4, 3, 2, 1), HOLD_NONE, "")
    second = Roll((5, 6, 6, 6, 1), (True, False, False, False, True), "")
    found = review(table, [turn(1, "sixes", 18, first, second)])

    advice = advise(table, Position(frozenset(), dice=first.dice, rolls_left=1))
    played = next(move for move in advice["moves"] if move.get("keep") == [1, 5])
    reroll, writing = found["decisions"]
    best = advice["moves"][0]
    assert best["category"] == "large_straight"
    assert reroll == {
        "turn": 1,
        "dice": [5, 4, 3, 2, 1],
        "played": played,
        "best": best,
        "loss": played["loss"],
    }
    assert writing["played"]["category"] == "sixes"
    gains = [
        best["expected_points"] - found["par"],
        writing["best"]["expected_points"] - played["expected_points"],
    ]
    assert found["luck"] == pytest.approx(sum(gains))
    assert found["mistakes"] == pytest.approx(reroll["loss"] + writing["loss"])
    assert orjson.loads(orjson.dumps(found)) == found
