"""Drawing a score sheet as an A4 PDF."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO

from reportlab.lib.colors import Color
from reportlab.lib.pagesizes import A4
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from kockapoker.language import translate
from kockapoker.rules.text import _
from kockapoker.sheets import fonts
from kockapoker.sheets.drawing import BLUE, CREAM, FACE_COLOURS, GREY, INK, LINE, RED, die, star
from kockapoker.sheets.fonts import BOLD, LEADING, REGULAR
from kockapoker.sheets.grid import Column, Grid, Kind, Row

MAX_COLUMNS_PER_PAGE = 6  # This leaves each box 19 mm wide.

_LEFT, _RIGHT = 12 * mm, A4[0] - 12 * mm
_TOP = A4[1] - 32 * mm  # The table's upper edge
_NOTES_BOTTOM, _NOTES_WIDTH, _NOTE_HEIGHT, _NOTE_SIZE = 11 * mm, 172 * mm, 4.2 * mm, 9.5
_BOXES_LEFT = _LEFT + 72 * mm
_BOXES_TOP = _TOP - 20 * mm
_TITLE_WIDTH = 105 * mm  # The dice take the rest.
_MAX_SCALE = 1.8
_PADDING = 3 * mm
_CORNER = 3 * mm
# Each of the title's dice has a face, a tilt and a vertical offset in mm.
_TITLE_DICE = ((3, 14, 1), (6, -10, -1), (1, 22, 1.5), (4, -18, -0.5), (2, 8, 1))


def to_pdf(grid: Grid) -> bytes:
    file = BytesIO()
    with fonts.LOCK:
        fonts.load_fonts()
        # With `invariant` the file has no timestamp, so the same sheet always gives the same bytes.
        canvas = Canvas(
            file,
            A4,
            invariant=True,
            initialFontName=REGULAR,  # type: ignore[arg-type]  # the stubs take this name for a number
            lang=grid.language,
        )
        canvas.setTitle(f"{grid.title} – {translate(_('Score sheet'), grid.language)}")
        canvas.setAuthor("Kockapóker")
        canvas.setSubject(grid.notes[0])
        canvas.setCreator("Kockapóker")
        pages = _paginate(len(grid.columns))
        for number, column_indexes in enumerate(pages, 1):
            _Page(canvas, grid, column_indexes).draw(f"{number} / {len(pages)}" if len(pages) > 1 else "")
            canvas.showPage()
        canvas.save()
    return file.getvalue()


def _paginate(columns: int) -> list[range]:
    """Divide the columns evenly among pages, so that seven players get pages of four and three."""
    pages = max(1, math.ceil(columns / MAX_COLUMNS_PER_PAGE))
    starts = [math.ceil(columns * page / pages) for page in range(pages + 1)]
    return list(map(range, starts, starts[1:]))


@dataclass(frozen=True)
class _Page:
    canvas: Canvas
    grid: Grid
    column_indexes: Sequence[int]  # These are the grid's columns on this page.

    @cached_property
    def note_lines(self) -> list[str]:
        notes = map(fonts.printable, self.grid.notes)
        return [line for note in notes for line in fonts.wrap(note, REGULAR, _NOTE_SIZE, _NOTES_WIDTH)]

    @property
    def bottom(self) -> float:
        """The table's lower edge."""
        return _NOTES_BOTTOM + len(self.note_lines) * _NOTE_HEIGHT + 1.5 * mm

    @property
    def box_width(self) -> float:
        return (_RIGHT - _BOXES_LEFT) / max(1, len(self.column_indexes))

    @property
    def box_height(self) -> float:
        return (_BOXES_TOP - self.bottom) / len(self.grid.rows)

    @property
    def has_only_single_dice(self) -> bool:
        return all(len(row.sample) <= 1 for row in self.grid.rows)

    def draw(self, page_number: str) -> None:
        self._title()
        self._frame()
        self._text(
            _LEFT + _PADDING, _BOXES_TOP + 8.5 * mm, self._translate(_("Who is playing?")), BOLD, 14, RED
        )
        for index, row in enumerate(self.grid.rows):
            self._label(row, self._row_top(index + 0.5))
        for index, column_index in enumerate(self.column_indexes):
            self._column(column_index, _BOXES_LEFT + (index + 0.5) * self.box_width)
        for index, line in enumerate(self.note_lines):
            self._text(_LEFT, self.bottom - 5.7 * mm - index * _NOTE_HEIGHT, line, REGULAR, _NOTE_SIZE, GREY)
        self.canvas.setFont(REGULAR, _NOTE_SIZE)
        self.canvas.drawRightString(_RIGHT, _NOTES_BOTTOM, page_number)

    def _title(self) -> None:
        self._text(_LEFT, _TOP + 11.5 * mm, self.grid.title, BOLD, 32, RED, _TITLE_WIDTH)
        self._text(_LEFT, _TOP + 4 * mm, self.grid.caption, REGULAR, 11, GREY)
        for index, (face, tilt, lift) in enumerate(_TITLE_DICE):
            x, y = _RIGHT - (71 - 16 * index) * mm, _TOP + (12 + lift) * mm
            die(self.canvas, x, y, 11.5 * mm, face, FACE_COLOURS[face], tilt)

    def _frame(self) -> None:
        canvas, rows, width = self.canvas, self.grid.rows, _RIGHT - _LEFT
        outline = canvas.beginPath()
        outline.roundRect(_LEFT, self.bottom, width, _TOP - self.bottom, _CORNER)
        canvas.saveState()
        canvas.clipPath(outline, stroke=0)
        canvas.setFillColor(CREAM)
        canvas.rect(_LEFT, _BOXES_TOP, width, _TOP - _BOXES_TOP, stroke=0, fill=1)
        for index, row in enumerate(rows):
            if row.kind != Kind.CATEGORY:
                canvas.rect(_LEFT, self._row_top(index + 1), width, self.box_height, stroke=0, fill=1)
        canvas.restoreState()
        for index in range(len(self.column_indexes)):
            x = _BOXES_LEFT + index * self.box_width
            self._pen(heavy=index == 0)
            canvas.line(x, _TOP, x, self.bottom)
        first_lower_box = next((index for index, row in enumerate(rows) if len(row.sample) > 1), 0)
        for index in range(len(rows)):
            self._pen(heavy=index in (0, first_lower_box, len(rows) - 1))
            canvas.line(_LEFT, self._row_top(index), _RIGHT, self._row_top(index))
        self._pen(heavy=True)
        canvas.drawPath(outline)

    def _label(self, row: Row, middle: float) -> None:
        left, right = _LEFT + _PADDING, _BOXES_LEFT - _PADDING
        # The tall rows of a short sheet get larger words and pictures, unless several dice need the room.
        scale = min(max(self.box_height / (18 * mm), 1), _MAX_SCALE) if self.has_only_single_dice else 1
        if len(row.sample) == 1:
            side = 8 * mm * scale
            die(self.canvas, right - side / 2, middle, side, row.sample[0], FACE_COLOURS[row.sample[0]])
            right -= side + 2 * mm
        else:
            for index, face in enumerate(reversed(row.sample)):
                x = right - (2.5 + 5.8 * index) * mm
                die(self.canvas, x, middle + 2.4 * mm, 5 * mm, face, FACE_COLOURS[face])
        colour = RED if row.kind == Kind.TOTAL else INK
        room = right - left - len(row.sample) * 6 * mm
        self._text(left, middle + 0.8 * mm, row.label, BOLD, 13 * scale, colour, room)
        self._text(left, middle - 4 * mm * scale, row.hint, REGULAR, 9 * scale**0.5, GREY, right - left)

    def _column(self, column_index: int, middle: float) -> None:
        self._heading(self.grid.columns[column_index], middle)
        for index, row in enumerate(self.grid.rows):
            if (points := row.cells[column_index]) is not None:
                font, size = (BOLD, 20) if row.kind == Kind.TOTAL else (REGULAR, 17)
                colour = GREY if self.grid.columns[column_index].resigned else INK
                self._centred(middle, self._row_top(index + 0.5), str(points), font, size, colour)

    def _heading(self, column: Column, middle: float) -> None:
        # The number distinguishes names that differ only in characters that the font cannot print.
        self._text(middle - self.box_width / 2 + mm, _TOP - 3 * mm, f"{column.number}.", REGULAR, 7.5, GREY)
        top, bottom = _TOP - 3.5 * mm, _BOXES_TOP + mm
        if column.winner or column.resigned:
            self._mark(column, middle, _BOXES_TOP + 2.5 * mm)
            bottom += 3 * mm
        if not column.name:
            return
        name = fonts.printable(column.name) or self._translate(_("Player no. {seat}", seat=column.number))
        lines, size = fonts.lines_to_fit(name, BOLD, 15, self.box_width - 2 * mm, top - bottom)
        for index, line in enumerate(lines):
            y = (top + bottom) / 2 + ((len(lines) - 1) / 2 - index) * size * LEADING
            self._centred(middle, y, line, BOLD, size, GREY if column.resigned else BLUE)

    def _mark(self, column: Column, x: float, y: float) -> None:
        if column.resigned:
            self._centred(x, y, self._translate(_("resigned")), REGULAR, 8.5, GREY)
            return
        word = self._translate(_("winner"))
        self._centred(x, y, word, BOLD, 8.5, RED)
        for side in (-1, 1):
            star(self.canvas, x + side * (stringWidth(word, BOLD, 8.5) / 2 + 2 * mm), y - 0.3 * mm, 1.5 * mm)

    def _row_top(self, index: float) -> float:
        return _BOXES_TOP - index * self.box_height

    def _translate(self, text: str) -> str:
        return translate(text, self.grid.language)

    def _pen(self, heavy: bool) -> None:
        self.canvas.setStrokeColor(INK if heavy else LINE)
        self.canvas.setLineWidth(1.2 if heavy else 0.6)

    def _text(
        self, x: float, y: float, text: str, font: str, size: float, colour: Color, width: float = A4[0]
    ) -> None:
        text = fonts.printable(text)
        self.canvas.setFont(font, fonts.size_to_fit(text, font, size, width))
        self.canvas.setFillColor(colour)
        self.canvas.drawString(x, y, text)

    def _centred(self, x: float, y: float, text: str, font: str, size: float, colour: Color) -> None:
        self.canvas.setFont(font, size)
        self.canvas.setFillColor(colour)
        self.canvas.drawCentredString(x, y - size / 3, text)
