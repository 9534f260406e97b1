"""What several resources share of a game's schemas, as keywords for `Blueprint.response`."""

from collections.abc import Sequence
from typing import Any

from kockapoker.api.openapi import examples
from kockapoker.api.openapi.plugin import headers
from kockapoker.api.schemas import fields, pagination, responses
from kockapoker.api.serializers import serialize_summary
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game, Status


class GamesQuery(pagination.PageQuery):
    status = fields.choice([status.value for status in Status], "Only games that stand so.")
    cursor = pagination.cursor(str, str)


def a_game(description: str, example: Change, *more_headers: str) -> dict[str, Any]:
    shown = {"description": description, "example": examples.game(example)}
    return {"schema": responses.Game, "headers": headers("ETag", *more_headers), **shown}


def a_move(description: str, example: Change) -> dict[str, Any]:
    return a_game(description, example, "Idempotency-Replayed")


def serialize_page(games: Sequence[Game], place: tuple[str, str] | None) -> dict[str, Any]:
    return {"games": list(map(serialize_summary, games)), "next_cursor": pagination.write_cursor(place)}


A_PAGE = {
    "schema": responses.GameList,
    "description": "A page of games.",
    "example": examples.plain(serialize_page([examples.WAITING.game], None)),
}
NOT_MODIFIED = {
    "description": "The game is still at the version in `If-None-Match`.",
    "headers": headers("ETag"),
}
