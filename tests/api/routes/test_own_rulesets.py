"""An operator's own rule sets in the service, and the definitions that it records."""

import csv
import io

import pytest
from pypdf import PdfReader

from kockapoker.play import catalogue
from kockapoker.rules.definitions import build
from kockapoker.settings import SetupError, database_url
from kockapoker.store import maintenance
from kockapoker.verify import verify
from tests.support.api import Api, Table, code, ok
from tests.support.database import contents, said, verified_games
from tests.support.playing import rematch_of
from tests.support.rulesets import KOCKAPOKER, OUR_GAME, folder_with


@pytest.fixture
def url(new_database):
    return new_database()


@pytest.fixture
def start(open_app, url, tmp_path):
    """Return a function that starts an instance with these files, on this test's database."""
    apps = []

    def start(settings=None, **files):
        apps.append(open_app(url, RULESETS_DIR=folder_with(tmp_path, **files), **(settings or {})))
        return Api(app=apps[-1])

    yield start
    for app in apps:
        app.close()


def ids(api):
    return [rules["id"] for rules in ok(api.get("/v1/rulesets"))["rulesets"]]


def test_every_rule_set_is_listed_and_can_have_public_games(start):
    api = start(ours=OUR_GAME)
    shipped = ["kockapoker", "yatzy", "yahtzee", "kockapoker_junior", "kockapoker_nine", "yacht"]
    assert ids(api) == [*shipped, "yacht_dice", "yatzy_forced", "ours"]
    for ruleset in ("ours", "yacht"):
        assert api.new_game(["Anna"], ruleset=ruleset, visibility="public").play_out()["winners"] == [1]
    assert [game["ruleset"] for game in ok(api.get("/v1/games"))["games"]] == ["yacht", "ours"]
    shown = ok(api.get("/v1/rulesets/OURS?lang=hu"))
    assert (shown["name"], shown["description"]) == ("A mi játékunk", "Full, Hatosok, Póker, Vegyes")
    assert shown["definition"]["categories"][0] == {"id": "full_house", "plus": 20, "aliases": ["Kåk"]}


def test_a_scoring_endpoint_serves_them_and_their_own_names_win(start):
    api = start({"SCORING_ONLY": "on"}, ours=OUR_GAME)
    for name, expected in [
        ("kak", {"full_house": 0}),
        ("póker", {"five_of_a_kind": 60}),
        ("Vegyes", {"chance": 30}),
    ]:
        assert (
            ok(api.get("/v1/scores", params={"dice": 66666, "ruleset": "ours", "category": name}))["points"]
            == expected
        )
    added = ok(api.post("/v1/sheets?ruleset=ours", ",Anna\nKåk,48\nPóker,60\nTotal,108".encode()))
    assert added["players"][0]["total_is_right"] is True
    assert code(api.get("/v1/scores?dice=66666&ruleset=theirs")) == "invalid_input"


def test_a_game_has_bots_statistics_and_house_rules(start):
    api = start(ours=OUR_GAME)
    anna = api.register("Anna", public=True)
    for house_rules in (None, {"rolls_per_turn": 3}):
        table = api.new_game([{"bot": "optimal"}], open_seats=1, ruleset="ours", house_rules=house_rules)
        ok(table.join(bearer=anna["token"]), 201), ok(table.roll(token=anna["token"]))
        assert ok(table.write("Póker", token=anna["token"]))["players"][1]["sheet"]["five_of_a_kind"] in (
            0,
            60,
        )
        table.play_out({2: anna["token"]})
        assert table.read("/review")["players"][0]["mistakes"] == 0
    assert ok(api.get(f"/v1/players/{anna['id']}"))["stats"]["ours"]["games"] == 1
    assert len(ok(api.get("/v1/leaderboard?ruleset=ours"))["entries"]) == 1


@pytest.mark.ci_database("sqlite")
def test_a_file_may_change_freely_until_its_first_game_and_then_only_its_labels(start, url):
    changed = OUR_GAME.replace("plus = 20", "plus = 21")
    assert code(start(ours=changed).post("/v1/games", {"players": [], "ruleset": "ours"})) == "invalid_input"
    assert contents(url)["rulesets"] == []
    table = start(ours=OUR_GAME).new_game(ruleset="ours")
    reordered = OUR_GAME.replace('  {id = "sixes"},\n', "").replace("= [\n", '= [{id = "sixes"},\n')
    for other in (changed, reordered, OUR_GAME.replace("turn = 2", "turn = 3"), f"{OUR_GAME}in_order = true"):
        with pytest.raises(SetupError, match=r"ours\.toml differs .* Use a new id"):
            start(ours=other)
    start(ours=f'{OUR_GAME}in_order = false\ntotal_aliases = ["Gesamt"]')
    assert ok(start().post("/v1/sheets?ruleset=ours", b",A\nSixes,6\nGesamt,6"))["players"][0][
        "total_is_right"
    ]
    start(ours=OUR_GAME.replace("Vegyes", "Bármi").replace("plus = 20", 'plus = 20, points = "all"'))
    assert "Bármi" in start().get(f"{table.path}/sheet.txt?lang=hu").text


