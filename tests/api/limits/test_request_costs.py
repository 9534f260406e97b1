"""Work that a request must not be able to cause."""

import json

import pytest
from werkzeug.http import parse_accept_header

from kockapoker.http import responses
from kockapoker.http.limits import cpu_budget
from kockapoker.http.parsers import json_reader
from kockapoker.play import coach, queries
from tests.support.api import Api, code, ok


def refuse(*arguments):
    raise AssertionError("this work was not needed")


@pytest.mark.parametrize(("length", "status"), [(14_000, 200), (380_000, 431)])
def test_only_the_start_of_a_long_accept_language_is_read(api, monkeypatch, length, status):
    read = []
    monkeypatch.setattr(
        responses, "parse_accept_header", lambda text: read.append(text) or parse_accept_header(text)
    )
    response = api.get("/v1/rulesets", headers={"Accept-Language": "hu" + ",a" * (length // 2)})
    assert (response.status_code, response.headers["Content-Language"]) == (status, "hu")
    assert 0 < max(map(len, read)) <= 256


@pytest.mark.parametrize(
    "body", [{f"{n:x}": 0 for n in range(25_000)}, {"players": [[]] * 80_000}], ids=["fields", "lists"]
)
def test_a_body_of_too_many_values_is_refused_unparsed(api, monkeypatch, body):
    monkeypatch.setattr(json_reader, "_DECODER", None)
    problem = ok(api.post("/v1/games", json.dumps(body, separators=",:").encode()), 422)
    assert "more than 16000 values" in problem["errors"]["body"][0]


def test_lists_of_errors_are_cut_short(api):
    errors = ok(api.post("/v1/scores", {f"x{n}": 0 for n in range(5000)} | {"dice": "7"}), 422)["errors"]
    assert (len(errors), "dice" in errors) == (100, True)
    assert list(ok(api.get("/v1/rulesets?" + "&".join(f"x{n}" for n in range(2000))), 422)["errors"]) == [
        "query"
    ]


def test_a_304_builds_nothing_and_hides_no_error(api, monkeypatch):
    table = api.new_game()
    known = {"If-None-Match": f'"{table.play_turn()["version"]}"'}
    for part in ("/turns/3", "/players/3"):
        assert code(api.get(table.path + part, headers=known)) == "not_found"
    monkeypatch.setattr(queries, "history", refuse)
    monkeypatch.setattr(coach, "advise", refuse)
    for part in ("/turns", "/turns/1", "/turns/current", "/advice"):
        assert api.get(table.path + part, headers=known).status_code == 304
    known = {"If-None-Match": f'"{ok(table.delete())["version"]}"'}
    for part in ("/turns/current", "/advice"):
        assert code(api.get(table.path + part, headers=known)) == "game_over"


def test_a_long_erasure_stops_and_resumes_in_the_next_request(open_app, tmp_path, monkeypatch):
    api = Api(app=open_app(f"sqlite:///{tmp_path}/games.db", RATE_LIMITS="on"))
    anna, tables = api.register("Anna"), [api.new_game(open_seats=2) for _game in range(2)]
    for table in tables:
        ok(table.join("Panni", bearer=anna["token"]), 201)
    monkeypatch.setattr(cpu_budget, "_MAX_REQUEST_CPU_SECONDS", 0)
    statuses = [api.delete(f"/v1/players/{anna['id']}", token=anna["token"]).status_code for _try in range(3)]
    assert statuses == [503, 503, 204]
    assert "Panni" not in str([table.events() for table in tables])
