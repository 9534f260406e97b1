"""A slow solver that can be checked by reading: real sheets, every way the dice can fall, no arrays."""

from collections import Counter
from functools import cache
from itertools import combinations, product

from kockapoker.rules import sheet


@cache
def falls(count):
    seen = Counter(tuple(sorted(dice)) for dice in product(range(1, 7), repeat=count))
    return [(dice, times / 6**count) for dice, times in seen.items()]


@cache
def keeps_of(dice):
    return {kept for size in range(5) for kept in combinations(dice, size)}


def solver_for(rules):
    """Return `before_turn(column)` and `moves(column, dice, rolls_left)`. A column is a set of items."""

    @cache
    def before_turn(column):
        return 0 if len(column) == len(rules.categories) else keeping(column, (), rules.rolls_per_turn)

    @cache
    def keeping(column, kept, rolls_left):
        return sum(
            chance * best(column, tuple(sorted(kept + new)), rolls_left - 1)
            for new, chance in falls(5 - len(kept))
        )

    @cache
    def best(column, dice, rolls_left):
        return max(moves(column, dice, rolls_left).values())

    @cache
    def writing(column, category, points):
        after = column | {(category, points)}
        return sheet.total(rules, dict(after), 0) - sheet.total(rules, dict(column), 0) + before_turn(after)

    def moves(column, dice, rolls_left):
        written = dict(column)
        bonus = sheet.joker_bonus(rules, written, dice)
        worth = {
            category: bonus + writing(column, category, points)
            for category, points in sheet.options(rules, written, dice).items()
        }
        if rolls_left:
            worth |= {kept: keeping(column, kept, rolls_left) for kept in keeps_of(tuple(sorted(dice)))}
        return worth

    return before_turn, moves
