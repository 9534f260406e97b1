import csv
import io

import pytest

from kockapoker.rules import seating
from kockapoker.sheets.csv import to_csv
from kockapoker.sheets.grid import game_grid
from tests.support.rules import Table
from tests.support.rulesets import KOCKAPOKER, YAHTZEE, YATZY


def read(game, language="en", separator=","):
    content, _ = to_csv(game_grid(game, language))
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=separator))


@pytest.mark.parametrize(
    ("language", "first_line"), [("en", "Category,Győző,李明 🎲"), ("hu", "Kategória;Győző;李明 🎲")]
)
def test_the_file_has_a_byte_order_mark_and_its_languages_separator(language, first_line):
    content, content_type = to_csv(game_grid(Table("Győző", "李明 🎲").game, language))
    assert content.startswith(f"\ufeff{first_line}\r\n".encode())
    assert content_type == "text/csv; charset=utf-8"


@pytest.mark.parametrize(("rules", "rows"), [(KOCKAPOKER, 15), (YATZY, 16), (YAHTZEE, 15)])
def test_each_column_adds_up_to_the_total_in_the_last_row(rules, rows):
    table = Table("Anna", rules=rules, real_dice=True)
    table.write("five_of_a_kind", "66666")
    for face, category in enumerate(rules.category_ids[:6], 1):
        table.write(category, [face] * 5)
    game = table.play_out()
    *entries, total = [int(points) for _, points in read(game)[1:]]
    assert len(entries) == rows
    assert sum(entries) == total == game.total(game.seat(1))


def test_a_0_differs_from_an_empty_category_and_a_resigned_seat_is_marked():
    table = Table("Anna", "Béla", real_dice=True)
    table.write("ones", "22346")
    assert read(table.do(seating.leave, 2))[:2] == [
        ["Category", "Anna", "Béla (resigned)"],
        ["Ones", "0", ""],
    ]


@pytest.mark.parametrize(
    "name",
    [
        "=1+1",
        "+36",
        "@x",
        "-1",
        "＝1",
        '"=1',
        "007",
        "3-4",
        "1e5",
        "true",
        "IGAZ",
        "May 5",
        "#N/A",
        "máj. 5",
        "5-Dec",
        "12:30 PM",
        "€5",
        "100 Ft",
    ],
)
@pytest.mark.parametrize(("language", "separator"), [("en", ","), ("hu", ";")])
def test_a_name_that_looks_like_a_formula_or_a_value_stays_text(name, language, separator):
    assert read(Table(name).game, language, separator)[0][1] == f"'{name}"


@pytest.mark.parametrize("language", ["en", "hu"])
@pytest.mark.parametrize("separator", [",", ";"])
def test_no_formula_appears_when_a_spreadsheet_splits_at_the_other_separator(language, separator):
    game = Table("a;=1+1;b", "a,=1+1,b", 'a;"@x', "a, -1").game
    assert not [cell for cell in read(game, language, separator)[0] if cell.strip(' "')[:1] in "=+-@"]


@pytest.mark.parametrize(
    "name", ["Anna-Mária", 'Pál "Öcsi", ifj.', "a;b", "2pac", "Chance", "a@b", "May", "Maya 5", "Robot 1"]
)
@pytest.mark.parametrize(("language", "separator"), [("en", ","), ("hu", ";")])
def test_any_other_name_reads_back_as_it_is(name, language, separator):
    assert read(Table(name).game, language, separator)[0][1:] == [name]


@pytest.mark.parametrize("name", ["Points", "Max points", "Összesen", "Notes"])
def test_a_name_that_the_reader_would_refuse_gets_an_apostrophe(name):
    assert read(Table(name).game)[0][1] == f"'{name}"
