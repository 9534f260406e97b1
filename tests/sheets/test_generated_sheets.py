"""Generated CSV sheets are read exactly, or refused with the place. None gives a wrong result."""

import csv
import io
import random
import re
from dataclasses import dataclass

import pytest

from kockapoker.language import translate
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.scoring import possible_points
from kockapoker.ruleset_files import SHIPPED
from kockapoker.sheets.csv_reader import from_csv
from kockapoker.sheets.paper import add_up

NAMES = ["Anna", "Béla", "Győző", "Max", "Game 2", "李明", "Kiss, Pál", "Summer"]
CORNERS = ["Category", "Box", "Player", "Names", "Kategória", "Rovat", "Név", "Játékos"]
TITLES = [["Family night"], ["Yahtzee"], ["Date:", "2026-01-01"], []]
SHEETS_PER_SEED = 150


@dataclass
class Sheet:
    rules: object
    rows: list  # The first is the header, and each starts with its label.
    players: list  # Each is a name, the points by category, and the written total.


def written(chance, points):
    if points is None:
        return ""
    forms = [str(points)] * 5 + [f"{points} pts", f"**{points}**", f"{points}.0"]
    return chance.choice(forms + (["x", "X", "-", "/", "–"] if points == 0 else []))


def clean_sheet(chance):
    rules, language = chance.choice(list(SHIPPED.values())), chance.choice(["en", "hu"])
    chosen = chance.sample(rules.categories, chance.randint(2, len(rules.categories)))
    categories = [category for category in rules.categories if category in chosen]
    has_total, players = chance.random() < 0.6, []
    for name in chance.sample(NAMES, chance.randint(1, 4)):
        filled = chance.sample(categories, chance.randint(1, len(categories)))
        points = {each.id: chance.choice(sorted(possible_points(rules, each.id))) for each in filled}
        players.append((name, points, sum(points.values()) + chance.randint(0, 1) if has_total else None))
    rows = [[chance.choice([*CORNERS, "", "", "Kategorie", "Yatzy"]), *(name for name, _, _ in players)]]
    for each in categories:
        rows.append([translate(each.label, language), *(written(chance, p[1].get(each.id)) for p in players)])
    if has_total:
        rows.append([chance.choice(["Total", "Grand total", "Összesen"]), *(str(p[2]) for p in players)])
    return Sheet(rules, rows, players)


def insert_row(chance, sheet, label, cell, first=1):
    row = [label, *(cell() for _ in sheet.rows[0][1:])]
    sheet.rows.insert(chance.randint(first, len(sheet.rows)), row)


def insert_column(sheet, index, heading, cell):
    header = list(sheet.rows[0])
    for row in sheet.rows:
        row.insert(index, heading if row == header else cell())


def add_listed_forms(chance, sheet):
    """Add what the docs say is skipped."""
    if chance.random() < 0.3:
        insert_column(
            sheet, 1, chance.choice(["", "How to score", "Leírás", "Points"]), lambda: "Add them up"
        )
    if chance.random() < 0.2:
        insert_column(sheet, len(sheet.rows[0]), "Notes", lambda: chance.choice(["", "lucky", "!"]))
    for label, cell in [("Lower section", ""), ("Well played", ""), ("Subtotal", "12"), ("Rank", "1st")]:
        if chance.random() < 0.2:
            insert_row(chance, sheet, label, lambda cell=cell: cell)
    if chance.random() < 0.2:
        sheet.rows.insert(chance.randint(1, len(sheet.rows)), list(sheet.rows[0]))
    if chance.random() < 0.2:
        sheet.rows.insert(1, ["", *["pts"] * len(sheet.rows[0][1:])])


def add_a_trap(chance, sheet):
    """Add something that is not a player's points, and that the docs give no reason to skip."""

    def small():
        return chance.choice(["0", "0", "2"])

    match chance.randrange(4):
        case 0:
            heading = chance.choice(
                ["Points", "Max points", "Total", "Sum", "Összesen", "Pontszám", "Átlag", ""]
            )
            insert_column(sheet, chance.choice([1, len(sheet.rows[0])]), heading, small)
        case 1:
            label, cell = chance.choice([("Date", "2026-01-01"), ("", "Red"), ("Team", "Blue"), ("Age", "7")])
            sheet.rows.insert(chance.randint(0, 1), [label, *[cell] * len(sheet.rows[0][1:])])
        case 2:
            insert_row(chance, sheet, chance.choice(["Sevens", "Oness", "", "Penalty"]), small)
        case 3:
            insert_row(chance, sheet, "Yahtzee Bonus", lambda: chance.choice(["✓✓", "?", "x2", "yes"]))


def saved(chance, sheet):
    rows = sheet.rows
    if chance.random() < 0.2:
        rows = [[number or chance.choice(["", "#", "No."]), *row] for number, row in enumerate(rows)]
    if chance.random() < 0.5:
        rows = list(zip(*rows, strict=True))
    if chance.random() < 0.2:
        rows = [rows[0], ["-----"] * len(rows[0]), *rows[1:]]
    # Without a corner word, a title beside the labels could be a player's name.
    beside = (
        [["", "Kockapóker"], ["Event", "Cup final"]] if any(row[0] in CORNERS for row in sheet.rows) else []
    )
    titles = chance.sample(TITLES + beside, chance.randint(0, 2))
    file = io.StringIO()
    csv.writer(file, delimiter=chance.choice(",;\t|")).writerows([*titles, *rows])
    return file.getvalue()


def read(sheet, text):
    players = add_up(sheet.rules, from_csv(sheet.rules, text.encode()))["players"]
    return [
        (each["name"], {box: n for box, n in each["sheet"].items() if n is not None}, each["written_total"])
        for each in players
    ]


def outcome(sheet, text):
    """Return the players, or the place that the refusal names."""
    try:
        return read(sheet, text)
    except InvalidInput as refused:
        return next(iter(refused.errors))


@pytest.mark.parametrize("seed", range(4))
def test_every_form_that_the_docs_list_is_read(seed):
    chance = random.Random(seed)
    for _ in range(SHEETS_PER_SEED):
        sheet = clean_sheet(chance)
        add_listed_forms(chance, sheet)
        text = saved(chance, sheet)
        assert outcome(sheet, text) == sheet.players, text


@pytest.mark.parametrize("seed", range(4))
def test_any_other_form_is_read_exactly_or_refused_with_its_place(seed):
    chance = random.Random(seed)
    for _ in range(SHEETS_PER_SEED):
        sheet = clean_sheet(chance)
        add_listed_forms(chance, sheet)
        add_a_trap(chance, sheet)
        text = saved(chance, sheet)
        result = outcome(sheet, text)
        assert result == sheet.players or re.fullmatch(r"(line|column) \d+", str(result)), text
