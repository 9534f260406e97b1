"""Escaping a name or a label so that a spreadsheet treats it as text, and unescaping a column's heading."""

import re
from collections.abc import Collection

from kockapoker.language import translate
from kockapoker.rules.spelling import normalize
from kockapoker.rules.text import LANGUAGES, _
from kockapoker.sheets.csv_words import is_reserved
from kockapoker.sheets.paper_rows import without_emphasis

# A formula can also start after a comma or semicolon, where a spreadsheet in another locale starts a new cell
# even inside quotes.
_FORMULA = re.compile(r"""(?:^|(?<=[,;]))(?=[\s"]*[=+\-@＝＋－＠])""")
_MONTHS = (
    "january february march april may june july august september october november december "
    "januar februar marcius aprilis majus junius julius augusztus szeptember oktober"
)
# These words can be part of a number, a date or a time. A month may be shortened to three letters.
_IN_VALUES = {
    *(month[:length] for month in _MONTHS.split() for length in range(3, len(month) + 1)),
    *("a", "p", "am", "pm", "de", "du", "e", "t", "z", "ft", "huf", "eur", "usd"),
}


def write_heading(name: str, resigned: bool, language: str, total_names: Collection[str]) -> str:
    return literal_name(escaped(name), total_names) + (resigned_mark(language) if resigned else "")


def read_heading(heading: str, total_names: Collection[str]) -> tuple[str, bool]:
    """Return the name, and whether it is marked as resigned."""
    name = min((heading.removesuffix(resigned_mark(language)) for language in LANGUAGES), key=len)
    for bare in (re.sub("(?:^|(?<=[,;]))'", "", name), name.removeprefix("'")):
        if literal_name(escaped(bare), total_names) == name:
            return bare, name != heading
    return name, name != heading


def resigned_mark(language: str) -> str:
    return f" ({translate(_('resigned'), language)})"


def escaped(name: str) -> str:
    text = _FORMULA.sub("'", name)
    return f"'{text}" if is_value(name) and not text.startswith("'") else literal(text)


def literal(text: str) -> str:
    """Put an apostrophe before a text that the CSV reader would take for Markdown."""
    return text if without_emphasis(text) == text else f"'{text}"


def literal_name(name: str, total_names: Collection[str]) -> str:
    """Put an apostrophe before a name that the CSV reader would not take for a player's."""
    return f"'{name}" if is_reserved(name, total_names) else literal(name)


def is_value(name: str) -> bool:
    """Return whether a spreadsheet would convert the name, as it does 007, May 5, #N/A and TRUE."""
    if name.startswith("#") or name.lower() in ("true", "false", "igaz", "hamis"):
        return True
    words = re.findall(r"[^\W\d]+", name)
    return any(map(str.isdigit, name)) and all(normalize(word) in _IN_VALUES for word in words)
