import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kockapoker.api.schemas.fields import read_category_name
from kockapoker.rules import rulesets
from kockapoker.rules.dice import read_faces, read_roll
from kockapoker.rules.names import name_key, numbered_name, read_name
from kockapoker.rules.text import InvalidValue
from tests.support.rulesets import KOCKAPOKER

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)

ANY_TEXT = st.text(st.characters(exclude_categories=()))  # This includes lone surrogates.
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | ANY_TEXT | st.text("0123456789 ,;-"),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=6,
)
NAMES_OF_CATEGORIES = {
    "ones": ["Ones", "Egyesek", "1-es"],
    "twos": ["Twos", "Kettesek", "2-es"],
    "threes": ["Threes", "Hármasok", "3-as"],
    "fours": ["Fours", "Négyesek", "4-es"],
    "fives": ["Fives", "Ötösök", "5-ös"],
    "sixes": ["Sixes", "Hatosok", "6-os"],
    "one_pair": ["One pair", "Egy pár", "pár", "1 pár", "pair"],
    "two_pairs": ["Two pairs", "Két pár", "2 pár", "dupla pár", "two pair"],
    "three_of_a_kind": ["Three of a kind", "Terc", "drill", "3 of a kind"],
    "four_of_a_kind": ["Four of a kind", "Póker", "kis póker", "4 of a kind"],
    "five_of_a_kind": ["Yahtzee", "nagy póker", "kockapóker", "jecci", "yatzy"],
    "small_straight": ["Small straight", "Kis sor"],
    "large_straight": ["Large straight", "Nagy sor"],
    "full_house": ["Full house", "Full"],
    "chance": ["Chance", "Összeg", "szemét", "esély", "sum"],
}


def read_category(typed):
    """Read a name as a request does: the schema checks its type, and the rule set looks it up."""
    return rulesets.read_category(KOCKAPOKER, read_category_name(typed))


CATEGORIES_BY_NAME = [
    (name, category) for category, names in NAMES_OF_CATEGORIES.items() for name in [category, *names]
]


@seeded
@given(
    st.lists(st.integers(1, 6), min_size=1, max_size=5),
    st.sampled_from(["", ",", " ", "-", ";", ", ", " - ", "\t"]),
)
def test_every_spelling_gives_the_same_dice_in_the_same_order(dice, separator):
    text = separator.join(map(str, dice))
    for typed in (
        dice,
        text,
        f"[{text}]",
        f'"{text}"',
        list(map(float, dice)),
        f" {text}\n",
        int("".join(map(str, dice))),
    ):
        assert read_faces(typed) == tuple(dice)


@pytest.mark.parametrize(
    "typed",
    [
        *["", "2231", "223166", "22310", "22317", "2,2,,3,1,6", "22,316", "-22316", "2.2.3.1.6"],
        *["２２３１６", "²²³¹⁶", "2" * 5000, -22316, 22316.5, True, None, {}, []],
        *[
            [2, 2, 3, 1, 2.5],
            [2, 2, 3, True, 6],
            {1, 2, 3, 4, 5},
            "[22316",
            [[2, 2, 3, 1, 6]],
            [2, 2, 3, 1, 2**70],
        ],
        pytest.param(10**5000, id="a number too long to print"),
    ],
    ids=lambda typed: ascii(typed)[:30],
)
def test_anything_but_five_faces_is_refused_as_a_roll(typed):
    with pytest.raises(InvalidValue):
        read_roll(typed)


def test_an_empty_list_keeps_nothing_but_an_empty_text_is_refused():
    assert read_faces([]) == ()
    with pytest.raises(InvalidValue):
        read_faces("")


@seeded
@given(ANY_JSON)
def test_any_input_gives_dice_or_a_reason(typed):
    with suppress(InvalidValue):
        dice = read_faces(typed)
        assert len(dice) <= 5
        assert all(type(face) is int and 1 <= face <= 6 for face in dice)


def test_a_category_is_found_by_each_of_its_names():
    assert [(name, read_category(name)) for name, _ in CATEGORIES_BY_NAME] == CATEGORIES_BY_NAME


