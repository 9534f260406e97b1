"""Throwing the dice, and reading the turns."""

from typing import Any

from flask import Response

from kockapoker.api import examples, fields, inputs, pages, shapes
from kockapoker.api.answers import about, moved
from kockapoker.api.context import service
from kockapoker.api.documenting import NOT_MODIFIED, Answer, Token
from kockapoker.api.fields import Input
from kockapoker.api.operation import Blueprint, Body
from kockapoker.api.routes.game_answers import move_answer
from kockapoker.api.shapes import Shape
from kockapoker.play import moves, queries
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.moves import RollSpec
from kockapoker.rules.text import _
from kockapoker.rules.turns import turns_of

blueprint = Blueprint("Turns", __name__, "Throwing the dice, and what was thrown.")


class ThrowInput(Input):
    keep = fields.faces("For a reroll: the faces that stay. `[]` rerolls all five.")
    hold = fields.hold("For a reroll, instead of `keep`: which of the five dice stay.")
    salt = fields.matching(
        "[ -~]{0,64}",
        _("Give up to 64 printable ASCII characters."),
        "Goes into the throw. With a fresh random one, not even the operator can foresee it.",
    )
    dice = fields.throw("With physical dice: the five faces now on the table.")


class TurnsQuery(pages.PageQuery):
    cursor = pages.cursor(int)


class Roll(Shape):
    dice = shapes.dice("The dice after this throw.")
    hold = shapes.hold()
    salt = shapes.text("Empty unless the player sent one.")


class Turn(Shape):
    number = shapes.whole("Counts the turns of all seats, from 1.")
    round = shapes.whole("From 1.")
    seat = shapes.whole("Whose turn it is, or was.")
    rolls = shapes.many(Roll, "Oldest first.")
    dice = shapes.dice("The dice as they were written, or as they lie now.", null=True)
    category = shapes.text("Null until the turn is written.", null=True)
    points = shapes.whole("Null until the turn is written.", null=True)
    timed_out = shapes.flag("The clock finished this turn.")


class TurnList(Shape):
    turns = shapes.many(Turn, "Oldest first, the current one included.")
    next_cursor = shapes.next_cursor()


_TURNS = examples.plain(turns_of(examples.WRITTEN.events))
_ONE_TURN = {200: Answer("The turn.", Turn, _TURNS[0], headers=["ETag"]), 304: NOT_MODIFIED}


@blueprint.operation(
    "POST /v1/games/<game_id>/turns/current/rolls",
    "throwDice",
    move_answer("The game, with the dice on the table.", examples.THROWN),
    body=Body(
        ThrowInput,
        {
            "first throw": {},
            "reroll by faces": {"keep": [2, 2]},
            "reroll by places": {"hold": [True, True, False, False, False]},
            "real dice": {"dice": "22316"},
        },
        required=False,
    ),
    refusals=[
        Code.GAME_NOT_STARTED,
        Code.GAME_OVER,
        Code.NOT_YOUR_TURN,
        Code.NO_ROLLS_LEFT,
        Code.NOT_ROLLED,
        Code.KEEP_REQUIRED,
        Code.DICE_NOT_ON_TABLE,
        Code.NOTHING_TO_ROLL,
        Code.WRONG_DICE_SOURCE,
    ],
    token=Token.MOVE,
)
def throw_dice(game_id: str, body: dict[str, Any]) -> Response:
    """Throw or reroll

    The first throw needs no body. A reroll must say what stays, so a first throw sent twice cannot spend it.
    Kept dice stay in their places; of equal faces, the leftmost stay.
    """
    return moved(moves.roll(service(), inputs.order(game_id), RollSpec(**body)))


@blueprint.operation(
    "GET /v1/games/<game_id>/turns",
    "listTurns",
    {
        200: Answer("A page of turns.", TurnList, {"turns": _TURNS, "next_cursor": None}, headers=["ETag"]),
        304: NOT_MODIFIED,
    },
    query=TurnsQuery,
)
def list_turns(game_id: str, query: dict[str, Any]) -> Response:
    """List a game's turns"""
    game = queries.game(service().db, game_id)
    turns = queries.turns(service().db, game)
    [start] = query.get("cursor", [0])
    end = start + query["limit"]
    return about(
        game, {"turns": turns[start:end], "next_cursor": pages.write_cursor([end] if turns[end:] else None)}
    )


@blueprint.operation(
    "GET /v1/games/<game_id>/turns/current",
    "getCurrentTurn",
    _ONE_TURN,
    refusals=[Code.GAME_NOT_STARTED, Code.GAME_OVER],
)
def get_current_turn(game_id: str) -> Response:
    """Read the current turn"""
    game = queries.game(service().db, game_id)
    number = game.current_turn().number
    return about(game, queries.turns(service().db, game)[number - 1])


@blueprint.operation("GET /v1/games/<game_id>/turns/<count:number>", "getTurn", _ONE_TURN)
def get_turn(game_id: str, number: int) -> Response:
    """Read one turn"""
    game = queries.game(service().db, game_id)
    turns = queries.turns(service().db, game)
    if not 1 <= number <= len(turns):
        raise ApiError(
            Code.NOT_FOUND, _("This game has had {count} turns, counted from 1.", count=len(turns))
        )
    return about(game, turns[number - 1])
