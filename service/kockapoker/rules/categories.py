"""The fifteen categories that a rule set can choose from, with their usual labels and aliases."""

from kockapoker.rules.dice import Dice
from kockapoker.rules.spelling import normalize
from kockapoker.rules.text import _

UPPER = ("ones", "twos", "threes", "fours", "fives", "sixes")
FIVE_OF_A_KIND = "five_of_a_kind"
GROUP_SIZES = {"one_pair": 2, "three_of_a_kind": 3, "four_of_a_kind": 4, FIVE_OF_A_KIND: 5}
USUAL_RUNS: dict[str, tuple[Dice, ...]] = {
    "small_straight": ((3, 4, 5, 6), (2, 3, 4, 5), (1, 2, 3, 4)),
    "large_straight": ((2, 3, 4, 5, 6), (1, 2, 3, 4, 5)),
}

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
    "five_of_a_kind": "5 of a kind,5 of kind,5 kind,5oak,yahtzy,yatzee,Yacht,5 egyforma,öt egyforma",
    "small_straight": (
        "Sm Straight,Sml Straight,S Straight,Sm Str,Sm Strt,Small Str,Low Straight,Little Straight,"
        "Short Straight,kicsi sor"
    ),
    "large_straight": (
        "Lg Straight,Lrg Straight,L Straight,Lg Str,Lg Strt,Large Str,High Straight,Big Straight,"
        "Long Straight"
    ),
    "full_house": "Full Hse,F House,FH,House,full ház",
    "chance": "Choice,sansz",
}


def hungarian_label(category: str) -> str:
    return LABELS[category] if category == FIVE_OF_A_KIND else ALIASES[category][0]


def other_names(category: str) -> list[str]:
    return [str(LABELS[category]), *ALIASES[category]]


def _by_name() -> dict[str, str]:
    names = {
        category: [category, *other_names(category), *_SHORT_FORMS[category].split(",")]
        for category in LABELS
    }
    return {normalize(name): category for category in names for name in names[category]}


_BY_NAME = _by_name()


def find_category(typed: str) -> str | None:
    """Return the id of the category that usually has this name, or None. A rule set may have other names."""
    return typed if typed in LABELS else _BY_NAME.get(normalize(typed))
