"""Routes that somebody adds in the usual Flask and flask-smorest style."""

import logging

import flask
import flask_smorest
import pytest
from flask.views import MethodView
from marshmallow import Schema, fields

import kockapoker
from kockapoker.api.auth import token_optional, token_required
from kockapoker.api.blueprint import Blueprint, uses_database
from kockapoker.settings import SetupError


class Pet(Schema):
    name = fields.String(required=True)
    age = fields.Integer()


class PetQuery(Schema):
    age = fields.Integer()
    colour = fields.List(fields.String())


blp = Blueprint("Pets", __name__)


@blp.route("/pets")
class Pets(MethodView):
    @blp.arguments(PetQuery, location="query")
    @blp.response(200, PetQuery)
    def get(self, query):
        return query

    @blp.arguments(Pet)
    @blp.response(201, Pet)
    @uses_database
    @token_required
    def post(self, pet, service, caller):
        return pet | {"name": f"{pet['name']} of {caller.token.text}"}


@blp.route("/visitor")
@blp.response(200)
@token_optional
def get_visitor(caller):
    return {"token": caller.token and caller.token.text}


@blp.route("/missing")
def get_missing():
    flask_smorest.abort(409, message="Rex is out.", errors={"name": ["Out."]}, headers={"X-Pet": "Rex"})


@pytest.fixture(scope="module")
def app(open_app, tmp_path_factory):
    app = open_app(f"sqlite:///{tmp_path_factory.mktemp('extending')}/games.db")
    app.extensions["openapi"].register_blueprint(blp)
    app.add_url_rule("/abort/<int:status>", "abort", lambda status: flask.abort(status))
    app.add_url_rule("/later", "later", lambda: flask.abort(503, "Feeding time.", retry_after=7))
    app.add_url_rule("/echo", "echo", lambda: flask.request.get_json(), methods=["POST"])
    app.add_url_rule("/form", "form", lambda: flask.request.form.to_dict(), methods=["POST"])
    return app


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.mark.parametrize(
    ("status", "code"),
    [
        (400, "invalid_input"),
        (401, "token_required"),
        (403, "not_allowed"),
        (404, "not_found"),
        (405, "method_not_allowed"),
        (409, "invalid_input"),
        (413, "too_large"),
        (429, "rate_limited"),
        (500, "internal_error"),
        (501, "internal_error"),
        (503, "unavailable"),
    ],
)
def test_abort_gives_its_status_as_a_problem_in_the_readers_language(client, status, code):
    english, hungarian = client.get(f"/abort/{status}"), client.get(f"/abort/{status}?lang=hu")
    assert (english.status_code, english.content_type) == (status, "application/problem+json")
    assert (english.json["status"], english.json["code"]) == (status, code)
    assert english.json["detail"] != hungarian.json["detail"]


def test_abort_keeps_its_description_and_its_headers(client):
    later, missing = client.get("/later"), client.get("/missing")
    assert (later.json["detail"], later.headers["Retry-After"]) == ("Feeding time.", "7")
    assert (missing.status_code, missing.json["detail"], missing.headers["X-Pet"]) == (
        409,
        "Rex is out.",
        "Rex",
    )
    assert missing.json["errors"] == {"name": ["Out."]}


def test_a_bad_range_on_a_static_file_is_416(client):
    response = client.get("/docs/swagger-ui.css", headers={"Range": "bytes=99999999-"})
    assert (response.status_code, response.json["status"]) == (416, 416)
    assert response.headers["Content-Range"].startswith("bytes */")


def test_a_view_that_returns_a_dict_gets_no_store_and_the_quota_headers(open_app, tmp_path):
    app = open_app(f"sqlite:///{tmp_path}/games.db", RATE_LIMITS="on")
    app.add_url_rule("/plain", "plain", lambda: {})
    app.add_url_rule("/own", "own", lambda: ({}, {"cache-control": "private, max-age=5"}))
    app.add_url_rule("/shared", "shared", lambda: ({}, {"Cache-Control": "public, max-age=5"}))
    responses = [app.test_client().get(path) for path in ("/plain", "/openapi.json", "/own", "/shared")]
    assert [
        (each.headers.getlist("Cache-Control"), each.headers.get("RateLimit-Remaining")) for each in responses
    ] == [
        (["no-store"], "5999"),
        (["no-store"], "5998"),
        (["private, max-age=5"], "5997"),
        (["public, max-age=5"], None),
    ]


def test_a_plain_flask_route_reads_its_body(client):
    assert client.post("/echo", json={"name": "Győző"}).json == {"name": "Győző"}
    assert client.post("/form", data={"name": "Győző"}).json == {"name": "Győző"}


