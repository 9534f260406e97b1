"""The list of routes, as a starting point for somebody exploring with curl."""

from urllib.parse import quote

from flask import Response, current_app, request

from kockapoker.api.blueprint import Blueprint
from kockapoker.documents.service import IndexJson, RouteJson
from kockapoker.http.context import state
from kockapoker.http.responses import CACHEABLE, json_response

blp = Blueprint("Index", __name__, description="What this server offers.")


_ROUTE = {"method": "POST", "path": "/v1/scores/batch", "summary": "Score up to 1,000 throws"}


@blp.route("/v1")
@blp.response(
    200,
    IndexJson,
    description="The routes.",
    example={"docs": "/docs", "openapi": "/openapi.json", "routes": [_ROUTE], "disabled": []},
)
def list_routes() -> Response:
    """List the routes

    Returns the method, path and summary of every route, and where to find the full reference.
    """
    root = quote(request.script_root)
    routes = [
        RouteJson(method=method.upper(), path=root + path, summary=operation.get("summary", ""))
        for path, operations in current_app.extensions["openapi"].spec.to_dict()["paths"].items()
        for method, operation in operations.items()
        if path.startswith("/v1/") and method != "parameters"
    ]
    disabled = sorted(state().settings.disable)
    index = IndexJson(docs=f"{root}/docs", openapi=f"{root}/openapi.json", routes=routes, disabled=disabled)
    return json_response(index, 200, CACHEABLE)
