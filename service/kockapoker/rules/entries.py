"""What a turn writes into a box: dice, or with real dice only the points, as on paper."""

from typing import NamedTuple

from kockapoker.rules import sheet
from kockapoker.rules.dice import Dice
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.rulesets import RuleSet, label_list
from kockapoker.rules.scoring import usual_points
from kockapoker.rules.sheet import Sheet
from kockapoker.rules.text import _


class Entry(NamedTuple):
    category: str
    dice: Dice | None = None
    points: int | None = None


def options(rules: RuleSet, score_sheet: Sheet, entry: Entry) -> dict[str, int]:
    """Return the categories that the entry may go into, with the points that it would write."""
    if entry.dice:
        return sheet.options(rules, score_sheet, entry.dice)
    return dict.fromkeys(sheet.open_categories(rules, score_sheet), entry.points or 0)


def check_points(rules: RuleSet, entry: Entry, paid: int) -> None:
    """Refuse points that differ from what the dice pay, or that no dice could pay."""
    if entry.points is None:
        return
    possible = {paid} if entry.dice else usual_points(rules, entry.category)
    if entry.points in possible:
        return
    box = label_list(rules, [entry.category], shows_ids=False)
    reason = (
        _("These dice pay {points} in {box}. Give that, or leave this out.", points=paid, box=box)
        if entry.dice
        else _("{box} can only hold: {points}.", box=box, points=", ".join(map(str, sorted(possible))))
    )
    raise InvalidInput("points", reason)
