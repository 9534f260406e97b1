"""Smaller OpenAPI documents that have only some of the operations, for LLM tools and small clients."""

from typing import Any

from kockapoker.api.openapi.components import operations_of
from kockapoker.http.errors import CONTENT_TYPE

SUBSETS = {
    "play": {"createGame", "getGame", "joinGame", "startGame", "throwDice", "writeScore", "scoreDice"},
}
_KEPT_STATUSES = ("200", "201", "304", "409", "422")
_ANY_ERROR = {
    "description": "Any other error. Its `detail` says what to do.",
    "content": {CONTENT_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


def reduce_to_subset(document: dict[str, Any], subset: str) -> None:
    """Remove the other operations, the webhooks, the examples of responses and the general errors."""
    document.pop("webhooks", None)
    for path, path_item in list(document["paths"].items()):
        for method in path_item.keys() - {"parameters"}:
            if path_item[method]["operationId"] not in SUBSETS[subset]:
                del path_item[method]
        if path_item.keys() <= {"parameters"}:
            del document["paths"][path]
    for operation in operations_of(document):
        own = {status: each for status, each in operation["responses"].items() if status in _KEPT_STATUSES}
        operation["responses"] = own | {"default": _ANY_ERROR}
        for response in own.values():
            for content in response.get("content", {}).values():
                content.pop("example", None)
                content.pop("examples", None)
