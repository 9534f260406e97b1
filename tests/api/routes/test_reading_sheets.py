"""Sheets as people and spreadsheets write them, and as the service exports them."""

import csv
import io
import random

import pytest

from kockapoker.ruleset_files import SHIPPED
from tests.support.api import ok

pytestmark = pytest.mark.sqlite_only

CLEAN = [
    ["Kategória", "Győző", "Béla"],
    ["Kettesek", "4", "0"],
    ["Hármasok", "", "9"],
    ["Két pár", "16", ""],
    ["Összeg", "20", "17"],
    ["Összesen", "40", "27"],
]


def as_csv(rows, separator=",", **options):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, **options).writerows(rows)
    return file.getvalue()


def add_up(api, body, ruleset="kockapoker", status=200, **options):
    body = body.encode() if isinstance(body, str) else body
    return ok(api.post(f"/v1/sheets?ruleset={ruleset}", body, **options), status)


def column(api, sheet, ruleset, status=200, **fields):
    added = add_up(api, {"players": [{"name": "Anna", "sheet": sheet, **fields}]}, ruleset, status)
    return added["players"][0] if status == 200 else added["detail"]


def totals(added):
    return [(p["name"], p["total"], p["written_total"], p["total_is_right"]) for p in added["players"]]


SAVED = {
    **{
        f"{name} apart": as_csv(CLEAN, each)
        for name, each in {"semicolons": ";", "tabs": "\t", "bars": "|"}.items()
    },
    **{page: f"\ufeff{as_csv(CLEAN, ';')}".encode(page) for page in ("utf-8", "utf-16-le", "utf-16-be")},
    "all quoted": as_csv(CLEAN, quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "a sep line": "sep=;\n" + as_csv(CLEAN, ";"),
    "titles": as_csv([["Kockapóker", "", ""], ["Date:", "2026-01-01"], [], *CLEAN]),
    "the game's name in the corner": as_csv([["Yahtzee", *CLEAN[0][1:]], *CLEAN[1:]]),
    "empty rows and columns": as_csv([["", *row, "", ""] for line in CLEAN for row in (line, ["", "", ""])]),
    "spaces and capitals": "\n".join(" , ".join([row[0].upper(), *row[1:]]) for row in CLEAN),
    "sections": as_csv(
        [CLEAN[0], ["Felső rész"], *CLEAN[1:3], ["Részösszeg", 4, 9], CLEAN[0], *CLEAN[3:], ["Köszi!"]]
    ),
    "a plain total as the subtotal": as_csv([*CLEAN[:3], ["Total", 4, 9], *CLEAN[3:]]),
    "marks and decimals": as_csv([CLEAN[0], ["2-es", "4,0", "–"], ["3", "", "9 pont"], *CLEAN[3:]], ";"),
    "hints and row numbers": as_csv(
        [["#", CLEAN[0][0], "How to score", *CLEAN[0][1:]]]
        + [[n, r[0], "Add up", *r[1:]] for n, r in enumerate(CLEAN[1:], 1)]
    ),
    "units, remarks and a sum of all": as_csv(
        [
            [*CLEAN[0], "Remarks"],
            ["", "pts", "pts"],
            ["2-es", "4.00E+00", 0, "ok"],
            *CLEAN[2:],
            ["Total", 80, 53],
        ]
    ),
    "dividing rows": as_csv([CLEAN[0], ["-----"] * 3, *CLEAN[1:3], ["=====", "===", ""], *CLEAN[3:]]),
    **{
        f"a subtotal called {label}": as_csv([*CLEAN[:3], [label, 4, 9], *CLEAN[3:]])
        for label in ("Total of this section", "Upper")
    },
    "labels last": as_csv([[*row[1:], row[0]] for row in CLEAN]),
    "on its side": as_csv(zip(*CLEAN, strict=True)),
    "on its side, below titles": as_csv(
        [["Family night"], ["Date:", "2026-01-01"], *zip(*CLEAN, strict=True)]
    ),
    "on its side, with remarks, in a code fence": "```csv\n{}```".format(
        as_csv(zip(*CLEAN, ["Remarks", "checked", "?"], strict=True))
    ),
    "the header last": as_csv([*CLEAN[1:], CLEAN[0]]),
    "a note above an empty corner": as_csv([["Place", "Eger"], ["", *CLEAN[0][1:]], *CLEAN[1:]]),
    "units beside the corner": as_csv([["", *CLEAN[0][1:]], ["Category", "Points", "Points"], *CLEAN[1:]]),
    "a footer about a bonus": as_csv([*CLEAN, ["No bonus today!"]]),
    "bold in Markdown": "\n".join(f"| {' | '.join(c and f'**{c}**' for c in row)} |" for row in CLEAN),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_sheet_as_it_is_saved_reads_as_the_clean_one(api, way):
    clean = add_up(api, as_csv(CLEAN), headers={"Content-Type": "text/csv"})
    assert totals(clean) == [("Győző", 40, 40, True), ("Béla", 26, 27, False)]
    assert add_up(api, SAVED[way]) == clean


@pytest.mark.parametrize(
    ("name", "charset"), [("Emőke", "cp1250"), ("Søren", "cp1252"), ("Béla", "mac_latin2")]
)
def test_an_undeclared_code_page_is_refused_with_what_to_do(api, name, charset):
    card = f"Box;{name}\nOnes;3".encode(charset)
    assert "Save As, and the type CSV UTF-8" in add_up(api, card, status=422)["errors"]["body"][0]
    assert totals(add_up(api, card, headers=declaring(charset))) == [(name, 3, None, None)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_wins_over_the_declared_charset(api, encoding):
    added = add_up(api, ",Emőke\nOnes,3".encode(encoding), headers=declaring("windows-1252"))
    assert totals(added) == [("Emőke", 3, None, None)]


def declaring(charset):
    return {"Content-Type": f"text/csv; charset={charset}"}


@pytest.mark.parametrize(
    ("charset", "name"),
    [
        ("windows-1252", "Søren"),
        ("macintosh", "Béla"),
        ("IBM850", "Béla"),
        ("koi8-r", "Анна"),
        ("sjis", "李"),
    ],
)
def test_a_declared_charset_is_honoured(api, charset, name):
    added = add_up(api, f",{name}\nOnes,1".encode(charset), headers=declaring(charset))
    assert totals(added) == [(name, 1, None, None)]


@pytest.mark.parametrize("charset", ["klingon", "base64", "rot13", "punycode"])
def test_an_unknown_charset_is_refused_by_name(api, charset):
    refused = add_up(api, ",Anna\nOnes,1", status=422, headers=declaring(charset))
    assert f"'{charset}' is unknown" in refused["errors"]["Content-Type"][0]


@pytest.mark.parametrize("mark", ["X", "x", "✓", "✔✔", "XX", "x x", "✓ x", "//"])
def test_a_mark_that_may_count_an_extra_yahtzee_is_ambiguous(api, mark):
    for header in ("Box;A\n", ";A\n", ""):
        assert (
            "ambiguous" in add_up(api, f"{header}Yahtzee;50\nYahtzee Bonus;{mark}", "yahtzee", 422)["detail"]
        )
    sheet = {"Fours": 20, "Yahtzee": 50, "Yahtzee Bonus": mark}
    assert "Write the points" in add_up(api, as_csv([["", "Anna"], *sheet.items()]), "yahtzee", 422)["detail"]
    assert "Write the points" in column(api, sheet, "yahtzee", 422)
    bonuses = {"extra_five_of_a_kind": sheet.pop("Yahtzee Bonus")}
    assert "Write the points" in column(api, sheet, "yahtzee", 422, bonuses=bonuses)


@pytest.mark.parametrize(("yahtzee", "mark"), [(50, "-"), (50, "/"), (0, "X")])
def test_a_crossed_out_yahtzee_bonus_is_0(api, yahtzee, mark):
    added = add_up(api, f",Anna\nFours,20\nYahtzee,{yahtzee}\nYahtzee Bonus,{mark}", "yahtzee")
    assert totals(added) == [("Anna", 20 + yahtzee, None, None)]


def test_two_games_on_one_card_are_four_columns(api):
    added = add_up(api, "Category,A,B,A,B\nOnes,1,2,3,4")
    assert [(player["name"], player["total"]) for player in added["players"]] == list(
        zip("ABAB", range(1, 5), strict=True)
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ones,1\n" * 101, "more than 100 rows"),
        ("Ones" + ",1" * 50, "or 50 columns"),
        (f",Anna\nOnes,1\n{'a' * 1001}", "more than 1000 characters"),
        (f',Anna\nOnes,"1\n{"a" * 200_000}', "a quote is not closed"),
    ],
    ids=["rows", "columns", "cell", "quote"],
)
def test_a_file_that_is_too_large_to_be_a_sheet_is_refused(api, text, cause):
    assert cause in add_up(api, text, status=422)["detail"]


YAHTZEE_CARD = """\
UPPER SECTION,HOW TO SCORE,GAME #1
Aces,Count and add only aces,3
Twos,,6
Threes,,9
Fours,,20
Fives,,15
Sixes,,18
TOTAL SCORE,,71
BONUS (If total score is 63 or over),Score 35,35
TOTAL Of Upper Section,,106
LOWER SECTION,,
3 of a kind,,x
4 of a Kind,,-
Full House (25),,25
Sm. Straight,,30
Lg Straight,,/
YAHTZEE,,50
Chance,,22
YAHTZEE BONUS,,100
TOTAL Of Lower Section,,227
Total (upper section),,106
GRAND TOTAL,,333
"""


def test_a_whole_card_is_read_as_csv_and_as_json(api):
    added = add_up(api, YAHTZEE_CARD, "yahtzee")
    assert (totals(added), added["winners"]) == ([("GAME #1", 333, 333, True)], [1])
    rows = [line.split(",") for line in YAHTZEE_CARD.splitlines()[1:] if "SECTION" not in line]
    assert column(api, {row[0]: row[2] for row in rows}, "yahtzee") == added["players"][0] | {"name": "Anna"}


UPPER = {"Ones": 3, "Twos": 6, "Threes": 9}


@pytest.mark.parametrize(
    ("ruleset", "sheet", "chance", "written"),
    [
        ("yatzy", UPPER | {"Sum": 17}, 17, None),
        ("kockapoker", UPPER | {"Sum": 18}, 18, None),
        ("yatzy", UPPER | {"Összeg": 18}, 18, None),
        ("yatzy", UPPER | {"Full house": 0, "Sum": 18}, 18, None),
        ("yatzy", UPPER | {"Sum": 18, "Bonus": 0, "Chance": 20, "Total": 38}, 20, 38),
        ("yatzy", UPPER | {"Chance": 20, "Sum": 38}, 20, 38),
        ("yatzy", {"Total": 38, "Chance": 20} | UPPER, 20, 38),
    ],
)
def test_sum_is_chance_or_a_total_where_that_is_clear(api, ruleset, sheet, chance, written):
    added = column(api, sheet, ruleset)
    assert (added["sheet"]["chance"], added["total"], added["written_total"]) == (
        chance,
        18 + chance,
        written,
    )
    if ruleset == "yatzy":  # In CSV, a sum that may be a total is never read as Chance.
        assert add_up(api, as_csv([["", "Anna"], *sheet.items()]), ruleset)["players"] == [added]


def test_a_sum_that_may_be_a_subtotal_is_called_ambiguous(api):
    assert "'Sum' is ambiguous" in column(api, UPPER | {"Sum": 18}, "yatzy", 422)
    for ruleset, rows in [("yatzy", "Sixes,18\nSum,19"), ("kockapoker", "Ones,3\nOne pair,12\nSum,15")]:
        assert "'Sum' is ambiguous" in add_up(api, f",Anna\n{rows}", ruleset, 422)["detail"]


@pytest.mark.parametrize(("total", "is_right"), [(4, True), ("5", False), ("", None), (None, None)])
def test_a_written_total_is_checked(api, total, is_right):
    added = column(api, {"twos": "4", "ones": "x", "sixes": ""}, "kockapoker", total=total)
    assert (added["total"], added["total_is_right"]) == (4, is_right)
    assert (added["sheet"]["ones"], added["sheet"]["sixes"]) == (0, None)


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (",Anna\nOnes,1\nSevens,7", "line 3", "No box is called 'Sevens'"),
        (",Anna\nOness,1\nTwos,2", "line 2", "No box is called 'Oness'"),
        (",Anna\nOnes,one\nTwos,2", "line 2", "'one' is not a whole number"),
        (",Anna\nOnes,1\nTwos,2.5", "line 3", "'2.5' is not a whole number"),
        (",Anna\nOnes,1\nTwos,2\nAces,2", "line 4", "more than once"),
        (",Anna\nOnes,1\nTwos,4,0", "line 3", "has no name"),
        (",Anna,,Béla\nOnes,1,?,1", "line 2", "has no name"),
        (",Anna\nOnes,1\n,4", "line 3", "No box is called ''"),
        ("Category,Points,Anna\nFull house,25,25\nSmall straight,30,0", "column 2", "'Points' does not"),
        ("Category,Max. points,Anna\nFull house,25,25", "column 2", "'Max. points' does not"),
        ("Rovat;Anna;Béla;Összesen\nEgyesek;1;2;3", "column 4", "'Összesen' does not"),
        ("Rovat;Elérhető pontszám;Anna\nFull;25;0", "column 2", "does not look like a player"),
        ("Category,How to score,Anna\nFull house,25,0", "column 2", "does not look like a player"),
        ("Name,Ones,Twos\nAnna,1,2\nBéla,1,2\nTotal,2,4", "line 4", "'Total' does not"),
        ("Name,Ones,Twos\nAnna,1,2\nThanks!", "line 3", "may be a note"),
        ("Table,3\nName,Ones,Twos\nAnna,1,2", "line 1", "may not be a player"),
        ("Lfd,Box,Anna\n1,Ones,2\n2,Twos,2\n3,Threes,3", "column 1", "may not be a player"),
        (",Category,Anna\n3,Ones,2\n8,Twos,2", "line 2", "has no name"),
        ("Category,Anna,Béla\nDate,2026-01-01,2026-01-01\nOnes,2,3", "line 2", "No box is called 'Date'"),
        ("Category,Anna,Béla\n,Red,Blue\nOnes,2,3", "line 2", "No box is called ''"),
        (",Anna,Béla\nTeam,Red,Blue\nOnes,2,3", "line 2", "those that start with 'Anna'"),
        ("Box,Anna\nOnes,2\nBox,Béla\nTwos,2", "line 3", "those that start with 'Anna'"),
        ("Date,2026-01-01\nOnes,2", "line 1", "No box is called 'Date'"),
        ("Ones,two\nTwos,2", "line 1", "'two' is not a whole number"),
        (",1,2\nOness,1,2\nTwos,2,2", "line 2", "No box is called 'Oness'"),
        (",Anna\nOnes,1\nTwoss,,4", "line 3", "has no name"),
        (",Anna\nOnes,1\nTwos;4\nThrees,3", "line 3", "in one cell"),
        (",Anna\nOnes,1\nTotal,1\nTotal,2", "line 4", "more than once"),
        ("Anna,Béla\n2,4\n3,6", "body", "No row or column has the names"),
        ("1,Box,Anna\n2,Twos,4\n3,Threes,6", "column 1", "may not be a player"),
        (",Anna\nOnes,7", "players.0.sheet.ones", "No throw scores 7"),
        (",Anna\nOnes,1\nBonus,0", "players.0.bonuses.upper", "Give the sheet's ruleset"),
        ("Category,AnnaOnes,1Twos,2", "body", "--data-binary"),
        ("PK\x03\x04\x00\x00", "body", "Save a workbook as CSV"),
    ],
)
def test_what_cannot_be_read_is_named_with_its_line(api, text, place, cause):
    assert cause in add_up(api, text, status=422)["errors"][place][0]


