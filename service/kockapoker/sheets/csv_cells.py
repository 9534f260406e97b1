"""Splitting a sheet's file into cells, whatever its encoding, separator and orientation."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import _
from kockapoker.sheets.paper_rows import kind_of

_MAX_ROWS, _MAX_COLUMNS = 100, 50  # that hold anything
_CHARSET = re.compile(r"(?i)(windows-|cp|iso-8859-|latin-?)[0-9]{1,4}")  # Python has slow codecs too


class Line(NamedTuple):
    number: int  # in the file; for a sheet on its side, its column's
    cells: list[str]


class Cells(NamedTuple):
    lines: list[Line]  # all of one length
    label_column: int
    separator: str
    is_transposed: bool


def read_cells(content: bytes, charset: str | None) -> Cells:
    """Return the cells under the interpretation that finds the most labels."""
    best, most = None, (0, True, 1)
    for text, separator in product(_texts(content, charset), ",;\t|"):
        lines = _split(text, separator)
        columns = zip(*(line.cells for line in lines), strict=True)
        turned = [Line(number, list(cells)) for number, cells in enumerate(columns, 1) if any(cells)]
        for way in (lines, turned) if lines[1:] and turned[1:] else ():
            for column in range(len(way[0].cells)):
                labels = {line.cells[column] for line in way}
                # Bare numbers may be labels, but more often they are points or count the rows.
                is_number = [label.isdigit() for label in labels if label and kind_of(label)]
                if (found := (is_number.count(False), way is lines, is_number.count(True))) > most:
                    best, most = Cells(way, column, separator, way is turned), found
    if best is None:
        reason = _(
            "This is neither JSON nor a sheet in CSV of up to {rows} rows, with a row for each box and a "
            "column for each player. Save a workbook as CSV, and send it with curl --data-binary, not -d.",
            rows=_MAX_ROWS,
        )
        raise InvalidInput({"body": [reason]})
    return best


def _texts(content: bytes, charset: str | None) -> list[str]:
    for encoding in (json.detect_encoding(content), *filter(_CHARSET.fullmatch, [charset or ""])):
        with suppress(UnicodeError, LookupError):
            return [content.decode(encoding)]
    # Excel's code pages: Windows, in which only ő and ű tell Hungary's from the West's; MS-DOS; Macintosh.
    windows = "cp1250" if set(content) & set("őŐűŰ".encode("cp1250")) else "cp1252"
    return list(dict.fromkeys(content.decode(page, "replace") for page in (windows, "cp852", "mac_latin2")))


def _split(text: str, separator: str) -> list[Line]:
    """Split the text into lines of cells. Return none if it is too large to be a sheet."""
    try:
        lines = list(islice(_filled_lines(text, separator), _MAX_ROWS + 1))
    except csv.Error:
        return []
    width = max((len(line.cells) for line in lines), default=0)
    if len(lines) > _MAX_ROWS or width > _MAX_COLUMNS:
        return []
    return [Line(number, cells + [""] * (width - len(cells))) for number, cells in lines]


def _filled_lines(text: str, separator: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=separator != "|")
    for row in reader:
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Line(reader.line_num, cells)
