"""One player's score sheet: what may be scored on it, and its totals."""

from collections.abc import Mapping, Sequence

from kockapoker.rules.categories import FIVE_OF_A_KIND, UPPER
from kockapoker.rules.dice import FACES, Dice
from kockapoker.rules.rulesets import FREE, RuleSet
from kockapoker.rules.scoring import points, points_as_joker, possible_points

Sheet = Mapping[str, int]  # A sheet has the filled categories only. A category with 0 points is filled too.

UPPER_BONUS = "upper"
JOKER_BONUS = "extra_five_of_a_kind"


def is_joker(rules: RuleSet, sheet: Sheet, dice: Dice) -> bool:
    return rules.joker is not None and FIVE_OF_A_KIND in sheet and len(set(dice)) == 1


def open_categories(rules: RuleSet, sheet: Sheet) -> list[str]:
    """Return the categories in which the next turn may be scored, unless its dice are a joker."""
    empty = [category for category in rules.category_ids if category not in sheet]
    return empty[:1] if rules.in_order else empty


def options(rules: RuleSet, sheet: Sheet, dice: Dice) -> dict[str, int]:
    """Return every category in which these dice may be scored, with its points, in sheet order."""
    empty = {category: value for category, value in points(rules, dice).items() if category not in sheet}
    if rules.in_order:
        return {category: empty[category] for category in open_categories(rules, sheet)}
    if not is_joker(rules, sheet, dice):
        return empty
    own_category = UPPER[dice[0] - 1]
    if own_category in empty:
        return empty if rules.joker == FREE else {own_category: empty[own_category]}
    lower = {name: value for name, value in points_as_joker(rules, dice[0]).items() if name in empty}
    return empty | lower if rules.joker == FREE else lower or empty


def highest_scoring(offered: Mapping[str, int]) -> str:
    """Return the category with the most points. A tie goes to the first in sheet order."""
    return max(offered, key=offered.__getitem__)


def joker_bonus(rules: RuleSet, sheet: Sheet, dice: Dice | None) -> int:
    """Return the bonus that these dice earn on top of their category's points."""
    return rules.joker_bonus if dice and is_joker(rules, sheet, dice) and sheet[FIVE_OF_A_KIND] else 0


def option_bonuses(rules: RuleSet, sheet: Sheet, dice: Dice) -> dict[str, int]:
    extra, before = joker_bonus(rules, sheet, dice), total(rules, sheet, 0)
    earned = {
        category: total(rules, {**sheet, category: value}, extra) - before - value
        for category, value in options(rules, sheet, dice).items()
    }
    return {category: bonus for category, bonus in earned.items() if bonus}


def upper_total(sheet: Sheet) -> int:
    return sum(sheet.get(category, 0) for category in UPPER)


def bonuses(rules: RuleSet, sheet: Sheet, joker_points: int) -> dict[str, int]:
    """Return the points of every bonus in the rule set, with 0 for a bonus that is not earned."""
    earned = {}
    if rules.upper_bonus:
        earned[UPPER_BONUS] = rules.upper_bonus if upper_total(sheet) >= rules.upper_target else 0
    if rules.joker_bonus:
        earned[JOKER_BONUS] = joker_points
    return earned


def total(rules: RuleSet, sheet: Sheet, joker_points: int) -> int:
    return add_up(sheet, bonuses(rules, sheet, joker_points))


def add_up(sheet: Sheet, earned: Mapping[str, int]) -> int:
    return sum(sheet.values()) + sum(earned.values())


def highest_total(rules: RuleSet) -> int:
    """Return the total of a perfect sheet. With a joker, five equal dice come first, then ones to sixes."""
    best = {category: max(possible_points(rules, category)) for category in rules.category_ids}
    for category in best.keys() - {FIVE_OF_A_KIND} if rules.joker else ():
        as_joker = max(points_as_joker(rules, face).get(category, best[category]) for face in FACES)
        best[category] = max(best[category], as_joker + rules.joker_bonus)
    return sum(best.values()) + rules.upper_bonus


def ranks(totals: Sequence[int | None]) -> list[int | None]:
    """Rank the totals. Equal totals share a rank (1, 1, 3), and a total of None gets no rank."""
    ranked = sorted((points for points in totals if points is not None), reverse=True)
    return [None if points is None else ranked.index(points) + 1 for points in totals]
