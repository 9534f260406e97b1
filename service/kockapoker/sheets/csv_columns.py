"""Deciding which columns of a sheet are the players'."""

from collections.abc import Sequence
from typing import NamedTuple

from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.game import MAX_SEATS
from kockapoker.rules.spelling import whole_number
from kockapoker.rules.text import _, quoted
from kockapoker.sheets.csv_cells import Cells, Line
from kockapoker.sheets.csv_header import Kinds
from kockapoker.sheets.csv_words import heads_row_numbers, is_reserved
from kockapoker.sheets.paper_rows import IGNORED, is_points, is_points_or_mark, is_words

_MIN_ROWS_TO_COUNT = 3


class _Column(NamedTuple):
    place: str
    heading: str
    lines: list[Line]  # The lines in which it has something, other than notes and subtotals
    values: list[str]
    is_before_labels: bool
    counts_rows: bool


def player_columns(cells: Cells, kinds: Kinds, header: Line | None, body: Sequence[Line]) -> list[int]:
    """Return the players' columns. Refuse any other column, unless there is a reason to skip it."""
    players: list[int] = []
    for index, place in enumerate(cells.column_places):
        lines = [
            line
            for line in body
            if line.cells[index]
            and kinds[cells.label(line)] != IGNORED
            and (kinds[cells.label(line)] or is_points(line.cells[index]))
        ]
        values, heading = [line.cells[index] for line in lines], header.cells[index] if header else ""
        column = _Column(
            place, heading, lines, values, index < cells.label_column, _counts_rows(cells, index)
        )
        has_labels = all(line.cells[index] == cells.label(line) for line in cells.lines)
        if not (has_labels or _is_skipped(cells, column, is_after_a_player=bool(players))):
            _check_is_player(cells, column, needs_name=header is not None)
            players.append(index)
    if not 1 <= len(players) <= MAX_SEATS:
        raise InvalidInput("body", _("Give 1 to {maximum} players, each in a column.", maximum=MAX_SEATS))
    return players


def _counts_rows(cells: Cells, index: int) -> bool:
    """Return whether a column comes before the labels, and its numbers go up by one from 0 or 1."""
    numbers = [whole_number(line.cells[index].removesuffix(".")) for line in cells.lines]
    counted = [number for number in numbers if number is not None]
    first = 0 if counted[:1] == [0] else 1
    return index < cells.label_column and counted == list(range(first, first + max(1, len(counted))))


def _is_skipped(cells: Cells, column: _Column, is_after_a_player: bool) -> bool:
    values = column.values
    if column.is_before_labels and heads_row_numbers(column.heading):
        return True
    if is_reserved(column.heading, cells.total_names):
        return any(map(is_words, values)) or not any(map(is_points, values))
    if cells.is_transposed and column.is_before_labels and not any(map(is_points_or_mark, values)):
        return True  # In the file, this is a title above the table.
    if column.heading:
        return False
    # Words with no heading are hints before the first player. After one, they may be a mistake.
    return not values or column.counts_rows or (all(map(is_words, values)) and not is_after_a_player)


def _check_is_player(cells: Cells, column: _Column, needs_name: bool) -> None:
    name = quoted(column.heading)
    is_apart = column.is_before_labels and not cells.has_labels_last
    if (needs_name or is_apart) and not column.heading:
        reason = _("Some points are in a column that has no name. Name each player's column.")
        raise InvalidInput(column.lines[0].place, reason)
    if is_reserved(column.heading, cells.total_names):
        reason = _(
            "{name} does not look like a player. Remove it with its numbers, or write the player's name. If "
            "it is a name, put an apostrophe before it.",
            name=name,
        )
        raise InvalidInput(column.place, reason)
    may_be_row_numbers = column.counts_rows and (
        column.heading.isdigit() or len(column.values) >= _MIN_ROWS_TO_COUNT
    )
    if is_apart and (cells.is_transposed or may_be_row_numbers):
        reason = _(
            "{name} comes before the names of the boxes, and may not be a player. Remove it, or move it next "
            "to the other players.",
            name=name,
        )
        raise InvalidInput(column.place, reason)
    if cells.is_transposed and not column.values:
        reason = _(
            "{name} may be a note, or a player with no points. Remove it, or give its total.", name=name
        )
        raise InvalidInput(column.place, reason)
