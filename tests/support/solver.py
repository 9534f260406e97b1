"""Whole games of bots, on the rules alone."""

from random import Random

import pytest

from kockapoker.rules import moves, seating
from kockapoker.rules.game import Seat, Setup
from kockapoker.rules.rulesets import HouseRules
from kockapoker.rules.turns import turns_of
from kockapoker.solver.bots import choose
from kockapoker.solver.review import review
from tests.support.rulesets import KOCKAPOKER, YAHTZEE, YATZY, rules_for


def slow_if_large(named):
    """Return the names as parameters, marking as slow those whose upper bonus needs a large table."""
    return [pytest.param(name, marks=[pytest.mark.slow] if named[name].upper_bonus else []) for name in named]


RULES = {
    "kockapoker": KOCKAPOKER,
    "one-throw": rules_for("kockapoker", HouseRules(rolls_per_turn=1)),
    "every-house-rule": rules_for("kockapoker", HouseRules(3, True, True)),
    "yatzy": YATZY,
    "yahtzee": YAHTZEE,
}


def new_game(rules, kinds, chance):
    seats = [Seat(number, f"Robot {number}", bot=kind) for number, kind in enumerate(kinds, 1)]
    return seating.create("game", chance.randbytes(32).hex(), Setup(rules), seats, 0, "2030-01-01T12:00:00Z")


def play(table, kinds, seed):
    """Play a game of bots. Every move goes through the rules, which refuse an illegal one."""
    rules, chance = table.rules, Random(seed)
    change = new_game(rules, kinds, chance)
    while turn := change.game.turn:
        seat = change.game.seat(turn.seat)
        if turn.dice is None:
            change = moves.roll(change, [turn.seat], moves.RollSpec())
            continue
        move = choose(
            seat.bot,
            rules,
            seat.sheet,
            turn.dice,
            rules.rolls_per_turn - turn.rolls,
            table,
            chance.getrandbits(64),
        )
        if isinstance(move, str):
            change = moves.score(change, [turn.seat], move)
        else:
            change = moves.roll(change, [turn.seat], moves.RollSpec(keep=move))
    return change


def reviews(table, change):
    """Return each seat's total and review."""
    turns = turns_of(change.events, change.game.rules)
    return [
        (change.game.total(seat), review(table, [turn for turn in turns if turn.seat == seat.number]))
        for seat in change.game.seats
    ]
