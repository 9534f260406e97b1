import json

import pytest

from kockapoker.http.parsers import json_reader
from kockapoker.store.db.database import Database
from tests.support.api import code, ok
from tests.support.apps import App
from tests.support.contract import DOCUMENT

GAME = json.dumps({"players": ["Győző"]}, ensure_ascii=False)


@pytest.mark.sqlite_only
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("content_type", ["application/x-www-form-urlencoded", "text/plain; charset=latin1"])
def test_a_body_is_json_whatever_its_type_and_accents_come_back_unescaped(api, encoding, content_type):
    response = api.post("/v1/games", GAME.encode(encoding), headers={"Content-Type": content_type})
    assert response.status_code == 201
    assert '"Győző"'.encode() in response.content


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("body", "line", "column", "advice"),
    [
        (b"{'players': []}", 1, 2, "double quotes"),
        ("{“players”: []}".encode(), 1, 2, "double quotes"),
        (b'{\n "players": ["A"]\n // two\n}', 3, 2, "comments"),
        (b'{"players": ["A"', 1, 17, "too soon"),
        (b'{"open_seats": NaN}', 1, 16, "NaN"),
        (GAME.encode("cp1250"), 1, 17, "UTF-8"),
        (b"```json\n{}\n```", 1, 1, "backticks"),
        (b"Anna", 1, 1, "brackets"),
        (b"--boundary\r\nContent-Disposition: form-data", 1, 1, "-d instead of -F"),
        (b"[" * 100_000, 1, 17, "16 levels deep"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_malformed_json_says_where_and_what_to_do(api, body, line, column, advice):
    problem = ok(api.post("/v1/games", body), 400)
    assert (problem["code"], problem["line"], problem["column"]) == ("malformed_json", line, column)
    assert advice in problem["detail"]


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("two", "is_whole"), [(2.0, True), ("2", True), (" 2.0", True), (2.5, False), ("2.5", False)]
)
def test_a_whole_number_may_have_a_point_or_quotes(api, two, is_whole):
    for path, body, read in [
        ("/v1/games", {"open_seats": two}, lambda game: game["open_seats"]),
        ("/v1/scores", {"dice": [two, 2, 3, 1, 6]}, lambda score: score["dice"][0]),
        (
            "/v1/sheets",
            {"players": [{"name": "A", "sheet": {"twos": two}}]},
            lambda s: s["players"][0]["total"],
        ),
    ]:
        answer = api.post(path, body).json()
        assert repr(read(answer)) == "2" if is_whole else "whole number" in answer["detail"]


@pytest.mark.sqlite_only
def test_a_trailing_comma_is_named(api):
    assert "comma before" in ok(api.post("/v1/games", b'{"players": ["A",]}'), 400)["detail"]


def test_brackets_and_constants_inside_a_text_are_only_text():
    name = "NaN " + '[{\\"' * 20
    assert json_reader.read_json(json.dumps({"name": name}).encode()) == {"name": name}


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("body", "field"),
    [
        (b"[]", "body"),
        (b"null", "body"),
        (b'{"players": ["A"], "players": ["B"]}', "players"),
        (b'{"players": ["A"], "open_seats": %s}' % (b"9" * 5000), "open_seats"),
        (b'{"players": ["A"], "open_seats": 1e999}', "open_seats"),
        (b'{"players": ["\\ud800"]}', "players.0.name"),
        (b'{"players": ["A"], "\\ud800\\n": 1}', "\ufffd\ufffd"),
        ({"players": ["A"], "open_seats": 2.9}, "open_seats"),
        ({"players": ["A"], "open_seats": "two"}, "open_seats"),
        ({"players": ["A"], "open_seats": True}, "open_seats"),
        ({"players": ["A"], "house_rules": {"four_as_two_pairs": "no"}}, "house_rules.four_as_two_pairs"),
        ({"players": ["A"], "house_rules": {"four_as_two_pairs": 1}}, "house_rules.four_as_two_pairs"),
        ({"players": ["A"], "house_rules": {"rolls": 3}}, "house_rules.rolls"),
        ({"players": ["A"], "house_rules": []}, "house_rules"),
        ({"players": ["A"], "ruleset": ["yatzy"]}, "ruleset"),
        ({"players": ["A"], "turn_second": None}, "turn_second"),
        ({"players": "Anna"}, "players"),
        ({"players": ["A", {"name": "B\x00"}]}, "players.1.name"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_an_error_in_a_body_is_refused_under_its_path(api, body, field):
    problem = ok(api.post("/v1/games", body), 422)
    assert list(problem["errors"]) == [field]
    assert field in problem["detail"]


@pytest.mark.sqlite_only
def test_null_in_an_optional_field_means_absent(api):
    nulls = dict.fromkeys(["ruleset", "open_seats", "dice_source", "turn_seconds", "visibility"])
    table = api.new_game([{"name": "Anna", "bot": None}], house_rules={"rolls_per_turn": None}, **nulls)
    assert (table.created["ruleset"], table.created["turn"]["rolls_left"]) == ("kockapoker", 2)
    ok(table.roll(dict.fromkeys(["keep", "hold", "salt", "dice"])))
    assert code(table.roll({"keep": None})) == "keep_required"


OPERATIONS = [
    (method.upper(), path)
    for path, item in DOCUMENT["paths"].items()
    for method in item
    if method != "parameters"
]


def filled_in(path, an_id):
    ids = dict.fromkeys(["game_id", "player_id", "session_id", "ruleset", "code"], an_id)
    return path.format(**ids, seat=1, number=1, turn_number=1)


@pytest.mark.sqlite_only
@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_every_route_refuses_an_unknown_parameter_or_field_by_name(api, method, path):
    assert "colour" in ok(api.request(method, filled_in(path, "x") + "?colour=red"), 422)["errors"]
    if method != "GET":
        assert "colour" in ok(api.request(method, filled_in(path, "x"), {"colour": "red"}), 422)["errors"]


@pytest.mark.parametrize("an_id", ["0" * 24, "%ED%A0%80", "%FF", "x" * 5000], ids=lambda an_id: an_id[:24])
def test_an_unknown_id_is_not_found(api, an_id):
    for method, path in OPERATIONS:
        if method == "GET" and "{" in path:
            assert code(api.get(filled_in(path, an_id))) == "not_found"


@pytest.mark.parametrize("an_id", ["odd%00", "odd'%20OR%201=1--"])
def test_no_odd_id_reaches_the_database(api, an_id, monkeypatch):
    # PostgreSQL fails on a NUL but SQLite does not, so the queries' values are checked too.
    token, read, queried = App(api, api.database_url).key, Database.read, []

    def recording_read(db, statement, **values):
        queried.extend(values.values())
        return read(db, statement, **values)

    monkeypatch.setattr(Database, "read", recording_read)
    for method, path in OPERATIONS:
        for bearer in (None, token) if "{" in path else ():
            response = api.request(method, filled_in(path, an_id), token=bearer)
            assert code(response) in ({"not_found"} if method == "GET" else {"not_found", "invalid_input"})
    assert queried
    assert [value for value in queried if str(value).startswith("odd")] == []


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    "query",
    ["limit=0", "limit=501", "limit=1&limit=2", "limit=" + "9" * 5000, "cursor=%00", "status=%FF", "lang=de"],
    ids=lambda query: query[:20],
)
def test_an_error_in_a_query_is_refused_by_name(api, query):
    assert list(ok(api.get(f"/v1/games?{query}"), 422)["errors"]) == [query.partition("=")[0]]


def test_a_huge_seat_or_turn_number_is_not_found(api):
    table = api.new_game()
    for part in (
        "players/3",
        "players/0",
        "players/" + "9" * 5000,
        "turns/0",
        "turns/2",
        "turns/" + "9" * 30,
    ):
        assert code(api.get(f"{table.path}/{part}")) == "not_found"


@pytest.mark.sqlite_only
def test_unknown_routes_and_methods_are_problems_too(api):
    assert code(api.get("/v1//games")) == code(api.get("/v2/games")) == "not_found"
    response = api.request("PUT", "/v1/games")
    assert (code(response), response.headers["Allow"]) == ("method_not_allowed", "GET, HEAD, OPTIONS, POST")
    assert response.headers["Content-Type"] == "application/problem+json"


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("query", "accepted", "label"),
    [
        ("", "", "Ones"),
        ("?lang=hu", "en", "Egyesek"),
        ("?lang=en", "hu", "Ones"),
        ("", "hu-HU,en;q=0.8", "Egyesek"),
        ("", "de, hu;q=0.5, en;q=0.4", "Egyesek"),
        ("", "en-GB, hu;q=0.9", "Ones"),
        ("", "hu;q=0, de", "Ones"),
        ("", ";;q=x,", "Ones"),
    ],
)
def test_the_language_is_the_querys_else_the_headers_else_english(api, query, accepted, label):
    response = api.get(f"/v1/rulesets/kockapoker{query}", headers={"Accept-Language": accepted})
    assert ok(response)["categories"][0]["label"] == label
    assert response.headers["Vary"] == "Accept-Language"


@pytest.mark.sqlite_only
def test_errors_are_translated_and_their_codes_are_not(api):
    problem = ok(api.post("/v1/games?lang=hu", {"players": [""], "x": 1}), 422)
    assert (problem["code"], problem["title"]) == ("invalid_input", "Érvénytelen adat")
    assert problem["detail"] == "Ellenőrizd ezt: players.0.name. A név 1–40 karakterből állhat."
    assert problem["errors"]["x"][0].startswith("Nincs ilyen mező")
    assert ok(api.post("/v1/scores?lang=hu", {}), 422)["errors"] == {"dice": ["Ez kötelező. Add meg."]}


@pytest.mark.sqlite_only
@pytest.mark.parametrize("lang", ["en", "hu"])
def test_user_input_is_never_used_as_a_template(api, lang):
    problem = ok(api.post(f"/v1/scores?lang={lang}", {"dice": "22316", "category": "{boxes}{0}%s"}), 422)
    assert "'{boxes}{0}%s'" in problem["detail"]
