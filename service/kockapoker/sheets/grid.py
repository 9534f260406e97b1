"""The contents of a score sheet in the reader's language, independent of the file format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from enum import Enum, auto

from kockapoker.language import translate
from kockapoker.rules import sheet
from kockapoker.rules.categories import FIVE_OF_A_KIND, UPPER
from kockapoker.rules.descriptions import (
    bonus_texts,
    description,
    example,
    has_usual_upper_boxes,
    upper_boxes,
)
from kockapoker.rules.dice import Dice
from kockapoker.rules.game import Game, Seat, Status
from kockapoker.rules.patterns import Category
from kockapoker.rules.rulesets import FREE, HouseRules, RuleSet
from kockapoker.rules.scoring import possible_points
from kockapoker.rules.text import Text, _, own_or

_COLUMNS_WITHOUT_NAMES = 6
_MIN_BLANK_COLUMNS = 4  # Spare columns are for players who join late.

_ROLLS = {1: _("One throw a turn"), 2: _("Two throws a turn"), 3: _("Three throws a turn")}
_TRADEMARK = _("Yahtzee is Hasbro's trademark.")
_FILL_ANY = _("Then fill one empty box. If the dice do not fit it, write 0.")
_FILL_NEXT = _("Then fill the next box, from top to bottom. If the dice do not fit it, write 0.")
_FORCED_JOKER = _(
    "Write it in the upper box of its number. If that is filled, choose a lower box, which scores as if the "
    "dice fitted. If those are filled too, write 0 in an upper box."
)
_FREE_JOKER = _(
    "Write it in any empty box. If the upper box of its number is filled, a lower box scores as if the dice "
    "fitted."
)
_FORFEITED = _("Won by forfeit")
_STATUSES = {
    Status.WAITING: _("Waiting for players"),
    Status.PLAYING: _("Game in progress"),
    Status.FINISHED: _("Final result"),
    Status.ABANDONED: _("Abandoned game"),
}


class Kind(Enum):
    CATEGORY = auto()
    SUBTOTAL = auto()
    BONUS = auto()
    TOTAL = auto()


@dataclass(frozen=True)
class Column:
    number: int
    name: str  # This is empty in a column to be filled in by hand.
    winner: bool = False
    resigned: bool = False


@dataclass(frozen=True)
class Row:
    kind: Kind
    label: str
    hint: str
    cells: tuple[int | None, ...]
    sample: Dice = ()
    category: str = ""


@dataclass(frozen=True)
class Grid:
    language: str
    title: str
    caption: str
    notes: tuple[str, ...]
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    total_names: frozenset[str]  # A player with one of these names must not be read back as a total.


def blank_grid(rules: RuleSet, names: Sequence[str], language: str) -> Grid:
    spare = _MIN_BLANK_COLUMNS - len(names) if names else _COLUMNS_WITHOUT_NAMES
    columns = tuple(Column(number, name) for number, name in enumerate([*names, *[""] * spare], 1))
    caption = f"{translate(_('Date'), language)}: {'_' * 22}"
    return _grid(rules, language, caption, columns, [None] * len(columns))


def game_grid(game: Game, language: str, relabelled: RuleSet | None = None, zone: tzinfo = UTC) -> Grid:
    """Return a game's sheet. `relabelled` is its rule set with other texts, and `zone` is for its date."""
    rules, winners = relabelled or game.rules, game.winners()
    columns = tuple(Column(s.number, s.name, s.number in winners, s.resigned) for s in game.seats)
    marks = [_FORFEITED if game.forfeited else _STATUSES[game.status]]
    marks += [_("TEST GAME")] if game.setup.test else []
    date = datetime.fromisoformat(game.created_at).astimezone(zone).date()
    caption = " · ".join([*(translate(mark, language) for mark in marks), date.isoformat()])
    return _grid(rules, language, caption, columns, game.seats)


def _grid(
    rules: RuleSet, language: str, caption: str, columns: tuple[Column, ...], seats: Sequence[Seat | None]
) -> Grid:
    title, rows = translate(rules.name, language), tuple(_rows(rules, seats, language))
    return Grid(language, title, caption, _notes(rules, language), columns, rows, rules.total_names)


