"""A rule set as arrays: each sheet's position in a value table, and where each way of scoring leads.

Only three things about a sheet affect its future. Two make up the *row*: a bit for each filled category, and
a bit for a five of a kind that earns joker bonuses. The third is *upper*, the upper total capped at its
target. An *entry* is a category together with the points scored in it.

A table has a place for every row. With `in_order` it has one only for each number of filled categories.
"""

from collections.abc import Iterable
from functools import cache
from typing import TypeVar

import numpy as np

from kockapoker.rules import sheet
from kockapoker.rules.categories import FIVE_OF_A_KIND, UPPER
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.scoring import SORTED_ROLLS, points, possible_points
from kockapoker.rules.sheet import Sheet
from kockapoker.solver.rolling import Floats, Indexes

Rows = TypeVar("Rows", int, Indexes)


class Layout:
    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.bits = {category: 1 << index for index, category in enumerate(rules.category_ids)}
        self.full = sum(self.bits.values())
        self.five_bit = self.bits.get(FIVE_OF_A_KIND, 0)
        self.scored_bit = self.full + 1 if rules.joker_bonus else 0
        self.max_upper = rules.upper_target if rules.upper_bonus else 0
        self.shape = (self.index(self.full + self.scored_bit) + 1, self.max_upper + 1)
        uppers = range(self.max_upper + 1)
        self.upper_bonus = [sum(sheet.bonuses(rules, {UPPER[0]: upper}, 0).values()) for upper in uppers]

        entries = [(name, score) for name in self.bits for score in sorted(possible_points(rules, name))]
        self.entries = entries
        self.entry = {entry: index for index, entry in enumerate(entries)}
        # This is the entry for each category and roll, ignoring jokers.
        self.entry_of = np.array(
            [[self.entry[name, points(rules, dice)[name]] for dice in SORTED_ROLLS] for name in self.bits]
        )
        self._category_bits = np.array([self.bits[category] for category, _ in entries])
        self._points = np.array([score for _, score in entries], dtype=float)
        # For each upper and entry, this is the offset from a row's start to the resulting flattened position.
        rows = np.array([self.row([category], score > 0) for category, score in entries])
        gains = np.array([sheet.upper_total({category: score}) for category, score in entries])
        self._steps = self.index(rows) * len(uppers) + np.minimum(np.add.outer(uppers, gains), self.max_upper)

        self._five_points = max(possible_points(rules, FIVE_OF_A_KIND)) if rules.joker else 0
        any_sheet = self.sheet_of(self.full)
        self.jokers = [t for t, dice in enumerate(SORTED_ROLLS) if sheet.is_joker(rules, any_sheet, dice)]

    def row(self, filled: Iterable[str], five_of_a_kind_scored: bool) -> int:
        row = sum(map(self.bits.__getitem__, filled))
        return row | self.scored_bit if five_of_a_kind_scored and row & self.five_bit else row

    def rows(self) -> Indexes:
        """Return the rows in the table's order, in which a fuller sheet comes later."""
        indexes = np.arange(self.shape[0])
        return (1 << indexes) - 1 if self.rules.in_order else indexes

    def index(self, row: Rows) -> Rows:
        """Return a row's place in the table."""
        if not self.rules.in_order:
            return row
        return row.bit_count() if isinstance(row, int) else np.bitwise_count(row).astype(np.intp)

    def closed(self, row: Rows) -> Rows:
        """Return the bits of the categories in which the next turn cannot be scored."""
        return ~(row + 1) if self.rules.in_order else row

    def sheet_of(self, row: int) -> Sheet:
        """Return a representative sheet, which allows the same moves as every sheet of this row."""
        filled = {category: 0 for category, bit in self.bits.items() if row & bit}
        if row & self.scored_bit:
            filled[FIVE_OF_A_KIND] = self._five_points
        return filled

    def entry_values(self, values: Floats, row: Rows, upper: int | Indexes) -> Floats:
        """Return each entry's points plus the expected points after it, or -inf if its category is closed.

        For many positions at once, `row` is a column vector and `upper` a flat one.
        """
        # Only a closed category can lead past the table's end, and its value is discarded.
        later = values.take(self._steps[upper] + self.index(row) * self.shape[1], mode="clip")
        return np.where(self._category_bits & self.closed(row), -np.inf, later + self._points)

    def offers(self, score_sheet: Sheet, roll: int) -> tuple[list[int], int]:
        """Return the entries that the rules allow for this roll, and the bonus that any of them earns."""
        dice = SORTED_ROLLS[roll]
        allowed = [self.entry[entry] for entry in sheet.options(self.rules, score_sheet, dice).items()]
        return allowed, sheet.joker_bonus(self.rules, score_sheet, dice)


@cache
def layout_of(rules: RuleSet) -> Layout:
    return Layout(rules)
