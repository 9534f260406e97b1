"""Splitting a sheet's file into cells, and finding the column or row that holds the labels."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.text import Text, _
from kockapoker.sheets.csv_words import is_corner
from kockapoker.sheets.paper_rows import kind_of, without_emphasis

MAX_ROWS, MAX_COLUMNS, MAX_CELL_LENGTH = 100, 50, 1000  # Empty rows and trailing empty cells don't count.
# Recognising a label is slow, and a sheet shows where its labels are long before this many different cells.
_MAX_CELLS_SEARCHED = 300
_SEPARATORS = "\t|;,"  # The comma is last, since it may also be a decimal sign in every row.
_QUOTED = re.compile(r'"[^"]*"')
_DIVIDER = re.compile(r"[-=_+:*~`.–—─═ ]*")


class Line(NamedTuple):
    place: str  # "line 3", or "column 3" if the sheet is transposed
    cells: list[str]


class Cells(NamedTuple):
    lines: list[Line]  # All lines have the same length.
    column_places: list[str]
    label_column: int
    separator: str
    is_transposed: bool
    total_names: frozenset[str]  # The rule set's own

    def label(self, line: Line) -> str:
        return line.cells[self.label_column]

    def beside_label(self, line: Line) -> dict[int, str]:
        """Return a line's other filled cells, by column."""
        return {
            column: cell for column, cell in enumerate(line.cells) if cell and column != self.label_column
        }

    @property
    def has_labels_last(self) -> bool:
        return self.label_column == len(self.column_places) - 1

    def on_players_side(self, line: Line) -> dict[int, str]:
        """Return a line's filled cells after its label, or before it if the labels are last."""
        first = 0 if self.has_labels_last else self.label_column
        return {column: cell for column, cell in self.beside_label(line).items() if column >= first}


def read_cells(rules: RuleSet, text: str) -> Cells:
    """Return the filled rows and columns, transposed if necessary so that each line has one label."""
    separator = _separator(text)
    rows = _split(text, separator)
    columns = [
        Line(f"column {number}", cells) for number, cells in enumerate(_transposed(rows), 1) if any(cells)
    ]
    if len(rows) > 1 and len(columns) > 1:
        rows = [Line(row.place, cells) for row, cells in zip(rows, _transposed(columns), strict=True)]
        distinct = dict.fromkeys(chain.from_iterable(row.cells for row in rows))
        labels = {cell for cell in islice(distinct, _MAX_CELLS_SEARCHED) if kind_of(rules, cell)}
        layouts = [
            Cells(
                lines, [line.place for line in across], column, separator, lines is columns, rules.total_names
            )
            for lines, across in ((rows, columns), (columns, rows))
            for column in range(len(across))
        ]
        best = max(layouts, key=lambda layout: _fit(layout, labels))
        if any(_fit(best, labels)):
            return best
    raise _not_a_sheet(_("No row or column has the names of the boxes."))


def _transposed(lines: Sequence[Line]) -> list[list[str]]:
    return [list(cells) for cells in zip(*(line.cells for line in lines), strict=True)]


def _fit(layout: Cells, labels: set[str]) -> tuple[int, bool, bool, bool]:
    """Rate a choice of the label column. A higher result is better, and one that is all zero is useless."""
    found = labels.intersection(map(layout.label, layout.lines))
    if not found:
        return 0, False, False, False
    words = {label for label in found if not label.isdigit()}
    beside_words = (
        layout.beside_label(line).values() for line in layout.lines if layout.label(line) in words
    )
    has_numbers = any(cell.isdigit() for cell in chain.from_iterable(beside_words))
    # Bare numbers may be labels, but more often they are points or count the rows.
    has_faces = len(found - words) > 1
    has_corner = has_faces and any(is_corner(layout.label(line)) for line in layout.lines)
    in_table = {layout.label(line) for line in layout.lines if layout.beside_label(line)} - {""}
    return len(words), has_numbers, has_corner, has_faces and layout.label_column == 0 and in_table <= labels


def _separator(text: str) -> str:
    """Return the separator that occurs in the most lines, outside quotes."""
    lines = _QUOTED.sub("", text).splitlines()
    sample = list(islice(filter(None, lines), MAX_ROWS))
    return max(_SEPARATORS, key=lambda separator: sum(separator in line for line in sample))


def _split(text: str, separator: str) -> list[Line]:
    """Split the text into lines of equal length, and refuse it if it is too large to be a sheet."""
    try:
        lines = list(islice(_filled_lines(text, separator), MAX_ROWS + 1))
    except csv.Error:  # The csv module has a much higher limit of its own.
        raise _cell_too_long() from None
    width = max((len(line.cells) for line in lines), default=0)
    if len(lines) > MAX_ROWS or width > MAX_COLUMNS:
        reason = _("It has more than {rows} rows or {columns} columns.", rows=MAX_ROWS, columns=MAX_COLUMNS)
        raise _not_a_sheet(reason)
    if any(len(cell) > MAX_CELL_LENGTH for line in lines for cell in line.cells):
        raise _cell_too_long()
    padded = [
        Line(place, [*map(without_emphasis, cells), *[""] * (width - len(cells))]) for place, cells in lines
    ]
    return [line for line in padded if not _is_divider(line.cells)]


def _filled_lines(text: str, separator: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=separator != "|")
    for row in filter(any, reader):
        if "".join(row).strip():
            cells = [cell.strip() for cell in row]
            while not cells[-1]:
                cells.pop()
            yield Line(f"line {reader.line_num}", cells)


def _is_divider(cells: Sequence[str]) -> bool:
    """Return whether the cells only draw a line, such as `-----,-----`."""
    return max(map(len, cells)) >= 3 and all(map(_DIVIDER.fullmatch, cells))


def _cell_too_long() -> InvalidInput:
    return _not_a_sheet(
        _("A cell has more than {maximum} characters, or a quote is not closed.", maximum=MAX_CELL_LENGTH)
    )


def _not_a_sheet(cause: Text) -> InvalidInput:
    reason = _(
        "This is neither JSON nor a score sheet in CSV. {cause} A sheet has a row for each box and a column "
        "for each player. Save a workbook as CSV, and send it with curl --data-binary, not -d.",
        cause=cause,
    )
    return InvalidInput("body", reason)
