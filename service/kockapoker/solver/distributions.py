"""The distribution of the points that the coach's play adds to each sheet, by backward induction.

This only works for rules without bonuses, where a sheet's future depends only on its filled categories.
"""

from functools import cache

import numpy as np

from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.scoring import SORTED_ROLLS, possible_points
from kockapoker.solver import rolling
from kockapoker.solver.advice import DECIMALS, Position
from kockapoker.solver.layout import layout_of
from kockapoker.solver.rolling import Floats, Indexes
from kockapoker.solver.values import Progress, ValueTable

_SHEETS_PER_BATCH = 32
_ROLLS = np.arange(len(SORTED_ROLLS))
_TIE = 0.5 * 10**-DECIMALS  # The advice rounds a smaller loss to 0.
# For each roll, this lists its moves in the advice's order: scoring it, then its keeps, padded by repeating
# the last. Each move is an index into the values of all rolls followed by the values of all keeps.
_MAX_KEEPS = max(map(len, rolling.KEEPS_OF))
_MOVES = np.array(
    [
        [roll, *len(_ROLLS) + np.pad(keeps, (0, _MAX_KEEPS - len(keeps)), "edge")]
        for roll, keeps in enumerate(rolling.KEEPS_OF)
    ]
).T.copy()


def has_distributions(rules: RuleSet) -> bool:
    return not (rules.upper_bonus or rules.joker)


@cache
def row_starts(rules: RuleSet) -> list[int]:
    """Return each row's offset. A row is only as long as its sheet's maximum gain, which halves the table."""
    layout = layout_of(rules)
    rows = layout.rows()
    lengths = np.ones_like(rows)
    for category, bit in layout.bits.items():
        lengths[rows & bit == 0] += max(possible_points(rules, category))
    return [0, *lengths.cumsum().tolist()]


class Distributions:
    """The distributions of a rule set.

    In each array, index n has the probability of exactly n more points.
    """

    def __init__(self, table: ValueTable, chances: Floats) -> None:
        self.table, self.chances = table, chances
        self._layout, self._starts = layout_of(table.rules), row_starts(table.rules)
        self._max_points = [max(possible_points(table.rules, category)) for category in self._layout.bits]
        ids = table.rules.category_ids
        self._categories = np.array([ids.index(category) for category, _points in self._layout.entries])
        self._points = np.array([points for _category, points in self._layout.entries])

    def of(self, position: Position) -> Floats:
        row = self._layout.row(position.filled, False)
        if position.dice is None:
            return self._row(row)
        rolls = np.zeros(len(_ROLLS))
        rolls[rolling.ROLL_INDEX[tuple(sorted(position.dice))]] = 1
        return self._after(row, self._endings(np.array([row]), rolls[None], position.rolls_left)[0])

    @classmethod
    def solve(cls, table: ValueTable, progress: Progress | None = None) -> "Distributions":
        result = cls(table, np.zeros(row_starts(table.rules)[-1]))
        full = result._layout.full
        result._row(full)[0] = 1
        fullest_first = result._layout.rows()[-2::-1]
        for done in range(0, len(fullest_first), _SHEETS_PER_BATCH):
            rows = fullest_first[done : done + _SHEETS_PER_BATCH]
            first_rolls = np.tile(rolling.FIRST_ROLL, (len(rows), 1))
            endings = result._endings(rows, first_rolls, table.rules.rolls_per_turn - 1)
            for row, ending in zip(rows.tolist(), endings, strict=True):
                result._row(row)[:] = result._after(row, ending)
            if progress:
                progress(done + len(rows), len(fullest_first))
        return result

    def _row(self, row: int) -> Floats:
        index = self._layout.index(row)
        return self.chances[self._starts[index] : self._starts[index + 1]]

    def _endings(self, rows: Indexes, rolls: Floats, rolls_left: int) -> Floats:
        """Return, for each sheet, the probability of each category and score that the turn can end in."""
        layout = self._layout
        entries = layout.entry_values(self.table.values, rows[:, None], 0)
        scored, best_entries = _first_best(entries, layout.entry_of)
        values, best_moves = scored, []
        for _roll in range(rolls_left):
            keeps = np.einsum("sr,kr->sk", values, rolling.TRANSITIONS)
            values, moves = _first_best(np.hstack((scored, keeps)), _MOVES)
            best_moves.append(moves)

        written = np.zeros_like(rolls)
        for moves in reversed(best_moves):
            played = _add_up(rolls, moves, len(_ROLLS) + len(rolling.KEEPS))
            written += played[:, : len(_ROLLS)]
            rolls = np.einsum("sk,kr->sr", played[:, len(_ROLLS) :], rolling.TRANSITIONS)
        endings = np.zeros((len(rows), len(layout.bits), max(self._max_points) + 1))
        endings[:, self._categories, self._points] = _add_up(
            written + rolls, best_entries, len(layout.entries)
        )
        return endings

    def _after(self, row: int, ending: Floats) -> Floats:
        """Return the distribution of this turn's points plus those of the sheet that results."""
        chances = np.zeros(len(self._row(row)))
        closed = self._layout.closed(row)
        for bit, max_points, points in zip(self._layout.bits.values(), self._max_points, ending, strict=True):
            if not closed & bit:
                chances += np.convolve(points[: max_points + 1], self._row(row | bit))
        return chances


def _first_best(values: Floats, choices: Indexes) -> tuple[Floats, Indexes]:
    """Return the best value in each roll's `choices`, and the first choice that has it, for each sheet."""
    offered = values.take(choices, axis=1)
    best = offered.max(axis=1)
    return best, choices[(offered >= best[:, None] - _TIE).argmax(axis=1), _ROLLS]


def _add_up(chances: Floats, choices: Indexes, width: int) -> Floats:
    """Return, for each sheet and choice, the total probability of the rolls that lead to it."""
    indexes = choices + width * np.arange(len(choices))[:, None]
    sums = np.bincount(indexes.ravel(), chances.ravel(), width * len(choices))
    return np.asarray(sums, dtype=float).reshape(-1, width)
