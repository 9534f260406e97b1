"""The colours and pictures of a printed sheet. The font has no dice, so they are drawn."""

import math

from reportlab.lib.colors import Color, HexColor, white
from reportlab.pdfgen.canvas import Canvas

INK = HexColor("#22303c")
GREY = HexColor("#5c6773")
LINE = HexColor("#9aa5b1")
RED = HexColor("#c8372d")
GREEN = HexColor("#1f7a54")
BLUE = HexColor("#2166ac")
GOLD = HexColor("#d98e04")
CREAM = HexColor("#fff8e6")
FACE_COLOURS = {1: RED, 2: BLUE, 3: GREEN, 4: GOLD, 5: RED, 6: BLUE}

_DIAGONAL = ((-1, -1), (1, 1))
_CORNERS = (*_DIAGONAL, (-1, 1), (1, -1))
_PIPS = {
    1: ((0, 0),),
    2: _DIAGONAL,
    3: (*_DIAGONAL, (0, 0)),
    4: _CORNERS,
    5: (*_CORNERS, (0, 0)),
    6: (*_CORNERS, (-1, 0), (1, 0)),
}


def die(canvas: Canvas, x: float, y: float, side: float, face: int, colour: Color, tilt: float = 0) -> None:
    """Draw a die centred on x, y."""
    canvas.saveState()
    canvas.translate(x, y)
    canvas.rotate(tilt)
    canvas.setStrokeColor(colour)
    canvas.setLineWidth(side / 20)
    canvas.setFillColor(white)
    canvas.roundRect(-side / 2, -side / 2, side, side, side / 5, fill=1)
    canvas.setFillColor(colour)
    for across, up in _PIPS[face]:
        canvas.circle(across * side / 4, up * side / 4, side / 10, stroke=0, fill=1)
    canvas.restoreState()


def star(canvas: Canvas, x: float, y: float, radius: float) -> None:
    path = canvas.beginPath()
    path.moveTo(x, y + radius)
    for corner in range(1, 10):
        reach, angle = radius * (0.45 if corner % 2 else 1), corner * math.pi / 5
        path.lineTo(x + reach * math.sin(angle), y + reach * math.cos(angle))
    path.close()
    canvas.setFillColor(GOLD)
    canvas.drawPath(path, stroke=0, fill=1)
