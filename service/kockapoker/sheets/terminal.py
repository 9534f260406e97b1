"""A game's sheet as plain text, with the current dice and what they would score."""

import re
import unicodedata

from kockapoker.language import translate
from kockapoker.rules.dice import format_dice
from kockapoker.rules.game import Game
from kockapoker.rules.rulesets import label_list
from kockapoker.rules.text import _
from kockapoker.sheets.grid import Row, game_grid
from kockapoker.sheets.headings import literal, literal_name, resigned_mark


def to_text(game: Game, language: str) -> str:
    grid, options = game_grid(game, language), game.options()

    def cell(row: Row, seat: int, points: int | None) -> str:
        if row.category in options and game.turn and game.turn.seat == seat:
            return f"({options[row.category]})"
        return "" if points is None else str(points)

    names = [
        _shown(literal_name(column.name, grid.total_names))
        + (resigned_mark(language) if column.resigned else "")
        for column in grid.columns
    ]
    table = [["", *names]] + [
        [
            _shown_first(literal(row.label)),
            *(
                cell(row, column.number, points)
                for column, points in zip(grid.columns, row.cells, strict=True)
            ),
        ]
        for row in grid.rows
    ]
    widths = [max(4, *map(_width, column)) for column in zip(*table, strict=True)]
    header, *boxes, total = (_line(cells, widths) for cells in table)
    rule = "-+-".join("-" * width for width in widths)
    lines = [
        f"{_shown_first(grid.title)} · {grid.caption}",
        "",
        header,
        rule,
        *boxes,
        rule,
        total,
        "",
        *_last_turn(game, language),
        _state(game, language),
    ]
    return "\n".join(lines).rstrip() + "\n"


def _last_turn(game: Game, language: str) -> list[str]:
    if not (last := game.last_turn):
        return []
    entry = {
        "name": _shown(game.seat(last.seat).name),
        "points": last.points,
        "box": label_list(game.rules, [last.category], shows_ids=False),
    }
    text = (
        _(
            "Last turn: {name} threw {dice}, and wrote {points} in {box}.",
            dice=format_dice(last.dice),
            **entry,
        )
        if last.dice
        else _("Last turn: {name} wrote {points} in {box}.", **entry)
    )
    return [_shown(translate(text, language))]


def _state(game: Game, language: str) -> str:
    if winners := game.winners():
        names = ", ".join(_shown(game.seat(number).name) for number in winners)
        if game.forfeited:
            return translate(
                _("First place goes to {names}. Everybody else resigned.", names=names), language
            )
        return translate(_("First place goes to {names}.", names=names), language)
    if not (turn := game.turn):
        return ""
    name, left = _shown(game.seat(turn.seat).name), game.rules.rolls_per_turn - turn.rolls
    if turn.dice is None:
        return translate(_("Round {round}, {name} to throw.", round=turn.round, name=name), language)
    text = _(
        "Round {round}, {name} has {dice}. Throws left: {left}. Brackets show what the dice would score.",
        round=turn.round,
        name=name,
        dice=format_dice(turn.dice),
        left=left,
    )
    return translate(text, language)


def _line(cells: list[str], widths: list[int]) -> str:
    gaps = [" " * (width - _width(cell)) for cell, width in zip(cells, widths, strict=True)]
    return " | ".join([cells[0] + gaps[0], *map(str.__add__, gaps[1:], cells[1:])]).rstrip()


def _shown(name: str) -> str:
    return name.replace("|", "¦")


def _shown_first(text: str) -> str:
    """Return a text for the start of a line, where a straight quote would open a quoted cell."""
    return re.sub('^"', "“", _shown(text))


def _width(text: str) -> int:
    """Return the text's width in terminal columns."""
    drawn = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in drawn)
