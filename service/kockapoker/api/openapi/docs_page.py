"""The routes /openapi.json and /docs. Swagger UI is served from this server, without a CDN."""

from importlib.resources import files
from urllib.parse import quote

from flask import Blueprint, Response, current_app, request, send_from_directory
from marshmallow import EXCLUDE, Schema

from kockapoker.api.openapi.subsets import SUBSETS
from kockapoker.api.schemas import fields
from kockapoker.http.parsers.webargs_parser import Parser

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HERE = files(__package__)
_QUERY = Schema.from_dict({"subset": fields.choice(SUBSETS, "A smaller document.")})()

blp = Blueprint("docs", __name__)


@blp.get("/openapi.json")
def _document() -> Response:
    subset = Parser().parse(_QUERY, location="query", unknown=EXCLUDE).get("subset")
    document = current_app.extensions["openapi"].document(quote(request.script_root), subset)
    return Response(document, content_type="application/json")


@blp.get("/docs")
def _page() -> Response:
    page = (_HERE / "docs.html").read_text("utf-8")
    # The page's links are relative.
    page = page.replace('"docs/', '"') if request.path.endswith("/") else page
    return Response(page, headers={"Content-Security-Policy": _POLICY})


@blp.get("/docs/start.js")
def _start() -> Response:
    return Response((_HERE / "start.js").read_bytes(), mimetype="text/javascript")


@blp.get('/docs/<any("swagger-ui.css", "swagger-ui-bundle.js"):name>')
def _swagger_ui(name: str) -> Response:
    # The system's MIME types can be wrong, and a browser would then refuse the file.
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return send_from_directory(str(files("flask_swagger_ui") / "dist"), name, mimetype=kind, max_age=3600)
