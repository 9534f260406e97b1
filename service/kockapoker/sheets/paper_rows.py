"""Parsing the labels and the cells of a paper sheet's rows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kockapoker.rules.categories import FIVE_OF_A_KIND, LABELS, UPPER, find_category
from kockapoker.rules.errors import InvalidInput, errors_in
from kockapoker.rules.rulesets import RuleSet, read_category
from kockapoker.rules.sheet import JOKER_BONUS, UPPER_BONUS
from kockapoker.rules.spelling import normalize, whole_number
from kockapoker.rules.text import InvalidValue, _, quoted

# A row's kind is a category, a bonus, or one of these.
TOTAL = "total"
IGNORED = "ignored"  # This is a subtotal or a rank.
_AMBIGUOUS_TOTAL = "some total"  # Its position decides whether it is the total or a subtotal.
_SUM = "sum"  # This is either Chance or a total.

# These names are accepted on paper only, since in a move they could too easily be a mistake.
_FACES = (
    "1 ⚀ one egyes",
    "2 ⚁ two kettes",
    "3 ⚂ three harmas",
    "4 ⚃ four negyes",
    "5 ⚄ five otos",
    "6 ⚅ six hatos",
)
_BY_FACE = {name: category for category, names in zip(UPPER, _FACES, strict=True) for name in names.split()}
_SUBTOTAL_WORDS = "sub|upper|lower|top|bottom|resz|felso|also|bonus|section|szakasz|del"
_SECTION = "(upper|lower|felso|also)(section|half|part|score|resz)?"
_TOTALS = "total|sum|osszes|osszeg|osszpont"
_KINDS = {  # The first pattern that matches a label decides.
    JOKER_BONUS: "^(?=.*(bonus|jutalom)).*(yaht|yatz|extra|joker)",
    IGNORED: f"^(?=.*({_TOTALS})).*({_SUBTOTAL_WORDS})|^({_SECTION}|rank|place|helyezes)$",
    UPPER_BONUS: "bonus|jutalom",
    TOTAL: f"^(grand|final|game|mind|veg)({_TOTALS}|score|eredmeny)",
    _AMBIGUOUS_TOTAL: (
        f"^({_TOTALS})(s|t|ma|en|itve|szam|sum|summa|score|points|pont|pontszam)?$|^(ialt|score|pontszam|eredmeny)$"
    ),
}
_OWN_JOKER_BONUS = re.compile("(?:extra)?(.+)(?:bonusz?|jutalom)")  # as in "Extra Jackpot bonus"
_NOTE = re.compile(r"\s[-–=]\s.*|[(\[\n:].*", re.DOTALL)  # This matches the note in "Full house (25)".
_CROSSED_OUT = re.compile(r"[-xX×✗✘✕✖❌‐‑‒–—―−/\\Øø∅\ufe0f ]{1,25}")
_CROSS = re.compile(r"[xX×✗✘✕✖❌]|/ ?/|\\ ?\\")  # Several strokes may be a tally.
_TICK = re.compile("[✓✔☑✅√]")
_WORD_LETTER = re.compile(r"[^\W\d_xXØø]|[⚀-⚅]")
_EMPHASIS = re.compile(r"(\*{1,3}|_{1,3}|`)([^*_`]+)\1")  # Markdown's, as in **192**
_UNIT = re.compile(r"(?<=[0-9]) ?(p|pts?|points?|pont)\.?$", re.IGNORECASE)
# A spreadsheet may format numbers like this.
_SCIENTIFIC = re.compile(r"[0-9]([.,][0-9]{1,15})?[eE]\+?0?[0-3]")
_MAX_LABEL_LENGTH, _MAX_POINTS_LENGTH = 200, 30


class Cross(int):
    """The 0 of a box with an X in it. In the row of the Yahtzee bonus, an X may also count a Yahtzee."""


class Row(NamedTuple):
    place: str  # This names the row in an error.
    label: str
    cells: Sequence[int | None]  # There is one cell for each player.


def read_points(typed: object) -> int | None:
    """Parse a cell. A crossed-out box is 0, and an empty one is None."""
    cell = _without_formatting(typed) if isinstance(typed, str) else typed
    if isinstance(cell, Cross):
        return cell
    if cell is None or cell == "":
        return None
    if (points := whole_number(cell)) is not None:
        return points
    if isinstance(cell, str) and _TICK.search(cell):
        raise InvalidValue(_("A tick is ambiguous, since it does not say how many points. Write the points."))
    detail = _(
        "{value} is not a whole number. Write the points, or x for a crossed-out box.",
        value=quoted(str(cell)),
    )
    raise InvalidValue(detail)


def is_points(cell: str) -> bool:
    return whole_number(_without_formatting(cell)) is not None


def is_words(cell: str) -> bool:
    """Return whether a cell has words or pictures of dice, and so is neither a number nor a mark."""
    return bool(_WORD_LETTER.search(cell)) and not is_points(cell)


def is_points_or_mark(cell: str) -> bool:
    """Return whether a cell has points, or anything that may be a mark, even one that cannot be read."""
    return bool(cell) and (is_points(cell) or not (_WORD_LETTER.search(cell) or re.search(r"\d", cell)))


def without_emphasis(cell: str) -> str:
    return found[2].strip() if (found := _EMPHASIS.fullmatch(cell)) else cell


def is_scoring(kind: str | None) -> bool:
    """Return whether this kind of row may be a category or a bonus."""
    return kind in LABELS or kind in (_SUM, UPPER_BONUS, JOKER_BONUS)


def _without_formatting(cell: str) -> str | float:
    cell = without_emphasis(cell.strip())
    if _CROSSED_OUT.fullmatch(cell):
        return Cross() if _CROSS.search(cell) else 0
    if len(cell) > _MAX_POINTS_LENGTH:
        return cell
    cell = _UNIT.sub("", cell.removeprefix("'"))
    return float(cell.replace(",", ".")) if _SCIENTIFIC.fullmatch(cell) else cell


def kind_of(rules: RuleSet, label: str) -> str | None:
    """Return a row's kind as far as its label alone tells, or None if the label is unknown."""
    if len(label) > _MAX_LABEL_LENGTH:
        return None
    whole, bare = normalize(label), normalize(_NOTE.sub("", label))
    if own := rules.own_names.get(whole) or rules.own_names.get(bare):
        return own
    if not rules.total_names.isdisjoint((whole, bare)):
        return _AMBIGUOUS_TOTAL
    for text in (whole, bare):
        if (box := _OWN_JOKER_BONUS.fullmatch(text)) and rules.find_category(box[1]) == FIVE_OF_A_KIND:
            return JOKER_BONUS
    if bare in ("sum", "osszeg") and not re.match(_KINDS[IGNORED], whole):
        return _SUM if "chance" in rules.category_ids else _AMBIGUOUS_TOTAL
    if category := find_category(whole) or find_category(bare) or _BY_FACE.get(bare):
        return category
    # A note may say which total it is, but "Bonus (if total is 63)" is not a total.
    words = whole if re.match(_TOTALS, bare) else bare
    found = (kind for kind, pattern in _KINDS.items() for text in (words, bare) if re.search(pattern, text))
    return UPPER_BONUS if bare.startswith("bonusif") else next(found, None)


