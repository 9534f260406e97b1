"""Random moves, legal or not, checked against an independent model of the game."""

import hmac
import json
import random
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations_with_replacement

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from kockapoker.documents.games import serialize_game
from kockapoker.rules import moves, seating
from kockapoker.rules.categories import LABELS
from kockapoker.rules.events import replay
from kockapoker.rules.turns import turns_of
from kockapoker.sheets.csv import to_csv
from kockapoker.sheets.csv_reader import from_csv
from kockapoker.sheets.grid import game_grid
from kockapoker.sheets.terminal import to_text
from kockapoker.store.documents import dump_game, load_game
from tests.support import plain_scorer
from tests.support.rules import EVERY_RULE_SET, Table, error_of
from tests.support.rulesets import YAHTZEE, YATZY, verify_events

RULE_SETS = {"kockapoker": EVERY_RULE_SET[:-2], "yatzy": [YATZY], "yahtzee": [YAHTZEE]}


@dataclass
class Column:
    name: str
    missed: int = 0  # These are the rounds that were over for a latecomer's place at the table.
    categories: dict = field(default_factory=dict)
    extra: int = 0
    late: int = 0
    resigned: bool = False


@cache
def payable(rules):
    """Return each category with each number that a person may write in it without dice."""
    rolls = combinations_with_replacement(range(1, 7), 5)
    paid = {pair for dice in rolls for pair in plain_scorer.options(rules, {}, dice).items()}
    return sorted(paid | {(category, 0) for category, _points in paid})


