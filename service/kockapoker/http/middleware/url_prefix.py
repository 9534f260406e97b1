"""Serving under a URL prefix, whether or not a proxy has stripped it."""

from collections.abc import Iterable
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.utils import redirect


def local_path(path: str, prefix: str) -> str:
    """Return the path without the prefix. Both are in WSGI's form: UTF-8 bytes decoded as Latin-1."""
    return path.removeprefix(prefix) if prefix and f"{path}/".startswith(f"{prefix}/") else path


def with_url_prefix(app: WSGIApplication, prefix: str) -> WSGIApplication:
    def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if prefix:
            environ["SCRIPT_NAME"] = prefix
            environ["PATH_INFO"] = local_path(environ.get("PATH_INFO", ""), prefix)
        if environ.get("PATH_INFO"):
            return app(environ, start_response)
        # The web UI's links are relative, so it needs the trailing slash. Flask's redirect would guess the
        # scheme.
        home, query = quote(environ.get("SCRIPT_NAME", ""), encoding="latin-1"), environ.get("QUERY_STRING")
        return redirect(f"{home}/?{query}" if query else f"{home}/", 308)(environ, start_response)

    return middleware
