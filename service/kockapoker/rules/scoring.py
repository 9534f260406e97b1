"""The points that five dice score, independent of any score sheet."""

from collections.abc import Mapping
from functools import cache
from itertools import combinations_with_replacement
from types import MappingProxyType

from kockapoker.rules.categories import UPPER
from kockapoker.rules.dice import DICE, FACES, Dice
from kockapoker.rules.patterns import Category
from kockapoker.rules.rulesets import RuleSet

SORTED_ROLLS: tuple[Dice, ...] = tuple(combinations_with_replacement(FACES, DICE))


def points(rules: RuleSet, dice: Dice) -> Mapping[str, int]:
    """Return every category's points, in sheet order."""
    return _points(rules, tuple(sorted(dice)))


def counted(rules: RuleSet, dice: Dice) -> dict[str, Dice]:
    """Return the dice that count in every category, sorted."""
    ordered = tuple(sorted(dice))
    return {category.id: category.counted(ordered) for category in rules.categories}


def working(rules: RuleSet, dice: Dice) -> dict[str, str]:
    """Return every category's calculation as a child would write it, such as "2 + 2 = 4"."""
    by_category = counted(rules, dice)
    return {category.id: _working(category, by_category[category.id]) for category in rules.categories}


@cache
def points_as_joker(rules: RuleSet, face: int) -> Mapping[str, int]:
    """Return what five dice of this face score as a joker in each lower category, in sheet order."""
    lower = (category for category in rules.categories if rules.joker and category.id not in UPPER)
    return MappingProxyType(
        {category.id: category.points((face,) * DICE, as_joker=True) for category in lower}
    )


@cache
def possible_points(rules: RuleSet, category: str) -> frozenset[int]:
    offers = [
        *(_points(rules, dice) for dice in SORTED_ROLLS),
        *(points_as_joker(rules, face) for face in FACES),
    ]
    return frozenset(offered[category] for offered in offers if category in offered)


@cache
def usual_points(rules: RuleSet, category: str) -> frozenset[int]:
    """Return what a box can hold without a joker. Any box can be crossed out with 0."""
    return frozenset({0, *(_points(rules, dice)[category] for dice in SORTED_ROLLS)})


def scores_alike(first: RuleSet, second: RuleSet) -> bool:
    """Return whether two rule sets have the same throws, order of categories and scoring."""

    def facts(rules: RuleSet) -> object:
        return (
            (rules.rolls_per_turn, rules.upper_bonus, rules.upper_target, rules.joker, rules.joker_bonus),
            rules.in_order,
            [list(_points(rules, dice).items()) for dice in SORTED_ROLLS],
            [dict(points_as_joker(rules, face)) for face in FACES],
        )

    return facts(first) == facts(second)


@cache
def _points(rules: RuleSet, dice: Dice) -> Mapping[str, int]:
    return MappingProxyType({category.id: category.points(dice) for category in rules.categories})


def _working(category: Category, faces: Dice) -> str:
    if faces and category.fixed_points:
        return f"{', '.join(map(str, faces))} → {category.fixed_points + category.plus}"
    terms = [*faces, category.plus] if faces and category.plus else faces
    return f"{' + '.join(map(str, terms))} = {sum(terms)}" if len(terms) > 1 else str(sum(terms))
