"""The texts and the sheets of a rule set follow its own labels."""

import sys
from io import BytesIO

import pytest
from pypdf import PdfReader

from kockapoker import cli
from kockapoker.documents.catalogue import serialize_ruleset
from kockapoker.language import translate
from kockapoker.rules.definitions import build
from kockapoker.rules.descriptions import bonus_texts, description
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.rulesets import HouseRules, with_house_rules
from kockapoker.sheets.csv import to_csv
from kockapoker.sheets.csv_reader import from_csv
from kockapoker.sheets.grid import blank_grid, game_grid
from kockapoker.sheets.paper import add_up
from kockapoker.sheets.terminal import to_text
from tests.support.api import Api
from tests.support.rules import Table
from tests.support.rulesets import KOCKAPOKER, YAHTZEE, folder_with, rules_for

CHINESE = 'name = "骰子"\nrolls_per_turn = 1\ncategories = [{id = "full_house", label = "快艇"}]'


def labelled(rules, **labels):
    categories = [
        each | ({"label": labels[each["id"]]} if each["id"] in labels else {})
        for each in rules.definition["categories"]
    ]
    return build("ours", rules.definition | {"categories": categories})


def words(grid):
    return " ".join([*grid.notes, *(f"{row.label} {row.hint}" for row in grid.rows)])


def refusal(rules, text):
    with pytest.raises(InvalidInput) as refused:
        add_up(rules, from_csv(rules, text.encode()))
    return refused.value.detail


@pytest.mark.parametrize(
    ("ids", "english", "hungarian"),
    [
        (["sixes"], "Sixes", "Hatosok"),
        (["fives", "sixes"], "Fives and Sixes", "Ötösök és Hatosok"),
        (["ones", "fives", "sixes"], "Ones, Fives and Sixes", "Egyesek, Ötösök és Hatosok"),
    ],
)
def test_the_upper_bonus_names_the_boxes_that_the_rule_set_has(ids, english, hungarian):
    definition = {"name": "A", "rolls_per_turn": 1, "upper_bonus": {"target": 20, "points": 5}}
    rules = build("ours", definition | {"categories": [{"id": each} for each in ids]})
    about = bonus_texts(rules)["upper"][1]
    assert serialize_ruleset(rules, "en")["bonuses"][0]["description"] == about
    assert (about, translate(about, "hu")) == (
        f"{english} add up to 20 or more",
        f"{hungarian} összege legalább 20",
    )
    assert f"Subtotal Add up {english}" in words(blank_grid(rules, [], "en"))
    assert f"{english} add up to 6" in refusal(rules, ",Anna\nSixes,6\nBonus,5")


def test_the_jokers_bonus_follows_the_label():
    rules = labelled(YAHTZEE, five_of_a_kind="Jackpot")
    assert "Extra Jackpot bonus 100" in words(blank_grid(rules, [], "en"))
    assert serialize_ruleset(rules, "en")["bonuses"][1]["label"] == "Extra Jackpot bonus"
    assert "Extra Jackpot-bónusz" in words(blank_grid(rules, [], "hu"))
    assert "extra Jackpot bonus of 7" in refusal(rules, ",Anna\nJackpot,50\nJackpot bonus,7")
    assert "trademark" not in words(blank_grid(rules, [], "en"))
    assert "Yahtzee is Hasbro's trademark." in words(blank_grid(YAHTZEE, [], "en"))


def test_descriptions_and_house_rules_use_the_rule_sets_labels():
    full_house = description(rules_for("kockapoker_nine").categories[5])
    assert translate(full_house, "hu").startswith("Egy pár és egy Drill:")
    assert full_house.startswith("A pair and three of a kind:")
    rules = with_house_rules(labelled(KOCKAPOKER, full_house="Kåk"), HouseRules(2, five_as_full_house=True))
    assert "five equal dice are also Kåk." in words(blank_grid(rules, [], "en"))


@pytest.mark.parametrize("language", ["en", "hu"])
@pytest.mark.parametrize("label", ["Five|all", '"Five', "*Five*", "Total (five)", "a, b; c", "=5"])
def test_a_games_files_are_read_back_whatever_the_label(label, language):
    rules = labelled(YAHTZEE, five_of_a_kind=label)
    table = Table("Anna", rules=rules, real_dice=True)
    table.write("five_of_a_kind", "66666")
    game = table.write("sixes", "66666")
    for content in (to_text(game, language).encode(), to_csv(game_grid(game, language))[0]):
        [player] = add_up(rules, from_csv(rules, content))["players"]
        assert (player["name"], player["total"], player["written_total"]) == ("Anna", 180, 180)


@pytest.mark.sqlite_only
def test_a_pdf_prints_the_usual_name_for_a_label_that_its_font_lacks(open_app, new_database, tmp_path):
    app = open_app(new_database(), RULESETS_DIR=folder_with(tmp_path, ours=CHINESE))
    api = Api(app=app)
    for path in ("/v1/sheets/blank.pdf?ruleset=ours", f"{api.new_game(ruleset='ours').path}/sheet.pdf"):
        printed = PdfReader(BytesIO(api.get(path).content)).pages[0].extract_text()
        assert printed.startswith("ours")
        assert "Full house" in printed
    app.close()


def test_the_check_command_names_the_texts_that_a_pdf_cannot_print(tmp_path, monkeypatch, capsys):
    path = folder_with(tmp_path, ours=CHINESE) / "ours.toml"
    monkeypatch.setattr(sys, "argv", ["kockapoker", "rulesets", "check", str(path)])
    cli.main()
    printed = capsys.readouterr().out
    assert "cannot print '快艇', so it prints 'Full house'." in printed
    assert "cannot print '骰子', so it prints 'ours'." in printed


def test_a_german_card_has_its_total_checked_if_the_file_names_that_row():
    german = labelled(KOCKAPOKER, ones="Einser").definition
    assert "No box is called 'Gesamt'" in refusal(build("ours", german), "Kategorie;A\nEinser;3\nGesamt;3")
    rules = build("ours", german | {"total_aliases": ["Gesamt", "Endsumme"]})
    for rows, total in [("Gesamt;3", 3), ("Gesamt;3\nChance;9\nENDSUMME:;12", 12)]:
        [player] = add_up(rules, from_csv(rules, f"Kategorie;A\nEinser;3\n{rows}".encode()))["players"]
        assert (player["total"], player["written_total"]) == (total, total)
    assert "'Gesamt' does not look like a player" in refusal(rules, "Kategorie;A;Gesamt\nEinser;3;3")
