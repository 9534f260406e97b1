"""Finding a sheet's header, and the lines that belong to its table."""

from collections.abc import Mapping, Sequence

from kockapoker.rules.categories import FIVE_OF_A_KIND, LABELS
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import _, quoted
from kockapoker.sheets.csv_cells import Cells, Line
from kockapoker.sheets.csv_words import is_corner, is_reserved, is_unit
from kockapoker.sheets.headings import is_value
from kockapoker.sheets.paper_rows import is_points, is_points_or_mark, is_scoring

Kinds = Mapping[str, str | None]  # The kind of row that each label names


def header_and_body(cells: Cells, kinds: Kinds) -> tuple[Line | None, list[Line]]:
    """Return the header, if any, and the other lines, without titles, units and repeats of the header."""
    entries = [line for line in cells.lines if _is_entry(cells, kinds, line)]
    top = next(
        (i for i, line in enumerate(cells.lines) if line in entries or _is_box(cells, kinds, line)),
        len(cells.lines),
    )
    candidates = [
        line
        for index, line in enumerate(cells.lines)
        if cells.on_players_side(line)
        and line not in entries
        and (is_corner(cells.label(line)) or (index < top and _may_have_names(cells, kinds, line)))
    ]
    header = _best_header(cells, candidates, entries)
    if header and header in cells.lines[:top]:
        body = cells.lines[cells.lines.index(header) :]
    else:
        body = [line for line in cells.lines[:top] if cells.beside_label(line)] + cells.lines[top:]

    def is_skipped(line: Line) -> bool:
        others = cells.on_players_side(line) | {
            column: cell
            for column, cell in enumerate(line.cells[: cells.label_column])
            if cell and header and _may_be_a_player(cells, header, column)
        }
        return bool(others) and (
            _is_units(cells, line, others) or (header is not None and _repeats(cells, header, line, others))
        )

    return header, [line for line in body if line in entries or not is_skipped(line)]


def _may_be_a_player(cells: Cells, header: Line, column: int) -> bool:
    """Return whether a column before the labels may be a player's, and not row numbers or a title."""
    heading = header.cells[column]
    return bool(heading) and not (cells.is_transposed or is_reserved(heading, cells.total_names))


def _is_entry(cells: Cells, kinds: Kinds, line: Line) -> bool:
    others = cells.on_players_side(line) or cells.beside_label(line)
    return is_scoring(kinds[cells.label(line)]) and any(map(is_points_or_mark, others.values()))


def _is_box(cells: Cells, kinds: Kinds, line: Line) -> bool:
    """Return whether a line is a box's with something in it. "Yahtzee" may also be the name of the game."""
    kind = kinds[cells.label(line)]
    return kind in LABELS and kind != FIVE_OF_A_KIND and bool(cells.beside_label(line))


def _may_have_names(cells: Cells, kinds: Kinds, line: Line) -> bool:
    """Return whether a line may be the header without a corner word. "Date, 2026-01-01" may not."""
    label, others = cells.label(line), cells.on_players_side(line).values()
    if is_scoring(kinds[label]) and kinds[label] != FIVE_OF_A_KIND:
        return False
    return not (
        label and any(is_points_or_mark(cell) or is_value(cell) or cell[0].isdigit() for cell in others)
    )


def _best_header(cells: Cells, candidates: Sequence[Line], entries: Sequence[Line]) -> Line | None:
    with_points = {
        column for line in entries for column, cell in cells.on_players_side(line).items() if is_points(cell)
    }

    def rank(line: Line) -> tuple[bool, bool, bool]:
        names = cells.on_players_side(line)
        return not _is_units(cells, line, names), is_corner(cells.label(line)), with_points <= names.keys()

    header = max(candidates, key=rank, default=None)
    for line in candidates:
        names = cells.on_players_side(line)
        if header and rank(line) == rank(header) and not _repeats(cells, header, line, names):
            reason = _(
                "The players' names may be these, or those that start with {name}. Remove the wrong ones, or "
                "write Player in the corner beside the right ones only.",
                name=quoted(next(iter(cells.on_players_side(header).values()))),
            )
            raise InvalidInput(line.place, reason)
    return header


def _is_units(cells: Cells, line: Line, others: Mapping[int, str]) -> bool:
    label = cells.label(line)
    return (not label or is_corner(label)) and all(map(is_unit, others.values()))


def _repeats(cells: Cells, header: Line, line: Line, others: Mapping[int, str]) -> bool:
    """Return whether a line has the header's names again. Under another label, numbers may be points."""
    return all(cell == header.cells[column] for column, cell in others.items()) and (
        cells.label(line) == cells.label(header) or not all(map(is_points_or_mark, others.values()))
    )
