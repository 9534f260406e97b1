"""Each reader that we wrote, as a function of a request's bytes, with inputs for the fuzzer to start from."""

import tomllib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from marshmallow import ValidationError

from kockapoker import ruleset_files
from kockapoker.api.schemas.games import NewGame
from kockapoker.api.schemas.paper import PaperSheet, column_of
from kockapoker.documents.catalogue import serialize_ruleset
from kockapoker.http.parsers.form_reader import read_form
from kockapoker.http.parsers.json_reader import read_json
from kockapoker.rules import definitions
from kockapoker.rules.definitions import DefinitionError
from kockapoker.rules.dice import read_faces
from kockapoker.rules.errors import ApiError
from kockapoker.rules.names import name_key, read_name
from kockapoker.rules.text import InvalidValue
from kockapoker.ruleset_files import SHIPPED
from kockapoker.sheets.csv_reader import from_csv
from kockapoker.sheets.paper import add_up

RULES = SHIPPED["yahtzee"]


class Target(NamedTuple):
    read: Callable[[bytes], object]
    seeds: list[str]

    def run(self, content):
        """Read the content. Any error but a refusal is a finding."""
        with suppress(ApiError, InvalidValue, ValidationError):
            self.read(content)


def _paper(content):
    players = PaperSheet().load(read_json(content))["players"]
    add_up(RULES, [column_of(RULES, index, player) for index, player in enumerate(players)])


def _form(content):
    NewGame().load(read_form(content, NewGame(), "body"))


def _ruleset(content):
    try:
        definition = tomllib.loads(content[:65536].decode())
    except (ValueError, RecursionError):  # `read_file` reports these with the file's name.
        return
    with suppress(DefinitionError):
        serialize_ruleset(definitions.build("fuzzed", definition), "hu")


def _name(content):
    name = read_name(content.decode(errors="replace"))
    assert name_key(read_name(name)) == name_key(name)


def _dice(content):
    faces = read_faces(content.decode(errors="replace"))
    assert read_faces(list(faces)) == faces


TARGETS = {
    "csv": Target(
        lambda content: add_up(RULES, from_csv(RULES, content)),
        [
            "Category;How to score;Anna;Béla\nAces;Add;3;x\n---;---\nSum;;3;0\nBonus;;0;-\nYahtzee;;50;\n",
            ',Ones,Sixes,Összeg,"Total (upper)",Yahtzee bonus,Összesen\r\nAnna,1,1.2E+01,20 pts,13,✓,33',
            "Kockapóker\n| Box | Anna (resigned) |\n|---|---|\n| Full house (25) | (25) |\n| Total | 0 |",
        ],
    ),
    "paper": Target(
        _paper,
        [
            '{"players": [{"name": "Anna", "sheet": {"Ones": "x", "Sum": 20, "Yahtzee": 50, "Total": "70"},'
            ' "bonuses": {"upper": 0, "extra_five_of_a_kind": 100}, "total": 70, "resigned": false}]}'
        ],
    ),
    "form": Target(
        _form,
        [
            "players=Anna&players=B%C3%A9la&rolls_per_turn=3&metadata={}&first_seat=random",
            'players=["Anna", {"bot": "greedy"}]&ruleset=yatzy&turn_seconds=60&adjustable_clock=true',
        ],
    ),
    "json": Target(
        lambda content: NewGame().load(read_json(content)),
        ['{"players": ["A\\u00e9", {"bot": "greedy"}], "open_seats": 1e0, "metadata": {"a": "b"}, "x": NaN}'],
    ),
    "ruleset": Target(
        _ruleset,
        [
            (Path(ruleset_files.__file__).parent / f"{name}.toml").read_text("utf-8")
            for name in ("yacht", "yahtzee")
        ],
    ),
    "dice": Target(_dice, ["22316", "[2, 2, 3]", '"1-2;3 4"']),
    "names": Target(_name, [" Győző ", "👩\u200d👩\u200d👧 e\u0301", "क्\u200d \ufeff李"]),
}
