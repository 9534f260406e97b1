"""The embedded font: which characters it can print, and fitting text into a space."""

import threading
import unicodedata
from functools import cache
from importlib.resources import files
from itertools import groupby

from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont

REGULAR, BOLD = "SourceSansPro-Regular", "SourceSansPro-Bold"
LEADING = 1.1
# ReportLab's fonts are shared by all documents, and subsetting one changes its read position.
LOCK = threading.Lock()

_PLACEHOLDER = "…"
_MIN_SIZE = 4.0
_MIN_SIZE_FOR_WHOLE_WORDS = 7.0


@cache
def load_fonts() -> frozenset[str]:
    """Register the fonts with ReportLab, and return the characters that both of them have."""
    folder = files("font_source_sans_pro") / "files"
    fonts = [TTFont(name, str(folder / f"{name}.ttf")) for name in (REGULAR, BOLD)]
    for font in fonts:
        registerFont(font)
    return frozenset.intersection(*(frozenset(map(chr, font.face.charToGlyph)) for font in fonts))


def printable(name: str) -> str:
    """Return as much of a name as the font can show, or "" if nothing meaningful is left."""
    shown = "".join(map(_printable, name))
    if shown != name and not any(map(str.isalnum, shown)):
        return ""
    shown = "".join(
        _PLACEHOLDER if letter == _PLACEHOLDER else "".join(run) for letter, run in groupby(shown)
    )
    return " ".join(shown.split())


def _printable(letter: str) -> str:
    kind = unicodedata.category(letter)[0]
    if letter.isspace():
        return " "
    if kind in "MC":  # ReportLab cannot position a combining mark, and control characters are invisible.
        return ""
    if letter in load_fonts():
        return letter
    plain = "".join(part for part in unicodedata.normalize("NFKD", letter) if not unicodedata.combining(part))
    if set(plain) <= load_fonts():
        return plain
    return _PLACEHOLDER if kind in "LN" else " "


def size_to_fit(text: str, font: str, size: float, width: float) -> float:
    """Return `size`, reduced if needed so that the text fits `width` on one line."""
    return size * width / max(width, stringWidth(text, font, size))


def lines_to_fit(text: str, font: str, size: float, width: float, height: float) -> tuple[list[str], float]:
    """Return the wrapped lines and the largest size that fits. Words are only split at very small sizes."""
    while True:
        lines = wrap(text, font, size, width)
        whole_words = all(stringWidth(word, font, size) <= width for word in _words(text))
        fits = len(lines) * size * LEADING <= height and (whole_words or size <= _MIN_SIZE_FOR_WHOLE_WORDS)
        if fits or size <= _MIN_SIZE:
            return lines[: int(height / (size * LEADING))], size
        size -= 0.5


def _words(text: str) -> list[str]:
    """Split into words, each ending with the space or hyphen after which a line may break."""
    return text.replace(" ", " \n").replace("-", "-\n").split("\n")


def wrap(text: str, font: str, size: float, width: float) -> list[str]:
    def fits(line: str) -> bool:
        return stringWidth(line.rstrip(), font, size) <= width

    lines = [""]
    for word in _words(text):
        for piece in [word] if fits(word) else word:
            if not fits(lines[-1] + piece):
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]
