"""What the OpenAPI document says of an operation beyond its input: answers, errors, headers, tokens."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby
from typing import Any

from kockapoker.api import problems
from kockapoker.api.problems import KINDS
from kockapoker.rules.errors import Code
from kockapoker.rules.rulesets import RULESETS


class Token(Enum):
    OPTIONAL = auto()
    REQUIRED = auto()
    MOVE = auto()  # required, and the retry headers apply


@dataclass(frozen=True)
class Answer:
    description: str
    shape: Any = None  # a marshmallow schema or a JSON Schema
    example: Any = None
    content_type: str = "application/json"
    headers: Sequence[str] = ()


Answers = Mapping[int, Answer]

NOT_MODIFIED = Answer("The game is still at the version in `If-None-Match`.", headers=["ETag"])

REQUEST_HEADERS = {
    "Idempotency-Key": "Any text that is new for this move. Sent again, the request gets its first answer.",
    "If-Match": 'The move is made only on this version of the game, such as `"5"`.',
    "If-None-Match": 'Gives 304 while the game is still at this version, such as `"5"`.',
    "Last-Event-ID": "The `id` of the last message that arrived. Browsers send it by themselves.",
}
ANSWER_HEADERS = {
    "ETag": 'The game\'s version, such as `"5"`.',
    "Location": "The path of what was created.",
    "Idempotency-Replayed": "`true` if this is the first answer again.",
    "Retry-After": "Seconds to wait before sending the request again.",
}
_PATH_PARTS = {
    "game_id": "The game's id.",
    "player_id": "The player's id.",
    "ruleset": "The rule set's id.",
    "seat": "The seat's number.",
    "number": "The turn's number.",
    "turn_number": "The number of the latest written turn.",
}
_PATH_SCHEMAS = {"ruleset": {"type": "string", "enum": list(RULESETS)}}
_STREAM_MESSAGE = {
    "title": "StreamMessage",
    "description": "One message, for tools that take the stream apart.",
    "type": "object",
    "properties": {
        "id": {"type": "string", "pattern": "^[0-9]+(-game)?$"},
        "event": {"type": "string", "description": "The event's type, or `game`."},
        "data": {
            "type": "string",
            "contentMediaType": "application/json",
            "contentSchema": {
                "oneOf": [{"$ref": "#/components/schemas/Event"}, {"$ref": "#/components/schemas/Game"}]
            },
        },
    },
    "required": ["id", "event", "data"],
}
_STORED = ("/v1/games", "/v1/players", "/v1/leaderboard")


def operation(
    route: str,
    operation_id: str,
    answers: Answers,
    refusals: Sequence[Code],
    token: Token | None,
    headers: Sequence[str],
) -> dict[str, Any]:
    method, rule = route.split()
    codes = {*refusals, Code.INVALID_INPUT, Code.RATE_LIMITED}
    codes |= {Code.MALFORMED_JSON} if method != "GET" else set()
    codes |= {Code.NOT_FOUND} if "<" in rule else set()
    codes |= {Code.UNAVAILABLE} if rule.startswith(_STORED) else set()
    security: list[dict[str, list[str]]] = []
    if token is Token.OPTIONAL:
        security = [{}, {"token": []}]
        codes |= {Code.TOKEN_INVALID}
    elif token:
        security = [{"token": []}]
        codes |= {Code.TOKEN_REQUIRED, Code.TOKEN_INVALID}
    if token is Token.MOVE:
        headers = ["Idempotency-Key", "If-Match"]
        codes |= {Code.NOT_ALLOWED, Code.STALE_VERSION, Code.IDEMPOTENCY_KEY_REUSED}
    if 304 in answers:
        headers = ["If-None-Match"]
    responses = {status: _answer(answer) for status, answer in answers.items()} | _errors(codes)
    responses |= dict.fromkeys((413, 414, 431), "TooLarge")
    return {
        "operationId": operation_id,
        "security": security,
        "parameters": list(headers),
        "responses": {str(status): responses[status] for status in sorted(responses)},
    }


def path_parameters(rule: str) -> list[dict[str, Any]]:
    return [
        {"in": "path", "name": name, "description": _PATH_PARTS[name]}
        | ({"schema": _PATH_SCHEMAS[name]} if name in _PATH_SCHEMAS else {})
        for name in re.findall(r"<(?:\w+:)?(\w+)>", rule)
    ]


def error(codes: Sequence[Code]) -> dict[str, Any]:
    """The answer for codes that share a status."""
    content = {"schema": "Problem", "examples": {code.value: code.value for code in codes}}
    response: dict[str, Any] = {
        "description": "\n".join(f"- `{code}`: {KINDS[code].title}." for code in codes),
        "content": {problems.CONTENT_TYPE: content},
    }
    if codes[0] in (Code.RATE_LIMITED, Code.UNAVAILABLE):
        response["headers"] = {"Retry-After": "Retry-After"}
    return response


def _errors(codes: set[Code]) -> dict[int, Any]:
    in_order = [code for code in KINDS if code in codes]
    return {
        status: error(list(group)) for status, group in groupby(in_order, lambda code: KINDS[code].status)
    }


def _answer(answer: Answer) -> dict[str, Any]:
    response: dict[str, Any] = {"description": answer.description}
    if answer.shape is not None:
        example = {} if answer.example is None else {"example": answer.example}
        is_stream = answer.content_type == "text/event-stream"
        schema = {"anyOf": [answer.shape, _STREAM_MESSAGE]} if is_stream else answer.shape
        response["content"] = {answer.content_type: {"schema": schema, **example}}
    if answer.headers:
        response["headers"] = {name: name for name in answer.headers}
    return response
