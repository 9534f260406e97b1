"""Seeded games of optimal bots match the averages that the tables predict."""

from collections import defaultdict
from math import sqrt
from statistics import fmean, stdev

import pytest

from kockapoker.solver import odds
from kockapoker.solver.value_tables import ValueTables
from tests.support.rulesets import KOCKAPOKER
from tests.support.solver import play, reviews

pytestmark = pytest.mark.release


@pytest.fixture(scope="module")
def optimal_games(table_of):
    return [play(table_of(KOCKAPOKER), ["optimal", "optimal"], seed) for seed in range(2000)]


def test_over_2000_sheets_the_optimal_bot_makes_par_and_no_mistake(table_of, optimal_games):
    for change in optimal_games[:1000]:
        for total, review in reviews(table_of(KOCKAPOKER), change):
            assert review["mistakes"] == 0
            assert total == pytest.approx(review["par"] + review["luck"], abs=1e-6)
    totals = [change.game.total(seat) for change in optimal_games for seat in change.game.seats]
    assert abs(fmean(totals) - review["par"]) < 3 * stdev(totals) / sqrt(len(totals))


def test_over_2000_games_seats_win_as_often_as_predicted(odds_dir, optimal_games):
    """Each seat of a game is sampled once, since samples from the same game are correlated."""
    own = ValueTables(odds_dir).distributions(KOCKAPOKER)
    outcomes = defaultdict(list)
    for seed, change in enumerate(optimal_games):
        point = odds.odds_by_turn(own, change.game, change.events)[5 + seed % 20]
        for seat, win in point["win"].items():
            outcomes[round(win * 5 - 0.5)].append((win, int(seat) in change.game.winners()))
    assert len(outcomes[3]) > 500  # These were given a chance of 60 to 80%.
    for looks in (outcomes[fifth] for fifth in range(5)):
        said, won = map(fmean, zip(*looks, strict=True))
        assert abs(won - said) < 3 * sqrt(said * (1 - said) / len(looks))
