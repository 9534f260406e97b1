"""A game's sheet: writing a box, reading it all, taking a slip back."""

from typing import Any

from flask import Response

from kockapoker.api import examples, fields, inputs, shapes
from kockapoker.api.answers import about, moved
from kockapoker.api.context import service
from kockapoker.api.documenting import NOT_MODIFIED, Answer, Token
from kockapoker.api.fields import Input
from kockapoker.api.operation import Blueprint, Body
from kockapoker.api.routes.game_answers import move_answer
from kockapoker.api.shapes import Shape
from kockapoker.api.views import scores_view
from kockapoker.play import moves, queries
from kockapoker.rules.errors import Code

blueprint = Blueprint("Scores", __name__, "A game's sheet. The server works out all points.")


class WriteInput(Input):
    category = fields.category("The box, under any of its names.", required=True)
    dice = fields.throw("With physical dice: replaces what is on the table, and counts as no throw.")


class Column(shapes.Standing):
    seat = shapes.whole("The seat's number.")
    name = shapes.text("The player's name.")
    sheet = shapes.sheet()


class Scores(Shape):
    players = shapes.many(Column, "In seat order.")
    winners = shapes.seat_numbers("The seats ranked first, once the game is finished.")


@blueprint.operation(
    "POST /v1/games/<game_id>/scores",
    "writeScore",
    move_answer("The game, at the next person's turn.", examples.WRITTEN),
    body=Body(
        WriteInput, {"a box": {"category": "twos"}, "real dice": {"category": "twos", "dice": "22316"}}
    ),
    refusals=[
        Code.GAME_NOT_STARTED,
        Code.GAME_OVER,
        Code.NOT_YOUR_TURN,
        Code.NOT_ROLLED,
        Code.BOX_FILLED,
        Code.BOX_NOT_ALLOWED,
        Code.WRONG_DICE_SOURCE,
    ],
    token=Token.MOVE,
)
def write_score(game_id: str, body: dict[str, Any]) -> Response:
    """Write the turn into a box

    Dice that don't fit the box write a 0. Bots that come next have moved by the time of the answer.
    """
    return moved(moves.score(service(), inputs.order(game_id), body["category"], body.get("dice")))


@blueprint.operation(
    "GET /v1/games/<game_id>/scores",
    "getScores",
    {
        200: Answer(
            "The sheet.", Scores, examples.plain(scores_view(examples.WRITTEN.game)), headers=["ETag"]
        ),
        304: NOT_MODIFIED,
    },
)
def get_scores(game_id: str) -> Response:
    """Read the sheet"""
    game = queries.game(service().db, game_id)
    return about(game, scores_view(game))


@blueprint.operation(
    "DELETE /v1/games/<game_id>/scores/<count:turn_number>",
    "undoScore",
    move_answer("The game, with that turn to play afresh.", examples.REAL_DICE),
    refusals=[Code.GAME_NOT_STARTED, Code.GAME_OVER, Code.CANNOT_UNDO],
    token=Token.MOVE,
)
def undo_score(game_id: str, turn_number: int) -> Response:
    """Take back the latest written turn

    With physical dice only, by the host or that seat, even if the turn ended the game.
    """
    return moved(moves.undo(service(), inputs.order(game_id), turn_number))
