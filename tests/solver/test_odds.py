from collections import Counter
from functools import cache
from math import prod, sqrt
from random import Random

import numpy as np
import pytest

from kockapoker.solver import odds
from kockapoker.solver.advice import Position, advise
from kockapoker.solver.distributions import Distributions
from kockapoker.solver.files import OddsFile
from kockapoker.solver.layout import layout_of
from kockapoker.solver.value_tables import ValueTables
from tests.support.plain_solver import falls
from tests.support.rulesets import KOCKAPOKER
from tests.support.solver import RULES, new_game, play

pytestmark = pytest.mark.slow

START = Position(frozenset())


@pytest.fixture(scope="module")
def own(odds_dir):
    return ValueTables(odds_dir).distributions(KOCKAPOKER)


@pytest.fixture(scope="module", params=["kockapoker", "one-throw", "every-house-rule"])
def distributions(request, own, table_of):
    return own if request.param == "kockapoker" else Distributions.solve(table_of(RULES[request.param]))


def mean(chances):
    return chances @ np.arange(len(chances))


def test_the_odds_match_the_reference_figures(own, odds_dir):
    chances = own.of(START)
    assert sqrt(chances @ (np.arange(len(chances)) - mean(chances)) ** 2) == pytest.approx(
        29.417149, abs=1e-6
    )
    at_least = [1 - odds.percentile(own, total) / 100 for total in (200, 250, 300)]
    assert at_least == pytest.approx([0.729567, 0.091799, 0.001798], abs=1e-6)
    for seats, win in [(1, 1), (2, 0.505178), (3, 0.338810)]:
        game = new_game(KOCKAPOKER, [None] * seats, Random(0)).game
        assert [seat["win"] for seat in odds.odds(own, game)] == pytest.approx([win] * seats, abs=1e-6)
    assert OddsFile(odds_dir, KOCKAPOKER).path.stat().st_size < 50_000_000


@pytest.mark.release
def test_every_distribution_adds_up_to_one_and_has_the_coachs_value_as_its_mean(distributions):
    layout = layout_of(distributions.table.rules)
    rows = [distributions.of(Position(frozenset(layout.sheet_of(row)))) for row in range(layout.full + 1)]
    assert len(rows) == 32768
    assert max(abs(row.sum() - 1) for row in rows) < 1e-9
    assert abs(list(map(mean, rows)) - distributions.table.values[:, 0]).max() < 1e-7


def random_position(rules, chance, empty):
    filled = frozenset(chance.sample(rules.category_ids, len(rules.category_ids) - empty))
    dice = tuple(chance.choices(range(1, 7), k=5))
    return Position(filled, dice=dice, rolls_left=chance.randrange(rules.rolls_per_turn))


@pytest.mark.release
def test_with_dice_on_the_table_the_mean_is_that_of_the_advice(distributions):
    table, chance = distributions.table, Random(1)
    for _ in range(200):
        position = random_position(table.rules, chance, chance.randint(1, 15))
        expected = advise(table, position)["expected_points"]
        assert mean(distributions.of(position)) == pytest.approx(expected, abs=1e-7)


def plain_program(table):
    """Follow the advice's first move through every possible roll."""
    rules = table.rules

    @cache
    def throwing(filled, kept, rolls_left):
        if len(filled) == len(rules.categories):
            return {0: 1.0}
        chances = Counter()
        for new, chance in falls(5 - len(kept)):
            for points, then in playing(filled, tuple(sorted(kept + new)), rolls_left - 1).items():
                chances[points] += chance * then
        return chances

    @cache
    def playing(filled, dice, rolls_left):
        [move] = advise(table, Position(filled, dice=dice, rolls_left=rolls_left), limit=1)["moves"]
        if "keep" in move:
            return throwing(filled, tuple(move["keep"]), rolls_left)
        later = throwing(filled | {move["category"]}, (), rules.rolls_per_turn)
        return {move["points"] + points: chance for points, chance in later.items()}

    return playing


def test_late_positions_agree_with_a_plain_recursive_program(distributions):
    playing, chance = plain_program(distributions.table), Random(2)
    for empty in (1, 1, 1, 2, 2, 2, 3, 3):
        position = random_position(distributions.table.rules, chance, empty)
        found = {points: share for points, share in enumerate(distributions.of(position)) if share}
        assert found == pytest.approx(playing(position.filled, position.dice, position.rolls_left), abs=1e-12)


def test_the_chance_of_first_place_is_that_of_counting_every_ending(own):
    change = play(own.table, ["optimal", "optimal", "optimal"], 5)
    written = [event for event in change.events if event["type"] == "scored"]
    for point in odds.odds_by_turn(own, change.game, change.events)[-7:]:
        endings = {}
        for seat in (1, 2, 3):
            sheet = {e["category"]: e["points"] for e in written[: point["turn"]] if e["seat"] == seat}
            endings[str(seat)] = dict(enumerate(own.of(Position(frozenset(sheet))), sum(sheet.values())))
        for seat, ending in endings.items():
            others = [other for name, other in endings.items() if name != seat]
            first = sum(
                chance * prod(sum(p for theirs, p in other.items() if theirs <= total) for other in others)
                for total, chance in ending.items()
            )
            assert point["win"][seat] == pytest.approx(first, abs=1e-8)
