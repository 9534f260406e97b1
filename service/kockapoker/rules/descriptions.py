"""The texts and examples of categories and bonuses. They are generated to agree with the rule set's file."""

from functools import reduce

from kockapoker.rules.categories import FIVE_OF_A_KIND, GROUP_SIZES, UPPER, USUAL_RUNS
from kockapoker.rules.dice import DICE, Dice
from kockapoker.rules.patterns import Category
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.scoring import SORTED_ROLLS
from kockapoker.rules.sheet import JOKER_BONUS, UPPER_BONUS
from kockapoker.rules.text import Label, Text, _, own_or

_OF_UPPER = (
    _("Add up the ones"),
    _("Add up the twos"),
    _("Add up the threes"),
    _("Add up the fours"),
    _("Add up the fives"),
    _("Add up the sixes"),
)
# Each pair is what the dice must show, and the reason for a 0.
_USUAL = {
    "one_pair": (_("Two equal dice"), _("No two dice are equal here, so it is 0.")),
    "two_pairs": (
        _("Two different pairs"),
        _("There are no two pairs here, so it is 0. The pairs must differ."),
    ),
    "three_of_a_kind": (_("Three equal dice"), _("No three dice are equal here, so it is 0.")),
    "four_of_a_kind": (_("Four equal dice"), _("No four dice are equal here, so it is 0.")),
    "five_of_a_kind": (_("Five equal dice"), _("The five dice are not all equal, so it is 0.")),
    "small_straight": (_("Four in a row"), _("There are no four numbers in a row here, so it is 0.")),
    "large_straight": (_("Five in a row"), _("There are no five numbers in a row here, so it is 0.")),
    "chance": (_("Any dice"), _("Any dice count here, so it is never 0.")),
}
_ADD_UP = {
    2: _("add up the two"),
    3: _("add up the three"),
    4: _("add up the four"),
    DICE: _("add up all five"),
}
# These sorted rolls are the preferred examples.
_EXAMPLES: dict[str, list[Dice]] = {
    "ones": [(1, 1, 3, 5, 6)],
    "twos": [(2, 2, 2, 4, 5)],
    "threes": [(1, 3, 3, 4, 6)],
    "fours": [(2, 4, 4, 4, 5)],
    "fives": [(1, 2, 5, 5, 6)],
    "sixes": [(1, 3, 6, 6, 6)],
    "one_pair": [(1, 2, 3, 5, 5)],
    "two_pairs": [(2, 2, 4, 4, 5)],
    "three_of_a_kind": [(3, 3, 3, 5, 6)],
    "four_of_a_kind": [(4, 4, 4, 4, 6)],
    "five_of_a_kind": [(6, 6, 6, 6, 6)],
    "small_straight": [(2, 2, 3, 4, 5), (1, 2, 3, 4, 5)],
    "large_straight": [(2, 3, 4, 5, 6)],
    "full_house": [(2, 2, 5, 5, 5)],
    "chance": [(1, 3, 4, 6, 6)],
}


def description(category: Category) -> Text:
    if category.id in UPPER:
        return _OF_UPPER[UPPER.index(category.id)]
    return _("{pattern}: {points}", pattern=_pattern_and_reason(category)[0], points=_points(category))


def if_zero(category: Category) -> Text:
    """Return the explanation, for a child, of why dice that don't fit score 0."""
    if category.id in UPPER:
        return _("No die shows a {face}, so it is 0.", face=UPPER.index(category.id) + 1)
    return _pattern_and_reason(category)[1]


def example(category: Category) -> Dice:
    return next(dice for dice in (*_EXAMPLES[category.id], *SORTED_ROLLS) if category.matched(dice))


def bonus_texts(rules: RuleSet) -> dict[str, tuple[Text, Text]]:
    """Return the label and the description of each bonus that the rule set has."""
    texts = {}
    if rules.upper_bonus:
        about = _("{boxes} add up to {sum} or more", boxes=upper_boxes(rules), sum=rules.upper_target)
        texts[UPPER_BONUS] = (_("Upper bonus"), about)
    if rules.joker_bonus:
        label = _("Extra {box} bonus", box=rules.label(FIVE_OF_A_KIND))
        texts[JOKER_BONUS] = (label, _("Five equal dice again, after points in their box"))
    return texts


def has_usual_upper_boxes(rules: RuleSet) -> bool:
    return all(each in rules.category_ids and not isinstance(rules.label(each), Label) for each in UPPER)


def upper_boxes(rules: RuleSet) -> str:
    """Name the upper categories that a rule set has. It must have one."""
    if has_usual_upper_boxes(rules):
        return _("Ones to sixes")
    *others, last = (category.label for category in rules.categories if category.id in UPPER)
    if not others:
        return last
    listed = reduce(lambda first, second: _("{first}, {second}", first=first, second=second), others)
    return _("{first} and {second}", first=listed, second=last)


def _pattern_and_reason(category: Category) -> tuple[str, Text]:
    if category.id == "full_house":
        return _full_house(category)
    if category.same_face:
        return _("Two pairs, or four equal dice"), _("There are no two pairs here, so it is 0.")
    if category.runs == USUAL_RUNS.get(category.id, ()):
        return _USUAL[category.id]
    runs = [", ".join(map(str, run)) for run in sorted(category.runs)]
    listed = reduce(lambda first, second: _("{first} or {second}", first=first, second=second), runs)
    return listed, _("These are not {runs}, so it is 0.", runs=listed)


def _full_house(category: Category) -> tuple[Text, Text]:
    triple = own_or(category.triple_label, _("three of a kind"))
    if category.same_face:
        return (
            _("A pair and {triple}, or five equal dice", triple=triple),
            _("There is no pair and three of a kind here, so it is 0."),
        )
    return (
        _("A pair and {triple}", triple=triple),
        _("There is no pair and three of a kind here, so it is 0. They must show different numbers."),
    )


def _points(category: Category) -> Text:
    if category.fixed_points:
        points = category.fixed_points + category.plus
        return _("1 point") if points == 1 else _("{points} points", points=points)
    usual_size = GROUP_SIZES.get(category.id, 4 if category.id == "two_pairs" else DICE)
    sizes = {DICE} if category.counts_all else set(map(len, category.runs)) or {usual_size}
    adding = _ADD_UP[sizes.pop()] if len(sizes) == 1 else _("add up the run")
    return _("{adding}, plus {points}", adding=adding, points=category.plus) if category.plus else adding
