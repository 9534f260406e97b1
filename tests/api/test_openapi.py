import re
import subprocess
from typing import get_args, get_type_hints

import pytest

from kockapoker.api.errors import HttpCode
from kockapoker.rules.errors import Code
from kockapoker.rules.event_types import Event
from tests.support.contract import DOCUMENT, ROOT, resolved, validate
from tests.support.server import COMMAND

OPERATIONS = {
    operation["operationId"]: operation
    for item in DOCUMENT["paths"].values()
    for method, operation in item.items()
    if method != "parameters"
}


def test_the_committed_document_is_the_generated_one(tmp_path):
    generated = subprocess.run([COMMAND, "openapi"], cwd=tmp_path, capture_output=True, check=True).stdout
    assert generated == (ROOT / "openapi/openapi.json").read_bytes(), "it is stale: run `make openapi`"
    assert list(tmp_path.iterdir()) == []


def test_the_served_document_is_the_committed_one(api):
    assert api.get("/openapi.json").json() == DOCUMENT
    assert DOCUMENT["openapi"].startswith("3.1")
    assert "three calls" in DOCUMENT["info"]["description"]


def test_every_route_of_the_api_is_in_the_document_under_an_id_of_its_own(open_app, tmp_path):
    rules = open_app(f"sqlite:///{tmp_path}/games.db").url_map.iter_rules()
    routes = [rule for rule in rules if rule.rule.startswith(("/v1", "/healthz", "/readyz", "/metrics"))]
    assert len(routes) == len(OPERATIONS)


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_has_a_summary_error_codes_and_examples_that_fit(name):
    operation = OPERATIONS[name]
    assert re.fullmatch("[a-z]+([A-Z][a-z]+)+", name)
    assert operation["summary"]
    assert "`invalid_input`" in resolved(operation["responses"]["422"])["description"]
    for part in [operation.get("requestBody", {}), *map(resolved, operation["responses"].values())]:
        for media_type, content in part.get("content", {}).items():
            examples = [resolved(example)["value"] for example in content.get("examples", {}).values()]
            examples += [content["example"]] if "example" in content else []
            assert examples or media_type == "application/pdf"
            for example in examples:
                validate(example, content["schema"])


def test_every_code_belongs_to_some_operation():
    assert {*Code, *HttpCode} - set(DOCUMENT["components"]["examples"]) <= {
        HttpCode.METHOD_NOT_ALLOWED,
        HttpCode.INTERNAL_ERROR,
    }


@pytest.mark.parametrize("event", get_args(Event), ids=lambda event: event.__name__)
def test_an_events_schema_has_the_fields_of_its_type(event):
    schema = DOCUMENT["components"]["schemas"][f"{event.__name__}Event"]
    assert set(schema["properties"]) == set(get_type_hints(event))
