"""An apispec plugin that documents what our decorators declare, and what all operations have in common."""

from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from itertools import groupby
from typing import Any

from apispec.ext.marshmallow import MarshmallowPlugin
from flask import Flask

from kockapoker.api.blueprint import declared
from kockapoker.api.schemas.fields import Query
from kockapoker.http.errors import CONTENT_TYPE, PROBLEM_TYPES, HttpCode
from kockapoker.play.errors import RequestCode
from kockapoker.rules.errors import Code

_PATH_PARAMETERS: dict[str, dict[str, object]] = {
    "game_id": {"description": "The game's id."},
    "player_id": {"description": "The player's id."},
    "session_id": {"description": "The session's id."},
    "code": {"description": "The invite code. Case, spaces and hyphens are ignored."},
    "seat": {"description": "The seat's number.", "example": 1},
    "number": {"description": "The turn's number.", "example": 1},
    "turn_number": {"description": "The written turn's number.", "example": 1},
}
_MAX_CODES_IN_A_NAME = 3


class Plugin(MarshmallowPlugin):
    def __init__(self, app: Flask) -> None:
        super().__init__()
        self._app = app

    def path_helper(
        self, path: Any = None, operations: Any = None, parameters: Any = None, **rest: Any
    ) -> None:
        for parameter in parameters:
            parameter.update(_PATH_PARAMETERS.get(parameter["name"], {}) | parameter)

    def operation_helper(self, path: Any = None, operations: Any = None, **rest: Any) -> None:
        endpoint = rest["rule"].endpoint
        name = endpoint.rpartition(".")[2]
        for method, operation in operations.items():
            # The function get_game has the id getGame, as does the `get` method of a MethodView called Game.
            first, *words = name.split("_") if name.islower() else [method, name]
            operation.setdefault(
                "operationId", first + "".join(word[:1].upper() + word[1:] for word in words)
            )
            declared_as = partial(declared, self._app, endpoint, method)
            operation.setdefault("security", declared_as("security"))
            _add_parameters(operation, declared_as("request_headers"), declared_as("response_headers"))
            self._add_errors(operation, declared_as("errors"), method, path)
        super().operation_helper(path, operations, **rest)

    def _add_errors(self, operation: dict[str, Any], own: list[StrEnum], method: str, path: str) -> None:
        # Any route refuses a revoked app key with `token_invalid`.
        codes = {*own, Code.INVALID_INPUT, HttpCode.RATE_LIMITED, RequestCode.TOKEN_INVALID}
        codes |= {HttpCode.MALFORMED_JSON} if method != "get" else set()
        codes |= {Code.NOT_FOUND} if "{" in path else set()
        by_status = groupby(
            (code for code in PROBLEM_TYPES if code in codes), lambda code: PROBLEM_TYPES[code].status
        )
        responses = operation.get("responses", {})
        responses |= dict.fromkeys((413, 414, 431), self._shared_error([HttpCode.TOO_LARGE]))
        responses |= {status: self._shared_error(list(group)) for status, group in by_status}
        operation["responses"] = {str(status): responses[status] for status in sorted(responses, key=str)}

    def _shared_error(self, codes: Sequence[StrEnum]) -> str | dict[str, Any]:
        """Return a shared response's name. A long list of codes belongs to one operation, and is inline."""
        if len(codes) > _MAX_CODES_IN_A_NAME:
            return _error_response(codes)
        name = "Or".join(code.title().replace("_", "") for code in codes)
        assert self.spec
        if name not in self.spec.components.responses:
            self.spec.components.response(name, _error_response(codes))
        return name


def _error_response(codes: Sequence[StrEnum]) -> dict[str, Any]:
    """Return the documented response for error codes that share a status."""
    response: dict[str, Any] = {
        "description": "\n".join(f"- `{code}`: {PROBLEM_TYPES[code].title}." for code in codes),
        "content": {CONTENT_TYPE: {"schema": "Problem"}},
    }
    if codes[0] in (HttpCode.RATE_LIMITED, Code.UNAVAILABLE):
        response["headers"] = {"Retry-After": "Retry-After"}
    return response


def _add_parameters(operation: dict[str, Any], request: list[str], response: list[str]) -> None:
    parameters = operation.setdefault("parameters", [])
    if all(parameter["in"] != "query" for parameter in parameters):
        parameters.append({"in": "query", "schema": Query})
    parameters += request
    for success in operation["responses"].values() if response else ():
        if isinstance(success, dict):
            success.setdefault("headers", {name: name for name in response})
