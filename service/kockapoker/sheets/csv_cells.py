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
from kockapoker.sheets.paper_rows import kind_of

MAX_ROWS, MAX_COLUMNS, MAX_CELL_LENGTH = 100, 50, 1000  # Empty rows and trailing empty cells don't count.
# Recognising a label is slow, and a sheet shows where its labels are long before this many different cells.
_MAX_CELLS_SEARCHED = 300
_SEPARATORS = "\t|;,"  # The comma is last, since it may also be a decimal sign in every row.
_QUOTED = re.compile(r'"[^"]*"')
_DIVIDER = re.compile(r"[-=_+:*~.–—─═ ]*")


class Line(NamedTuple):
    number: int  # This is the line's number in the file, or the column's if the sheet is transposed.
    cells: list[str]


class Cells(NamedTuple):
    lines: list[Line]  # All lines have the same length.
    label_column: int
    separator: str
    is_transposed: bool


def read_cells(rules: RuleSet, text: str) -> Cells:
    """Return the cells, transposed if necessary so that each line has one label."""
    separator = _separator(text)
    rows = _split(text, separator)
    columns = zip(*(row.cells for row in rows), strict=True)
    transposed = [Line(number, list(cells)) for number, cells in enumerate(columns, 1) if any(cells)]
    distinct = dict.fromkeys(chain.from_iterable(row.cells for row in rows))
    labels = {cell for cell in islice(distinct, _MAX_CELLS_SEARCHED) if kind_of(rules, cell)}
    best, best_score = None, (0, True, 1)
    for lines in (rows, transposed) if rows[1:] and transposed[1:] else ():
        for column in range(len(lines[0].cells)):
            # Bare numbers may be labels, but more often they are points or count the rows.
            is_number = [label.isdigit() for label in labels & {line.cells[column] for line in lines}]
            if (score := (is_number.count(False), lines is rows, is_number.count(True))) > best_score:
                best, best_score = Cells(lines, column, separator, lines is transposed), score
    if best is None:
        raise _not_a_sheet(_("No row or column has the names of the boxes."))
    return best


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
    padded = [Line(number, cells + [""] * (width - len(cells))) for number, cells in lines]
    return [line for line in padded if not _is_divider(line.cells)]


def _filled_lines(text: str, separator: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=separator != "|")
    for row in filter(any, reader):
        if "".join(row).strip():
            cells = [cell.strip() for cell in row]
            while not cells[-1]:
                cells.pop()
            yield Line(reader.line_num, cells)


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
    return InvalidInput({"body": [reason]})
