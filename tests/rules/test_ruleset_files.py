"""Reading a rule set's file, and the message for each way of getting it wrong."""

import re
import tomllib
from pathlib import Path

import pytest

import kockapoker
from kockapoker.documents.catalogue import serialize_ruleset
from kockapoker.rules.definitions import DefinitionError, build
from kockapoker.rules.sheet import highest_total
from kockapoker.ruleset_files import SHIPPED, read_file, read_folder
from kockapoker.settings import SetupError, read_settings
from kockapoker.solver.files import ValueTableFile
from tests.support.database import command, error_message, said
from tests.support.rulesets import OUR_GAME, folder_with

HEAD = 'name = "A"\nrolls_per_turn = 2\n'
UPPER = ", ".join(f'{{id = "{name}"}}' for name in ("ones", "twos", "threes", "fours", "fives", "sixes"))
WITH_JOKER = f'{HEAD}categories = [{UPPER}, {{id = "five_of_a_kind"}}]\n'


def one(category):
    return f"{HEAD}categories = [{{{category}}}]\n"


MISTAKES = [
    ("", "name: give a text"),
    (one('id = "ones"').replace('"A"', '{de = "A"}'), "name.de: this key is not allowed"),
    (one('id = "ones"').replace("= 2", "= 4"), "rolls_per_turn: give a whole number from 1 to 3"),
    (
        one('id = "ones"').replace("rolls_", "roll_"),
        "roll_per_turn: this key is not allowed here. Did you mean",
    ),
    (HEAD, "categories: give a list of 1 to 15"),
    (HEAD + 'categories = ["ones"]', "item 1 in categories: give a table"),
    (one('id = "sevens"'), "The ids are ones, twos"),
    (one('id = "ones"}, {id = "ones"'), "categories.ones: give each category only once"),
    (one('id = "ones", points = 5'), 'categories.ones.points: give "matched"'),
    (one('id = "ones", plus = 5'), "categories.ones.plus: this key is not allowed"),
    (one('id = "chance", points = 201'), "categories.chance.points: give"),
    (one('id = "chance", plus = 101'), "categories.chance.plus: give a whole number from 0 to 100"),
    (one('id = "chance", runs = ["1234"]'), "categories.chance.runs: this key is not allowed"),
    *(
        (
            one(f'id = "small_straight", runs = ["{run}"]'),
            "runs: give a list of runs of 3 to 5 different faces",
        )
        for run in ("1224", "12", "127", "123456")
    ),
    (WITH_JOKER + 'joker = {mode = "free", bonus = 1}\nin_order = true', "in_order: give false"),
    (one('id = "ones"') + 'in_order = "yes"', "in_order: give true or false"),
    (one('id = "ones"') + 'total_aliases = "Gesamt"', "total_aliases: give a list of up to 20"),
    (one('id = "ones"') + f"total_aliases = {['a'] * 21}", "total_aliases: give a list of up to 20"),
    (one('id = "ones"') + 'total_aliases = ["ONES"]', "total_aliases: give another name"),
    (one('id = "small_straight", runs = []'), "categories.small_straight.runs: give a list of runs"),
    (one('id = "one_pair", same_face = true'), "categories.one_pair.same_face: this key is not allowed"),
    (one('id = "two_pairs", same_face = "yes"'), "categories.two_pairs.same_face: give true or false"),
    (one('id = "ones", label = "a\\nb"'), "categories.ones.label: give a text of 1 to 40"),
    (one('id = "ones", label = "..."'), "categories.ones.label: give a name with a letter"),
    (one('id = "ones", aliases = "a"'), "categories.ones.aliases: give a list"),
    (one('id = "ones", aliases = ["Kettesek"]}, {id = "twos"'), "'Kettesek' also names twos"),
    (one('id = "ones", label = "A"}, {id = "twos", label = "á"'), "categories.twos.label: give another name"),
    (
        one('id = "chance"') + "upper_bonus = {target = 1, points = 1}",
        "upper_bonus: add some of ones to sixes",
    ),
    (
        WITH_JOKER + "upper_bonus = {target = 106, points = 1}",
        "upper_bonus.target: give a whole number from 1",
    ),
    (WITH_JOKER + "upper_bonus = {target = 63}", "upper_bonus.points: give"),
    (one('id = "ones"') + 'joker = {mode = "free", bonus = 1}', "joker: add twos, threes"),
    (WITH_JOKER + 'joker = {mode = "wild", bonus = 1}', 'joker.mode: give "forced" or "free"'),
    (WITH_JOKER + 'joker = {mode = "free", bonus = 1}\nhouse_rules = true', "house_rules: give false"),
    ("name = A", "not valid TOML: Invalid value (at line 1"),
    ("name = “A”", "U+201C, left double quotation mark. Use straight quotes"),
    ("name = „A”", "U+201E, double low-9 quotation mark"),
    ('name = "A”\nrolls_per_turn = 2', "U+201D, right double quotation mark"),
    ('name = {en = "A”, hu = "B"}', "U+201D, right double quotation mark"),
    ('name = "A’', "U+2019, right single quotation mark"),
    (
        'name = "A"\nrolls_per_turn =\xa02',
        "line 2, column 17). That line has the character U+00A0, no-break space",
    ),
    ('\u200bname = "A"', "U+200B, zero width space"),
    ("name = " + "[" * 5000, "not valid TOML"),
    ("#" * 70_000, "at most 64 KiB"),
]


@pytest.mark.parametrize(("text", "message"), MISTAKES, ids=[message for _text, message in MISTAKES])
def test_a_mistake_is_reported_with_the_file_and_the_key(tmp_path, text, message):
    folder = folder_with(tmp_path, ours=text)
    with pytest.raises(SetupError, match=f"{re.escape(str(folder))}/ours.toml: .*{re.escape(message)}"):
        read_settings({"KOCKAPOKER_RULESETS_DIR": folder})


