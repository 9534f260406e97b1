"""Error responses, all in the RFC 9457 problem+json format."""

import logging
from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from typing import Annotated, NamedTuple, NotRequired, TypedDict, cast
from wsgiref.types import WSGIEnvironment

from flask import Flask, Request, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, default_exceptions

from kockapoker.http.request_info import request_info
from kockapoker.http.responses import dumps, language_headers, request_language
from kockapoker.language import translate
from kockapoker.play.errors import RequestCode
from kockapoker.rules.errors import ApiError, Code, InvalidInput
from kockapoker.rules.text import _

log = logging.getLogger(__name__)

CONTENT_TYPE = "application/problem+json"


class HttpCode(StrEnum):
    """The error codes that only the HTTP layer raises. Like the others, they never change."""

    MALFORMED_JSON = auto()
    DISABLED = auto()
    METHOD_NOT_ALLOWED = auto()
    TOO_LARGE = auto()
    RATE_LIMITED = auto()
    INTERNAL_ERROR = auto()


class ProblemType(NamedTuple):
    status: int
    title: str


PROBLEM_TYPES: dict[StrEnum, ProblemType] = {
    HttpCode.MALFORMED_JSON: ProblemType(400, _("The body is not JSON")),
    RequestCode.TOKEN_REQUIRED: ProblemType(401, _("A token is needed")),
    RequestCode.TOKEN_INVALID: ProblemType(401, _("The token is unknown")),
    RequestCode.TOKEN_EXPIRED: ProblemType(401, _("The session has expired")),
    Code.NOT_ALLOWED: ProblemType(403, _("This token may not do that")),
    RequestCode.WRONG_INVITE_CODE: ProblemType(403, _("The invite code is wrong")),
    HttpCode.DISABLED: ProblemType(403, _("This feature is turned off")),
    Code.NOT_FOUND: ProblemType(404, _("Not found")),
    HttpCode.METHOD_NOT_ALLOWED: ProblemType(405, _("Method not allowed")),
    Code.GAME_NOT_STARTED: ProblemType(409, _("The game has not started")),
    Code.GAME_OVER: ProblemType(409, _("The game is over")),
    Code.NOT_YOUR_TURN: ProblemType(409, _("It is not your turn")),
    Code.NO_ROLLS_LEFT: ProblemType(409, _("No throw is left")),
    Code.NOT_ROLLED: ProblemType(409, _("The dice are not thrown yet")),
    Code.KEEP_REQUIRED: ProblemType(409, _("A reroll must say what stays")),
    Code.DICE_NOT_ON_TABLE: ProblemType(409, _("Those dice are not on the table")),
    Code.NOTHING_TO_ROLL: ProblemType(409, _("No die is left to throw")),
    Code.BOX_FILLED: ProblemType(409, _("That box is filled")),
    Code.BOX_NOT_ALLOWED: ProblemType(409, _("The dice cannot go into that box")),
    Code.GAME_FULL: ProblemType(409, _("The game is full")),
    Code.NAME_TAKEN: ProblemType(409, _("The name is taken")),
    Code.WRONG_DICE_SOURCE: ProblemType(409, _("The game has a different dice source")),
    Code.REPEATED_MOVE: ProblemType(409, _("This move repeats the last one")),
    Code.CANNOT_UNDO: ProblemType(409, _("That cannot be taken back")),
    Code.GAME_NOT_FINISHED: ProblemType(409, _("The game is not finished")),
    Code.GAME_ALREADY_STARTED: ProblemType(409, _("The game has started already")),
    Code.NO_PLAYERS: ProblemType(409, _("The game has no players")),
    Code.CANNOT_RESIGN: ProblemType(409, _("This seat cannot resign")),
    Code.HISTORY_FULL: ProblemType(409, _("The game's history is full")),
    RequestCode.NOT_AVAILABLE: ProblemType(409, _("This is not available under these rules")),
    RequestCode.STALE_VERSION: ProblemType(412, _("The game has changed")),
    HttpCode.TOO_LARGE: ProblemType(413, _("The request is too large")),
    Code.INVALID_INPUT: ProblemType(422, _("The input is not valid")),
    RequestCode.IDEMPOTENCY_KEY_REUSED: ProblemType(
        422, _("The idempotency key was used for another request")
    ),
    HttpCode.RATE_LIMITED: ProblemType(429, _("Too many requests")),
    HttpCode.INTERNAL_ERROR: ProblemType(500, _("Something went wrong on the server")),
    Code.UNAVAILABLE: ProblemType(503, _("The service is temporarily unavailable")),
}
# `abort(status)` gets the first code of that status. The codes for 400, 409 and 412 are too specific, so
# those get `invalid_input`.
_BY_STATUS = {
    kind.status: code for code, kind in reversed(PROBLEM_TYPES.items()) if kind.status not in (400, 409, 412)
}
_BY_STATUS |= dict.fromkeys((414, 431), HttpCode.TOO_LARGE)
_DETAILS = {
    404: _("There is nothing at this address. See /docs for the routes."),
    500: _("The service has a bug. Tell its operator the X-Request-Id of this response."),
}


