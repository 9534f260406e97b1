"""Today's OpenAPI document takes nothing away from that of any release, unless the changelog names it."""

import copy
import json
import re
from itertools import pairwise
from pathlib import Path

import pytest

from tests.support.contract import DOCUMENT, ROOT, is_open_enum

RELEASES = sorted(Path(__file__).parent.glob("*/openapi.json"))
CHANGELOG = (ROOT / "CHANGELOG.md").read_text("utf-8")
PROSE = {"info", "tags", "description", "summary", "example", "examples"}
LOWER, UPPER = {"minimum", "minLength", "minItems"}, {"maximum", "maxLength", "maxItems"}
UNKNOWN_EVENT_TYPES = ("components", "schemas", "UnknownEvent", "properties", "type", "pattern")


def comparable(document):
    """Return the document in a form that does not depend on how its parts are shared or nested."""
    components = document["components"]

    def simplify(part):
        if isinstance(part, list):
            return [simplify(item) for item in part]
        if not isinstance(part, dict):
            return part
        if is_open_enum(part):  # It may allow more, but its listed values have to stay.
            return simplify(part["anyOf"][0])
        if "$ref" in part:
            _root, _components, kind, name = part["$ref"].split("/")
            # Generated classes are named after the object schemas, so those are compared by name.
            if kind != "schemas" or "enum" in components[kind][name]:
                return simplify(components[kind][name])
        simple = {name: simplify(value) for name, value in part.items()}
        if alternatives := simple.pop("anyOf", []) + simple.pop("oneOf", []):
            simple["anyOf"] = [each for item in alternatives for each in item.get("anyOf", [item])]
        return simple

    # Shared responses and parameters are compared where they are used.
    return simplify(document | {"components": {"schemas": components["schemas"]}})


def document_breaks(old, new):
    return list(breaks(comparable(old), comparable(new)))


def breaks(old, new, path=(), in_input=False):
    """Yield the paths at which `new` takes something away from `old`, or asks more of a client."""
    name = path[-1] if path else ""
    if isinstance(old, dict) and isinstance(new, dict):
        yield from object_breaks(old, new, path, in_input)
    elif in_input and name == "type":  # A request's field may accept more types, such as null.
        if not as_set(old) <= as_set(new):
            yield path
    elif path == UNKNOWN_EVENT_TYPES:  # It lists the known types, and a new one is an addition.
        if re.sub(r"\|\w+", lambda kind: kind[0] * (kind[0][1:] in re.findall(r"\w+", old)), new) != old:
            yield path
    elif isinstance(old, list) and isinstance(new, list):
        if name == "parameters":
            yield from breaks(by_name(old), by_name(new), (*path, "by name"))
        else:
            for item in old:
                if all(list(breaks(item, other, (*path, "item"), in_input)) for other in new):
                    yield (*path, item) if isinstance(item, str) else path
    elif not (old == new or (name in LOWER and new < old) or (name in UPPER and new > old)):
        yield path


def as_set(types):
    return {types} if isinstance(types, str) else set(types)


def object_breaks(old, new, path, in_input):
    holder = path[-1] if path else ""
    holds_names = holder in ("properties", "by name")  # where "description" is a field, not a keyword
    is_input = old.get("additionalProperties") is False or "minProperties" in new
    ignored = set() if holds_names else PROSE | ({"required"} if is_input else set())
    if "by name" in path and new.get("type") == "string" and "enum" not in new:
        ignored.add("enum")  # A parameter that accepts any string still accepts these.
    for name in old.keys() - ignored:
        if name in new:
            yield from breaks(old[name], new[name], (*path, name), in_input or is_input)
        else:
            yield (*path, name)
    demands = set(new.get("required", ())) - set(old.get("required", ())) if is_input else set()
    for name in new.keys() - old.keys():
        if (holder == "by name" and new[name].get("required")) or (not holds_names and name in LOWER | UPPER):
            demands.add(name)
    yield from (
        (*path, "required", name) if name in new.get("required", ()) else (*path, name) for name in demands
    )


def by_name(parameters):
    return {parameter["name"]: parameter for parameter in parameters}


def names_in(path):
    """Return what the changelog has to name: the route or the schema, and the field or value within it."""
    owner = path[2] if path[0] == "components" else path[1]
    holders = ("properties", "by name", "enum", "required", "responses")
    inner = [name for holder, name in pairwise(path) if holder in holders]
    return {owner, *inner[-1:]}


