import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import stringWidth

from kockapoker.language import translate
from kockapoker.rules import seating
from kockapoker.rules.descriptions import description
from kockapoker.rules.rulesets import HouseRules
from kockapoker.sheets import fonts
from kockapoker.sheets.grid import blank_grid, game_grid
from kockapoker.sheets.pdf import to_pdf
from kockapoker.sheets.terminal import to_text
from tests.support.rules import EVERY_RULE_SET, Table, describe
from tests.support.rulesets import KOCKAPOKER, YAHTZEE, YATZY, rules_for


def pages(grid):
    return PdfReader(BytesIO(to_pdf(grid)), strict=True).pages


def text(grid):
    return " ".join(" ".join(page.extract_text() for page in pages(grid)).split())


@pytest.mark.parametrize("language", ["en", "hu"])
@pytest.mark.parametrize("rules", EVERY_RULE_SET[-3:], ids=describe)
def test_a_blank_sheet_is_one_a4_page_with_every_category_and_its_hint_in_order(rules, language):
    grid = blank_grid(rules, [], language)
    (page,) = pages(grid)
    assert (round(page.mediabox.width / mm), round(page.mediabox.height / mm)) == (210, 297)
    printed = text(grid)
    places = [
        printed.index(f"{translate(category.label, language)} {translate(description(category), language)}")
        for category in rules.categories
    ]
    assert places == sorted(places)
    assert {"en": "Grand total", "hu": "Összesen"}[language] in printed[places[-1] :]


@pytest.mark.parametrize(
    ("rules", "rows"),
    [(KOCKAPOKER, []), (YATZY, ["Upper bonus 50"]), (YAHTZEE, ["Upper bonus 35", "Extra Yahtzee bonus 100"])],
)
def test_a_sheet_has_a_row_for_each_bonus_of_its_rules(rules, rows):
    printed = text(blank_grid(rules, [], "en"))
    assert printed.count("bonus") == len(rows)
    assert all(row in printed for row in rows)


@pytest.mark.parametrize("rules", EVERY_RULE_SET, ids=describe)
def test_every_category_has_a_picture(rules):
    assert sum(bool(row.sample) for row in blank_grid(rules, [], "en").rows) == len(rules.categories)


def test_house_rules_are_noted_when_there_are_any():
    assert "House rules" not in text(blank_grid(KOCKAPOKER, [], "en"))
    printed = text(blank_grid(rules_for("kockapoker", HouseRules(3, four_as_two_pairs=True)), [], "en"))
    assert "House rules: three throws a turn; four equal dice are also two pairs." in printed


def test_a_sheet_has_the_rules_that_a_player_on_paper_needs():
    printed = text(blank_grid(YAHTZEE, [], "en"))
    assert "keep any dice and throw the rest" in printed
    assert "100 for each joker, if the Yahtzee box holds 50" in printed
    assert "Write it in the upper box of its number. If that is filled, choose a lower box" in printed
    assert "keep" not in text(blank_grid(rules_for("kockapoker", HouseRules(1)), [], "en"))


@pytest.mark.parametrize(("language", "mark"), [("en", "TEST GAME"), ("hu", "TESZTJÁTÉK")])
@pytest.mark.parametrize("is_test", [False, True])
def test_only_a_test_game_is_marked_as_one(language, mark, is_test):
    game = Table("Anna", test=is_test).game
    assert (mark in text(game_grid(game, language)), mark in to_text(game, language)) == (is_test, is_test)


def test_hungarian_letters_print_in_an_embedded_font():
    grid = blank_grid(KOCKAPOKER, ["Győző", "Szűcs", "ŐŰ"], "hu")
    assert "1. Győző 2. Szűcs 3. ŐŰ" in text(grid)
    fonts = pages(grid)[0]["/Resources"]["/Font"].values()
    assert {"/FontFile2" in font.get_object()["/FontDescriptor"] for font in fonts} == {True}


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("🎲🎉", "Player no. 1"),
        ("李明", "Player no. 1"),
        ("مريم!", "Player no. 1"),
        ("Anna 👨\u200d👩\u200d👧", "Anna"),
        ("Li 李明", "Li …"),
        ("Ａｎｎａ", "Anna"),
        ("Наташа", "Наташа"),
        ("(<b>\\", "(<b>\\"),
    ],
)
def test_a_name_prints_as_far_as_the_font_allows(name, printed):
    assert f"1. {printed} 2." in text(blank_grid(KOCKAPOKER, [name], "en"))


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.text(max_size=40) | st.text("WM‱Ǆ -i", min_size=40, max_size=40))
def test_any_name_stays_inside_the_narrowest_heading(name):
    known, shown = fonts.load_fonts(), fonts.printable(name)
    lines, size = fonts.lines_to_fit(shown, fonts.BOLD, 15, 17 * mm, 12 * mm)
    assert set(shown) <= known
    assert all(stringWidth(line, fonts.BOLD, size) <= 17 * mm for line in lines)
    assert len(lines) * size * fonts.LEADING <= 12 * mm


@pytest.mark.parametrize(
    ("players", "on_each_page"), [(6, [6]), (7, [4, 3]), (13, [5, 4, 4]), (20, [5, 5, 5, 5])]
)
def test_many_long_names_are_spread_evenly_over_pages_and_printed_in_full(players, on_each_page):
    names = [f"{'W' * 38}{number:02}" for number in range(players)]
    printed = ["".join(page.extract_text().split()) for page in pages(blank_grid(YAHTZEE, names, "en"))]
    assert [sum(name in page for name in names) for page in printed] == on_each_page
    assert all("Grandtotal" in page for page in printed)


def test_a_finished_game_shows_its_points_its_winner_and_who_resigned():
    table = Table("Anna", "Béla", real_dice=True)
    table.write("five_of_a_kind", "66666")
    table.do(seating.leave, 1)
    assert "winner" not in text(game_grid(table.game, "en"))
    game = table.play_out()
    printed = text(game_grid(game, "en"))
    column = " ".join(str(game.seat(2).sheet[category]) for category in KOCKAPOKER.category_ids)
    assert "Final result · 2026-03-15" in printed
    assert f"1. resigned Anna 50 50 2. winner Béla {column} {game.total(game.seat(2))}" in printed


def test_a_game_that_nobody_has_joined_has_a_sheet_too():
    assert "Játékosokra vár" in text(game_grid(Table(open_seats=2).game, "hu"))


def test_threads_get_the_same_files_as_one_caller_does():
    grids = [blank_grid(KOCKAPOKER, [name], "hu") for name in ("Győző", "Наташа", "Ελένη", "Çağrı")] * 8
    alone = list(map(to_pdf, grids))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(to_pdf, grids)) == alone
    finally:
        sys.setswitchinterval(interval)