class ProblemJson(TypedDict):
    type: Annotated[str, "A URN for the code."]
    title: Annotated[str, "A short summary of the kind of error."]
    status: Annotated[int, "The HTTP status."]
    detail: Annotated[str, "What went wrong, and what to do instead."]
    code: Annotated[
        str, tuple(PROBLEM_TYPES), "The error's code, for programs. It is the same in every language."
    ]
    errors: NotRequired[
        Annotated[Mapping[str, Sequence[str]], "With `invalid_input`: the errors of each field."]
    ]
    line: NotRequired[Annotated[int, "With `malformed_json`: the line of the error."]]
    column: NotRequired[Annotated[int, "With `malformed_json`: the column of the error."]]


class HttpError(ApiError):
    """An error with an explicit HTTP status, and optional extra members for the problem document."""

    def __init__(self, code: StrEnum, status: int, detail: str, **members: object) -> None:
        super().__init__(code, detail)
        self.status = status
        self.members = members


def problem(error: ApiError, language: str) -> ProblemJson:
    kind = PROBLEM_TYPES[error.code]
    document: ProblemJson = {
        "type": f"urn:kockapoker:problem:{error.code}",
        "title": translate(kind.title, language),
        "status": kind.status,
        "detail": translate(error.detail, language),
        "code": error.code.value,
    }
    if isinstance(error, HttpError):
        document = cast(ProblemJson, {**document, "status": error.status, **error.members})
    if isinstance(error, InvalidInput):
        document["errors"] = {
            field: [translate(reason, language) for reason in reasons]
            for field, reasons in error.errors.items()
        }
    return document


def problem_response(error: ApiError, environ: WSGIEnvironment) -> Response:
    """Return the response for an error. This needs no request context, so middleware can use it."""
    request_info(environ).error_code = error.code.value
    language = request_language(Request(environ, populate_request=False))
    document, headers = problem(error, language), language_headers(language)
    if error.retry_after is not None:
        headers["Retry-After"] = str(error.retry_after)
    if document["status"] == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(dumps(document), document["status"], headers, content_type=CONTENT_TYPE)


def register_error_handlers(app: Flask) -> None:
    app.register_error_handler(ApiError, lambda error: problem_response(error, request.environ))
    app.register_error_handler(HTTPException, _handle_http_exception)
    app.register_error_handler(Exception, lambda error: internal_error_response(error, request.environ))


def _handle_http_exception(exception: HTTPException) -> Response:
    status = exception.code or 500
    data = getattr(exception, "data", {})  # These are the keyword arguments of flask-smorest's `abort`.
    headers = {name: value for name, value in exception.get_headers() if name != "Content-Type"}
    if isinstance(exception, MethodNotAllowed) and exception.valid_methods:
        headers["Allow"] = ", ".join(sorted(exception.valid_methods))
        detail: str = _("Use one of these methods here: {methods}.", methods=headers["Allow"])
    elif exception.description != default_exceptions.get(status, HTTPException).description:
        detail = str(exception.description)  # The route gave its own description.
    else:
        usual = _("The request ended with HTTP status {status}.", status=f"{status} {exception.name}")
        detail = data.get("message") or _DETAILS.get(status, usual)
    code = _BY_STATUS.get(status, Code.INVALID_INPUT if status < 500 else HttpCode.INTERNAL_ERROR)
    members = {"errors": data["errors"]} if "errors" in data else {}
    response = problem_response(HttpError(code, status, detail, **members), request.environ)
    response.headers.update(headers | dict(data.get("headers") or {}))
    return response


def internal_error_response(exception: Exception, environ: WSGIEnvironment) -> Response:
    log.error("Request %s failed", request_info(environ).id, exc_info=exception)
    return problem_response(ApiError(HttpCode.INTERNAL_ERROR, _DETAILS[500]), environ)
