"""Smaller OpenAPI documents that have only some of the operations and arguments, for LLM tools."""

from typing import Any

from kockapoker.api.openapi.components import operations_of
from kockapoker.http.errors import CONTENT_TYPE

# Each operation is listed with the arguments that it keeps. It also keeps those in its path.
SUBSETS: dict[str, dict[str, set[str]]] = {
    "play": {
        "createGame": {"players", "open_seats", "ruleset"},
        "getGame": set(),
        "joinGame": {"name", "invite_code"},
        "startGame": set(),
        "throwDice": {"keep"},
        "writeScore": {"category"},
        "scoreDice": {"dice", "ruleset"},
    },
}
_KEPT_STATUSES = ("200", "201", "304", "409", "422")
_ANY_ERROR = {
    "description": "Any other error. Its `detail` says what to do.",
    "content": {CONTENT_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


def reduce_to_subset(document: dict[str, Any], subset: str) -> None:
    """Remove the other operations and arguments, the webhooks, responses' examples and general errors."""
    document.pop("webhooks", None)
    for path, path_item in list(document["paths"].items()):
        for method in path_item.keys() - {"parameters"}:
            if path_item[method]["operationId"] not in SUBSETS[subset]:
                del path_item[method]
        if path_item.keys() <= {"parameters"}:
            del document["paths"][path]
    for operation in operations_of(document):
        _keep_arguments(document, operation, SUBSETS[subset][operation["operationId"]])
        own = {status: each for status, each in operation["responses"].items() if status in _KEPT_STATUSES}
        operation["responses"] = own | {"default": _ANY_ERROR}
        for response in own.values():
            for content in response.get("content", {}).values():
                content.pop("example", None)
                content.pop("examples", None)


def _keep_arguments(document: dict[str, Any], operation: dict[str, Any], names: set[str]) -> None:
    operation["parameters"] = [each for each in operation["parameters"] if each.get("name") in names]
    for content in operation.get("requestBody", {}).get("content", {}).values():
        schema = document["components"]["schemas"][content["schema"]["$ref"].rpartition("/")[2]]
        schema["properties"] = {name: field for name, field in schema["properties"].items() if name in names}
        title, example = next(iter(content["examples"].items()))
        body = {name: value for name, value in example["value"].items() if name in names}
        content["examples"] = {title: {"value": body}}
