"""Adding up a sheet that was kept on paper, and finding the entries that no dice can give."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kockapoker.rules import sheet
from kockapoker.rules.categories import FIVE_OF_A_KIND
from kockapoker.rules.dice import DICE, FACES
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.names import check_names_differ
from kockapoker.rules.rulesets import RuleSet, check_category
from kockapoker.rules.scoring import possible_points
from kockapoker.rules.sheet import JOKER_BONUS, UPPER_BONUS, Sheet
from kockapoker.rules.text import InvalidValue, Text, _, quoted

Errors = Iterator[tuple[str, Text]]  # a path below the player, and what is wrong there


def add_up(rules: RuleSet, players: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Each player has a `name`, a `sheet` and maybe `bonuses`. Raises InvalidInput with every error."""
    check_names_differ([player["name"] for player in players])
    errors = {
        f"players.{index}.{path}": [_("{name}: {fault}", name=player["name"], fault=reason)]
        for index, player in enumerate(players)
        for path, reason in _errors(rules, player["sheet"], _filled(player.get("bonuses")))
    }
    if errors:
        raise InvalidInput(errors)
    columns = [_column(rules, player) for player in players]
    for column, rank in zip(columns, sheet.ranks([column["total"] for column in columns]), strict=True):
        column["rank"] = rank
    is_full = all(None not in column["sheet"].values() for column in columns)
    winners = [number for number, column in enumerate(columns, 1) if is_full and column["rank"] == 1]
    return {"ruleset": rules.id, "players": columns, "winners": winners}


def _filled(entries: Mapping[str, int | None] | None) -> dict[str, int]:
    return {key: points for key, points in (entries or {}).items() if points is not None}


def _column(rules: RuleSet, player: Mapping[str, Any]) -> dict[str, Any]:
    filled = _filled(player["sheet"])
    joker_points = _filled(player.get("bonuses")).get(JOKER_BONUS, 0)
    return {
        "name": player["name"],
        "sheet": {category: filled.get(category) for category in rules.category_ids},
        "bonuses": sheet.bonuses(rules, filled, joker_points),
        "total": sheet.total(rules, filled, joker_points),
    }


def _errors(rules: RuleSet, column: Mapping[str, int | None], claimed: Mapping[str, int]) -> Errors:
    for category, points in column.items():
        if error := _category_error(rules, category, points):
            yield f"sheet.{category}", error
    filled = {category: paid for category, paid in _filled(column).items() if category in rules.category_ids}
    for bonus, points in claimed.items():
        if error := _bonus_error(rules, filled, bonus, points):
            yield f"bonuses.{bonus}", error


def _category_error(rules: RuleSet, category: str, points: int | None) -> Text | None:
    try:
        check_category(rules, category)
    except InvalidValue as error:
        return error.reason
    possible = possible_points(rules, category)
    if points is None or points in possible:
        return None
    return _(
        "No throw gives {points} in {box} ({id}). Possible: {possible}.",
        points=points,
        box=rules.categories[rules.category_ids.index(category)].label,
        id=category,
        possible=_listed(sorted(possible)),
    )


def _bonus_error(rules: RuleSet, filled: Sheet, bonus: str, points: int) -> Text | None:
    earned = sheet.bonuses(rules, filled, 0)
    if bonus not in earned:
        return _("{rules} has no bonus called {bonus}. Leave it out.", rules=rules.name, bonus=quoted(bonus))
    if bonus == UPPER_BONUS:
        if points == earned[bonus]:
            return None
        return _(
            "Ones to sixes add up to {subtotal}, so the upper bonus is {right}, not {points}.",
            subtotal=sheet.upper_total(filled),
            right=earned[bonus],
            points=points,
        )
    possible = [jokers * rules.joker_bonus for jokers in range(_most_jokers(rules, filled) + 1)]
    if points in possible:
        return None
    return _(
        "This sheet cannot have earned an extra Yahtzee bonus of {points}. Possible: {possible}.",
        points=points,
        possible=_listed(possible),
    )


def _most_jokers(rules: RuleSet, filled: Sheet) -> int:
    """How many categories hold what a joker would have scored there, had it come after the 50."""
    if not filled.get(FIVE_OF_A_KIND):
        return 0

    def could_hold_a_joker(category: str) -> bool:
        # As the last category to be scored, it is open to every joker that it ever was open to.
        before = {other: paid for other, paid in filled.items() if other != category}
        offers = (sheet.options(rules, before, (face,) * DICE) for face in FACES)
        return any(offered.get(category) == filled[category] for offered in offers)

    return sum(could_hold_a_joker(category) for category in filled if category != FIVE_OF_A_KIND)


def _listed(numbers: Sequence[int]) -> str:
    """A long unbroken run is shortened to its ends: 0, 5–30."""
    tail = [number for number in numbers if number]
    if len(tail) > DICE and tail[-1] - tail[0] == len(tail) - 1:
        return f"{'0, ' * (0 in numbers)}{tail[0]}–{tail[-1]}"
    return ", ".join(map(str, numbers))
