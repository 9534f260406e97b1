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

from kockapoker.api.openapi import components
from kockapoker.api.openapi.examples import add_examples
from kockapoker.api.openapi.generators import adapt_for_generators
from kockapoker.api.openapi.plugin import Plugin
from kockapoker.api.openapi.subsets import reduce_to_subset
from kockapoker.api.openapi.webhooks import WEBHOOKS, WEBHOOKS_TAG
from kockapoker.api.schemas.events import ANY_EVENT, EVENTS, UnknownEvent
from kockapoker.api.schemas.generated import schema_of
from kockapoker.documents.webhooks import PingJson, WebhookJson
from kockapoker.http.errors import ProblemJson

_READABLE = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE


class NumberConverter(BaseConverter):
    """A URL converter for a seat or turn number, limited in length so that it cannot overflow."""

    regex = "[0-9]{1,9}"

    def to_python(self, value: str) -> int:
        return int(value)


class Api(flask_smorest.Api):
    DEFAULT_ERROR_RESPONSE_NAME: Any = None
    ERROR_SCHEMA: Any = schema_of(ProblemJson)

    spec: Any
    register_blueprint: Callable[..., None]

    def __init__(self, app: Flask, scoring_only: bool) -> None:
        app.config.update(API_TITLE="Kockapóker", API_VERSION=version("kockapoker"), OPENAPI_VERSION="3.1.0")
        app.url_map.converters["count"] = NumberConverter
        parts = ("scoring_guide.md" if scoring_only else "games_guide.md", "guide.md")
        guide = "\n".join(files(__package__).joinpath(part).read_text("utf-8") for part in parts)
        fixed_components = orjson.loads(files(__package__).joinpath("components.json").read_bytes())
        options = {
            "info": {"description": guide},
            "components": fixed_components,
            "marshmallow_plugin": Plugin(app),
        }
        super().__init__(app, spec_kwargs=options)  # type: ignore[no-untyped-call]
        self.register_converter(NumberConverter, lambda converter: {"type": "integer", "minimum": 1})  # type: ignore[no-untyped-call]
        if not scoring_only:
            for schema in [*EVENTS.values(), UnknownEvent]:
                self.spec.components.schema(schema.__name__, schema=schema)
            self.spec.components.schema("Event", ANY_EVENT)
        self.document = lru_cache(maxsize=8)(self._document)

    def document_webhooks(self) -> None:
        self.spec.components.schema("Webhook", schema=schema_of(WebhookJson))
        self.spec.components.schema("Ping", schema=schema_of(PingJson))
        self.spec.tag(WEBHOOKS_TAG)
        self.spec.options["webhooks"] = WEBHOOKS

    def _document(self, script_root: str, subset: str | None = None) -> bytes:
        """Return the document as JSON. Its server is a relative URL: the URL prefix, or else the root."""
        document = adapt_for_generators(self.spec.to_dict()) | {"servers": [{"url": script_root or "/"}]}
        add_examples(document)
        if subset:
            reduce_to_subset(document, subset)
        components.share_changed_game(document)
        components.share_parameters(document)
        components.drop_unused(document)
        return orjson.dumps(document, option=_READABLE)
