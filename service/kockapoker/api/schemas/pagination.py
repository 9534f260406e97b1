"""Pagination with `limit` and an opaque `cursor`."""

import base64
import re
from collections.abc import Mapping, Sequence
from typing import Any

from kockapoker.api.schemas import fields
from kockapoker.api.schemas.fields import Query
from kockapoker.documents.games import GameListJson, GameSummaryJson
from kockapoker.http.parsers.schemas import Parsed
from kockapoker.play.lists import Selection
from kockapoker.rules.game import Status
from kockapoker.rules.spelling import read_choice
from kockapoker.rules.text import InvalidValue, _

_PART = {int: re.compile(r"[0-9]{1,9}"), str: re.compile(r"[0-9A-Za-z:.-]{1,40}")}
_STATUSES = [status.value for status in Status]


class PageQuery(Query):
    limit = fields.integer(1, 500, "The maximum number of items to return.", load_default=50)


def encode_cursor(position: Sequence[int | str] | None) -> str | None:
    if position is None:
        return None
    return base64.urlsafe_b64encode(" ".join(map(str, position)).encode()).decode().rstrip("=")


def decode_cursor(cursor: str, kinds: Sequence[type]) -> tuple[Any, ...]:
    """Decode a cursor of these types. Only the exact output of `encode_cursor` reaches the database."""
    try:
        parts = base64.urlsafe_b64decode(cursor + "==").decode().split(" ")
        pairs = list(zip(kinds, parts, strict=True))
    except ValueError:
        pairs = []
    if pairs and all(_PART[kind].fullmatch(part) for kind, part in pairs):
        position = tuple(kind(part) for kind, part in pairs)
        if encode_cursor(position) == cursor:
            return position
    raise InvalidValue(_("Give the next_cursor of this list's previous page, or leave it out."))


def cursor(*kinds: type) -> Parsed:
    return Parsed(
        lambda text: decode_cursor(text, kinds), {"type": "string"}, "The previous page's `next_cursor`."
    )


def _read_statuses(text: str) -> list[str]:
    chosen = {read_choice(typed, _STATUSES) for typed in set(text.split(","))}
    return [status for status in _STATUSES if status in chosen]


class GamesQuery(PageQuery):
    status = Parsed(
        _read_statuses,
        {"type": "array", "items": {"type": "string", "enum": _STATUSES}},
        "Returns only the games with this status. Repeat it for any of several.",
        ",".join,
    )
    cursor = cursor(str, str)


def game_list(games: Sequence[GameSummaryJson], position: Sequence[str] | None) -> GameListJson:
    return {"games": games, "next_cursor": encode_cursor(position)}


def selection(query: Mapping[str, Any]) -> Selection:
    return Selection(query.get("status", [None]), query.get("cursor"), query["limit"])
