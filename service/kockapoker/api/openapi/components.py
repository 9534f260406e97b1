"""Moving the document's repeated parts into `components`, and dropping the components that nothing uses."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import orjson

Json = dict[str, Any]

_REFERENCE = re.compile(rb'"#/components/(\w+)/([^"]+)"')


def operations_of(document: Json) -> Iterator[Json]:
    for path_item in document["paths"].values():
        yield from (operation for method, operation in path_item.items() if method != "parameters")


def _webhooks_of(document: Json) -> list[Json]:
    return [item["post"] for item in document.get("webhooks", {}).values()]


def share_changed_game(document: Json) -> None:
    """Move the response that every change to a game has. Each reference keeps its own description."""
    responses = {operation["operationId"]: operation["responses"] for operation in operations_of(document)}
    if "throwDice" not in responses:  # A scoring endpoint has no games.
        return
    model = responses["throwDice"]["200"] | {"description": "The game."}
    document["components"]["responses"]["ChangedGame"] = model
    for by_status in responses.values():
        if (response := by_status.get("200")) and response | {"description": "The game."} == model:
            by_status["200"] = {
                "$ref": "#/components/responses/ChangedGame",
                "description": response["description"],
            }


def share_parameters(document: Json) -> None:
    """Move each repeated parameter under its name. If a name has variants, the most common one moves."""
    owners = (*document["paths"].values(), *operations_of(document), *_webhooks_of(document))
    lists = [owner.get("parameters", []) for owner in owners]
    counts = Counter(orjson.dumps(each) for parameters in lists for each in parameters if "name" in each)
    shared = document["components"]["parameters"]
    for text, count in counts.most_common():
        if count > 1:
            parameter = orjson.loads(text)
            shared.setdefault(parameter["name"], parameter)
    for parameters in lists:
        for index, parameter in enumerate(parameters):
            if shared.get(parameter.get("name")) == parameter:
                parameters[index] = {"$ref": f"#/components/parameters/{parameter['name']}"}


def drop_unused(document: Json) -> None:
    """Remove the components and tags that no operation leads to."""
    components = document["components"]
    used: set[tuple[str, str]] = set()
    pending = _references([document["paths"], document.get("webhooks")])
    while pending:
        kind, name = pending.pop()
        used.add((kind, name))
        pending |= _references(components[kind][name]) - used
    for kind in components.keys() - {"securitySchemes"}:
        components[kind] = {name: part for name, part in components[kind].items() if (kind, name) in used}
    tags = {
        tag for operation in (*operations_of(document), *_webhooks_of(document)) for tag in operation["tags"]
    }
    document["tags"] = [tag for tag in document["tags"] if tag["name"] in tags]


def _references(part: object) -> set[tuple[str, str]]:
    return {(kind.decode(), name.decode()) for kind, name in _REFERENCE.findall(orjson.dumps(part))}
