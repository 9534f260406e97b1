"""Limits on the size of a request's URL, headers and body."""

from io import BytesIO
from wsgiref.types import WSGIEnvironment

from kockapoker.http.errors import HttpCode, HttpError
from kockapoker.http.request_info import request_info
from kockapoker.rules.errors import ApiError
from kockapoker.rules.text import _

MAX_BODY_BYTES = 256 * 1024
MAX_URL_BYTES = 16 * 1024  # This is enough for twenty long names in any script.
MAX_HEADER_BYTES = 16 * 1024


def check_sizes(environ: WSGIEnvironment) -> None:
    """Refuse a request that is too large. This reads the body, and puts it back for Flask."""
    if len(environ["PATH_INFO"]) + len(environ.get("QUERY_STRING", "")) > MAX_URL_BYTES:
        detail = _(
            "The URL is too long. Keep the path and the query within {bytes} bytes.", bytes=MAX_URL_BYTES
        )
        raise HttpError(HttpCode.TOO_LARGE, 414, detail)
    sizes = [len(name) - 5 + len(environ[name]) for name in environ if name.startswith("HTTP_")]
    if sum(sizes, len(environ.get("CONTENT_TYPE", ""))) > MAX_HEADER_BYTES:
        detail = _("The headers are too large. Keep them within {bytes} bytes.", bytes=MAX_HEADER_BYTES)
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
    """Read the body, stopping as soon as it is known to be too large."""
    declared, body = declared_length(environ), bytearray()
    chunked = "chunked" in environ.get("HTTP_TRANSFER_ENCODING", "").lower()
    wanted = 0 if declared > MAX_BODY_BYTES else MAX_BODY_BYTES + 1 if chunked else declared
    try:
        while len(body) < wanted and (chunk := environ["wsgi.input"].read(wanted - len(body))):
            body += chunk
        is_complete = chunked or len(body) == declared
    except Exception:  # Each server raises its own errors for a truncated or badly chunked body.
        is_complete = False
    if max(declared, len(body)) > MAX_BODY_BYTES:
        raise HttpError(
            HttpCode.TOO_LARGE,
            413,
            _("The body is too large. Keep it within {bytes} bytes.", bytes=MAX_BODY_BYTES),
        )
    # A truncated body could be a different valid move. An empty one, for example, is a first roll.
    if not is_complete:
        raise ApiError(HttpCode.MALFORMED_JSON, _("The body is incomplete. Send the request again."))
    return bytes(body)