@seeded
@given(st.sampled_from(CATEGORIES_BY_NAME), st.data())
def test_case_accents_spaces_hyphens_and_underscores_make_no_difference(named, data):
    name, category = named
    typed = ""
    for letter in name:
        parts = unicodedata.normalize("NFD", letter)
        spellings = [""] if letter in " -_" else [letter, letter.swapcase(), parts, parts[0]]
        typed += data.draw(st.sampled_from(spellings)) + data.draw(st.sampled_from(["", " ", "-", "_"]))
    assert read_category(typed) == category


@pytest.mark.parametrize("typed", ["", " ", "-", "sevens", "1", "straight", 1, None, ["ones"]])
def test_an_empty_or_unknown_name_picks_no_category(typed):
    with pytest.raises(InvalidValue):
        read_category(typed)


@seeded
@given(ANY_JSON)
def test_any_input_gives_a_category_or_a_short_printable_reason(typed):
    try:
        category = read_category(typed)
    except InvalidValue as error:
        reason = error.reason
    else:
        assert category in NAMES_OF_CATEGORIES
        return
    assert reason.isprintable()
    assert len(reason) < 300


@pytest.mark.parametrize(
    "name",
    ["Ő", "Győző", "李明", "مريم", "🎲", "👨\u200d👩\u200d👧", "🩷", "=1+1", "<b>", "W" * 40, "Kis Pál"],
)
def test_a_name_may_be_in_any_script(name):
    assert read_name(name) == name


def test_a_name_is_trimmed_and_composed_before_it_is_counted():
    assert read_name("  " + "e\u0301" * 40 + "\u00a0") == "é" * 40


@pytest.mark.parametrize(
    "typed",
    [
        *["", "  ", "W" * 41, "An\nna", "An\0na", "An\x7fna", "An\u2028na", "\u202eAnna", "An\ud800"],
        *["\u200b", "\u3164", "\u2800", "\u0301", "\ufe0f", 7, None],
    ],
    ids=ascii,
)
def test_a_name_that_is_invisible_too_long_or_holds_controls_is_refused(typed):
    with pytest.raises(InvalidValue):
        read_name(typed)


@seeded
@given(ANY_TEXT | ANY_JSON)
def test_an_accepted_name_can_be_stored_and_reads_back_unchanged(typed):
    try:
        name = read_name(typed)
    except InvalidValue:
        return
    assert 1 <= len(name) <= 40
    assert b"\0" not in name.encode()
    assert unicodedata.is_normalized("NFC", name)
    assert read_name(name) == name


def test_names_clash_by_case_but_not_by_accent():
    assert name_key("GYŐZŐ") == name_key("győző")
    assert name_key("STRASSE") == name_key("Straße")
    assert name_key("Győző") != name_key("Gyözö")


def test_a_numbered_name_skips_numbers_that_are_taken():
    assert numbered_name("Robot", ["robot 1", "Robot 2", "Robot 4"]) == "Robot 3"


@pytest.mark.parametrize(
    "twin",
    [
        *[
            "Kis Be\u200bla",
            "Kis Bela\u200d",
            "\ufeffKis Bela",
            "Kis Be\u00adla",
            "Kis\u2060 Bela",
            "Kis B\u200cela",
        ],
        *["Kis\u00a0Bela", "Kis  Bela", "Kis\u3000Bela", "Kis\u2009Bela", "Kis\u2800Bela", "Kis Bela\u3164"],
        *["Kis Bela\ufe0f", "Kis Bela\U000e0041", "Kis Bela \u200e", "Kis Be\u034fla"],
    ],
    ids=ascii,
)
def test_invisible_characters_and_kinds_of_space_do_not_distinguish_names(twin):
    assert name_key(read_name(twin)) == name_key("kis bela") != name_key("KisBela")


@pytest.mark.parametrize(
    ("joined", "apart"),
    [
        ("👨\u200d👩\u200d👧", "👨👩👧"),
        ("🏳\ufe0f\u200d🌈", "🏳\ufe0f🌈"),
        ("👩🏽\u200d🚀", "👩🏽🚀"),
        ("🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f", "🏴"),
        ("علی\u200cرضا", "علیرضا"),
        ("അവന്\u200d", "അവന്"),
    ],
    ids=ascii,
)
def test_a_joiner_that_changes_rendering_is_kept_and_distinguishes_names(joined, apart):
    assert read_name(joined) == joined
    assert name_key(joined) != name_key(apart) == name_key(f"{apart}\u200b")
