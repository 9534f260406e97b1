"""What people type after `curl -d`, and in a URL."""

import numpy as np
import pytest

from kockapoker import score
from tests.support.api import code, ok
from tests.support.contract import DOCUMENT
from tests.support.database import sql

pytestmark = pytest.mark.sqlite_only

_OWN = ("id", "tokens", "invite_code", "fairness", "created_at", "updated_at", "turn", "version")


def settings_of(game):
    players = [(player["name"], player["bot"]) for player in game["players"]]
    return {name: value for name, value in game.items() if name not in _OWN} | {"players": players}


@pytest.mark.parametrize(
    ("form", "body"),
    [
        ("players=Anna&players=Béla", {"players": ["Anna", "Béla"]}),
        ("players=Kis+P%C3%A1l,+ifj.&open_seats=2\n", {"players": ["Kis Pál, ifj."], "open_seats": 2}),
        ('players=007&players={"bot": "Greedy"}', {"players": ["007", {"bot": "greedy"}]}),
        ('players=["Anna", {"bot": " OPTIMAL"}]', {"players": ["Anna", {"bot": "optimal"}]}),
        (
            "players=A&ruleset=Yatzy&visibility=Public",
            {"players": ["A"], "ruleset": "yatzy", "visibility": "public"},
        ),
        (
            "players=A&ruleset=Kockapóker&rolls_per_turn=3",
            {"players": ["A"], "house_rules": {"rolls_per_turn": 3}},
        ),
        (
            "players=A&five_as_full_house=1",
            {"players": ["A"], "house_rules": {"five_as_full_house": True}},
        ),
        (
            'players=A&house_rules={"rolls_per_turn":1}',
            {"players": ["A"], "house_rules": {"rolls_per_turn": 1}},
        ),
    ],
)
def test_a_form_creates_the_game_that_its_json_does(api, form, body):
    from_form, from_json = (ok(api.post("/v1/games", each), 201) for each in (form.encode(), body))
    assert settings_of(from_form) == settings_of(from_json)


@pytest.mark.parametrize(
    ("form", "hold"),
    [
        ("keep={0}{1}", "11000"),
        ("keep={0}&keep={1}", "11000"),
        ("keep=[{0}, {1}]&seat=1", "11000"),
        ("keep=[]", "00000"),
        ("hold=true,false,true,false,false", "10100"),
        ("hold=0&hold=1&hold=0&hold=0&hold=0", "01000"),
    ],
)
def test_a_turn_is_played_with_forms(api, form, hold):
    table = api.new_game()
    dice = ok(table.roll(b"salt=pepper"))["turn"]["dice"]
    ok(table.roll(form.format(*dice).encode(), key="again"))
    again = table.post("/turns/current/rolls/", form.format(*dice).encode(), key="again")
    assert again.headers["Idempotency-Replayed"] == "true"
    assert table.events()[-1]["hold"] == [place == "1" for place in hold]
    assert ok(table.post("/scores", "category=Összeg".encode()))["players"][0]["sheet"]["chance"] >= 5


@pytest.mark.parametrize(
    ("form", "field"),
    [
        (b"keep=", "keep"),
        (b"keep=&keep=", "keep"),
        (b"keep=2.5", "keep"),
        (b"kep=22", "kep"),
        (b"hold=", "hold"),
        (b"hold=1,1", "hold"),
        (b"keep=[]&seat=1&seat=2", "seat"),
        (b"keep=[]&salt=%FF", "salt"),
        (b"keep=[]&junk", "junk"),
    ],
)
def test_a_mistake_in_a_form_makes_no_move(api, form, field):
    table = api.new_game()
    before = ok(table.roll())
    assert list(ok(table.roll(form), 422)["errors"]) == [field]
    assert table.read() == before


