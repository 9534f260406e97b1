"""The OpenAPI document."""

from collections.abc import Callable
from functools import lru_cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import flask_smorest
import orjson
from flask import Flask
from werkzeug.routing import BaseConverter

from kockapoker.api.errors import PROBLEM_TYPES, HttpCode, problem
from kockapoker.api.openapi.examples import add_examples
from kockapoker.api.openapi.plugin import Plugin, error_response
from kockapoker.api.openapi.webhooks import WEBHOOKS, Webhook
from kockapoker.api.schemas.events import ANY_EVENT, EVENTS
from kockapoker.api.schemas.responses import Problem
from kockapoker.language import LANGUAGES
from kockapoker.rules.errors import ApiError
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


class NumberConverter(BaseConverter):
    """A URL converter for a seat or turn number, limited in length so that it cannot overflow."""

    regex = "[0-9]{1,9}"

    def to_python(self, value: str) -> int:
        return int(value)


class Api(flask_smorest.Api):
    DEFAULT_ERROR_RESPONSE_NAME: Any = None
    ERROR_SCHEMA: Any = Problem

    spec: Any
    register_blueprint: Callable[..., None]

    def __init__(self, app: Flask, scoring_only: bool) -> None:
        app.config.update(API_TITLE="Kockapóker", API_VERSION=version("kockapoker"), OPENAPI_VERSION="3.1.0")
        app.url_map.converters["count"] = NumberConverter
        parts = ("scoring_guide.md" if scoring_only else "games_guide.md", "guide.md")
        guide = "\n".join(files(__package__).joinpath(part).read_text("utf-8") for part in parts)
        components = orjson.loads(files(__package__).joinpath("components.json").read_bytes())
        options = {
            "info": {"description": guide},
            "components": components,
            "marshmallow_plugin": Plugin(app),
        }
        super().__init__(app, spec_kwargs=options)  # type: ignore[no-untyped-call]
        self.register_converter(NumberConverter, lambda converter: {"type": "integer", "minimum": 1})  # type: ignore[no-untyped-call]
        if not scoring_only:
            for schema in EVENTS.values():
                self.spec.components.schema(schema.__name__, schema=schema)
            self.spec.components.schema("Event", ANY_EVENT)
        for code in PROBLEM_TYPES:
            example = problem(ApiError(code, "(What to do instead.)"), "en")
            self.spec.components.example(code.value, {"value": example}, lazy=True)
        self.spec.components.response("TooLarge", error_response([HttpCode.TOO_LARGE]))
        self.document = lru_cache(maxsize=8)(self._document)

    def document_webhooks(self) -> None:
        self.spec.components.schema("Webhook", schema=Webhook)
        self.spec.options["webhooks"] = WEBHOOKS

    def _document(self, script_root: str) -> bytes:
        """Return the document as JSON.

        Under a URL prefix, that prefix is its server, so tools call it there.
        """
        servers = {"servers": [{"url": script_root}]} if script_root else {}
        document = _for_generators(self.spec.to_dict()) | servers
        # flask-smorest adds this, but we paginate by cursor.
        del document["components"]["schemas"]["PaginationMetadata"]
        paths = document["paths"].values()
        add_examples([operation for path in paths for key, operation in path.items() if key != "parameters"])
        return orjson.dumps(document, option=_READABLE)


def _for_generators(document: dict[str, Any]) -> Any:
    """Replace inline enums with named ones, so that a generated client has one type for each."""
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
            if "default" in field:  # openapi-typescript would make a field with a default required.
                field["description"] += f" Default: `{orjson.dumps(field.pop('default')).decode()}`."
    return named