@pytest.mark.parametrize(
    ("text", "players"),
    [
        ("Box,Max,'Points\nBig straight,40,x\nLittle straight,0,30", {"Max": 40, "Points": 30}),
        (",Ones\nAnna,3\nBéla,2", {"Anna": 3, "Béla": 2}),
        (",1,2\nAnna,3,6\nBéla,2,4", {"Anna": 9, "Béla": 6}),
        ("#,Box,Anna\n1,1,3\n2,2,4", {"Anna": 7}),
        ("Box,Points,Anna\nOnes,Add up,3\nFull house,25,0", {"Anna": 3}),
        ("Yahtzee,50\nBox,Anna\nOnes,3", {"Anna": 53}),
        ("Box,Anna\nYahtzee,50\nFours,20\nYahtzee bonus total,100", {"Anna": 170}),
    ],
)
def test_an_unusual_sheet_gives_its_players_and_their_totals(api, text, players):
    assert {each["name"]: each["total"] for each in add_up(api, text, "yahtzee")["players"]} == players


def test_the_rules_of_the_body_and_of_the_query_must_agree(api):
    assert list(add_up(api, {"ruleset": "yatzy", "players": [{"name": "A"}]}, status=422)["errors"]) == [
        "ruleset"
    ]


NAMES = [
    "Győző",
    "=1+1",
    "007",
    "x",
    "May 5",
    "Chance",
    'Pál "Öcsi", ifj.',
    "a;=b",
    "李明 🎲",
    "W" * 40,
    "Total",
    "Max points",
    "Notes",
    "**Bold**",
    "a|b",
]
RULES = [{"ruleset": name} for name in SHIPPED] + [{"house_rules": {"four_as_two_pairs": True}}]


