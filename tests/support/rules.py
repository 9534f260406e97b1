"""Playing a game on the rules alone, with no server and no database."""

import json

from kockapoker.rules import corrections, moves, seating, sheet
from kockapoker.rules.dice import read_roll
from kockapoker.rules.entries import Entry
from kockapoker.rules.errors import ApiError
from kockapoker.rules.events import Change
from kockapoker.rules.game import PHYSICAL, SERVER, Seat, Setup
from kockapoker.rules.rulesets import every_house_rules
from kockapoker.rules.turns import turns_of
from tests.support.rulesets import KOCKAPOKER, YAHTZEE, YATZY

SEED = bytes(range(32)).hex()
NOON = "2026-03-15T12:00:00.000000Z"
EVERY_RULE_SET = [
    *every_house_rules(KOCKAPOKER),
    YATZY,
    YAHTZEE,
]


def describe(rules):
    return "-".join([rules.id, *map(str, vars(rules.house_rules).values() if rules.house_rules else ())])


def error_of(move, *args, **kwargs):
    """Return the code with which a move is refused, or None if it succeeds."""
    try:
        move(*args, **kwargs)
    except ApiError as refused:
        return refused.code
    return None


class Table:
    """A game in memory. Moves are made for the current seat, unless `by` names one."""

    def __init__(
        self, *players, rules=KOCKAPOKER, real_dice=False, open_seats=0, seconds=None, seed=SEED, **more
    ):
        seats = [p if isinstance(p, Seat) else Seat(number, p) for number, p in enumerate(players, 1)]
        setup = Setup(rules, PHYSICAL if real_dice else SERVER, seconds, **more)
        self.change = seating.create("game", None if real_dice else seed, setup, seats, open_seats, NOON)

    @property
    def game(self):
        return self.change.game

    @property
    def events(self):
        """The events, as they would come back from a database or over the network."""
        return json.loads(json.dumps(self.change.events))

    def do(self, move, *args):
        self.change = move(self.change, *args)
        return self.game

    def wait_until(self, moment):
        self.change = Change(self.game, moment, self.change.events)

    def roll(self, by=None, **throw):
        return self.do(moves.roll, self._seats(by), moves.RollSpec(**throw))

    def write(self, category, dice=None, by=None, points=None):
        return self.do(moves.score, self._seats(by), category, dice and read_roll(dice), points)

    def undo(self, number):
        return self.do(corrections.undo, number, turns_of(self.events, self.game.rules))

    def correct(self, number, category, dice, points=None):
        return self.do(
            corrections.correct,
            number,
            Entry(category, dice and read_roll(dice), points),
            turns_of(self.events, self.game.rules),
        )

    def play_turn(self):
        self.roll(dice=None if self.game.seed else (1, 2, 3, 4, 6))
        return self.write(sheet.highest_scoring(self.game.options()))

    def play_out(self):
        while self.game.turn:
            self.play_turn()
        return self.game

    def _seats(self, by):
        return [by] if by else [seat.number for seat in self.game.seats]
