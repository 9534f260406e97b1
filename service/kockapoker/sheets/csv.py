"""A sheet for a spreadsheet."""

import csv
import io
import re

from kockapoker.language import translate
from kockapoker.rules.text import _
from kockapoker.sheets.grid import Column, Grid, Kind

# Excel splits at its locale's list separator. A "sep=" line would override that, but it makes Excel
# ignore the byte order mark and garble the accents, and other readers take the line for data.
_SEPARATORS = {"en": ",", "hu": ";"}

# After either separator too: a spreadsheet in the other locale starts a new cell there, quoted or not.
_FORMULA = re.compile(r"""(?:^|(?<=[,;]))(?=[\s"]*[=+\-@＝＋－＠])""")
# A spreadsheet would turn 007 into 7, 3-4 into a date and TRUE into a truth value.
_VALUE = re.compile(r"[($]?[.,]?\d[\d\s.,:/%)+e-]*|true|false|igaz|hamis", re.IGNORECASE)


def to_csv(grid: Grid) -> tuple[bytes, str]:
    """The file and its Content-Type. Subtotals are left out, so that a column adds up to its last row."""
    file = io.StringIO()
    writer = csv.writer(file, delimiter=_SEPARATORS[grid.language])
    headings = [_heading(column, grid.language) for column in grid.columns]
    writer.writerow([translate(_("Category"), grid.language), *headings])
    writer.writerows([row.label, *row.cells] for row in grid.rows if row.kind != Kind.SUBTOTAL)
    return file.getvalue().encode("utf-8-sig"), "text/csv; charset=utf-8"


def _heading(column: Column, language: str) -> str:
    name = f"'{column.name}" if _VALUE.fullmatch(column.name) else _FORMULA.sub("'", column.name)
    return f"{name} ({translate(_('resigned'), language)})" if column.resigned else name
