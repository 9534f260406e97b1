"""Every error as RFC 9457 problem+json."""

import logging
from typing import Any, NamedTuple

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from kockapoker.api.answers import as_json
from kockapoker.api.context import REFUSAL
from kockapoker.api.inputs import language
from kockapoker.api.json_reader import MalformedJson
from kockapoker.language import translate
from kockapoker.rules.errors import ApiError, Code, InvalidInput
from kockapoker.rules.text import _

log = logging.getLogger(__name__)

CONTENT_TYPE = "application/problem+json"


class Kind(NamedTuple):
    status: int
    title: str


KINDS = {
    Code.MALFORMED_JSON: Kind(400, _("The body is not JSON")),
    Code.TOKEN_REQUIRED: Kind(401, _("A token is needed")),
    Code.TOKEN_INVALID: Kind(401, _("The token is unknown")),
    Code.NOT_ALLOWED: Kind(403, _("This token may not do that")),
    Code.WRONG_INVITE_CODE: Kind(403, _("The invite code is wrong")),
    Code.NOT_FOUND: Kind(404, _("Not found")),
    Code.METHOD_NOT_ALLOWED: Kind(405, _("Method not allowed")),
    Code.GAME_NOT_STARTED: Kind(409, _("The game has not started")),
    Code.GAME_OVER: Kind(409, _("The game is over")),
    Code.NOT_YOUR_TURN: Kind(409, _("It is not your turn")),
    Code.NO_ROLLS_LEFT: Kind(409, _("No throw is left")),
    Code.NOT_ROLLED: Kind(409, _("The dice are not thrown yet")),
    Code.KEEP_REQUIRED: Kind(409, _("A reroll must say what stays")),
    Code.DICE_NOT_ON_TABLE: Kind(409, _("Those dice are not on the table")),
    Code.NOTHING_TO_ROLL: Kind(409, _("No die is left to throw")),
    Code.BOX_FILLED: Kind(409, _("That box is filled")),
    Code.BOX_NOT_ALLOWED: Kind(409, _("A joker cannot go into that box")),
    Code.GAME_FULL: Kind(409, _("The game is full")),
    Code.NAME_TAKEN: Kind(409, _("The name is taken")),
    Code.WRONG_DICE_SOURCE: Kind(409, _("This game uses other dice")),
    Code.CANNOT_UNDO: Kind(409, _("That cannot be taken back")),
    Code.GAME_NOT_FINISHED: Kind(409, _("The game is not finished")),
    Code.GAME_ALREADY_STARTED: Kind(409, _("The game has started already")),
    Code.NO_PLAYERS: Kind(409, _("Nobody is at the table")),
    Code.CANNOT_RESIGN: Kind(409, _("This seat cannot resign")),
    Code.STALE_VERSION: Kind(412, _("The game has moved on")),
    Code.TOO_LARGE: Kind(413, _("The request is too large")),
    Code.INVALID_INPUT: Kind(422, _("The input is not valid")),
    Code.IDEMPOTENCY_KEY_REUSED: Kind(422, _("The key belongs to another request")),
    Code.RATE_LIMITED: Kind(429, _("Too many requests")),
    Code.INTERNAL_ERROR: Kind(500, _("Something went wrong on the server")),
    Code.UNAVAILABLE: Kind(503, _("Not available just now")),
}


class TooLarge(ApiError):
    """The one code with several statuses: 413 for the body, 414 for the URL, 431 for the headers."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(Code.TOO_LARGE, detail)
        self.status = status


def document(refusal: ApiError, lang: str) -> dict[str, Any]:
    kind = KINDS[refusal.code]
    problem: dict[str, Any] = {
        "type": f"urn:kockapoker:problem:{refusal.code}",
        "title": translate(kind.title, lang),
        "status": refusal.status if isinstance(refusal, TooLarge) else kind.status,
        "detail": translate(refusal.detail, lang),
        "code": refusal.code.value,
    }
    if isinstance(refusal, InvalidInput):
        problem["errors"] = {
            field: [translate(reason, lang) for reason in reasons]
            for field, reasons in refusal.errors.items()
        }
    if isinstance(refusal, MalformedJson):
        problem |= {"line": refusal.line, "column": refusal.column}
    return problem


def problem_response(refusal: ApiError, environ: dict[str, Any]) -> Response:
    environ[REFUSAL] = refusal.code.value
    lang = language(environ)
    problem = document(refusal, lang)
    headers = {"Content-Language": lang, "Vary": "Accept-Language", "Cache-Control": "no-store"}
    if refusal.retry_after is not None:
        headers["Retry-After"] = str(refusal.retry_after)
    if problem["status"] == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(as_json(problem), problem["status"], headers, content_type=CONTENT_TYPE)


def handle_errors(app: Flask) -> None:
    app.register_error_handler(ApiError, lambda refusal: problem_response(refusal, request.environ))
    app.register_error_handler(HTTPException, _from_werkzeug)
    app.register_error_handler(Exception, _from_bug)


def _from_werkzeug(error: HTTPException) -> Response:
    if isinstance(error, MethodNotAllowed):
        methods = ", ".join(sorted(error.valid_methods or ()))
        detail = _("Use one of these methods here: {methods}.", methods=methods)
        response = problem_response(ApiError(Code.METHOD_NOT_ALLOWED, detail), request.environ)
        response.headers["Allow"] = methods
        return response
    refusal = ApiError(Code.NOT_FOUND, _("There is nothing at this address. See /docs for the routes."))
    if error.code != 404:
        refusal = InvalidInput({"headers": [_("The request's headers cannot be met. Send it without them.")]})
    return problem_response(refusal, request.environ)


def _from_bug(error: Exception) -> Response:
    log.error("A request failed", exc_info=error)
    detail = _("This is a fault of the service. Tell its operator the X-Request-Id of this answer.")
    return problem_response(ApiError(Code.INTERNAL_ERROR, detail), request.environ)
