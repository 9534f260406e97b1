"""Reading a paper sheet that was typed into a spreadsheet."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from kockapoker.rules.categories import FIVE_OF_A_KIND, LABELS
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.game import MAX_SEATS
from kockapoker.rules.names import read_name
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.spelling import normalize
from kockapoker.rules.text import InvalidValue, Text, _
from kockapoker.sheets.csv_cells import Cells, Line, read_cells
from kockapoker.sheets.csv_encoding import decode
from kockapoker.sheets.headings import read_heading
from kockapoker.sheets.paper import Column
from kockapoker.sheets.paper_rows import (
    IGNORED,
    Row,
    RowError,
    as_column,
    is_points,
    kind_of,
    read_points,
    read_rows,
)

# These match normalised headings: the one above the labels, and those of columns that are not a player's.
_CORNER = re.compile("|category|kategoria|box|rovat|names?|nev|players?|jatekos(ok)?")
_OTHER_COLUMN = re.compile(
    "howtoscore|hints?|description|notes?|comments?|remarks?|leiras|megjegyzes|pontozas|#|no|index|sorszam"
)
_UNIT = re.compile("-|pts|points|pont|pontszám", re.IGNORECASE)
_PREVIEW = re.compile(r"\([0-9]+\)")  # sheet.txt shows in brackets what the dice would score.


def from_csv(rules: RuleSet, content: bytes, charset: str | None = None) -> list[Column]:
    text = decode(content, charset)
    try:
        return _read_columns(rules, read_cells(rules, text))
    except InvalidInput as error:
        # Only a code page has one byte for each accented letter, and a detector can mistake one for another.
        if charset or text.isascii() or len(text) != len(content):
            raise
        [(field, [reason])] = error.errors.items()
        reason = _(
            "{reason} If accents are misread, declare the file's charset, as in Content-Type: text/csv; "
            "charset=windows-1250.",
            reason=reason,
        )
        raise InvalidInput({field: [reason]}) from None


def _read_columns(rules: RuleSet, cells: Cells) -> list[Column]:
    kind_by_line = {line.number: kind_of(rules, line.cells[cells.label_column]) for line in cells.lines}
    header, body = _header_and_body(cells, kind_by_line)
    players = _player_columns(cells, header, [line for line in body if kind_by_line[line.number]])
    rows, lines = [], []
    for line in body:
        label, written = line.cells[cells.label_column], [line.cells[column] for column in players]
        is_header_again = header and written == [header.cells[column] for column in players]
        # Otherwise it is a section title or a note.
        if kind_by_line[line.number] not in (None, IGNORED) or (any(written) and not is_header_again):
            with _errors_at(cells, line):
                rows.append(Row(label, [_points(cells, cell) for cell in written]))
            lines.append(line)
    try:
        kinds = read_rows(rules, rows, is_table=True)
    except RowError as error:
        raise _error(cells, lines[error.index], error.reason) from None
    columns = []
    for index, column in enumerate(players):
        name, resigned = read_heading(header.cells[column]) if header else (f"Player {index + 1}", False)
        with _errors_at(cells, header or body[0]):
            columns.append(
                Column.of(read_name(name), as_column(kinds, [row.cells[index] for row in rows]), resigned)
            )
    return columns


def _header_and_body(cells: Cells, kind_by_line: Mapping[int, str | None]) -> tuple[Line | None, list[Line]]:
    """Split off the header, which is the last line above the boxes with more than a label. Skip any title."""
    labels, kinds = cells.label_column, [kind_by_line[line.number] for line in cells.lines]
    # "Yahtzee" and "Kockapóker" name a category too, but up here they may be a title.
    first = next((i for i, kind in enumerate(kinds) if kind in LABELS and kind != FIVE_OF_A_KIND), len(kinds))
    above = [
        line for index, line in enumerate(cells.lines[:first]) if not (index and _is_units(line, labels))
    ]
    for index, line in reversed(list(enumerate(above))):
        others = [cell for column, cell in enumerate(line.cells) if cell and column != labels]
        if others and (_CORNER.fullmatch(normalize(line.cells[labels])) or not any(map(is_points, others))):
            return line, above[index + 1 :] + cells.lines[first:]
    return None, [line for line in above if sum(map(bool, line.cells)) > 1] + cells.lines[first:]


def _is_units(line: Line, label_column: int) -> bool:
    return not line.cells[label_column] and all(_UNIT.fullmatch(cell) for cell in line.cells if cell)


def _player_columns(cells: Cells, header: Line | None, boxes: list[Line]) -> list[int]:
    players: list[int] = []
    for column in range(len(cells.lines[0].cells)):
        heading = header.cells[column] if header else ""
        filled = [line for line in boxes if line.cells[column]]
        is_before = column < cells.label_column
        has_words = filled and not any(is_points(line.cells[column]) for line in filled)
        is_other = _OTHER_COLUMN.fullmatch(normalize(heading)) and (is_before or has_words)
        # A column of words with no heading is hints before the first player. After one, it may be a mistake.
        is_unnamed = not heading and (is_before or not filled or (has_words and not players))
        if column == cells.label_column or is_other or is_unnamed:
            continue
        if header and not heading:
            raise _error(
                cells,
                filled[0],
                _("Some points are in a column that has no name. Name each player's column."),
            )
        players.append(column)
    if not 1 <= len(players) <= MAX_SEATS:
        raise InvalidInput({"body": [_("Give 1 to {maximum} players, each in a column.", maximum=MAX_SEATS)]})
    return players


def _points(cells: Cells, cell: str) -> int | None:
    return None if cells.separator == "|" and _PREVIEW.fullmatch(cell) else read_points(cell)


@contextmanager
def _errors_at(cells: Cells, line: Line) -> Iterator[None]:
    try:
        yield
    except InvalidValue as error:
        raise _error(cells, line, error.reason) from None


def _error(cells: Cells, line: Line, reason: Text) -> InvalidInput:
    return InvalidInput({f"{'column' if cells.is_transposed else 'line'} {line.number}": [reason]})
