"""Middleware that rejects a request before it reaches the response cache or Flask."""

from collections.abc import Callable, Iterable, Sequence
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from kockapoker.http.errors import internal_error_response, problem_response
from kockapoker.rules.errors import ApiError

Check = Callable[[WSGIEnvironment], None]
_REJECTION = "kockapoker.rejection"


def reject(environ: WSGIEnvironment, error: ApiError) -> None:
    """Make the application respond to this request with an error, without blocking.

    The ASGI adapter uses it, so that a request that it rejects gets the usual headers and log line.
    """
    environ[_REJECTION] = error


def with_checks(app: WSGIApplication, checks: Sequence[Check]) -> WSGIApplication:
    """Run the checks in order, and turn the first `ApiError` into the response."""

    def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            if _REJECTION in environ:
                raise environ[_REJECTION]
            for check in checks:
                check(environ)
        except ApiError as error:
            return problem_response(error, environ)(environ, start_response)
        except Exception as error:
            return internal_error_response(error, environ)(environ, start_response)
        return app(environ, start_response)

    return middleware
