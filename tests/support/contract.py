"""Checks real responses against the committed OpenAPI document."""

import json
import re
from functools import cache
from pathlib import Path

from jsonschema_rs import Draft202012Validator

ROOT = Path(__file__).parents[2]
DOCUMENT = json.loads((ROOT / "openapi/openapi.json").read_text("utf-8"))

OPERATIONS = {
    operation["operationId"]: operation
    for item in DOCUMENT["paths"].values()
    for method, operation in item.items()
    if method != "parameters"
}

# Fixed paths come first, so that /turns/current does not match /turns/{number}.
_PATHS = [
    (re.compile(re.sub(r"\\{\w+\\}", "[^/]+", re.escape(path))), path)
    for path in sorted(DOCUMENT["paths"], key=lambda path: path.count("{"))
]


def is_open_enum(schema):
    return schema.get("allOf") == [{"type": "string"}] and schema["anyOf"][1:] == [{"type": "string"}]


def _closed(schema):
    """Forbid extra fields and unlisted values. The document allows them only for later releases."""
    if isinstance(schema, list):
        return [_closed(item) for item in schema if item != {"$ref": "#/components/schemas/UnknownEvent"}]
    if not isinstance(schema, dict):
        return schema
    if is_open_enum(schema):
        return schema["anyOf"][0]
    closed = {name: _closed(value) for name, value in schema.items()}
    return {"additionalProperties": False} | closed if "properties" in schema else closed


@cache
def _validator(schema_text):
    schemas = _closed(DOCUMENT["components"]["schemas"])
    schemas["RulesetId"]["enum"].append("ours")  # This is the id of the operator's rule set in tests.
    return Draft202012Validator(json.loads(schema_text) | {"components": {"schemas": schemas}})


def validate(value, schema):
    """Validate against `schema`, which is a JSON Schema from the document or a component's name."""
    schema = {"$ref": f"#/components/schemas/{schema}"} if isinstance(schema, str) else schema
    _validator(json.dumps(schema)).validate(value)


def resolved(part):
    if "$ref" not in part:
        return part
    _root, _components, kind, name = part["$ref"].split("/")
    return DOCUMENT["components"][kind][name]


def check_response(response):
    assert response.status_code != 500, response.text
    request = response.request
    path = next((path for pattern, path in _PATHS if pattern.fullmatch(request.url.path)), None)
    operation = DOCUMENT["paths"].get(path, {}).get(request.method.lower())
    if operation is None:
        return
    assert str(response.status_code) in operation["responses"], (
        f"undocumented: {response.status_code} {response.text}"
    )
    documented = resolved(operation["responses"][str(response.status_code)])
    if "content" not in documented:
        assert response.content == b""
        return
    media_type = response.headers["Content-Type"].partition(";")[0]
    if media_type == "text/plain" and request.url.params.get("format") == "text":
        return  # The parameter's description documents this.
    content = documented["content"][media_type]
    if media_type.endswith("json"):
        validate(response.json(), content["schema"])
    if response.is_error:
        assert f"`{response.json()['code']}`" in documented["description"], (
            f"undocumented code: {response.text}"
        )
        assert response.json()["status"] == response.status_code
