"""Writing a score sheet as CSV."""

import csv
import io

from kockapoker.language import translate
from kockapoker.rules.text import _
from kockapoker.sheets.grid import Grid, Kind
from kockapoker.sheets.headings import escaped, write_heading

# Excel splits at its locale's list separator. A "sep=" line would override that, but it makes Excel
# ignore the byte order mark and garble the accents, and other readers take the line for data.
_SEPARATORS = {"en": ",", "hu": ";"}


def to_csv(grid: Grid) -> tuple[bytes, str]:
    """Return the file and its Content-Type. Subtotals are left out, so a column adds up to its last row."""
    file = io.StringIO()
    writer = csv.writer(file, delimiter=_SEPARATORS[grid.language])
    headings = [
        write_heading(column.name, column.resigned, grid.language, grid.total_names)
        for column in grid.columns
    ]
    writer.writerow([translate(_("Category"), grid.language), *headings])
    writer.writerows([escaped(row.label), *row.cells] for row in grid.rows if row.kind != Kind.SUBTOTAL)
    return file.getvalue().encode("utf-8-sig"), "text/csv; charset=utf-8"