class Referee:
    """A model that predicts whether each move is legal, and keeps the score without the product's code."""

    def __init__(self, table, chance, first):
        self.table, self.chance, self.rules = table, chance, table.game.rules
        self.first, self.seconds = first, table.game.setup.turn_seconds
        self.real_dice = table.game.seed is None
        self.columns = {seat.number: Column(seat.name) for seat in table.game.seats}
        self.written = []  # Each item is a turn's number, seat, category, dice and points.
        self.number, self.rolls, self.dice = 1, 0, None
        self.is_forfeited = False

    @property
    def seat(self):
        """Return the seat to move, which is the first in playing order with the fewest rounds behind it."""
        rounds = 13 if self.rules.id == "yahtzee" else 15
        due = [
            (len(c.categories) + c.missed, n < self.first, n)
            for n, c in self.columns.items()
            if not c.resigned and len(c.categories) < rounds
        ]
        return min(due)[-1] if due and not self.is_forfeited else None

    def attempt(self, is_legal, move, *args, **kwargs):
        code = error_of(move, *args, **kwargs)
        assert (code is None) == bool(is_legal), code
        return is_legal

    def somebody(self):
        return self.seat if self.chance.random() < 0.8 else self.chance.randint(1, len(self.columns) + 1)

    def some_dice(self):
        if self.chance.random() < 0.3:  # This is far more frequent than in real play, to exercise the joker.
            return (self.chance.randint(1, 6),) * 5
        return tuple(self.chance.choices(range(1, 7), k=5))

    def throw(self):
        by, told = self.somebody(), self.some_dice() if self.real_dice else None
        kept = tuple(self.chance.sample(self.dice or self.some_dice(), self.chance.randint(0, 5)))
        keep = None if self.real_dice else self.chance.choice([None, (), kept, kept, self.some_dice()[:2]])
        if self.real_dice or self.dice is None:
            may_keep = not keep
        else:
            may_keep = keep is not None and len(keep) < 5 and Counter(keep) <= Counter(self.dice)
        is_legal = by == self.seat and self.rolls < self.rules.rolls_per_turn and may_keep
        if self.attempt(is_legal, self.table.roll, by=by, keep=keep, dice=told):
            self.rolls, self.dice = self.rolls + 1, told or self.table.game.turn.dice
            assert Counter(keep) <= Counter(self.dice)

    def write(self):
        by, category = self.somebody(), self.chance.choice(list(LABELS))
        told = self.some_dice() if self.chance.random() < (0.5 if self.real_dice else 0.1) else None
        dice = told or self.dice
        is_legal = by == self.seat and (self.real_dice or not told) and category in self.options(dice)
        if self.attempt(is_legal, self.table.write, category, told, by=by):
            self.columns[by].late = 0
            self.enter(category, dice)

    def write_points(self):
        by, (category, points) = self.somebody(), self.some_points()
        if self.dice:
            points = self.chance.choice([points, self.options(self.dice).get(category, 0)])
            fits = self.options(self.dice).get(category) == points
        else:
            fits = (category, points) in payable(self.rules) and category not in self.columns[
                self.seat
            ].categories
        is_legal = self.real_dice and by == self.seat and fits
        if self.attempt(is_legal, self.table.write, category, by=by, points=points):
            self.enter(category, self.dice, points)

    def some_points(self):
        category, points = self.chance.choice(payable(self.rules))
        return category, self.chance.choice([points, points, points, 0, points + 1])

    def join_late(self):
        name, number = self.chance.choice("ABCDEF"), len(self.columns) + 1
        if number > 5:
            return
        if self.attempt(self.is_free(name), self.table.do, seating.join_late, name):
            self.columns[number] = Column(name, self.rounds_missed(number, self.seat))

    def rounds_missed(self, number, moving):
        """Return the rounds in which the turn has passed a latecomer's place, while this seat is moving."""
        column = self.columns[moving]
        has_passed = (number < self.first, number) < (moving < self.first, moving)
        return len(column.categories) + column.missed + has_passed

    def rename(self):
        seat, name = self.somebody(), self.chance.choice("ABCDEFabc")
        is_legal = seat in self.columns and self.is_free(name, but=seat)
        if self.attempt(is_legal, self.table.do, seating.rename, seat, name):
            self.columns[seat].name = name

    def is_free(self, name, but=None):
        return all(c.name.lower() != name.lower() for n, c in self.columns.items() if n != but)

    def time_out(self):
        if not self.seconds:
            return
        column = self.columns[self.seat]
        self.table.wait_until(self.table.game.turn.deadline)
        self.table.do(moves.time_out)
        dice = self.dice or next(e["dice"] for e in self.table.change.events[::-1] if e["type"] == "rolled")
        offered = self.options(dice)
        self.enter(next(category for category in offered if offered[category] == max(offered.values())), dice)
        column.late += 1
        if column.late == 3 and len(column.categories) < len(self.rules.categories):
            self.drop(column)

    def resign(self):
        seat = self.somebody()
        column = self.columns.get(seat)
        is_legal = column and not column.resigned and len(column.categories) < len(self.rules.categories)
        if self.attempt(is_legal, self.table.do, seating.leave, seat):
            self.drop(column)

    def undo(self):
        latest, seat, *_entry = self.written[-1] if self.written else (1, None)
        number = latest + self.chance.choice([-1, 0, 0, 1])
        is_legal = self.real_dice and seat and number == latest and not self.columns[seat].resigned
        if self.attempt(is_legal, self.table.undo, number):
            self.written.pop()
            self.columns[seat] = self.column_of(seat, self.written)
            for other, column in self.columns.items():
                if other != seat and not column.categories:
                    column.missed = self.rounds_missed(other, seat)
            self.open_turn(number)

    def correct(self):
        if not self.written:
            return
        slip = self.chance.choice(self.written)
        number, seat, own_category, *_entry = slip
        category = self.chance.choice([own_category, self.chance.choice(list(LABELS))])
        dice, points = self.chance.choice([(self.some_dice(), None), (None, self.some_points()[1])])
        right = number, seat, category, dice, points
        mended = [right if entry is slip else entry for entry in self.written]
        column = self.column_of(seat, mended)
        is_legal = self.real_dice and column
        if self.attempt(is_legal, self.table.correct, number, *right[2:]):
            self.written, self.columns[seat] = mended, column

    def change_clock(self):
        seconds = self.chance.choice([None, 10, 60])
        if self.attempt(not self.real_dice, self.table.do, seating.change_clock, seconds):
            self.seconds = seconds

    def column_of(self, seat, written):
        """Return the sheet that these turns give, or None if they are illegal."""
        column = replace(self.columns[seat], categories={}, extra=0)
        for category, dice, points in (entry[2:] for entry in written if entry[1] == seat):
            if dice:
                fits = category in plain_scorer.options(self.rules, column.categories, dice)
            else:
                fits = category not in column.categories and (category, points) in payable(self.rules)
            if not fits:
                return None
            self.fill(column, category, dice, points)
        return column

    def options(self, dice):
        return plain_scorer.options(self.rules, self.columns[self.seat].categories, dice) if dice else {}

    def enter(self, category, dice, points=None):
        self.written.append((self.number, self.seat, category, dice, points))
        self.fill(self.columns[self.seat], category, dice, points)
        self.open_turn(self.number + 1)

    def fill(self, column, category, dice, points):
        if dice is None:
            column.categories[category] = points
            return
        if self.rules.id == "yahtzee" and column.categories.get("five_of_a_kind") and min(dice) == max(dice):
            column.extra += 100
        column.categories[category] = plain_scorer.options(self.rules, column.categories, dice)[category]

    def drop(self, column):
        is_last = sum(not other.resigned for other in self.columns.values()) == 1
        if is_last and len(self.columns) > 1 and not 0 < len(column.categories) == column.late:
            self.is_forfeited = True
            return
        if self.columns[self.seat] is column:
            self.open_turn(self.number + 1)
        column.resigned = True

    def open_turn(self, number):
        self.number, self.rolls, self.dice = number, 0, None

    def totals(self):
        return {n: plain_scorer.total(self.rules, c.categories, c.extra) for n, c in self.columns.items()}

    def check(self):
        game, totals = self.table.game, self.totals()
        assert [(s.name, s.sheet, s.resigned, game.total(s)) for s in game.seats] == [
            (c.name, c.categories, c.resigned, totals[number]) for number, c in self.columns.items()
        ]
        if last := game.last_turn:
            number, seat, category, dice, _points = self.written[-1]
            assert (last.number, last.seat, last.category, last.dice) == (
                number,
                seat,
                category,
                dice and tuple(dice),
            )
            assert last.points == self.columns[seat].categories[category]
        else:
            assert not self.written or any(event["type"] == "undone" for event in self.table.change.events)
        assert (game.turn and game.turn.seat) == self.seat
        if turn := game.turn:
            assert (turn.number, turn.rolls, turn.dice) == (self.number, self.rolls, self.dice)
            assert turn.round == len(self.columns[self.seat].categories) + 1
            assert bool(turn.deadline) == bool(self.seconds)
            assert game.options() == self.options(self.dice)