@pytest.mark.parametrize("lang", ["en", "hu"])
@pytest.mark.parametrize("rules", RULES, ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_all_that_a_game_exports_gives_its_sheet_when_it_is_sent_back(api, rules, lang, seed):
    chance = random.Random(f"{rules}{lang}{seed}")
    table = api.new_game(chance.sample(NAMES, seed + 1), dice_source="physical", **rules)
    query = {"ruleset": table.created["ruleset"], **rules.get("house_rules", {})}

    def check():
        scores = table.read("/scores")
        exports = [api.get(f"{table.path}/sheet.{kind}?lang={lang}").content for kind in ("csv", "txt")]
        added = ok(api.post("/v1/sheets", scores))
        for player, shown in zip(added["players"], scores["players"], strict=True):
            assert player | {"seat": shown["seat"]} == shown | {
                "written_total": shown["total"],
                "total_is_right": True,
            }
        assert added | {"players": 0} == scores | {"players": 0}
        assert [ok(api.post("/v1/sheets", export, params=query)) for export in (*exports, added)] == [
            added
        ] * 3

    game = table.created
    check()
    while turn := game["turn"]:
        dice = chance.choice([[chance.randint(1, 6)] * 5, chance.choices(range(1, 7), k=5)])
        options = ok(table.roll({"dice": dice}))["turn"]["options"]
        if chance.random() < 0.1:
            check()
        resigns = turn["seat"] == 3 and turn["round"] == 5
        game = ok(table.delete("/players/3") if resigns else table.write(chance.choice(list(options))))
    check()