def test_the_recorded_definition_wins_over_another_instances_file(start):
    first, second = start(ours=OUR_GAME), start(ours=OUR_GAME.replace("points = 60", "points = 70"))
    ok(first.post("/v1/matchmaking", {"name": "Anna", "ruleset": "ours"}), 201)
    table = second.new_game(ruleset="ours", seed="a")
    assert ok(table.roll({"dice": 66666}))["turn"]["options"]["five_of_a_kind"] == 60
    assert ok(second.get("/v1/scores?dice=66666&ruleset=ours"))["points"]["five_of_a_kind"] == 60


def test_the_recorded_definition_wins_over_a_rule_set_that_a_later_release_ships(start, monkeypatch):
    table = start(ours=OUR_GAME).new_game(ruleset="ours")
    monkeypatch.setitem(catalogue.SHIPPED, "ours", build("ours", KOCKAPOKER.definition, is_shipped=True))
    later = start()
    for game in (table.through(later).read(), later.new_game(ruleset="ours").read()):
        assert list(game["players"][0]["sheet"]) == ["full_house", "sixes", "five_of_a_kind", "chance"]


@pytest.mark.slow
@pytest.mark.release
def test_a_game_outlives_its_file_on_another_instance_and_in_copies(
    make_server, start, url, tmp_path, open_app, monkeypatch
):
    monkeypatch.setenv("no_proxy", "*")
    with make_server(url, workers=1) as never_had_it, Api(never_had_it.url) as api:
        has_it = start(ours=OUR_GAME)
        table = has_it.new_game(["Anna", {"bot": "optimal"}], ruleset="ours").through(api)
        has_it.app.close()
        assert ok(api.get("/v1/rulesets/ours"))["definition"]["house_rules"] is True
        table.play_out()
        assert verify(never_had_it.url + table.path).startswith("OK")
        rematch = rematch_of(table)
        assert (
            "no longer offered"
            in ok(api.post("/v1/games", {"players": ["A"], "ruleset": "ours"}), 422)["detail"]
        )
        assert "ours" not in ids(api)
    copy, backup = f"sqlite:///{tmp_path}/copy.db", tmp_path / "backup.db"
    said(never_had_it.run("copy-database", copy))
    maintenance.backup(database_url(copy), backup)
    assert Table(Api(app=open_app(f"sqlite:///{backup}")), rematch.created).play_out()["status"] == "finished"
    assert len(verified_games(f"sqlite:///{backup}")) == 2


def test_a_name_and_labels_stay_text(start):
    label = "=1+1|{x}<b>李"
    api = start(
        ours=f'name = "Chance"\nrolls_per_turn = 1\ncategories = [{{id = "ones", label = "{label}"}}]'
    )
    table = api.new_game(["Anna"], ruleset="ours")
    table.play_turn()
    sheet = {kind: api.get(f"{table.path}/sheet.{kind}?lang=hu").content for kind in ("csv", "txt", "pdf")}
    assert list(csv.reader(io.StringIO(sheet["csv"].decode()), delimiter=";"))[1][0] == f"'{label}"
    assert ok(api.post("/v1/sheets?ruleset=ours", sheet["csv"]))["players"][0]["total_is_right"] is True
    assert sheet["txt"].decode().startswith("Chance · ")
    assert "=1+1|{x}<b>…" in PdfReader(io.BytesIO(sheet["pdf"])).pages[0].extract_text()
    assert label in ok(api.get("/v1/scores?dice=11111&ruleset=ours&category=twos&lang=hu"), 422)["detail"]


@pytest.mark.parametrize(
    "card",
    [
        "Namn;Åsa\nEttor;3\nSumma;3\nBonus;0\nTriss;9\nLiten stege;15\nKåk;8\nChans;20\nTotalt;55",
        "Navn;Åsa\nEnere;3\nSum;3\nBonus;0\nTre like;9\nLiten straight;15\nHus;8\nSjanse;20\nTotalsum;55",
        "Navn;Åsa\n1'ere;3\nSum;3\nBonus;0\n3 ens;9\nLille straight;15\nFuldt hus;8\nChancen;20\nI alt;55",
    ],
)
def test_a_scandinavian_card_is_read(api, card):
    [player] = ok(api.post("/v1/sheets?ruleset=yatzy", card.encode()))["players"]
    assert (player["total"], player["total_is_right"]) == (55, True)