def test_one_decorator_enforces_and_documents_a_token(client):
    refused = client.post("/pets", json={"name": "Rex"})
    assert (refused.status_code, refused.json["code"]) == (401, "token_required")
    assert refused.headers["WWW-Authenticate"] == "Bearer"
    made = client.post("/pets", data='{"name": "Bodri"}', headers={"Authorization": "Bearer Anna"})
    assert (made.status_code, made.json) == (201, {"name": "Bodri of Anna"})
    assert client.get("/visitor").json == {"token": None}
    paths = client.get("/openapi.json").json["paths"]
    assert paths["/pets"]["post"]["security"] == [{"token": []}]
    assert paths["/pets"]["get"]["security"] == []
    assert paths["/visitor"]["get"]["security"] == [{}, {"token": []}]
    assert "401" in paths["/pets"]["post"]["responses"]


def test_a_route_declares_the_database_whatever_its_path(app, client):
    needs = [app.needs({"REQUEST_METHOD": method, "PATH_INFO": "/pets"}) for method in ("POST", "GET")]
    assert needs == [["database"], []]
    pets = client.get("/openapi.json").json["paths"]["/pets"]
    assert ("503" in pets["post"]["responses"], "503" in pets["get"]["responses"]) == (True, False)
    assert (pets["post"]["operationId"], pets["get"]["operationId"]) == ("postPets", "getPets")


def test_marshmallows_own_fields_work_and_unknown_ones_are_refused(client):
    assert client.get("/pets?age=3&colour=red").json == {"age": 3, "colour": ["red"]}
    assert list(client.get("/pets?age=3&age=4").json["errors"]) == ["age"]
    assert list(client.get("/pets?size=3").json["errors"]) == ["size"]
    assert list(client.get("/visitor?size=3").json["errors"]) == ["size"]
    assert list(client.post("/pets", json={"name": "Rex", "size": 3}).json["errors"]) == ["size"]


def test_errors_are_reported_in_the_order_validation_game_token(client):
    game = client.post("/v1/games", json={"players": ["Anna"]}).json["id"]
    both = {"keep": [1], "hold": [True] * 5}

    def status(game_id, body=None, **headers):
        return client.post(
            f"/v1/games/{game_id}/turns/current/rolls", json=body or {}, headers=headers
        ).status_code

    assert status("unknown", both) == status("unknown", **{"Idempotency-Key": "x" * 256}) == 422
    assert (status("unknown"), status(game)) == (404, 401)
    assert client.delete("/v1/players/unknown").status_code == client.get("/metrics").status_code == 404


@pytest.fixture
def create_app(tmp_path, monkeypatch):
    monkeypatch.setenv("KOCKAPOKER_DATABASE_URL", f"sqlite:///{tmp_path}/environment.db")
    apps = []
    yield lambda *config: apps.append(kockapoker.create_app(*config)) or apps[-1]
    for app in apps:
        app.close()


def test_a_config_wins_over_the_environment_and_takes_python_values(create_app, tmp_path, monkeypatch):
    monkeypatch.setenv("KOCKAPOKER_LIMIT_GAMES", "1/hour")
    monkeypatch.setenv("KOCKAPOKER_URL_PREFIX", "/dice")
    config = {"DATABASE_URL": f"sqlite:///{tmp_path}/config.db", "CACHE_DIR": tmp_path, "URL_PREFIX": None}
    config |= {"REQUEST_LOG": False, "PROXIES": 1, "FRAME_ANCESTORS": ["self", "https://a.example"]}
    app = create_app({f"KOCKAPOKER_{name}": value for name, value in config.items()} | {"TESTING": True})
    client = app.test_client()
    made, refused = (client.post("/v1/games", json={"players": ["Anna"]}) for _game in range(2))
    assert (made.location, refused.status_code) == (f"/v1/games/{made.json['id']}", 429)
    assert [file.name for file in tmp_path.glob("*.db")] == ["config.db"]
    assert client.get("/").headers["Content-Security-Policy"].endswith("ancestors 'self' https://a.example")
    assert app.testing


def test_a_typo_in_a_config_is_named(create_app):
    with pytest.raises(SetupError, match="Did you mean KOCKAPOKER_URL_PREFIX"):
        create_app({"KOCKAPOKER_URL_PERFIX": "/dice"})


def test_two_applications_in_one_process_are_independent(create_app, tmp_path):
    first = create_app().test_client()
    second = create_app({"KOCKAPOKER_DATABASE_URL": f"sqlite:///{tmp_path}/second.db"}).test_client()
    path = first.post("/v1/games", json={"players": ["Anna"]}).location
    assert (first.get(path).status_code, second.get(path).status_code) == (200, 404)


def test_the_hosts_own_log_handlers_get_the_request_lines(create_app, caplog, capsys):
    request_id = create_app().test_client().get("/healthz").headers["X-Request-Id"]
    [(logger, level, line)] = caplog.record_tuples
    assert (logger, level) == ("kockapoker.requests", logging.INFO)
    assert f'"request_id":"{request_id}"' in line
    assert capsys.readouterr().err == ""