def test_every_other_body_may_be_a_form(api):
    scored = ok(api.get("/v1/scores?dice=22316&explain=true"))
    assert ok(api.post("/v1/scores", b"dice=22316&explain=true")) == scored
    for throws in (b"throws=22316&throws=[6,6,6,5,5]", b"throws=[[2,2,3,1,6],66655]"):
        results = ok(api.post("/v1/scores/batch", throws))["results"]
        assert [result["points"]["chance"] for result in results] == [14, 28]
    assert ok(api.post("/v1/sheets", b'players={"name":"A","sheet":{"twos":4}}'))["players"][0]["total"] == 4
    anna, table = ok(api.post("/v1/players", b"name=Anna"), 201), api.new_game(open_seats=1)
    assert ok(api.request("PATCH", f"/v1/players/{anna['id']}", b"name=1", anna["token"]))["name"] == "1"
    ok(api.post(f"{table.path}/players", f"name=Cili&invite_code={table.invite_code}".encode()), 201)
    assert b"<svg" in api.post("/table/qr", b"text=link").content
    assert list(ok(table.post("/start", b"now=1"), 422)["errors"]) == ["now"]


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("/v1/scores/?dice=[2,2,3,1,6]&ruleset=Yatzy", "/v1/scores?dice=22316&ruleset=yatzy"),
        ('/v1/scores?dice="22316"&category=Aces&lang=HU', "/v1/scores?dice=22316&category=ones"),
        ("/v1/rulesets/KOCKAPÓKER/?rolls_per_turn=3.0", "/v1/rulesets/kockapoker?rolls_per_turn=3"),
        ('/v1/advice?filled=["ones","Sm Straight"]', "/v1/advice?filled=ones,small_straight"),
        ("/v1/games/?status=+Abandoned&limit=1", "/v1/games?status=abandoned&limit=1"),
        ("/v1/leaderboard/?period=WEEK", "/v1/leaderboard?period=week"),
        ("/v1/", "/v1"),
        ("/healthz/", "/healthz"),
    ],
)
def test_a_url_as_it_is_typed_gives_what_the_clean_one_does(api, typed, clean):
    assert ok(api.get(typed)) == ok(api.get(clean))


def test_v1_lists_every_route_below_it(api):
    index = ok(api.get("/v1"))
    assert {route["path"] for route in index["routes"]} == {
        path for path in DOCUMENT["paths"] if "/v1/" in path
    }
    assert {"method": "POST", "path": "/v1/games", "summary": "Create a game"} in index["routes"]
    assert api.get(index["docs"]).status_code == 200


def test_the_text_sheet_shows_the_dice_and_what_they_would_score(api):
    table = api.new_game(["李明", "A|B"], dice_source="physical")
    ok(table.write("ones", "11123")), ok(table.roll({"dice": "22316"}))
    lines = api.get(f"{table.path}/sheet.txt").text.splitlines()
    assert lines[2:6] == [
        "                | 李明 |  A¦B",
        "----------------+------+-----",
        "Ones            |    3 |  (1)",
        "Twos            |      |  (4)",
    ]
    assert lines[-4] == "Grand total     |    3 |    0"
    assert lines[-2] == "Last turn: 李明 threw 1 1 1 2 3, and wrote 3 in Ones."
    assert lines[-1].startswith("Round 1, A¦B has 2 2 3 1 6. Throws left: 1.")


def recommended(response):
    return ok(response, response.status_code)["detail"].rpartition(": ")[2].removesuffix(".").split(", ")


@pytest.mark.parametrize("lang", ["en", "hu"])
@pytest.mark.parametrize("name", ["sevens", "one_pair"])
def test_an_error_recommends_only_the_categories_that_would_be_taken(api, name, lang):
    table = api.new_game(["Anna"], ruleset="yahtzee", dice_source="physical")
    ok(table.write("ones", "11123"))
    label = "label" if lang == "hu" else "id"
    known = [category[label] for category in ok(api.get(f"/v1/rulesets/yahtzee?lang={lang}"))["categories"]]
    sheet = {"ruleset": "yahtzee", "players": [{"name": "Anna", "sheet": {name: 4}}]}
    assert recommended(api.get(f"/v1/scores?dice=22316&ruleset=yahtzee&category={name}&lang={lang}")) == known
    assert recommended(api.get(f"/v1/advice?ruleset=yahtzee&filled={name}&lang={lang}")) == known
    assert recommended(api.post(f"/v1/sheets?lang={lang}", sheet)) == known
    assert recommended(table.post(f"/scores?lang={lang}", {"category": name, "dice": 22316})) == known[1:]


