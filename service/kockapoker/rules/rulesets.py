"""A rule set, its house rules, and the names of its categories. `definitions.py` builds one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import product
from typing import Any

from kockapoker.rules.categories import LABELS, find_category, other_names
from kockapoker.rules.patterns import Category
from kockapoker.rules.spelling import normalize, whole_number
from kockapoker.rules.text import InvalidValue, Label, LabelList, _, quoted

FORCED, FREE = "forced", "free"  # These are the kinds of joker.
_SWITCHES = {"four_as_two_pairs": "two_pairs", "five_as_full_house": "full_house"}


@dataclass(frozen=True)
class HouseRules:
    rolls_per_turn: int
    four_as_two_pairs: bool = False
    five_as_full_house: bool = False


HOUSE_RULE_NAMES = ("rolls_per_turn", *_SWITCHES)


@dataclass(frozen=True, eq=False)
class RuleSet:
    """A variant of the game. Rule sets are compared and cached by identity, so build each one only once."""

    id: str
    name: str
    description: str | None
    definition: Mapping[str, Any] = field(repr=False)  # This is the content of its file.
    is_shipped: bool
    rolls_per_turn: int
    categories: tuple[Category, ...]
    upper_bonus: int = 0
    upper_target: int = 0
    joker: str | None = None
    joker_bonus: int = 0
    house_rules: HouseRules | None = None  # This is None if the rule set takes none.
    is_standard: bool = True  # House rules that change anything make this false.
    in_order: bool = False  # The categories must be filled from top to bottom.
    total_names: frozenset[str] = frozenset()  # The file's `total_aliases`, normalised

    @cached_property
    def category_ids(self) -> tuple[str, ...]:
        return tuple(category.id for category in self.categories)

    @cached_property
    def own_names(self) -> dict[str, str]:
        """The ids of the categories by the normalised names that the file gives them."""
        return {normalize(name): category.id for category in self.categories for name in own_names(category)}

    def label(self, category_id: str) -> str:
        return self.categories[self.category_ids.index(category_id)].label

    def find_category(self, typed: str) -> str | None:
        """Return the id of the category with this name, even if this rule set lacks it. Own names win."""
        if typed in self.category_ids:
            return typed
        return (self.own_names and self.own_names.get(normalize(typed))) or find_category(typed)

    def aliases(self, category: Category) -> list[str]:
        by_key: dict[str, str] = {}
        for name in (*other_names(category.id), *own_names(category)):
            by_key.setdefault(normalize(name), name)
        return [name for name in by_key.values() if self.find_category(name) == category.id]


def own_names(category: Category) -> list[str]:
    labels = category.label.by_language.values() if isinstance(category.label, Label) else ()
    return [*labels, *category.aliases]


@cache
def with_house_rules(rules: RuleSet, house: HouseRules | None) -> RuleSet:
    """Return the variant of a standard rule set. This checks nothing, so that a stored game always opens."""
    if house is None or house == rules.house_rules:
        return rules
    widened = {category for switch, category in _SWITCHES.items() if getattr(house, switch)}
    return replace(
        rules,
        rolls_per_turn=house.rolls_per_turn,
        categories=tuple(
            replace(each, same_face=True) if each.id in widened else each for each in rules.categories
        ),
        house_rules=house,
        is_standard=house == HouseRules(rules.rolls_per_turn),
    )


def read_house_rules(rules: RuleSet, typed: Mapping[str, object] | None) -> RuleSet:
    """Return the variant that a caller asks for, after checking that the rule set allows it."""
    if typed is not None and not (isinstance(typed, Mapping) and typed.keys() <= set(HOUSE_RULE_NAMES)):
        raise InvalidValue(_("The house rules are: {known}.", known=", ".join(HOUSE_RULE_NAMES)))
    given = {name: _house_rule(name, value) for name, value in (typed or {}).items() if value is not None}
    if not given:
        return rules
    if rules.house_rules is None:
        raise InvalidValue(_("{rules} has no house rules. Leave them out.", rules=rules.name))
    for switch, category in _SWITCHES.items():
        if given.get(switch) and category not in rules.category_ids:
            box = LabelList({category: LABELS[category]})
            reason = _(
                "{rules} has no {box} box. Leave out {switch}.", rules=rules.name, box=box, switch=switch
            )
            raise InvalidValue(reason)
    return with_house_rules(rules, replace(rules.house_rules, **given))


def every_house_rules(rules: RuleSet) -> list[RuleSet]:
    """Return every variant that a game can ask for, the standard one included."""
    if rules.house_rules is None:
        return [rules]
    switches = [
        (False, True) if category in rules.category_ids else (False,) for category in _SWITCHES.values()
    ]
    return [
        with_house_rules(rules, HouseRules(*house)) for house in product((1, 2, 3), switches[0], switches[1])
    ]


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


def label_list(rules: RuleSet, category_ids: Collection[str], shows_ids: bool = True) -> LabelList:
    """Return these categories for use in a message, in sheet order."""
    return LabelList({each.id: each.label for each in rules.categories if each.id in category_ids}, shows_ids)


def read_category(rules: RuleSet, typed: str, offered: Collection[str] | None = None) -> str:
    """Return the id of the category with this name. An error suggests those in `offered`, or else all."""
    category = rules.find_category(typed)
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
