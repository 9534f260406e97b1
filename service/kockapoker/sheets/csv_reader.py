"""Reading a paper sheet that was typed into a spreadsheet.

Every filled cell is used, or skipped for a reason that docs/sheet-formats.md lists. Otherwise the sheet is
refused, with the line or the column.
"""

import re
from collections.abc import Sequence

from kockapoker.rules.errors import InvalidInput, errors_in
from kockapoker.rules.names import read_name
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.sheet import JOKER_BONUS, UPPER_BONUS
from kockapoker.rules.text import _, quoted
from kockapoker.sheets.csv_cells import Cells, Line, read_cells
from kockapoker.sheets.csv_columns import player_columns
from kockapoker.sheets.csv_encoding import decode
from kockapoker.sheets.csv_header import Kinds, header_and_body
from kockapoker.sheets.csv_words import heads_hints
from kockapoker.sheets.headings import read_heading
from kockapoker.sheets.paper import Column
from kockapoker.sheets.paper_rows import (
    IGNORED,
    Row,
    as_column,
    is_points,
    is_scoring,
    kind_of,
    read_points,
    read_rows,
)

_PREVIEW = re.compile(r"\([0-9]+\)")  # sheet.txt shows in brackets what the dice would score.
_ANY_SEPARATOR = re.compile(r"[\s,;|]+")


def from_csv(rules: RuleSet, content: bytes, charset: str | None = None) -> list[Column]:
    cells = read_cells(rules, decode(content, charset))
    kinds = {label: kind_of(rules, label) for label in map(cells.label, cells.lines)}
    header, body = header_and_body(cells, kinds)
    players = player_columns(cells, kinds, header, body)
    lines = [line for line in body if not _is_note(rules, cells, kinds, players, line)]
    rows = [_row(cells, kinds, players, line) for line in lines]
    row_kinds = read_rows(rules, rows, is_table=True)
    columns = []
    for index, column in enumerate(players):
        name, resigned = _heading(cells, header, column) if header else (f"Player {index + 1}", False)
        columns.append(Column.of(name, as_column(row_kinds, [row.cells[index] for row in rows]), resigned))
    return columns


def _is_note(rules: RuleSet, cells: Cells, kinds: Kinds, players: Sequence[int], line: Line) -> bool:
    """Return whether a line is a note or a section's title. Empty boxes and totals stay, for their order."""
    label = cells.label(line)
    if written := [line.cells[column] for column in players if line.cells[column]]:
        return kinds[label] is None and heads_hints(label) and not any(map(is_points, written))
    if is_scoring(kinds[label]) and kinds[label] not in (UPPER_BONUS, JOKER_BONUS):
        return False
    words = _ANY_SEPARATOR.split(label)
    name = list(words)
    while name and (not name[-1] or is_points(name[-1])):
        name.pop()
    if (
        any(words[len(name) :])
        and not cells.beside_label(line)
        and is_scoring(kind_of(rules, " ".join(name)))
    ):
        reason = _("{text} has a box and its points in one cell. Separate them.", text=quoted(label))
        raise InvalidInput(line.place, reason)
    return kinds[label] in (None, IGNORED, UPPER_BONUS, JOKER_BONUS)


def _row(cells: Cells, kinds: Kinds, players: Sequence[int], line: Line) -> Row:
    label = cells.label(line)

    def points(cell: str) -> int | None:
        # An unknown label is refused later, which says more than an error about its cells would.
        is_skipped = kinds[label] in (None, IGNORED) or (cells.separator == "|" and _PREVIEW.fullmatch(cell))
        return None if is_skipped else read_points(cell)

    with errors_in(line.place):
        return Row(line.place, label, [points(line.cells[column]) for column in players])


def _heading(cells: Cells, header: Line, column: int) -> tuple[str, bool]:
    heading = header.cells[column]
    unescaped = heading.replace("¦", "|") if cells.separator == "|" else heading
    name, resigned = read_heading(unescaped, cells.total_names)
    with errors_in(header.place):
        return read_name(name), resigned
