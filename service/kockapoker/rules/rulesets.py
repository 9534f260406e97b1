"""The rule sets, defined as data."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product
from typing import Any

from kockapoker.rules import patterns
from kockapoker.rules.categories import EXAMPLES, IF_ZERO, LABELS, UPPER, find_category
from kockapoker.rules.dice import Dice
from kockapoker.rules.patterns import Pattern, all_dice_if, either, of_a_kind, run
from kockapoker.rules.spelling import normalize, whole_number
from kockapoker.rules.text import InvalidValue, LabelList, Text, _, quoted


@dataclass(frozen=True)
class HouseRules:
    rolls_per_turn: int = 2
    four_as_two_pairs: bool = False
    five_as_full_house: bool = False


@dataclass(frozen=True)
class Category:
    id: str
    pattern: Pattern
    description: Text
    fixed_points: int | None = None  # If this is None, the category scores the sum of the dice that count.
    own_label: Text | None = None
    own_if_zero: Text | None = None

    @property
    def label(self) -> Text:
        return self.own_label or LABELS[self.id]

    @property
    def if_zero(self) -> Text:
        """The explanation, for a child, of why dice that don't match score 0."""
        if self.id in UPPER:
            return _("No die shows a {face}, so it is 0.", face=UPPER.index(self.id) + 1)
        return self.own_if_zero or IF_ZERO[self.id]


@dataclass(frozen=True, eq=False)
class RuleSet:
    """A variant of the game. Get one from `rules_for`, which returns the same object for the same rules."""

    id: str
    name: str
    rolls_per_turn: int
    categories: tuple[Category, ...]
    upper_bonus: int = 0
    upper_target: int = 63
    # If this is above 0, five equal dice are a forced joker once their category is filled.
    joker_bonus: int = 0
    house_rules: HouseRules | None = None

    @cached_property
    def category_ids(self) -> tuple[str, ...]:
        return tuple(category.id for category in self.categories)


def _in_order(order: str, *own: Category) -> tuple[Category, ...]:
    """Return the upper categories, then the lower ones in `order`. Those not in `own` are Kockapóker's."""
    by_id = {category.id: category for category in (*_CATEGORIES, *own)}
    return tuple(by_id[name] for name in (*UPPER, *order.split()))


_CATEGORIES = (
    Category("ones", patterns.showing(1), _("Add up the ones")),
    Category("twos", patterns.showing(2), _("Add up the twos")),
    Category("threes", patterns.showing(3), _("Add up the threes")),
    Category("fours", patterns.showing(4), _("Add up the fours")),
    Category("fives", patterns.showing(5), _("Add up the fives")),
    Category("sixes", patterns.showing(6), _("Add up the sixes")),
    Category("one_pair", of_a_kind(2), _("Two equal dice: add up the two")),
    Category("two_pairs", patterns.two_pairs, _("Two different pairs: add up the four")),
    Category("three_of_a_kind", of_a_kind(3), _("Three equal dice: add up the three")),
    Category("four_of_a_kind", of_a_kind(4), _("Four equal dice: add up the four")),
    Category("five_of_a_kind", of_a_kind(5), _("Five equal dice: 50 points"), fixed_points=50),
    Category(
        "small_straight", run((3, 4, 5, 6), (2, 3, 4, 5), (1, 2, 3, 4)), _("Four in a row: 30 points"), 30
    ),
    Category(
        "large_straight",
        run((2, 3, 4, 5, 6), (1, 2, 3, 4, 5)),
        _("Five in a row: 40 points"),
        fixed_points=40,
    ),
    Category("full_house", patterns.full_house, _("A pair and three of a kind: 25 points"), fixed_points=25),
    Category("chance", patterns.anything, _("Any dice: add up all five")),
)

KOCKAPOKER = RuleSet("kockapoker", "Kockapóker", 2, _CATEGORIES, house_rules=HouseRules())

YATZY = RuleSet(
    "yatzy",
    "Yatzy",
    3,
    _in_order(
        "one_pair two_pairs three_of_a_kind four_of_a_kind small_straight large_straight full_house chance "
        "five_of_a_kind",
        Category(
            "small_straight",
            run((1, 2, 3, 4, 5)),
            _("1, 2, 3, 4, 5: 15 points"),
            fixed_points=15,
            own_if_zero=_("These are not 1, 2, 3, 4, 5, so it is 0."),
        ),
        Category(
            "large_straight",
            run((2, 3, 4, 5, 6)),
            _("2, 3, 4, 5, 6: 20 points"),
            fixed_points=20,
            own_if_zero=_("These are not 2, 3, 4, 5, 6, so it is 0."),
        ),
        Category("full_house", patterns.full_house, _("A pair and three of a kind: add up all five")),
        Category(
            "five_of_a_kind",
            of_a_kind(5),
            _("Five equal dice: 50 points"),
            fixed_points=50,
            own_label=_("Yatzy"),
        ),
    ),
    upper_bonus=50,
)