def read_rows(rules: RuleSet, rows: Sequence[Row], is_table: bool) -> list[str]:
    """Return each row's kind. Only `IGNORED` may repeat. In a table, the order of rows resolves ambiguity."""
    kinds = []
    for row in rows:
        with errors_in(row.place):
            kind = kind_of(rules, row.label) or read_category(rules, row.label)
            kinds.append(read_category(rules, kind) if kind in LABELS else kind)
    _resolve_sums(rules, rows, kinds, is_table)
    _resolve_totals(rows, kinds)
    seen = set()
    for row, kind in zip(rows, kinds, strict=True):
        if kind in seen and kind != IGNORED:
            raise InvalidInput(row.place, _("This is given more than once. Give it once."))
        seen.add(kind)
    return kinds


def _resolve_sums(rules: RuleSet, rows: Sequence[Row], kinds: list[str], is_table: bool) -> None:
    """Decide which rows called "Sum" or "Összeg" are Chance, and which are totals."""
    sums = [index for index, kind in enumerate(kinds) if kind == _SUM]
    if sums and "chance" not in kinds:
        above = (None, *rules.category_ids)[rules.category_ids.index("chance")]
        in_chance_position = [index for index in sums if index and kinds[index - 1] == above]
        osszeg_rows = [index for index in sums if normalize(rows[index].label) != "sum"]
        chance = (in_chance_position or osszeg_rows or sums)[0]
        if not in_chance_position and (
            osszeg_rows[1:] or (not osszeg_rows and _may_be_a_total(rules, rows, kinds, is_table))
        ):
            reason = _(
                "{label} is ambiguous: it may be the Chance box, or a total. "
                "Call it Chance, Subtotal or Total.",
                label=quoted(rows[chance].label),
            )
            raise InvalidInput(rows[chance].place, reason)
        kinds[chance] = "chance"
    kinds[:] = [_AMBIGUOUS_TOTAL if kind == _SUM else kind for kind in kinds]