def _rows(rules: RuleSet, seats: Sequence[Seat | None], language: str) -> Iterator[Row]:
    """Yield the sheet's rows. A seat of None gets an empty column."""

    def row(kind: Kind, label: str, hint: str, cells: Sequence[int | None]) -> Row:
        return Row(kind, translate(label, language), translate(hint, language), tuple(cells))

    def category_row(category: Category) -> Row:
        cells = [seat.sheet.get(category.id) if seat else None for seat in seats]
        sample = category.counted(example(category))[: 1 if category.id in UPPER else None]
        return replace(
            row(Kind.CATEGORY, category.label, description(category), cells),
            sample=sample,
            category=category.id,
        )

    def bonus_row(bonus: str, hint: str) -> Row:
        cells = [sheet.bonuses(rules, s.sheet, s.joker_points)[bonus] if s else None for s in seats]
        return row(Kind.BONUS, bonus_texts(rules)[bonus][0], hint, cells)

    upper = [category for category in rules.categories if category.id in UPPER]
    for category in rules.categories:
        yield category_row(category)
        if rules.upper_bonus and category is upper[-1]:
            subtotals = [sheet.upper_total(seat.sheet) if seat else None for seat in seats]
            yield row(Kind.SUBTOTAL, _("Subtotal"), _subtotal_hint(rules), subtotals)
            hint = _(
                "{bonus} points for {target} or more", bonus=rules.upper_bonus, target=rules.upper_target
            )
            yield bonus_row(sheet.UPPER_BONUS, hint)
    if rules.joker_bonus:
        yield bonus_row(sheet.JOKER_BONUS, _joker_hint(rules))
    totals = [sheet.total(rules, seat.sheet, seat.joker_points) if seat else None for seat in seats]
    yield row(Kind.TOTAL, _("Grand total"), _("The highest total wins"), totals)


def _subtotal_hint(rules: RuleSet) -> Text:
    if has_usual_upper_boxes(rules):
        return _("Add up ones to sixes")
    return _("Add up {boxes}", boxes=upper_boxes(rules))


def _joker_hint(rules: RuleSet) -> Text:
    points, *others = possible_points(rules, FIVE_OF_A_KIND) - {0}
    values = {"bonus": rules.joker_bonus, "box": rules.label(FIVE_OF_A_KIND)}
    if others:
        return _("{bonus} for each joker, if the {box} box has points", **values)
    return _("{bonus} for each joker, if the {box} box holds {points}", points=points, **values)


def _notes(rules: RuleSet, language: str) -> tuple[str, ...]:
    """Return the paragraphs below the table, which tell a player on paper what the rows do not."""
    turn = [f"{translate(_ROLLS[rules.rolls_per_turn], language)}."]
    if rules.rolls_per_turn > 1:
        turn.append(_("After a throw you may stop, or keep any dice and throw the rest."))
    turn.append(_FILL_NEXT if rules.in_order else _FILL_ANY)
    paragraphs = [turn]
    if listed := "; ".join(translate(rule, language) for rule in _house_rules(rules, language)):
        paragraphs.append([_("House rules: {rules}.", rules=listed)])
    if rules.joker:
        box = rules.label(FIVE_OF_A_KIND)
        joker = _("Once the {box} box is filled, five equal dice are a joker.", box=box)
        trademark = [_TRADEMARK] if "Yahtzee" in translate(box, language) else []
        paragraphs.append([joker, _FREE_JOKER if rules.joker == FREE else _FORCED_JOKER, *trademark])
    return tuple(" ".join(translate(text, language) for text in texts) for texts in paragraphs)


def _house_rules(rules: RuleSet, language: str) -> Iterator[str]:
    house = rules.house_rules or HouseRules(rules.rolls_per_turn)
    if house.rolls_per_turn != rules.definition["rolls_per_turn"]:
        yield translate(_ROLLS[rules.rolls_per_turn], language).lower()
    if house.four_as_two_pairs:
        yield _("four equal dice are also {box}", box=own_or(rules.label("two_pairs"), _("two pairs")))
    if house.five_as_full_house:
        yield _("five equal dice are also {box}", box=own_or(rules.label("full_house"), _("a full house")))
