"""Adjustments to the OpenAPI document that make generated clients better.

`tests/contract` builds clients with several generators. Run it after any change here.
"""

from typing import Any, get_args

import orjson

from kockapoker.api.openapi.components import operations_of
from kockapoker.documents.webhooks import TYPES
from kockapoker.http.errors import PROBLEM_TYPES
from kockapoker.rules.event_types import AbandonReason, ResignReason
from kockapoker.rules.game import BOTS, PHYSICAL, PUBLIC, SERVER, UNLISTED, Status
from kockapoker.rules.text import LANGUAGES
from kockapoker.ruleset_files import SHIPPED

Json = dict[str, Any]

_CLOSED_ENUMS: dict[str, list[str]] = {
    "BotKind": list(BOTS),
    "DiceSource": [SERVER, PHYSICAL],
    "GameStatus": [status.value for status in Status],
    "Language": list(LANGUAGES),
    "Visibility": [UNLISTED, PUBLIC],
}
# A later release may add values to these, so a client has to accept any string.
_OPEN_ENUMS: dict[str, list[str]] = {
    "AbandonedEventReason": list(get_args(AbandonReason)),
    "ProblemCode": [code.value for code in PROBLEM_TYPES],
    "ResignedEventReason": list(get_args(ResignReason)),
    "RulesetId": list(SHIPPED),
    "WebhookType": list(TYPES),
}
_ENUMS = _CLOSED_ENUMS | _OPEN_ENUMS
_NAME_BY_VALUES = {frozenset(values): name for name, values in _ENUMS.items()}


def adapt_for_generators(document: Json) -> Json:
    """Return a copy of the document with named enums, and with the fields' defaults in their descriptions."""
    adapted: Json = _with_named_enums(document)
    for owner in (*adapted["paths"].values(), *operations_of(adapted)):
        for parameter in owner.get("parameters", []):
            # The Java generator takes a parameter with alternatives for an object.
            if parameter.get("schema", {}).pop("allOf", None):
                del parameter["schema"]["anyOf"]
                parameter["schema"]["type"] = "string"
    schemas = adapted["components"]["schemas"]
    schemas |= {name: {"type": "string", "enum": values} for name, values in _ENUMS.items()}
    for schema in schemas.values():
        for field in schema.get("properties", {}).values():
            if "default" in field:  # openapi-typescript would make a field with a default required.
                field["description"] += f" Default: `{orjson.dumps(field.pop('default')).decode()}`."
    return adapted


def _with_named_enums(part: Any) -> Any:
    """Replace inline enums with references, so that a generated client has one type for each."""
    if isinstance(part, list):
        return [_with_named_enums(item) for item in part]
    if not isinstance(part, dict):
        return part
    name = _NAME_BY_VALUES.get(frozenset(part.get("enum", ())))
    if name is None:
        return {key: _with_named_enums(value) for key, value in part.items()}
    reference = {"$ref": f"#/components/schemas/{name}"}
    annotations = {key: value for key, value in part.items() if key not in ("type", "enum")}
    if name in _CLOSED_ENUMS:
        return reference | annotations
    # Without `allOf`, openapi-generator would simplify the `anyOf` to the closed enum.
    return {"allOf": [{"type": "string"}], "anyOf": [reference, {"type": "string"}]} | annotations
