"""The words that give a sheet its structure: the corner, units, and headings that are not a player's."""

import re
from collections.abc import Collection

from kockapoker.rules.spelling import normalize

# These patterns match normalised text. docs/sheet-formats.md lists their words.
_CORNER = re.compile("categor(y|ies)|box(es)?|names?|players?|kategoria|rovat|nev(ek)?|jatekos(ok)?")
_ROW_NUMBERS = re.compile("#|no|nr|id|index|row|round|sorszam|kor|fordulo")
_HINTS = re.compile(
    "howtoscore|scoring|hints?|description|examples?|notes?|comments?|remarks?|leiras|pelda|megjegyzes|pontozas"
)
_POINTS = (
    "points?|pts|scores?|values?|totals?|totalt|sum|summa|average|avg|mean|difference|diff|target|maximum|minimum"
    "|possible|best|results?|pont(ok|szam)?|ertek|osszesen|osszeg|eredmeny|atlag|kulonbseg"
)
# Alone, one of these may be a name, as Max is.
_QUALIFIERS = (
    "max|min|maximalis|grand|sub|final|row|team|top|high|highest|fixed|available|of|all|per|box|ossz|osszes"
    "|mind|veg|resz|elerheto|szerezheto|legtobb"
)
_NUMBERS = re.compile(f"({_QUALIFIERS})*({_POINTS})({_QUALIFIERS}|{_POINTS})*")
_UNIT = re.compile("-|pts|points|score|pont|pontszám", re.IGNORECASE)
_MAX_HEADING_LENGTH = 60


def is_corner(label: str) -> bool:
    return _matches(_CORNER, label)


def is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell))


def heads_hints(heading: str) -> bool:
    return _matches(_HINTS, heading)


def heads_row_numbers(heading: str) -> bool:
    return _matches(_ROW_NUMBERS, heading)


def is_reserved(heading: str, total_names: Collection[str]) -> bool:
    """Return whether a heading is not a player's name. An apostrophe in front makes it one."""
    patterns, without_note = (_ROW_NUMBERS, _HINTS, _NUMBERS), heading.partition("(")[0]
    return not heading.startswith("'") and (
        normalize(heading) in total_names or any(_matches(pattern, without_note) for pattern in patterns)
    )


def _matches(pattern: re.Pattern[str], text: str) -> bool:
    return len(text) <= _MAX_HEADING_LENGTH and bool(pattern.fullmatch(normalize(text)))
