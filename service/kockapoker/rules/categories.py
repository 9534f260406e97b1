"""The categories of a score sheet, with their labels and aliases."""

from kockapoker.rules.spelling import normalize
from kockapoker.rules.text import InvalidValue, _

UPPER = ("ones", "twos", "threes", "fours", "fives", "sixes")
FIVE_OF_A_KIND = "five_of_a_kind"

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

IF_ZERO = {
    "one_pair": _("No two dice are equal here, so it is 0."),
    "two_pairs": _("There are no two pairs here, so it is 0."),
    "three_of_a_kind": _("No three dice are equal here, so it is 0."),
    "four_of_a_kind": _("No four dice are equal here, so it is 0."),
    "five_of_a_kind": _("The five dice are not all equal, so it is 0."),
    "small_straight": _("There are no four numbers in a row here, so it is 0."),
    "large_straight": _("There are no five numbers in a row here, so it is 0."),
    "full_house": _("There is no pair and three of a kind here, so it is 0."),
    "chance": _("Any dice count here, so it is never 0."),
}

# Each example is a sorted roll that scores in its category.
EXAMPLES: dict[str, list[tuple[int, ...]]] = {
    "ones": [(1, 1, 3, 5, 6)],
    "twos": [(2, 2, 2, 4, 5)],
    "threes": [(1, 3, 3, 4, 6)],
    "fours": [(2, 4, 4, 4, 5)],
    "fives": [(1, 2, 5, 5, 6)],
    "sixes": [(1, 3, 6, 6, 6)],
    "one_pair": [(1, 2, 3, 5, 5)],
    "two_pairs": [(2, 2, 4, 4, 5)],
    "three_of_a_kind": [(3, 3, 3, 5, 6)],
    "four_of_a_kind": [(4, 4, 4, 4, 6)],
    "five_of_a_kind": [(6, 6, 6, 6, 6)],
    "small_straight": [(2, 2, 3, 4, 5), (1, 2, 3, 4, 5)],
    "large_straight": [(2, 3, 4, 5, 6)],
    "full_house": [(2, 2, 5, 5, 5)],
    "chance": [(1, 3, 4, 6, 6)],
}

# Aliases are accepted in every language, so the Hungarian labels are here as well as in the catalogue.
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
# These are the short forms on printed score cards. They are accepted, but not listed as aliases.
_SHORT_FORMS = {
    "ones": "Aces,Ace,1s,1-esek",
    "twos": "Deuces,2s,2-esek",
    "threes": "3s,3-asok",
    "fours": "4s,4-esek",
    "fives": "5s,5-ösök",
    "sixes": "6s,6-osok",
    "one_pair": "1 pair,a pair,2 of a kind,two of a kind,2 egyforma,két egyforma",
    "two_pairs": "2 pair,2 pairs",
    "three_of_a_kind": "3 of kind,3 kind,three of kind,three kind,3oak,3K,3 egyforma,három egyforma",
    "four_of_a_kind": "4 of kind,4 kind,four of kind,four kind,4oak,4K,4 egyforma,négy egyforma",
    "five_of_a_kind": "5 of a kind,5 of kind,5 kind,5oak,yahtzy,yatzee,5 egyforma,öt egyforma",
    "small_straight": "Sm Straight,Sml Straight,S Straight,Sm Str,Sm Strt,Small Str,Low Straight",
    "large_straight": "Lg Straight,Lrg Straight,L Straight,Lg Str,Lg Strt,Large Str,High Straight",
    "full_house": "Full Hse,F House,FH,House,full ház",
    "chance": "sansz",
}


def other_names(category: str) -> list[str]:
    return [str(LABELS[category]), *ALIASES[category]]


def _by_name() -> dict[str, str]:
    names = {
        category: [category, *other_names(category), *_SHORT_FORMS[category].split(",")]
        for category in LABELS
    }
    return {normalize(name): category for category in names for name in names[category]}


_BY_NAME = _by_name()


def find_category(typed: object) -> str | None:
    """Return the id of the category that has this name in any rule set, or None."""
    if not isinstance(typed, str):
        raise InvalidValue(_('Give the name of a box as text, such as "chance".'))
    return typed if typed in LABELS else _BY_NAME.get(normalize(typed))