YAHTZEE = RuleSet(
    "yahtzee",
    "Yahtzee",
    3,
    _in_order(
        "three_of_a_kind four_of_a_kind full_house small_straight large_straight five_of_a_kind chance",
        Category("three_of_a_kind", all_dice_if(of_a_kind(3)), _("Three equal dice: add up all five")),
        Category("four_of_a_kind", all_dice_if(of_a_kind(4)), _("Four equal dice: add up all five")),
    ),
    upper_bonus=35,
    joker_bonus=100,
)

RULESETS = {rules.id: rules for rules in (KOCKAPOKER, YATZY, YAHTZEE)}


def rules_for(ruleset: str, house_rules: HouseRules | None = None) -> RuleSet:
    rules = RULESETS.get(ruleset)
    if rules is None:
        known = ", ".join(RULESETS)
        raise InvalidValue(
            _("No rule set is called {name}. Use one of: {known}.", name=quoted(ruleset), known=known)
        )
    if house_rules is None or house_rules == rules.house_rules:
        return rules
    if rules.house_rules is None:
        raise InvalidValue(_("Only the kockapoker rule set has house rules. Leave them out."))
    return _with_house_rules(rules, house_rules)


@cache
def _with_house_rules(rules: RuleSet, house: HouseRules) -> RuleSet:
    by_id = {category.id: category for category in rules.categories}
    if house.four_as_two_pairs:
        by_id["two_pairs"] = replace(
            by_id["two_pairs"],
            pattern=either(patterns.two_pairs, of_a_kind(4)),
            description=_("Two pairs, or four equal dice: add up the four"),
        )
    if house.five_as_full_house:
        by_id["full_house"] = replace(
            by_id["full_house"],
            pattern=either(patterns.full_house, of_a_kind(5)),
            description=_("A pair and three of a kind, or five equal dice: 25 points"),
        )
    return replace(
        rules, rolls_per_turn=house.rolls_per_turn, categories=tuple(by_id.values()), house_rules=house
    )


def every_house_rules() -> list[RuleSet]:
    switches = product((1, 2, 3), (False, True), (False, True))
    return [rules_for(KOCKAPOKER.id, HouseRules(*house)) for house in switches]


def read_rules(ruleset: object, house_rules: Mapping[str, object] | None = None) -> RuleSet:
    """Parse a rule set's name and its house rules, as a caller of the Python API types them."""
    known = {normalize(name): name for name in RULESETS}
    rules = rules_for(known.get(normalize(str(ruleset)), str(ruleset)))
    if house_rules is None:
        return rules
    if not isinstance(house_rules, Mapping) or house_rules.keys() - vars(HouseRules()).keys():
        raise InvalidValue(_("The house rules are: {known}.", known=", ".join(vars(HouseRules()))))
    given = {name: _house_rule(name, value) for name, value in house_rules.items() if value is not None}
    return rules_for(rules.id, HouseRules(**given) if given else None)


def _house_rule(name: str, value: object) -> Any:
    is_count = name == "rolls_per_turn"
    if is_count and whole_number(value) in (1, 2, 3):
        return whole_number(value)
    if not is_count and isinstance(value, bool):
        return value
    reason = (
        _("Give a whole number from {minimum} to {maximum}.", minimum=1, maximum=3)
        if is_count
        else _("Give true or false.")
    )
    raise InvalidValue(_("Check {field}: {reason}", field=name, reason=reason))


def example(category: Category) -> Dice:
    """Return the first example that scores. Rule sets differ in what counts as a small straight."""
    return next(dice for dice in EXAMPLES[category.id] if category.pattern(dice))


def label_list(rules: RuleSet, category_ids: Collection[str]) -> LabelList:
    """Return these categories for use in a message, in sheet order."""
    return LabelList({each.id: each.label for each in rules.categories if each.id in category_ids})


def read_category(rules: RuleSet, typed: str, offered: Collection[str] | None = None) -> str:
    """Return the id of the category with this name. An error suggests those in `offered`, or else all."""
    category = find_category(typed)
    if category in rules.category_ids:
        return category
    known = label_list(rules, offered or rules.category_ids)
    if category is None:
        raise InvalidValue(
            _("No box is called {name}. Use one of: {boxes}.", name=quoted(typed), boxes=known)
        )
    missing = LabelList({category: LABELS[category]})
    raise InvalidValue(
        _("{rules} has no {box} box. Use one of: {boxes}.", rules=rules.name, box=missing, boxes=known)
    )
