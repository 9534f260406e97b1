"""Adding up a sheet that was kept on paper, and finding the entries that no dice can score."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kockapoker.documents.sheets import AddedColumnJson, AddedSheetJson
from kockapoker.rules import sheet
from kockapoker.rules.categories import FIVE_OF_A_KIND, LABELS
from kockapoker.rules.descriptions import upper_boxes
from kockapoker.rules.dice import DICE, FACES
from kockapoker.rules.errors import InvalidFields
from kockapoker.rules.json_types import serialize_rules
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.scoring import possible_points
from kockapoker.rules.sheet import JOKER_BONUS, UPPER_BONUS, Sheet
from kockapoker.rules.text import Text, _, quoted
from kockapoker.sheets.paper_rows import TOTAL, Cross

Errors = Iterator[tuple[str, Text]]  # Each error is a field's path within the player, and a message.


class Column(NamedTuple):
    """One player's column of a paper sheet."""

    name: str
    sheet: Sheet
    bonuses: Mapping[str, int]  # These are the bonuses as written.
    total: int | None = None
    resigned: bool = False

    @classmethod
    def of(cls, name: str, written: Mapping[str, int], resigned: bool) -> "Column":
        """Create a column from the result of `paper_rows.as_column`."""
        bonuses = {bonus: written[bonus] for bonus in (UPPER_BONUS, JOKER_BONUS) if bonus in written}
        filled = {category: points for category, points in written.items() if category in LABELS}
        return cls(name, filled, bonuses, written.get(TOTAL), resigned)


def add_up(rules: RuleSet, columns: Sequence[Column]) -> AddedSheetJson:
    """Return the totals and ranks, or raise InvalidFields with every impossible entry.

    A wrong total is not an error. It is reported in the result, since finding it is the purpose.
    Names may repeat, as they do on a card with several games.
    """
    errors = {
        f"players.{index}.{path}": [_("{name}: {fault}", name=column.name, fault=reason)]
        for index, column in enumerate(columns)
        for path, reason in _errors(rules, column)
    }
    if errors:
        raise InvalidFields(errors)
    players = [_added(rules, column) for column in columns]
    ranks = sheet.ranks([None if player["resigned"] else player["total"] for player in players])
    is_full = all(column.resigned or len(column.sheet) == len(rules.categories) for column in columns)
    return {
        **serialize_rules(rules),
        "players": [{**player, "rank": rank} for player, rank in zip(players, ranks, strict=True)],
        "winners": [number for number, rank in enumerate(ranks, 1) if is_full and rank == 1],
    }


def _added(rules: RuleSet, column: Column) -> AddedColumnJson:
    joker_points = column.bonuses.get(JOKER_BONUS, 0)
    total = sheet.total(rules, column.sheet, joker_points)
    return {
        "name": column.name,
        "resigned": column.resigned,
        "sheet": {category: column.sheet.get(category) for category in rules.category_ids},
        "bonuses": sheet.bonuses(rules, column.sheet, joker_points),
        "total": total,
        "rank": None,
        "written_total": column.total,
        "total_is_right": None if column.total is None else column.total == total,
    }


def _errors(rules: RuleSet, column: Column) -> Errors:
    """Yield a column's errors. An unknown bonus comes first, since a wrong rule set may explain the rest."""
    unknown = [bonus for bonus in column.bonuses if bonus not in sheet.bonuses(rules, {}, 0)]
    for bonus in unknown:
        reason = _(
            "{rules} has no bonus called {bonus}. Give the sheet's ruleset, or leave it out.",
            rules=rules.name,
            bonus=quoted(bonus),
        )
        yield f"bonuses.{bonus}", reason
    for category, points in column.sheet.items():
        if error := _category_error(rules, category, points):
            yield f"sheet.{category}", error
    for bonus, points in column.bonuses.items():
        if bonus not in unknown and (error := _bonus_error(rules, column.sheet, bonus, points)):
            yield f"bonuses.{bonus}", error


def _category_error(rules: RuleSet, category: str, points: int) -> Text | None:
    possible = possible_points(rules, category)
    if points in possible:
        return None
    return _(
        "No throw scores {points} in {box} ({id}). The possible points are: {possible}.",
        points=points,
        box=rules.label(category),
        id=category,
        possible=_listed(sorted(possible)),
    )


def _bonus_error(rules: RuleSet, filled: Sheet, bonus: str, points: int) -> Text | None:
    earned = sheet.bonuses(rules, filled, 0)
    if bonus == UPPER_BONUS:
        if points == earned[bonus]:
            return None
        return _(
            "{boxes} add up to {subtotal}, so the upper bonus is {right}, not {points}.",
            boxes=upper_boxes(rules),
            subtotal=sheet.upper_total(filled),
            right=earned[bonus],
            points=points,
        )
    if isinstance(points, Cross) and filled.get(FIVE_OF_A_KIND):
        return _(
            "An X here is ambiguous: it may cross out the bonus, or count an extra {box}. Write the "
            "points, such as 0 or {points}.",
            box=rules.label(FIVE_OF_A_KIND),
            points=rules.joker_bonus,
        )
    possible = [jokers * rules.joker_bonus for jokers in range(_max_jokers(rules, filled) + 1)]
    if points in possible:
        return None
    return _(
        "This sheet cannot have earned an extra {box} bonus of {points}. The possible values are: "
        "{possible}.",
        box=rules.label(FIVE_OF_A_KIND),
        points=points,
        possible=_listed(possible),
    )


def _max_jokers(rules: RuleSet, filled: Sheet) -> int:
    """Count the categories whose points a joker could have scored after the first five of a kind."""
    if not filled.get(FIVE_OF_A_KIND):
        return 0

    def could_hold_a_joker(category: str) -> bool:
        # A joker scores differently before and after the upper boxes are filled, so try it first and last.
        first = {FIVE_OF_A_KIND: filled[FIVE_OF_A_KIND]}
        last = {other: value for other, value in filled.items() if other != category}
        offers = (sheet.options(rules, before, (face,) * DICE) for before in (first, last) for face in FACES)
        return any(offered.get(category) == filled[category] for offered in offers)

    return sum(could_hold_a_joker(category) for category in filled if category != FIVE_OF_A_KIND)


def _listed(numbers: Sequence[int]) -> str:
    """Format numbers as a list, shortening a long run to a range: "0, 5–30"."""
    tail = [number for number in numbers if number]
    if len(tail) > DICE and tail[-1] - tail[0] == len(tail) - 1:
        return f"{'0, ' * (0 in numbers)}{tail[0]}–{tail[-1]}"
    return ", ".join(map(str, numbers))