def _may_be_a_total(rules: RuleSet, rows: Sequence[Row], kinds: list[str], is_table: bool) -> bool:
    index = kinds.index(_SUM)
    if kinds.count(_SUM) > 1 or (is_table and index and kinds[index - 1] == UPPER[-1] and rules.upper_bonus):
        return True
    parts: list[Sequence[str]] = [UPPER] if is_table or rules.upper_bonus else []
    parts += [(*rules.category_ids, UPPER_BONUS, JOKER_BONUS)] if is_table else []
    return any(
        written == sum(row.cells[player] or 0 for row, kind in zip(rows, kinds, strict=True) if kind in part)
        for player, written in enumerate(rows[index].cells)
        for part in parts
        if written
    )


def _resolve_totals(rows: Sequence[Row], kinds: list[str]) -> None:
    """Decide which row is the total.

    A plain "Total" between the upper and lower sections is a subtotal. The total is an
    explicit grand total, or else a closing "Összesen", or else the last plain total.
    """
    totals = [index for index, kind in enumerate(kinds) if kind == _AMBIGUOUS_TOTAL]
    if len(totals) == 2 and TOTAL not in kinds and totals[0] + 1 == totals[1]:
        first, second = (rows[index] for index in totals)
        if normalize(first.label) == normalize(second.label) and first.cells != second.cells:
            raise InvalidInput(second.place, _("This is given more than once. Give it once."))
    kinds[:] = [IGNORED if kind == _AMBIGUOUS_TOTAL else kind for kind in kinds]
    # An "Összesen" below all scoring rows takes precedence over later plain totals.
    osszesen_rows = [
        i for i in totals if normalize(rows[i].label) == "osszesen" and set(kinds[i:]) == {IGNORED}
    ]
    if (totals := osszesen_rows or totals) and TOTAL not in kinds:
        before, after = set(kinds[: totals[-1]]) - {IGNORED}, set(kinds[totals[-1] :]) - {IGNORED}
        if not (before and after and before <= {*UPPER, UPPER_BONUS} and after.isdisjoint(UPPER)):
            kinds[totals[-1]] = TOTAL


def as_column(kinds: Sequence[str], cells: Sequence[int | None]) -> dict[str, int]:
    """Return one player's points, keyed by the kind of row."""
    pairs = zip(kinds, cells, strict=True)
    return {kind: points for kind, points in pairs if points is not None and kind != IGNORED}
