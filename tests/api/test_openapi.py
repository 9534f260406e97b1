import json
import re
import subprocess
from typing import get_args, get_type_hints

import pytest
from jsonschema_rs import Draft202012Validator, ValidationError

from kockapoker.http.errors import HttpCode
from kockapoker.rules.errors import Code
from kockapoker.rules.event_types import Event
from tests.support.api import code, ok
from tests.support.contract import DOCUMENT, OPERATIONS, ROOT, resolved, validate
from tests.support.server import COMMAND

pytestmark = pytest.mark.sqlite_only


def test_the_committed_document_is_the_generated_one(tmp_path):
    generated = subprocess.run([COMMAND, "openapi"], cwd=tmp_path, capture_output=True, check=True).stdout
    assert generated == (ROOT / "openapi/openapi.json").read_bytes(), "it is stale: run `make openapi`"
    assert list(tmp_path.iterdir()) == []


def test_the_served_document_is_the_committed_one(api):
    assert api.get("/openapi.json").json() == DOCUMENT
    assert DOCUMENT["openapi"].startswith("3.1")


def test_every_route_of_the_api_is_in_the_document_under_an_id_of_its_own(open_app, tmp_path):
    rules = open_app(f"sqlite:///{tmp_path}/games.db").url_map.iter_rules()
    routes = [rule for rule in rules if rule.rule.startswith(("/v1", "/healthz", "/readyz", "/metrics"))]
    assert len(routes) == len(OPERATIONS)


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_has_a_summary_error_codes_and_examples_that_fit(name):
    operation = OPERATIONS[name]
    assert re.fullmatch("[a-z]+([A-Z][a-z]+)+", name)
    assert operation["summary"]
    assert operation["description"]
    assert "`invalid_input`" in resolved(operation["responses"]["422"])["description"]
    for part in [operation.get("requestBody", {}), *map(resolved, operation["responses"].values())]:
        for media_type, content in part.get("content", {}).items():
            examples = [resolved(example)["value"] for example in content.get("examples", {}).values()]
            examples += [content["example"]] if "example" in content else []
            examples += resolved(content["schema"]).get("examples", [])
            assert examples or media_type == "application/pdf"
            for example in examples:
                validate(example, content["schema"])


def test_every_code_belongs_to_some_operation():
    responses = [
        resolved(each) for operation in OPERATIONS.values() for each in operation["responses"].values()
    ]
    listed = re.findall(r"^- `(\w+)`", "\n".join(each["description"] for each in responses), re.MULTILINE)
    assert {*Code, *HttpCode} - set(listed) <= {
        HttpCode.METHOD_NOT_ALLOWED,
        HttpCode.INTERNAL_ERROR,
    }


@pytest.mark.parametrize("event", get_args(Event), ids=lambda event: event.__name__)
def test_an_events_schema_has_the_fields_of_its_type(event):
    schema = DOCUMENT["components"]["schemas"][f"{event.__name__}Event"]
    assert set(schema["properties"]) == set(get_type_hints(event))


def minified_bytes(document):
    return len(json.dumps(document, separators=(",", ":"), ensure_ascii=False).encode())


def test_the_play_subset_stays_small_enough_for_a_models_context(api):
    assert minified_bytes(ok(api.get("/openapi.json?subset=play"))) <= 40_000


def test_the_play_subset_has_only_parts_of_the_document_and_no_broken_reference(api):
    subset = ok(api.get("/openapi.json?subset=play"))
    text = json.dumps(subset)
    names = set(re.findall(r'"operationId": "(\w+)"', text))
    assert {"createGame", "joinGame", "throwDice", "writeScore", "scoreDice"} <= names < OPERATIONS.keys()
    for kind, name in re.findall(r'"#/components/(\w+)/([^"]+)"', text):
        assert name in subset["components"][kind]
    for name, schema in subset["components"]["schemas"].items():
        whole = DOCUMENT["components"]["schemas"][name]
        assert schema | {"properties": None} == whole | {"properties": None}
        assert schema.get("properties", {}).items() <= whole.get("properties", {}).items()
        assert set(schema.get("required", ())) <= set(schema.get("properties", ()))
    assert code(api.get("/openapi.json?subset=plays")) == "invalid_input"


def test_the_play_subset_offers_no_argument_that_a_model_could_trip_over(api):
    subset = ok(api.get("/openapi.json?subset=play"))
    assert re.findall('"in": "header"|"name": "format"', json.dumps(subset)) == []
    assert set(subset["components"]["schemas"]["NewGame"]["properties"]) == {
        "players",
        "open_seats",
        "ruleset",
    }


def test_no_optional_parameter_has_an_example_that_tools_would_send():
    parameters = [resolved(each) for operation in OPERATIONS.values() for each in operation["parameters"]]
    optional = [parameter for parameter in parameters if not parameter.get("required")]
    assert len(optional) > 50
    assert [each["name"] for each in optional if {"example", "examples"} & {*each, *each["schema"]}] == []


def test_the_category_ids_are_listed_where_one_is_asked_for():
    for name in ("WriteInput", "Correction", "ScoreInput"):
        assert "two_pairs" in DOCUMENT["components"]["schemas"][name]["properties"]["category"]["description"]


def test_every_alternative_of_the_streams_schema_can_be_met(api):
    schema = OPERATIONS["streamEvents"]["responses"]["200"]["content"]["text/event-stream"]["schema"]
    table = api.new_game()
    messages = [table.events()[0], table.read()]
    for keyword in schema.keys() & {"anyOf", "oneOf"}:
        for alternative in schema[keyword]:
            narrowed = {"allOf": [schema, alternative], "components": DOCUMENT["components"]}
            assert any(map(Draft202012Validator(narrowed).is_valid, messages)), alternative


@pytest.mark.parametrize("change", [{"colour": "red"}, {"status": "paused"}, {"version": "1"}, {"turn": {}}])
def test_the_check_of_responses_refuses_what_the_document_does_not_describe(change):
    game = DOCUMENT["components"]["examples"]["game"]["value"]
    validate(game, "Game")
    with pytest.raises(ValidationError):
        validate(game | change, "Game")
