"""The answers that several resources share: a game, and a page of games."""

from collections.abc import Sequence
from typing import Any

from kockapoker.api import examples, fields, pages, shapes
from kockapoker.api.documenting import Answer
from kockapoker.api.views import summary_view
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game, Status


class GamesQuery(pages.PageQuery):
    status = fields.choice([status.value for status in Status], "Only games that stand so.")
    cursor = pages.cursor(str, str)


def game_answer(description: str, example: Change, *headers: str) -> Answer:
    return Answer(description, shapes.Game, examples.game(example), headers=["ETag", *headers])


def move_answer(description: str, example: Change) -> dict[int, Answer]:
    return {200: game_answer(description, example, "Idempotency-Replayed")}


def game_page(found: Sequence[Game], place: tuple[str, str] | None) -> dict[str, Any]:
    return {"games": [summary_view(game) for game in found], "next_cursor": pages.write_cursor(place)}


GAME_PAGE = {
    200: Answer("A page of games.", shapes.GameList, examples.plain(game_page([examples.WAITING.game], None)))
}
