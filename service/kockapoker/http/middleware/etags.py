"""Middleware that undoes what a compressing proxy adds to our ETags."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

# Apache and Caddy turn "2" into "2-gzip", and Jetty into "2--gzip". The client then sends that back.
_ENCODING_SUFFIX = re.compile(r'--?(?:gzip|br|zstd|deflate)(?=[",]|$)')


def with_plain_etags(app: WSGIApplication) -> WSGIApplication:
    def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        for name in ("HTTP_IF_MATCH", "HTTP_IF_NONE_MATCH"):
            if name in environ:
                environ[name] = _ENCODING_SUFFIX.sub("", environ[name])
        return app(environ, start_response)

    return middleware
