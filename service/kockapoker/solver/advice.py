"""The expected points of every legal move in a position."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from kockapoker.documents.coach import AdviceJson, MoveJson
from kockapoker.rules.categories import FIVE_OF_A_KIND, UPPER
from kockapoker.rules.dice import DICE, Dice
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.sheet import Sheet, upper_total
from kockapoker.rules.text import _
from kockapoker.solver import rolling
from kockapoker.solver.layout import Layout, layout_of
from kockapoker.solver.rolling import Floats
from kockapoker.solver.values import ValueTable

# Values are rounded so that floating-point noise cannot break ties. The promised precision is only 1e-6.
DECIMALS = 9


@dataclass(frozen=True)
class Position:
    filled: frozenset[str]
    upper_total: int = 0
    five_of_a_kind_scored: bool = False
    dice: Dice | None = None
    rolls_left: int = 0


def position_of(rules: RuleSet, sheet: Sheet, dice: Dice | None, rolls_left: int) -> Position:
    """Return a sheet's position, leaving out whatever earns no bonus under these rules."""
    upper = upper_total(sheet) if rules.upper_bonus else 0
    scored = bool(rules.joker_bonus and sheet.get(FIVE_OF_A_KIND))
    return Position(frozenset(sheet), upper, scored, dice, rolls_left)


def validated_position(rules: RuleSet, given: Mapping[str, Any]) -> Position:
    """Build a `Position` from a mapping of its fields. Refuse inconsistent or out-of-range values."""
    filled, dice = given.get("filled", frozenset()), given.get("dice")
    if dice and len(filled) == len(rules.categories):
        raise InvalidInput("filled", _("Every box is filled, so the dice cannot be scored. Leave one empty."))
    if rules.in_order and not set(filled) <= set(rules.category_ids[: len(filled)]):
        reason = _("The boxes are filled from top to bottom. List the first ones, with no gap.")
        raise InvalidInput("filled", reason)
    max_rolls = rules.rolls_per_turn - bool(dice)
    rolls_left = given.get("rolls_left", max_rolls)
    if not dice and rolls_left != max_rolls:
        raise InvalidInput(
            "rolls_left", _("This can only be lowered after a throw. Send 'dice' too, or leave this out.")
        )
    if rolls_left > max_rolls:
        reason = _("Give a whole number from {minimum} to {maximum}.", minimum=0, maximum=max_rolls)
        raise InvalidInput("rolls_left", reason)
    max_upper = sum(DICE * face for face, category in enumerate(UPPER, 1) if category in filled)
    if given.get("upper_total", 0) > max_upper:
        reason = _(
            "The upper boxes listed in 'filled' total at most {maximum}. Lower this, or add the missing "
            "boxes.",
            maximum=max_upper,
        )
        raise InvalidInput("upper_total", reason)
    if given.get("five_of_a_kind_scored") and FIVE_OF_A_KIND not in filled:
        raise InvalidInput(
            "five_of_a_kind_scored", _("This needs the five_of_a_kind box to be filled. List it in 'filled'.")
        )
    return Position(
        filled, given.get("upper_total", 0), given.get("five_of_a_kind_scored", False), dice, rolls_left
    )


def advise(table: ValueTable, position: Position, limit: int | None = None) -> AdviceJson:
    """Return the legal moves, best first.

    On a tie, `score` moves come first in sheet order, followed by `keep` moves with the fewest dice first.
    """
    layout = layout_of(table.rules)
    row = layout.row(position.filled, position.five_of_a_kind_scored)
    upper = min(position.upper_total, layout.max_upper)
    earned_upper_bonus = layout.upper_bonus[upper]
    if position.dice is None or row & layout.full == layout.full:
        value = table.values.item(layout.index(row), upper) - earned_upper_bonus
        return {"expected_points": round(value, DECIMALS), "moves": []}

    roll = rolling.ROLL_INDEX[tuple(sorted(position.dice))]
    score_sheet = layout.sheet_of(row)
    entries = layout.entry_values(table.values, row, upper)
    allowed, bonus = layout.offers(score_sheet, roll)
    values = entries.take(allowed) + bonus
    keeps: list[int] = []
    if position.rolls_left:
        keeps = rolling.KEEPS_OF[roll].tolist()
        of_keeps = _keep_values(layout, score_sheet, entries, position.rolls_left)
        values = np.concatenate((values, of_keeps.take(rolling.KEEPS_OF[roll])))

    losses = (values.max() - values).round(DECIMALS)
    order = losses.argsort(kind="stable").tolist()
    # `abs` stops rounding error from turning 0.0 into -0.0.
    expected = abs(values - earned_upper_bonus).round(DECIMALS).tolist()
    loss = losses.tolist()
    moves: list[MoveJson] = []
    for i in order[:limit]:
        if i < len(allowed):
            category, points = layout.entries[allowed[i]]
            moves.append(
                MoveJson(
                    action="score",
                    category=category,
                    points=points,
                    expected_points=expected[i],
                    loss=loss[i],
                )
            )
        else:
            keep = list(rolling.KEEPS[keeps[i - len(allowed)]])
            moves.append(MoveJson(action="keep", keep=keep, expected_points=expected[i], loss=loss[i]))
    return {"expected_points": expected[order[0]], "moves": moves}


def _keep_values(layout: Layout, score_sheet: Sheet, entries: Floats, rolls_left: int) -> Floats:
    scored = entries.take(layout.entry_of).max(axis=0)
    if layout.jokers and FIVE_OF_A_KIND in score_sheet:
        values = entries.tolist()
        for roll in layout.jokers:
            allowed, bonus = layout.offers(score_sheet, roll)
            scored[roll] = max(map(values.__getitem__, allowed)) + bonus
    keeps = rolling.keep_values(scored)
    for _roll in range(rolls_left - 1):
        keeps = rolling.keep_values(np.maximum(scored, rolling.best_keeps(keeps)))
    return keeps
