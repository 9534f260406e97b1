import csv
import io

import pytest
from pypdf import PdfReader

from kockapoker import score
from tests.support.api import code, ok


def pdf_text(response):
    assert (response.status_code, response.headers["Content-Type"]) == (200, "application/pdf")
    return "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(response.content)).pages)


def test_the_blank_sheet_takes_names_and_a_language(api):
    text = pdf_text(api.get("/v1/sheets/blank.pdf?players=Győző&players=Tűz, Ede&lang=hu"))
    assert all(words in text for words in ("Győző", "Tűz, Ede", "Ötösök", "Az ötösök összege"))
    assert "Upper bonus" in pdf_text(api.get("/v1/sheets/blank.pdf?ruleset=yatzy"))


@pytest.mark.parametrize("query", ["players=%00", "players=", "&".join(["players=A"] * 21)])
def test_the_blank_sheet_refuses_what_a_game_would(api, query):
    assert code(api.get(f"/v1/sheets/blank.pdf?{query}")) == "invalid_input"


def test_a_games_sheet_comes_as_pdf_and_csv(api):
    table = api.new_game(["Győző", "=1+1"], dice_source="physical")
    ok(table.write("full", "11222"))
    assert "Győző" in pdf_text(api.get(f"{table.path}/sheet.pdf"))
    response = api.get(f"{table.path}/sheet.csv", headers={"Accept-Language": "hu"})
    rows = list(csv.reader(io.StringIO(response.content.decode("utf-8-sig")), delimiter=";"))
    assert (rows[0][1:], rows[14], rows[-1][1:]) == (["Győző", "'=1+1"], ["Full", "25", ""], ["25", "0"])


def test_a_paper_sheet_is_added_up_and_has_winners_once_it_is_full(api):
    players = [
        {"name": "Anna", "sheet": score("22316")},
        {"name": "Béla", "sheet": {"Nagy sor": 40, "ones": None}},
    ]
    added = ok(api.post("/v1/sheets", {"players": players}))
    assert ([(p["total"], p["rank"]) for p in added["players"]], added["winners"]) == ([(32, 2), (40, 1)], [])
    players[1]["sheet"] = score("66666")
    assert ok(api.post("/v1/sheets", {"players": players}))["winners"] == [2]


def test_a_paper_yahtzee_sheet_may_bring_its_extra_bonus(api):
    anna = {"name": "Anna", "sheet": {"yahtzee": 50, "fours": 20}, "bonuses": {"extra_five_of_a_kind": 100}}
    assert ok(api.post("/v1/sheets", {"ruleset": "yahtzee", "players": [anna]}))["players"][0]["total"] == 170


@pytest.mark.parametrize(
    ("sheet", "category"),
    [
        ({"twos": 7}, "twos"),
        ({"twos": "four"}, "twos"),
        ({"twos": 4.5}, "twos"),
        ({"twos": 10**30}, "twos"),
        ({"sevens": 7}, "sevens"),
        ({"twos": 4, "2-es": 4}, "2-es"),
    ],
)
def test_an_error_on_a_paper_sheet_is_named_by_player_and_category(api, sheet, category):
    players = [{"name": "Anna"}, {"name": "Béla", "sheet": sheet}]
    assert list(ok(api.post("/v1/sheets", {"players": players}), 422)["errors"]) == [
        f"players.1.sheet.{category}"
    ]