def test_a_hungarian_joker_error_lists_the_labels(api):
    table = api.new_game(["Anna"], ruleset="yahtzee", dice_source="physical")
    ok(table.write("yahtzee", "44444"))
    assert recommended(table.post("/scores?lang=hu", {"category": "chance", "dice": 44444})) == ["Négyesek"]


def test_a_token_pasted_with_the_word_bearer_gets_a_specific_error(api):
    table = api.new_game()
    assert "paste only the token" in ok(table.roll(token=f"Bearer {table.host}"), 401)["detail"]


def test_names_that_look_the_same_are_refused_but_a_stored_game_with_them_plays_on(own_api):
    twins = ["Bela", "Bela\u200b"]
    assert list(ok(own_api.post("/v1/games", {"players": twins}), 422)["errors"]) == ["players.1.name"]
    assert code(own_api.new_game(twins[:1], open_seats=1).join(twins[1])) == "name_taken"
    table = own_api.new_game(["Bela", "Twin"], house_rules={"rolls_per_turn": 1})
    sql(own_api.database_url, f"UPDATE games SET state = replace(state, 'Twin', '{twins[1]}')")
    table.play_out()
    assert [player["name"] for player in ok(table.post("/rematch"), 201)["players"]] == twins


def test_a_turn_has_options_only_while_it_is_the_current_one(api):
    table = api.new_game()
    table.play_turn()
    turn, (written, current) = ok(table.roll())["turn"], table.read("/turns")["turns"]
    assert (current["options"], current["rolls_left"]) == (turn["options"], 1)
    assert (written["options"], written["rolls_left"]) == ({}, 0)
    assert [table.read("/turns/1"), table.read("/turns/current")] == [written, current]


def test_a_rematch_is_given_again_after_an_undo(api):
    table = api.new_game(["Anna"], dice_source="physical")
    for category in score("22316"):
        ok(table.write(category, "22316"))
    rematch = ok(table.post("/rematch"), 201)
    ok(table.delete("/scores/15"))
    assert ok(table.post("/rematch")) == rematch


@pytest.mark.parametrize(
    "dice", [range(1, 6), np.arange(1, 6), list(np.arange(1, 6, dtype=np.uint8)), np.int64(12345)]
)
def test_score_takes_any_sequence_of_integers(dice):
    assert score(dice, "Yatzy") == score("12345", "yatzy")


def test_score_takes_house_rules():
    assert score("55551", house_rules={"four_as_two_pairs": True, "rolls_per_turn": "3"})["two_pairs"] == 20
    assert score("55551", "yatzy", house_rules={})["two_pairs"] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((np.ones(5, dtype=bool),), "whole number"),
        ((np.ones((5, 2), dtype=int),), "whole number"),
        (("22316", "kockapoker", {"four_as_two_pair": True}), "The house rules are"),
        (("22316", "kockapoker", {"four_as_two_pairs": "no"}), "true or false"),
        (("22316", "kockapoker", {"rolls_per_turn": True}), "from 1 to 3"),
        (("22316", "yatzy", {"rolls_per_turn": 3}), "has no house rules"),
    ],
)
def test_score_names_what_is_wrong(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        score(*arguments)


def test_an_error_starts_with_its_likely_cause(api):
    table = api.new_game([{"bot": "greedy"}], ruleset="yatzy")
    assert (
        table.post("/scores", b"box=chance").json()["detail"].startswith("Check box: There is no such field")
    )
    paper = b"Category,Anna\nLarge straight,20\nUpper bonus,0\n"
    assert "Give the sheet's ruleset" in api.post("/v1/sheets", paper).json()["detail"]
    assert "No app has this key" in api.get("/v1/app/games", token="kpa_" + "0" * 40).json()["detail"]


@pytest.mark.parametrize("name", ["house_rules.rolls_per_turn", "house_rules[rolls_per_turn]", "players[]"])
def test_a_dotted_or_bracketed_name_is_refused_by_name(api, name):
    assert list(ok(api.post("/v1/games", f"players=Anna&{name}=3".encode()), 422)["errors"]) == [name]