def places(value, path=()):
    """Yield the path of every value in a definition."""
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield (*path, key)
        if isinstance(inner, dict | list):
            yield from places(inner, (*path, key))


@pytest.mark.parametrize("wrong", ["1.5", "1979-05-27", "-1", '""', "[[]]", "{x = 1}", "nan", "[{}]"])
def test_a_value_of_the_wrong_kind_is_refused_wherever_it_is(wrong):
    text = WITH_JOKER.replace("]", ', {id = "small_straight", runs = ["123"], label = {hu = "a"}, plus = 1}]')
    text += 'joker = {mode = "free", bonus = 1}\nupper_bonus = {target = 1, points = 1}\ndescription = "a"'
    for original in (text, OUR_GAME):
        for *parents, key in list(places(tomllib.loads(original))):
            owner = definition = tomllib.loads(original)
            for parent in parents:
                owner = owner[parent]
            owner[key] = tomllib.loads(f"wrong = {wrong}")["wrong"]
            with pytest.raises(DefinitionError, match=[*parents, key][0]):
                build("ours", definition)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("YACHT.toml", OUR_GAME.encode(), "belongs to a shipped rule set"),
        ("yacht.toml", OUR_GAME.encode(), "belongs to a shipped rule set"),
        ("ours.toml", OUR_GAME.encode("cp1252"), "save the file as UTF-8"),
    ],
)
def test_a_wrong_file_name_or_encoding_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SetupError, match=f"{name}: .*{message}"):
        read_settings({"KOCKAPOKER_RULESETS_DIR": tmp_path})


@pytest.mark.parametrize(
    "name", ["sunday - Copy.toml", "sunday (1).toml", "~$sunday.toml", "sunday.toml.bak"]
)
def test_a_file_whose_name_cannot_be_an_id_is_ignored_with_a_warning(tmp_path, caplog, name):
    folder = folder_with(tmp_path, sunday=OUR_GAME)
    (folder / name).write_bytes(b"\xff")
    assert list(read_folder(folder)) == ["sunday"]
    assert f"{name}: to serve it, name the file ID.toml" in caplog.text
    with pytest.raises(ValueError, match="name the file ID"):
        read_file(folder / name)


@pytest.mark.parametrize("name", ["Sunday.toml", "sunday.TOML"])
def test_the_case_of_a_files_name_makes_no_difference(tmp_path, name):
    (tmp_path / name).write_text(OUR_GAME, "utf-8")
    assert (list(read_folder(tmp_path)), read_file(tmp_path / name).id) == (["sunday"], "sunday")
    (tmp_path / "sunday.toml").write_text(OUR_GAME, "utf-8")
    with pytest.raises(ValueError, match="has the same id"):
        read_folder(tmp_path)


def test_score_takes_the_path_of_a_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "ours.toml"
    path.write_bytes(OUR_GAME.replace("\n", "\r\n").encode("utf-8-sig"))
    assert kockapoker.score("66655", path) == {
        "full_house": 48,
        "sixes": 18,
        "five_of_a_kind": 0,
        "chance": 28,
    }
    assert kockapoker.score("66666", path, {"five_as_full_house": True})["full_house"] == 50
    with pytest.raises(ValueError, match="has no two_pairs box"):
        kockapoker.score("66666", path, {"four_as_two_pairs": True})
    with pytest.raises(ValueError, match="No such file"):
        kockapoker.score("66666", tmp_path / "missing.toml")


def test_the_texts_of_a_category_follow_its_keys(tmp_path):
    text = one(
        'id = "small_straight", runs = ["2345", "123"], plus = 10}, {id = "two_pairs", same_face = true'
    )
    straight, pairs = serialize_ruleset(read_file(folder_with(tmp_path, a=text) / "a.toml"), "hu")[
        "categories"
    ]
    assert straight["description"] == "1, 2, 3 vagy 2, 3, 4, 5: a sor összege, meg 10"
    assert straight["if_zero"] == "Ez nem 1, 2, 3 vagy 2, 3, 4, 5, ezért ez 0."
    assert pairs["description"] == "Két pár vagy négy egyforma: a négy kocka összege"


def test_the_highest_totals_of_the_shipped_rule_sets():
    assert {name: highest_total(rules) for name, rules in SHIPPED.items()} == {
        **{"kockapoker": 356, "yatzy": 374, "yahtzee": 1575},
        **{"kockapoker_junior": 105, "kockapoker_nine": 219, "yacht": 297},
        **{"yacht_dice": 323, "yatzy_forced": 374},
    }


def test_the_tables_that_version_1_1_0_built_are_still_used():
    assert [ValueTableFile(Path(), SHIPPED[name]).path.name for name in ("yatzy", "yahtzee")] == [
        "yatzy-6c2a2516abc9f1f9.table",
        "yahtzee-e93a878ea57f0247.table",
    ]


@pytest.mark.slow
def test_the_check_command_prints_a_summary_or_the_message_that_stops_the_start(tmp_path):
    url, folder = f"sqlite:///{tmp_path}/games.db", folder_with(tmp_path, good=one('id = "chance"'), bad=HEAD)
    assert said(command(url, "rulesets", "check", folder / "good.toml")).splitlines()[1:] == [
        "  chance           Chance  Any dice: add up all five",
        "Highest total: 30",
        "Par (the expected total with perfect play): 21.2500",
    ]
    message = error_message(command(url, "rulesets", "check", folder / "bad.toml")).removeprefix(
        "kockapoker: "
    )
    assert error_message(command(url, "serve", "--port", 0, KOCKAPOKER_RULESETS_DIR=str(folder))).endswith(
        message
    )
