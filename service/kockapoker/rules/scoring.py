"""The points that five dice score, independent of any score sheet."""

from collections.abc import Mapping
from functools import cache
from itertools import combinations_with_replacement
from types import MappingProxyType

from kockapoker.rules.dice import DICE, FACES, Dice
from kockapoker.rules.rulesets import Category, RuleSet

SORTED_ROLLS: tuple[Dice, ...] = tuple(combinations_with_replacement(FACES, DICE))


def points(rules: RuleSet, dice: Dice) -> Mapping[str, int]:
    """Return every category's points, in sheet order."""
    return _points(rules, tuple(sorted(dice)))


def working(rules: RuleSet, dice: Dice) -> dict[str, str]:
    """Return every category's calculation as a child would write it, such as "2 + 2 = 4"."""
    ordered = tuple(sorted(dice))
    return {category.id: _working(category, category.pattern(ordered)) for category in rules.categories}


@cache
def possible_points(rules: RuleSet, category: str) -> frozenset[int]:
    return frozenset(_points(rules, dice)[category] for dice in SORTED_ROLLS)


@cache
def _points(rules: RuleSet, dice: Dice) -> Mapping[str, int]:
    return MappingProxyType(
        {category.id: _category_points(category, category.pattern(dice)) for category in rules.categories}
    )


def _category_points(category: Category, counted: Dice) -> int:
    return category.fixed_points if counted and category.fixed_points else sum(counted)


def _working(category: Category, counted: Dice) -> str:
    if counted and category.fixed_points:
        return f"{', '.join(map(str, counted))} → {category.fixed_points}"
    if len(counted) < 2:
        return str(sum(counted))
    return f"{' + '.join(map(str, counted))} = {sum(counted)}"
