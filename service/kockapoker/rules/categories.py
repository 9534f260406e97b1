"""The categories of a sheet, under every name that players use for them."""

import unicodedata

from kockapoker.rules.text import InvalidValue, _, quoted

UPPER = ("ones", "twos", "threes", "fours", "fives", "sixes")
FIVE_OF_A_KIND = "five_of_a_kind"
_LONGEST_NAME = 200  # normalising a very long text is slow

LABELS = {
    "ones": _("Ones"),
    "twos": _("Twos"),
    "threes": _("Threes"),
    "fours": _("Fours"),
    "fives": _("Fives"),
    "sixes": _("Sixes"),
    "one_pair": _("One pair"),
    "two_pairs": _("Two pairs"),
    "three_of_a_kind": _("Three of a kind"),
    "four_of_a_kind": _("Four of a kind"),
    "five_of_a_kind": _("Yahtzee"),
    "small_straight": _("Small straight"),
    "large_straight": _("Large straight"),
    "full_house": _("Full house"),
    "chance": _("Chance"),
}

# Accepted in every language, so the Hungarian labels stand here as well as in the catalogue.
ALIASES = {
    "ones": ("Egyesek", "1-es"),
    "twos": ("Kettesek", "2-es"),
    "threes": ("Hármasok", "3-as"),
    "fours": ("Négyesek", "4-es"),
    "fives": ("Ötösök", "5-ös"),
    "sixes": ("Hatosok", "6-os"),
    "one_pair": ("Egy pár", "pár", "1 pár", "pair"),
    "two_pairs": ("Két pár", "2 pár", "dupla pár", "two pair"),
    "three_of_a_kind": ("Terc", "drill", "3 of a kind"),
    "four_of_a_kind": ("Póker", "kis póker", "4 of a kind"),
    "five_of_a_kind": ("nagy póker", "kockapóker", "jecci", "yatzy"),
    "small_straight": ("Kis sor",),
    "large_straight": ("Nagy sor",),
    "full_house": ("Full",),
    "chance": ("Összeg", "szemét", "esély", "sum"),
}


def other_names(category: str) -> list[str]:
    return [str(LABELS[category]), *ALIASES[category]]


def _plain(name: str) -> str:
    """Without case, accents, spaces, hyphens and underscores."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(
        letter
        for letter in letters
        if not (letter.isspace() or unicodedata.category(letter) in ("Mn", "Pd", "Pc"))
    )


_BY_NAME = {_plain(name): category for category in LABELS for name in (category, *other_names(category))}


def read_category(typed: object) -> str:
    """The id of the category that goes by this name."""
    if not isinstance(typed, str):
        raise InvalidValue(_('Give the name of a box as text, such as "chance".'))
    if typed in LABELS:
        return typed
    category = _BY_NAME.get(_plain(typed)) if len(typed) <= _LONGEST_NAME else None
    if category is None:
        raise InvalidValue(
            _("No box is called {name}. Use one of: {boxes}.", name=quoted(typed), boxes=", ".join(LABELS))
        )
    return category
