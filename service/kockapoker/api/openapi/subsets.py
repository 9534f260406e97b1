"""Smaller OpenAPI documents that have only some of the operations, for LLM tools and small clients."""

from typing import Any

from kockapoker.api.openapi.components import operations_of

SUBSETS = {
    "play": {"createGame", "getGame", "joinGame", "startGame", "throwDice", "writeScore", "scoreDice"},
}


def reduce_to_subset(document: dict[str, Any], subset: str) -> None:
    """Remove the other operations, the webhooks and the examples of responses."""
    document.pop("webhooks", None)
    for path, path_item in list(document["paths"].items()):
        for method in path_item.keys() - {"parameters"}:
            if path_item[method]["operationId"] not in SUBSETS[subset]:
                del path_item[method]
        if path_item.keys() <= {"parameters"}:
            del document["paths"][path]
    for operation in operations_of(document):
        for response in operation["responses"].values():
            for content in response.get("content", {}).values():
                content.pop("example", None)
                content.pop("examples", None)
