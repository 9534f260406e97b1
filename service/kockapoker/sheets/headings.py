"""A player's name at the head of a column, such that a spreadsheet keeps it as text; and back again."""

import re

from kockapoker.language import LANGUAGES, translate
from kockapoker.rules.spelling import normalize
from kockapoker.rules.text import _

# After either separator too: a spreadsheet in the other locale starts a new cell there, quoted or not.
_FORMULA = re.compile(r"""(?:^|(?<=[,;]))(?=[\s"]*[=+\-@＝＋－＠])""")
_MONTHS = (
    "january february march april may june july august september october november december "
    "januar februar marcius aprilis majus junius julius augusztus szeptember oktober"
)
# The words that can stand in a number, a date or a time. A month goes by its first three letters or more.
_IN_VALUES = {
    *(month[:length] for month in _MONTHS.split() for length in range(3, len(month) + 1)),
    *("a", "p", "am", "pm", "de", "du", "e", "t", "z", "ft", "huf", "eur", "usd"),
}


def write_heading(name: str, resigned: bool, language: str) -> str:
    return _guarded(name) + (resigned_mark(language) if resigned else "")


def read_heading(heading: str) -> tuple[str, bool]:
    """The name, and whether it is marked as resigned."""
    name = min((heading.removesuffix(resigned_mark(language)) for language in LANGUAGES), key=len)
    for bare in (re.sub("(?:^|(?<=[,;]))'", "", name), name.removeprefix("'")):
        if _guarded(bare) == name:
            return bare, name != heading
    return name, name != heading


def resigned_mark(language: str) -> str:
    return f" ({translate(_('resigned'), language)})"


def _guarded(name: str) -> str:
    guarded = _FORMULA.sub("'", name)
    return f"'{guarded}" if _is_value(name) and not guarded.startswith("'") else guarded


def _is_value(name: str) -> bool:
    """A spreadsheet would take 007 for 7, May 5 for a date, #N/A for an error and TRUE for a truth value."""
    if name.startswith("#") or name.lower() in ("true", "false", "igaz", "hamis"):
        return True
    words = re.findall(r"[^\W\d]+", name)
    return any(map(str.isdigit, name)) and all(normalize(word) in _IN_VALUES for word in words)
