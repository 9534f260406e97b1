"""The OpenAPI document."""

from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import orjson
from flask import Flask, Response
from flask_smorest import Api
from werkzeug.routing import BaseConverter

from kockapoker.api import docs_page, documenting, examples, problems, shapes
from kockapoker.api.routes.event_shapes import EVENTS, any_event
from kockapoker.language import LANGUAGES
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.game import BOTS, PHYSICAL, PUBLIC, SERVER, UNLISTED, Status
from kockapoker.rules.rulesets import RULESETS

_READABLE = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
_CHOICES: dict[str, list[str]] = {
    "BotKind": list(BOTS),
    "DiceSource": [SERVER, PHYSICAL],
    "GameStatus": [status.value for status in Status],
    "Language": list(LANGUAGES),
    "RulesetId": list(RULESETS),
    "Visibility": [UNLISTED, PUBLIC],
}


class Count(BaseConverter):
    """A seat's or a turn's number: too short to overflow anything."""

    regex = "[0-9]{1,9}"

    def to_python(self, value: str) -> int:
        return int(value)


class _Api(Api):
    """Without the error and paging schemas of flask-smorest, which we don't use."""

    DEFAULT_ERROR_RESPONSE_NAME: Any = None

    def _register_responses(self) -> None:
        pass

    def _register_pagination_header(self) -> None:
        pass


def describe(app: Flask, blueprints: list[Any]) -> None:
    """Registers the API's blueprints, and serves their document at /openapi.json and /docs."""
    app.url_map.converters["count"] = Count
    app.config.update(API_TITLE="Kockapóker", API_VERSION=version("kockapoker"), OPENAPI_VERSION="3.1.0")
    guide = files("kockapoker.api").joinpath("guide.md").read_text("utf-8")
    api: Any = _Api(app, spec_kwargs={"info": {"description": guide}})  # type: ignore[no-untyped-call]
    api.register_converter(Count, lambda converter: {"type": "integer", "minimum": 1})
    _add_components(api.spec.components)
    for blueprint in blueprints:
        api.register_blueprint(blueprint)

    @cache
    def document() -> bytes:
        return orjson.dumps(_for_generators(api.spec.to_dict()), option=_READABLE)

    app.extensions["openapi"] = document
    app.add_url_rule(
        "/openapi.json", "openapi", lambda: Response(document(), content_type="application/json")
    )
    app.register_blueprint(docs_page.blueprint)


def _for_generators(document: dict[str, Any]) -> Any:
    """With named choices, a client has one type for a game's status, not one for each place that has it."""
    names = {frozenset(choices): name for name, choices in _CHOICES.items()}

    def referring(part: Any) -> Any:
        if isinstance(part, list):
            return [referring(item) for item in part]
        if not isinstance(part, dict):
            return part
        if name := names.get(frozenset(part.get("enum", ()))):
            notes = {key: value for key, value in part.items() if key not in ("type", "enum")}
            return {"$ref": f"#/components/schemas/{name}", **notes}
        return {key: referring(value) for key, value in part.items()}

    named = referring(document)
    named["components"]["schemas"] |= {name: {"type": "string", "enum": _CHOICES[name]} for name in _CHOICES}
    for schema in named["components"]["schemas"].values():
        for field in schema.get("properties", {}).values():
            _tell_default(field)
    return named


def _tell_default(field: dict[str, Any]) -> None:
    """In words, since openapi-typescript makes a field with a `default` a required one."""
    if "default" in field:
        field["description"] += f" Default: `{orjson.dumps(field.pop('default')).decode()}`."


def _add_components(components: Any) -> None:
    components.security_scheme(
        "token", {"type": "http", "scheme": "bearer", "description": "A seat, host or player token."}
    )
    components.schema("Problem", schema=shapes.Problem)
    for shape in EVENTS.values():
        components.schema(shape.__name__, schema=shape)
    components.schema("Event", any_event())
    text = {"type": "string"}
    for name, description in documenting.REQUEST_HEADERS.items():
        components.parameter(name, "header", {"name": name, "description": description, "schema": text})
    for name, description in documenting.ANSWER_HEADERS.items():
        components.header(name, {"description": description, "schema": text})
    for code in Code:
        example = problems.document(ApiError(code, "(What to do instead.)"), "en")
        components.example(code.value, {"value": examples.plain(example)}, lazy=True)
    components.response("TooLarge", documenting.error([Code.TOO_LARGE]))
