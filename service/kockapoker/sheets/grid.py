"""The contents of a score sheet in the reader's language, independent of the file format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from kockapoker.language import translate
from kockapoker.rules import sheet
from kockapoker.rules.categories import FIVE_OF_A_KIND, UPPER
from kockapoker.rules.descriptions import description, example
from kockapoker.rules.dice import Dice
from kockapoker.rules.game import Game, Seat, Status
from kockapoker.rules.patterns import Category
from kockapoker.rules.rulesets import HouseRules, RuleSet
from kockapoker.rules.text import _

_COLUMNS_WITHOUT_NAMES = 6
_MIN_BLANK_COLUMNS = 4  # Spare columns are for players who join late.

_ROLLS = {1: _("One throw a turn"), 2: _("Two throws a turn"), 3: _("Three throws a turn")}
_TRADEMARK = _("Yahtzee is Hasbro's trademark.")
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


def blank_grid(rules: RuleSet, names: Sequence[str], language: str) -> Grid:
    spare = _MIN_BLANK_COLUMNS - len(names) if names else _COLUMNS_WITHOUT_NAMES
    columns = tuple(Column(number, name) for number, name in enumerate([*names, *[""] * spare], 1))
    rows = tuple(_rows(rules, [None] * len(columns), language))
    caption = f"{translate(_('Date'), language)}: {'_' * 22}"
    return Grid(language, translate(rules.name, language), caption, _notes(rules, language), columns, rows)


def game_grid(game: Game, language: str) -> Grid:
    winners = game.winners()
    columns = tuple(Column(s.number, s.name, s.number in winners, s.resigned) for s in game.seats)
    rows = tuple(_rows(game.rules, game.seats, language))
    caption = f"{translate(_STATUSES[game.status], language)} · {game.created_at[:10]}"
    return Grid(
        language, translate(game.rules.name, language), caption, _notes(game.rules, language), columns, rows
    )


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
        return row(Kind.BONUS, sheet.BONUS_LABELS[bonus], hint, cells)

    upper = [category for category in rules.categories if category.id in UPPER]
    for category in rules.categories:
        yield category_row(category)
        if rules.upper_bonus and category is upper[-1]:
            subtotals = [sheet.upper_total(seat.sheet) if seat else None for seat in seats]
            yield row(Kind.SUBTOTAL, _("Subtotal"), _("Add up ones to sixes"), subtotals)
            hint = _(
                "{bonus} points for {target} or more", bonus=rules.upper_bonus, target=rules.upper_target
            )
            yield bonus_row(sheet.UPPER_BONUS, hint)
    if rules.joker_bonus:
        hint = _("{bonus} points each time that five equal dice come again", bonus=rules.joker_bonus)
        yield bonus_row(sheet.JOKER_BONUS, hint)
    totals = [sheet.total(rules, seat.sheet, seat.joker_points) if seat else None for seat in seats]
    yield row(Kind.TOTAL, _("Grand total"), _("The highest total wins"), totals)


def _notes(rules: RuleSet, language: str) -> tuple[str, ...]:
    rolls = translate(_ROLLS[rules.rolls_per_turn], language)
    scoring = translate(_("Then fill one empty box. If the dice do not fit it, write 0."), language)
    notes = [f"{rolls}. {scoring}"]
    house = rules.house_rules or HouseRules(rules.rolls_per_turn)
    in_force = [
        (house.rolls_per_turn != rules.definition["rolls_per_turn"], rolls.lower()),
        (house.four_as_two_pairs, translate(_("four equal dice are also two pairs"), language)),
        (house.five_as_full_house, translate(_("five equal dice are also a full house"), language)),
    ]
    if listed := "; ".join(rule for is_on, rule in in_force if is_on):
        notes.append(translate(_("House rules: {rules}.", rules=listed), language))
    if rules.joker:
        box = rules.categories[rules.category_ids.index(FIVE_OF_A_KIND)].label
        joker = _("Once the {box} box is filled, five equal dice are a joker.", box=box)
        notes.append(f"{translate(joker, language)} {translate(_TRADEMARK, language)}")
    return tuple(notes)
