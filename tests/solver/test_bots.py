import pytest

from kockapoker.rules.game import BOTS, Status
from kockapoker.solver.advice import advise, position_of
from kockapoker.solver.bots import choose
from tests.support.rulesets import KOCKAPOKER, YAHTZEE
from tests.support.solver import play


def test_every_bot_plays_to_the_end_and_the_cleverer_one_scores_more(table):
    games = [play(table, BOTS, seed).game for seed in range(30)]
    assert {game.status for game in games} == {Status.FINISHED}
    random, greedy, optimal = (sum(game.total(game.seat(seat)) for game in games) for seat in (1, 2, 3))
    assert random < greedy < optimal


def test_the_greedy_bot_takes_the_most_points_at_once():
    move = choose("greedy", KOCKAPOKER, {"chance": 20}, (6, 6, 6, 6, 5), 1, None, 0)
    assert move == "sixes"


def test_the_greedy_bot_puts_a_joker_where_it_must():
    move = choose("greedy", YAHTZEE, {"five_of_a_kind": 50}, (1, 1, 1, 1, 1), 2, None, 0)
    assert move == "ones"


@pytest.mark.parametrize("rolls_left", [0, 1])
def test_the_random_bot_draws_from_all_legal_moves(table_of, rolls_left):
    sheet, dice = {"ones": 2}, (2, 2, 3, 3, 6)
    drawn = [choose("random", KOCKAPOKER, sheet, dice, rolls_left, None, number) for number in range(50)]
    legal = advise(table_of(KOCKAPOKER), position_of(KOCKAPOKER, sheet, dice, rolls_left))["moves"]
    assert set(drawn) == {move.get("category") or tuple(move["keep"]) for move in legal}


@pytest.mark.parametrize(("kind", "cause"), [("optimal", "needs the table"), ("clever", "no bot is called")])
def test_a_bot_that_cannot_play_says_why(kind, cause):
    with pytest.raises(ValueError, match=cause):
        choose(kind, KOCKAPOKER, {}, (1, 2, 3, 4, 5), 1, None, 0)