@pytest.mark.parametrize("real_dice", [False, True], ids=["server dice", "real dice"])
@pytest.mark.parametrize("ruleset", RULE_SETS)
def test_only_legal_moves_are_made_every_game_ends_and_its_events_rebuild_it(ruleset, real_dice):
    seen = Counter()

    @settings(derandomize=True, deadline=None, database=None, max_examples=20, phases=[Phase.generate])
    @given(players=st.integers(1, 4), seed=st.binary(min_size=32, max_size=32), quitting=st.booleans())
    def play(players, seed, quitting):
        for event in play_and_check(ruleset, real_dice, players, seed, quitting):
            seen["without dice" if event.get("dice", ()) is None else event["type"]] += 1

    play()
    assert min(seen[kind] for kind in ["joined", "renamed", *["without dice"] * real_dice]) >= 3


def play_and_check(ruleset, real_dice, players, seed, quitting):
    """Play one game, and return its events."""
    chance = random.Random(seed)
    rules, seconds = chance.choice(RULE_SETS[ruleset]), None if real_dice else 30
    first = chance.choice([None, "random", chance.randint(1, players)])
    table = Table(
        *"ABCD"[:players],
        rules=rules,
        real_dice=real_dice,
        seconds=seconds,
        seed=seed.hex(),
        first_seat=first,
        adjustable_clock=not real_dice,
    )
    drawn = int.from_bytes(hmac.digest(seed, b"first", "sha256")) % players + 1
    referee = Referee(
        table, chance, (table.game.turn.seat if real_dice else drawn) if first == "random" else first or 1
    )
    attempts = [referee.throw, referee.write, referee.time_out, referee.undo, referee.resign]
    attempts += [
        referee.correct,
        referee.change_clock,
        referee.write_points,
        referee.join_late,
        referee.rename,
    ]
    for _ in range(5000):
        chance.choices(attempts, [40, 60, 8 if quitting else 1, 2, 0.7 * quitting, 3, 1, 10, 0.2, 1])[0]()
        referee.check()
        assert load_game(None, dump_game(table.game)) == table.game  # So a move can start from either.
        if chance.random() < 0.01:
            assert replay("game", table.game.seed, table.events, rules) == table.game
        if referee.seat is None:
            break

    game, events = table.game, table.events
    totals = {n: total for n, total in referee.totals().items() if not referee.columns[n].resigned}
    assert game.status == ("finished" if totals else "abandoned")
    assert game.winners() == [number for number in totals if totals[number] == max(totals.values())]
    assert game.forfeited == referee.is_forfeited
    assert game.forfeited or all(len(game.seat(number).sheet) == len(rules.categories) for number in totals)
    assert error_of(table.roll) == error_of(table.write, "chance") == "game_over"

    assert [event["seq"] for event in events] == list(range(1, game.version + 1))
    assert replay("game", game.seed, events, rules) == game
    verify_events(json.loads(json.dumps(serialize_game(game))), events)
    for content in (to_csv(game_grid(game, "hu"))[0], to_text(game, chance.choice(["en", "hu"])).encode()):
        assert [(c.name, c.sheet, c.total) for c in from_csv(rules, content)] == [
            (referee.columns[n].name, referee.columns[n].categories, total)
            for n, total in referee.totals().items()
        ]
    turns = turns_of(events, rules)
    assert [turn.number for turn in turns] == list(range(1, len(turns) + 1))
    assert all(len(turn.rolls) <= rules.rolls_per_turn for turn in turns)
    for seat in game.seats:
        written = [
            (turn.category, turn.points) for turn in turns if turn.seat == seat.number and turn.category
        ]
        assert written == list(seat.sheet.items())
    return events
