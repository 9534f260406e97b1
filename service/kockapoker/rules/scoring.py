"""What five dice pay, with no sheet in sight."""

from collections.abc import Mapping
from functools import cache
from itertools import combinations_with_replacement
from types import MappingProxyType

from kockapoker.rules.dice import DICE, FACES, Dice
from kockapoker.rules.rulesets import Box, RuleSet

SORTED_THROWS: tuple[Dice, ...] = tuple(combinations_with_replacement(FACES, DICE))


def points(rules: RuleSet, dice: Dice) -> Mapping[str, int]:
    """Every box's points, in sheet order."""
    return _points(rules, tuple(sorted(dice)))


def working(rules: RuleSet, dice: Dice) -> dict[str, str]:
    """Every box's sum spelled out, as a child would write it: "2 + 2 = 4"."""
    ordered = tuple(sorted(dice))
    return {box.id: _working(box, box.pattern(ordered)) for box in rules.boxes}


@cache
def possible_points(rules: RuleSet, category: str) -> frozenset[int]:
    return frozenset(_points(rules, dice)[category] for dice in SORTED_THROWS)


@cache
def _points(rules: RuleSet, dice: Dice) -> Mapping[str, int]:
    return MappingProxyType({box.id: _pay(box, box.pattern(dice)) for box in rules.boxes})


def _pay(box: Box, counted: Dice) -> int:
    return box.pays if counted and box.pays else sum(counted)


def _working(box: Box, counted: Dice) -> str:
    if counted and box.pays:
        return f"{', '.join(map(str, counted))} → {box.pays}"
    if len(counted) < 2:
        return str(sum(counted))
    return f"{' + '.join(map(str, counted))} = {sum(counted)}"
