"""Computing the expected value of every sheet by backward induction, from the full sheet to the empty one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kockapoker.rules.categories import UPPER
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.scoring import SORTED_ROLLS, possible_points
from kockapoker.solver import rolling
from kockapoker.solver.layout import Layout, layout_of
from kockapoker.solver.rolling import Floats, Indexes

Progress = Callable[[int, int], None]  # The arguments are the work done and the total work.

# A batch is large enough to hide numpy's overhead, and small enough to stay in the CPU's cache.
_POSITIONS_PER_BATCH = 192


@dataclass(frozen=True, eq=False)
class ValueTable:
    """`values[index, upper]` is the expected gain of best play before a turn. The upper bonus comes last."""

    rules: RuleSet
    values: Floats


def solve(rules: RuleSet, progress: Progress | None = None) -> ValueTable:
    layout = layout_of(rules)
    values = np.zeros(layout.shape)
    values[[layout.index(layout.full), layout.index(layout.full | layout.scored_bit)]] = layout.upper_bonus

    rows = layout.rows()
    rows = rows[(rows & layout.scored_bit == 0) | (rows & layout.five_bit > 0)]
    filled = np.bitwise_count(rows & layout.full)
    reachable = _bonus_is_reachable(layout, rows)
    done, total = 0, int(reachable[filled < len(layout.bits)].sum())

    for count in reversed(range(len(layout.bits))):
        level, wanted = rows[filled == count], reachable[filled == count]
        places = layout.index(level)
        joker_entries, joker_bonuses = _jokers(layout, level)
        indexes, uppers = np.nonzero(wanted)
        for start in range(0, len(indexes), _POSITIONS_PER_BATCH):
            batch = slice(start, start + _POSITIONS_PER_BATCH)
            index, upper = indexes[batch], uppers[batch]
            values[places[index], upper] = _turn(
                layout, values, level[index], upper, joker_entries[index], joker_bonuses[index]
            )
            done += len(index)
            if progress:
                progress(done, total)
        # An unreachable bonus leads to the same choices as one that is already earned.
        values[places] = np.where(wanted, values[places], values[places, -1:] - layout.upper_bonus[-1])

    values.flags.writeable = False
    return ValueTable(rules, values)


def _bonus_is_reachable(layout: Layout, rows: Indexes) -> NDArray[np.bool]:
    """Return, for each row and upper total, whether the upper bonus is earned or still reachable."""
    to_come = np.zeros_like(rows)
    for category in layout.bits.keys() & UPPER:
        to_come[rows & layout.bits[category] == 0] += max(possible_points(layout.rules, category))
    return np.greater_equal.outer(to_come, np.arange(layout.max_upper, -1, -1))


def _jokers(layout: Layout, rows: Indexes) -> tuple[Indexes, Floats]:
    """Return, for each row and joker roll, the allowed entries (padded by repetition) and the bonus."""
    entries = np.zeros((len(rows), len(layout.jokers), len(layout.bits)), dtype=np.intp)
    bonuses = np.zeros(entries.shape[:2])
    for index, row in enumerate(rows.tolist() if layout.jokers else []):
        score_sheet = layout.sheet_of(row)
        for joker, roll in enumerate(layout.jokers):
            allowed, bonuses[index, joker] = layout.offers(score_sheet, roll)
            entries[index, joker] = allowed + allowed[:1] * (len(layout.bits) - len(allowed))
    return entries, bonuses


def _turn(
    layout: Layout,
    values: Floats,
    row: Indexes,
    upper: Indexes,
    joker_entries: Indexes,
    joker_bonuses: Floats,
) -> Floats:
    """Return the values of these positions before their first roll, given those of all fuller sheets."""
    entries = layout.entry_values(values, row[:, None], upper).T.copy()
    rolls = np.full((len(SORTED_ROLLS), len(row)), -np.inf)
    closed_in_all = np.bitwise_and.reduce(layout.closed(row))
    for bit, entry_of_roll in zip(layout.bits.values(), layout.entry_of, strict=True):
        if not closed_in_all & bit:
            np.maximum(rolls, entries.take(entry_of_roll, axis=0), out=rolls)
    if layout.jokers:
        rolls[layout.jokers] = entries[joker_entries.T, np.arange(len(row))].max(axis=0) + joker_bonuses.T
    for _ in range(layout.rules.rolls_per_turn - 1):
        rolling.allow_a_reroll(rolls)
    return rolling.before_rolling(rolls)
