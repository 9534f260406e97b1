"""How large a request may be."""

from io import BytesIO
from typing import Any

from kockapoker.api.context import BODY
from kockapoker.api.problems import TooLarge
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.text import _

LARGEST_BODY = 256 * 1024
LONGEST_URL = 16 * 1024  # room for twenty long names in any script
LONGEST_HEADERS = 16 * 1024

HEADER_BYTES = "kockapoker.header_bytes"  # from a server that has counted them already


def check_sizes(environ: dict[str, Any]) -> None:
    """Leaves the body in the environ, having read no more of it than it takes to refuse it."""
    if len(environ.get("PATH_INFO", "")) + len(environ.get("QUERY_STRING", "")) > LONGEST_URL:
        raise TooLarge(414, _("Keep the path and the query within {bytes} bytes.", bytes=LONGEST_URL))
    if (environ.get(HEADER_BYTES) or _header_bytes(environ)) > LONGEST_HEADERS:
        raise TooLarge(431, _("Keep the headers within {bytes} bytes.", bytes=LONGEST_HEADERS))
    declared = declared_length(environ)
    if declared <= LARGEST_BODY and BODY not in environ:
        environ[BODY] = _read(environ, declared)
    if declared > LARGEST_BODY or len(environ[BODY] or b"") > LARGEST_BODY:
        raise TooLarge(413, _("Keep the body within {bytes} bytes.", bytes=LARGEST_BODY))
    if environ[BODY] is None:  # what did arrive may be another move: no body at all is a first throw
        raise ApiError(Code.MALFORMED_JSON, _("The body did not arrive whole. Send the request again."))


def declared_length(environ: dict[str, Any]) -> int:
    text = environ.get("CONTENT_LENGTH")
    return int(text[:20]) if text and text.isascii() and text.isdigit() else 0


def _header_bytes(environ: dict[str, Any]) -> int:
    headers = (
        (name.removeprefix("HTTP_"), value) for name, value in environ.items() if name.startswith("HTTP_")
    )
    return sum(len(name) + len(value) for name, value in headers) + len(environ.get("CONTENT_TYPE", ""))


def _read(environ: dict[str, Any], declared: int) -> bytes | None:
    """None if it broke off."""
    chunked = "chunked" in environ.get("HTTP_TRANSFER_ENCODING", "").lower()
    wanted = LARGEST_BODY + 1 if chunked else declared
    body = BytesIO()
    try:
        while body.tell() < wanted and (piece := environ["wsgi.input"].read(wanted - body.tell())):
            body.write(piece)
    except OSError:  # a server's word for chunks that break off
        return None
    return body.getvalue() if chunked or body.tell() == declared else None
