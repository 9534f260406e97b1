"""What the service says about itself."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypedDict


class RouteJson(TypedDict):
    method: Annotated[str, "The HTTP method."]
    path: Annotated[str, "The path, with `{braces}` around its parameters."]
    summary: Annotated[str, "What it does."]


class IndexJson(TypedDict):
    docs: Annotated[str, "The path of the reference, for a browser."]
    openapi: Annotated[str, "The path of the OpenAPI document."]
    routes: Annotated[Sequence[RouteJson], "The routes that this server has under `/v1`."]
    disabled: Annotated[
        Sequence[Annotated[str, "A feature."]], "The features that the operator has turned off."
    ]


class HealthJson(TypedDict):
    status: Annotated[Literal["ok"], "Always `ok`. A failure is an error response."]
