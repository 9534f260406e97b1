"""How large a request may be."""

from io import BytesIO
from wsgiref.types import WSGIEnvironment

from kockapoker.api.errors import HttpCode, HttpError
from kockapoker.api.middleware.request_info import request_info
from kockapoker.rules.errors import ApiError
from kockapoker.rules.text import _

MAX_BODY_BYTES = 256 * 1024
MAX_URL_BYTES = 16 * 1024  # enough for twenty long names in any script
MAX_HEADER_BYTES = 16 * 1024


def check_sizes(environ: WSGIEnvironment) -> None:
    """Reads the body, and leaves it for Flask to read again."""
    if len(environ["PATH_INFO"]) + len(environ.get("QUERY_STRING", "")) > MAX_URL_BYTES:
        detail = _("Keep the path and the query within {bytes} bytes.", bytes=MAX_URL_BYTES)
        raise HttpError(HttpCode.TOO_LARGE, 414, detail)
    sizes = [len(name) - 5 + len(environ[name]) for name in environ if name.startswith("HTTP_")]
    if sum(sizes, len(environ.get("CONTENT_TYPE", ""))) > MAX_HEADER_BYTES:
        detail = _("Keep the headers within {bytes} bytes.", bytes=MAX_HEADER_BYTES)
        raise HttpError(HttpCode.TOO_LARGE, 431, detail)
    if has_body(environ):
        body = request_info(environ).body = _read_body(environ)
        environ["wsgi.input"], environ["wsgi.input_terminated"] = BytesIO(body), True


def has_body(environ: WSGIEnvironment) -> bool:
    return environ.get("CONTENT_LENGTH", "0") != "0" or "HTTP_TRANSFER_ENCODING" in environ


def declared_length(environ: WSGIEnvironment) -> int:
    text = environ.get("CONTENT_LENGTH")
    return int(text[:20]) if text and text.isascii() and text.isdigit() else 0


def _read_body(environ: WSGIEnvironment) -> bytes:
    """Reads no more than it takes to refuse it."""
    declared, body = declared_length(environ), bytearray()
    chunked = "chunked" in environ.get("HTTP_TRANSFER_ENCODING", "").lower()
    wanted = 0 if declared > MAX_BODY_BYTES else MAX_BODY_BYTES + 1 if chunked else declared
    try:
        while len(body) < wanted and (piece := environ["wsgi.input"].read(wanted - len(body))):
            body += piece
        is_whole = chunked or len(body) == declared
    except Exception:  # each server has errors of its own for a body that breaks off or is badly chunked
        is_whole = False
    if max(declared, len(body)) > MAX_BODY_BYTES:
        raise HttpError(
            HttpCode.TOO_LARGE, 413, _("Keep the body within {bytes} bytes.", bytes=MAX_BODY_BYTES)
        )
    if not is_whole:  # what did arrive may be another move: no body at all is a first roll
        raise ApiError(HttpCode.MALFORMED_JSON, _("The body did not arrive whole. Send the request again."))
    return bytes(body)
