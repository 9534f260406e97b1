"""Routes for the web UI's files, texts and QR codes.

They are outside `/v1`, and may change in any release.
"""

import io
import json
from pathlib import Path

import segno
from flask import Blueprint, Response, abort, request

from kockapoker.api.limits import rate_limit
from kockapoker.http.context import state
from kockapoker.http.parsers.schemas import Body, Parsed
from kockapoker.http.parsers.webargs_parser import Parser
from kockapoker.http.responses import json_response, request_language
from kockapoker.language import translate
from kockapoker.rules.text import InvalidValue, _

STATIC = Path(__file__).parent / "static"
# These are the English texts, by the key that the scripts use. The browser fills in the placeholders.
TEXTS: dict[str, str] = json.loads(STATIC.with_name("texts.json").read_bytes())
MAX_LINK_BYTES = 500  # A denser QR code is hard to scan from a phone's screen.

# The system's MIME types can be wrong (Windows may call .js text/plain), and a browser refuses a module that
# has the wrong type.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FILES = {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in _TYPES}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; "  # The QR code is fetched with a POST and shown as a data: URL.
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)

blp = Blueprint("webui", __name__)


@blp.get("/")
def page() -> Response:
    response = Response((STATIC / "index.html").read_bytes(), mimetype="text/html")
    ancestors = " ".join(state().settings.frame_ancestors) or "'none'"
    response.headers["Content-Security-Policy"] = f"{_POLICY}; frame-ancestors {ancestors}"
    return _revalidated(response)


@blp.get("/table/<path:name>")
def file(name: str) -> Response:
    path = _FILES.get(name) or abort(404)
    return _revalidated(Response(path.read_bytes(), mimetype=_TYPES[path.suffix]))


@blp.get("/table/strings.json")
def strings() -> Response:
    chosen = request_language()
    texts = {key: translate(text, chosen) for key, text in TEXTS.items()}
    response = json_response({"language": chosen, "texts": texts})
    response.vary.add("Accept-Language")
    return _revalidated(response)


@blp.post("/table/qr")
@rate_limit("qr_codes")
def qr() -> Response:
    """Return a link's QR code. It is a POST so that the invite code stays out of logs and caches."""
    picture, link = io.BytesIO(), Parser().parse(_LINK)["text"]
    segno.make_qr(link, error="m").save(picture, kind="svg", light="white", omitsize=True, xmldecl=False)
    return Response(picture.getvalue(), mimetype="image/svg+xml")


def _read_link(text: object) -> bytes:
    if not (isinstance(text, str) and text.isprintable() and 0 < len(text.encode()) <= MAX_LINK_BYTES):
        raise InvalidValue(_("Give a link of 1 to {maximum} printable bytes.", maximum=MAX_LINK_BYTES))
    return text.encode()


_LINK = Body.from_dict({"text": Parsed(_read_link, {}, "The link.", required=True)})()


def _revalidated(response: Response) -> Response:
    """Make browsers revalidate the response, so that an upgrade never mixes old and new modules."""
    response.cache_control.no_cache = True
    response.add_etag()
    response.make_conditional(request)
    return response
