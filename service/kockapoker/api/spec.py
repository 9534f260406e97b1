"""The OpenAPI document, and the page that shows it."""

from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import orjson
from flask import Blueprint, Flask, Response, send_from_directory
from flask_smorest import Api
from werkzeug.routing import BaseConverter

from kockapoker.api import documenting, problems, shapes
from kockapoker.api.routes.event_shapes import EVENTS, any_event
from kockapoker.language import LANGUAGES
from kockapoker.rules.game import BOTS, PHYSICAL, PUBLIC, SERVER, UNLISTED, Status
from kockapoker.rules.refusals import Code, Refusal
from kockapoker.rules.rulesets import RULESETS

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Kockapóker API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
<div id="docs"></div>
<script src="docs/swagger-ui-bundle.js"></script>
<script src="docs/start.js"></script>
"""
_START = 'SwaggerUIBundle({url: "openapi.json", dom_id: "#docs", deepLinking: true, validatorUrl: null});\n'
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
    app.register_blueprint(_docs)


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
        example = problems.document(Refusal(code, "(What to do instead.)"), "en")
        components.example(code.value, {"value": orjson.loads(orjson.dumps(example))}, lazy=True)
    components.response("TooLarge", documenting.error([Code.TOO_LARGE]))


_docs = Blueprint("docs", __name__)


@_docs.get("/docs")
def _page() -> Response:
    return Response(_PAGE, headers={"Content-Security-Policy": _POLICY})


@_docs.get("/docs/start.js")
def _start() -> Response:
    return Response(_START, mimetype="text/javascript")


@_docs.get('/docs/<any("swagger-ui.css", "swagger-ui-bundle.js"):name>')
def _swagger_ui(name: str) -> Response:
    # The system's own table of types can be wrong, and a browser would then refuse the file.
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return send_from_directory(str(files("flask_swagger_ui") / "dist"), name, mimetype=kind, max_age=3600)
