"""Rule sets whose categories are filled from top to bottom."""

import pytest

from kockapoker.rules import moves
from kockapoker.rules.definitions import build
from kockapoker.rules.errors import ApiError
from kockapoker.sheets.grid import blank_grid
from kockapoker.solver.advice import Position, advise, validated_position
from kockapoker.solver.distributions import Distributions
from kockapoker.solver.values import solve
from tests.support.plain_solver import solver_for
from tests.support.rules import Table, error_of
from tests.support.rulesets import rules_for

FORCED = rules_for("yatzy_forced")


def test_a_turn_has_one_option():
    table = Table("Anna", rules=FORCED, real_dice=True)
    assert table.game.open_categories() == ["ones"]
    assert table.roll(dice=(1, 6, 6, 6, 6)).options() == {"ones": 1}
    assert error_of(table.write, "sixes", "16666") == "box_not_allowed"
    table.write("ones", "16666")
    assert error_of(table.write, "ones", "16666") == "box_filled"
    assert table.roll(dice=(1, 6, 6, 6, 6)).options() == {"twos": 0}


def test_a_correction_keeps_its_category():
    table = Table("Anna", rules=FORCED, real_dice=True)
    table.write("ones", "12345"), table.write("twos", "12345")

    def correct(category):
        return table.correct(1, category, "11166")

    assert [error_of(correct, other) for other in ("twos", "sixes")] == ["box_not_allowed"] * 2
    assert correct("ones").seat(1).sheet == {"ones": 3, "twos": 2}


def test_the_clock_scores_the_next_category_and_not_the_highest():
    table = Table("Anna", rules=FORCED, seconds=60, test=True)
    table.roll(dice=(6, 6, 6, 6, 6))
    assert table.do(moves.time_out).seat(1).sheet == {"ones": 0}


def test_the_printed_sheet_says_so():
    assert "fill the next box, from top to bottom" in blank_grid(FORCED, [], "en").notes[0]


def test_the_coach_refuses_a_sheet_with_a_gap():
    assert validated_position(FORCED, {"filled": frozenset({"ones", "twos"})}).filled == {"ones", "twos"}
    with pytest.raises(ApiError, match="with no gap"):
        validated_position(FORCED, {"filled": frozenset({"twos"})})


def test_the_advice_and_the_odds_in_the_middle_of_a_game_are_the_plain_solvers():
    categories = [{"id": name} for name in ("sixes", "full_house", "twos")]
    rules = build("ours", {"name": "A", "rolls_per_turn": 2, "in_order": True, "categories": categories})
    table, position = solve(rules), Position(frozenset({"sixes"}), dice=(2, 2, 2, 2, 5), rolls_left=1)
    expected = solver_for(rules)[1](frozenset({("sixes", 0)}), position.dice, 1)
    advice = advise(table, position)["moves"]
    worth = {move.get("category") or tuple(move["keep"]): move["expected_points"] for move in advice}
    assert worth == pytest.approx(expected, abs=1e-8)
    chances = Distributions.solve(table).of(position)
    assert chances @ range(len(chances)) == pytest.approx(max(expected.values()), abs=1e-8)


def test_points_without_dice_go_into_the_next_category_too():
    table = Table("Anna", rules=FORCED, real_dice=True)
    assert error_of(table.write, "twos", points=0) == "box_not_allowed"
    assert table.write("ones", points=3).seat(1).sheet == {"ones": 3}
