"""Backward induction: the worth of every sheet, from the full one back to the empty one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kockapoker.rules.categories import FIVE_OF_A_KIND, UPPER
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.scoring import SORTED_ROLLS, possible_points
from kockapoker.solver import rolling
from kockapoker.solver.layout import Layout, layout_of
from kockapoker.solver.rolling import Floats, Indexes

Progress = Callable[[int, int], None]  # done, total

_AT_ONCE = 192  # positions: enough to hide numpy's overhead, few enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class ValueTable:
    """`values[row, upper]` is what best play still adds before a turn, the upper bonus being paid last."""

    rules: RuleSet
    values: Floats


def solve(rules: RuleSet, progress: Progress | None = None) -> ValueTable:
    layout = layout_of(rules)
    values = np.zeros(layout.shape)
    values[[layout.full, layout.full | layout.scored_bit]] = layout.upper_bonus

    rows = np.arange(layout.shape[0])
    rows = rows[(rows & layout.scored_bit == 0) | (rows & layout.bits[FIVE_OF_A_KIND] > 0)]
    filled = np.bitwise_count(rows & layout.full)
    hopeful = _hopeful(layout, rows)
    done, total = 0, int(hopeful[filled < len(layout.bits)].sum())

    for count in reversed(range(len(layout.bits))):
        level, wanted = rows[filled == count], hopeful[filled == count]
        joker_entries, joker_bonuses = _jokers(layout, level)
        places, uppers = np.nonzero(wanted)
        for start in range(0, len(places), _AT_ONCE):
            place, upper = places[start : start + _AT_ONCE], uppers[start : start + _AT_ONCE]
            row = level[place]
            values[row, upper] = _turn(layout, values, row, upper, joker_entries[place], joker_bonuses[place])
            done += len(place)
            if progress:
                progress(done, total)
        # A bonus that is out of reach leaves the same choices as one that is won.
        values[level] = np.where(wanted, values[level], values[level, -1:] - layout.upper_bonus[-1])

    values.flags.writeable = False
    return ValueTable(rules, values)


def _hopeful(layout: Layout, rows: Indexes) -> NDArray[np.bool]:
    """By row and upper: whether the upper bonus is won, or still can be."""
    to_come = np.zeros_like(rows)
    for category in layout.bits.keys() & UPPER:
        to_come[rows & layout.bits[category] == 0] += max(possible_points(layout.rules, category))
    return np.greater_equal.outer(to_come, np.arange(layout.max_upper, -1, -1))


def _jokers(layout: Layout, rows: Indexes) -> tuple[Indexes, Floats]:
    """By row and joker roll: the entries allowed, repeated up to one length, and the bonus."""
    entries = np.zeros((len(rows), len(layout.jokers), len(layout.bits)), dtype=np.intp)
    bonuses = np.zeros(entries.shape[:2])
    for place, row in enumerate(rows.tolist() if layout.jokers else []):
        column = layout.sheet_of(row)
        for joker, roll in enumerate(layout.jokers):
            allowed, bonuses[place, joker] = layout.offers(column, roll)
            entries[place, joker] = allowed + allowed[:1] * (len(layout.bits) - len(allowed))
    return entries, bonuses


def _turn(
    layout: Layout,
    values: Floats,
    row: Indexes,
    upper: Indexes,
    joker_entries: Indexes,
    joker_bonuses: Floats,
) -> Floats:
    """The worth of these positions before their first roll, given that of all fuller sheets."""
    entries = layout.worth_of_entries(values, row[:, None], upper).T.copy()
    rolls = np.full((len(SORTED_ROLLS), len(row)), -np.inf)
    filled_in_all = np.bitwise_and.reduce(row)
    for bit, entry_of_roll in zip(layout.bits.values(), layout.entry_of, strict=True):
        if not filled_in_all & bit:
            np.maximum(rolls, entries.take(entry_of_roll, axis=0), out=rolls)
    if layout.jokers:
        rolls[layout.jokers] = entries[joker_entries.T, np.arange(len(row))].max(axis=0) + joker_bonuses.T
    for _ in range(layout.rules.rolls_per_turn - 1):
        rolling.allow_a_reroll(rolls)
    return rolling.before_rolling(rolls)