def unannounced(found, changelog):
    """Return the breaks that no single entry of the changelog names in backticks."""
    entries = [
        set(re.findall(r"[\w/{}.-]+", " ".join(re.findall("`([^`]+)`", entry))))
        for entry in changelog.split("\n- ")
    ]
    return [path for path in found if not any(names_in(path) <= entry for entry in entries)]


@pytest.mark.parametrize("path", RELEASES, ids=lambda path: path.parent.name)
def test_the_changelog_names_everything_that_the_document_has_lost(path):
    released = json.loads(path.read_text("utf-8"))
    # The stream's messages were documented with fields that no client receives, which was corrected.
    stream = released["paths"]["/v1/games/{game_id}/stream"]["get"]["responses"]["200"]["content"]
    messages = [{"$ref": f"#/components/schemas/{name}"} for name in ("Event", "Game")]
    stream["text/event-stream"]["schema"] = {"anyOf": messages}
    since_then, heading, _earlier = CHANGELOG.partition(f"\n## {path.parent.name}\n")
    assert heading
    assert unannounced(document_breaks(released, DOCUMENT), since_then) == []


def changed(change):
    document = copy.deepcopy(DOCUMENT)
    change(document["paths"], document["components"]["schemas"])
    return document


@pytest.mark.parametrize(
    "change",
    [
        lambda paths, schemas: paths.pop("/v1/leaderboard"),
        lambda paths, schemas: paths["/v1/scores"]["get"]["parameters"].pop(),
        lambda paths, schemas: paths["/v1/games"]["get"]["parameters"].append(
            {"name": "x", "required": True}
        ),
        lambda paths, schemas: schemas["Category"]["properties"].pop("description"),
        lambda paths, schemas: schemas["Game"]["required"].remove("turn"),
        lambda paths, schemas: schemas["Game"]["properties"]["version"].update(type="string"),
        lambda paths, schemas: schemas["Game"]["properties"]["version"].update(type=["integer", "null"]),
        lambda paths, schemas: schemas["NewGame"]["properties"]["open_seats"].update(type="integer"),
        lambda paths, schemas: schemas["UnknownEvent"]["properties"]["type"].update(pattern="^new$"),
        lambda paths, schemas: schemas["ProblemCode"]["enum"].pop(),
        lambda paths, schemas: schemas["Event"]["oneOf"].pop(0),
        lambda paths, schemas: schemas["NewGame"]["properties"]["players"]["items"]["oneOf"].pop(0),
        lambda paths, schemas: paths["/v1/games"]["post"]["responses"].pop("422"),
        lambda paths, schemas: paths["/v1/games"]["post"]["responses"].update(
            {"429": {"$ref": "#/components/responses/NotFound"}}
        ),
        lambda paths, schemas: schemas["NewGame"].update(required=["players"]),
        lambda paths, schemas: schemas["NewGame"]["properties"]["open_seats"].update(maximum=19),
    ],
)
def test_taking_away_is_caught(change):
    assert unannounced(document_breaks(DOCUMENT, changed(change)), CHANGELOG)


def test_a_break_passes_only_if_one_entry_names_it_and_its_owner():
    found = document_breaks(
        DOCUMENT, changed(lambda paths, schemas: schemas["Game"]["required"].remove("turn"))
    )
    assert unannounced(found, "\n- A `Game` may lack `turn`.") == []
    for changelog in ("\n- A `Game` may lack turn.", "\n- `Game`\n- `turn`", "\n- `GameSummary` and `turn`"):
        assert unannounced(found, changelog) == found != []


def test_adding_and_rewording_are_let_through():
    def add(paths, schemas):
        paths["/v1/new"] = {}
        paths["/v1/games"]["get"]["parameters"].insert(0, {"name": "x", "required": False})
        schemas["Game"]["properties"]["new"] = {"type": "string"}
        schemas["Game"]["properties"]["id"]["description"] = "Other words."
        schemas["ProblemCode"]["enum"].insert(0, "new")
        schemas["NewGame"]["properties"]["open_seats"]["maximum"] = 30
        schemas["GuestChange"]["properties"]["name"]["type"] = ["string", "null"]
        del schemas["GuestChange"]["required"]
        unknown = schemas["UnknownEvent"]["properties"]["type"]
        unknown["pattern"] = unknown["pattern"].replace("|left", "|new|left")

    assert document_breaks(DOCUMENT, changed(add)) == []
