"""The list of routes, as a starting point for somebody exploring with curl."""

from urllib.parse import quote

from flask import Response, current_app, request

from kockapoker.api.blueprint import Blueprint
from kockapoker.api.schemas import responses
from kockapoker.http.context import state
from kockapoker.http.responses import CACHEABLE, json_response

blp = Blueprint("Index", __name__, description="What this server offers.")


class Route(responses.Base):
    method = responses.text("The HTTP method.")
    path = responses.text("The path, with `{braces}` around its parameters.")
    summary = responses.text("What it does.")


class Index(responses.Base):
    docs = responses.text("The path of the reference, for a browser.")
    openapi = responses.text("The path of the OpenAPI document.")
    routes = responses.list_of(Route, "The routes that this server has under `/v1`.")
    disabled = responses.list_of(
        responses.text("A feature."), "The features that the operator has turned off."
    )


_ROUTE = {"method": "POST", "path": "/v1/scores/batch", "summary": "Score up to 1,000 throws"}


@blp.route("/v1")
@blp.response(
    200,
    Index,
    description="The routes.",
    example={"docs": "/docs", "openapi": "/openapi.json", "routes": [_ROUTE], "disabled": []},
)
def list_routes() -> Response:
    """List the routes

    Returns the method, path and summary of every route, and where to find the full reference.
    """
    root = quote(request.script_root)
    routes = [
        {"method": method.upper(), "path": root + path, "summary": operation.get("summary", "")}
        for path, operations in current_app.extensions["openapi"].spec.to_dict()["paths"].items()
        for method, operation in operations.items()
        if path.startswith("/v1/") and method != "parameters"
    ]
    paths = {"docs": f"{root}/docs", "openapi": f"{root}/openapi.json"}
    return json_response(
        paths | {"routes": routes, "disabled": sorted(state().settings.disable)}, 200, CACHEABLE
    )
