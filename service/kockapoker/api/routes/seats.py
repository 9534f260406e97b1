"""The seats of a game: joining, leaving and resigning."""

from typing import Any

from flask import Response, request

from kockapoker.api import examples, fields, inputs, shapes
from kockapoker.api.answers import about, located, moved, respond, tagged
from kockapoker.api.context import CLIENT, parts, service
from kockapoker.api.documenting import NOT_MODIFIED, Answer, Token
from kockapoker.api.fields import Input
from kockapoker.api.operation import Blueprint, Body
from kockapoker.api.routes.game_answers import move_answer
from kockapoker.api.shapes import Shape
from kockapoker.api.views import game_view, player_views
from kockapoker.play import lobby, moves, queries
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.text import _

blueprint = Blueprint("Seats", __name__, "Who sits at a game's table.")


class JoinInput(Input):
    invite_code = fields.matching(
        "[ -~]{1,64}",
        _("Give the invite code as the host got it, such as ABCDE-12345."),
        "From the host. Case and hyphens make no difference. A public game needs none.",
    )
    name = fields.name("A guest needs one. A registered player may leave it out.")
    token = fields.own_token()


class GamePlayerList(Shape):
    players = shapes.many(shapes.GamePlayer, "In seat order.")


class JoinedSeat(Shape):
    seat = shapes.whole("Your seat's number.")
    token = shapes.text("The seat's token. Null for a registered player, whose own token moves.", null=True)
    game = shapes.part(shapes.Game, "The game, with you in it.")


_PLAYERS = examples.game(examples.WRITTEN)["players"]
_JOINED = {"seat": 2, "token": examples.TOKEN, "game": examples.game(examples.STARTED)}


@blueprint.operation(
    "GET /v1/games/<game_id>/players",
    "listSeats",
    {200: Answer("The seats.", GamePlayerList, {"players": _PLAYERS}, headers=["ETag"]), 304: NOT_MODIFIED},
)
def list_seats(game_id: str) -> Response:
    """List a game's seats"""
    game = queries.game(service().db, game_id)
    return about(game, {"players": player_views(game)})


@blueprint.operation(
    "POST /v1/games/<game_id>/players",
    "joinGame",
    {
        200: Answer(
            "The seat that this token holds already.", JoinedSeat, _JOINED, headers=["ETag", "Location"]
        ),
        201: Answer("The seat that you took.", JoinedSeat, _JOINED, headers=["ETag", "Location"]),
    },
    body=Body(JoinInput, {"as a guest": {"invite_code": "ABCDE-12345", "name": "Béla"}}, required=False),
    refusals=[Code.WRONG_INVITE_CODE, Code.GAME_OVER, Code.GAME_FULL, Code.NAME_TAKEN],
    token=Token.OPTIONAL,
)
def join_game(game_id: str, body: dict[str, Any]) -> Response:
    """Join a game

    Takes the lowest free seat: as a registered player with a player token, else as a guest.
    """
    limits, client, has_code = parts().limits, request.environ[CLIENT], "invite_code" in body
    if has_code:
        limits.check("wrong_invites", client)
    try:
        game, seat, token, is_new = lobby.join(service(), game_id, inputs.bearer(), **body)
    except ApiError as refusal:
        if has_code and refusal.code == Code.WRONG_INVITE_CODE:
            limits.spend("wrong_invites", client)
        raise
    headers = tagged(game) | located(f"/v1/games/{game.id}/players/{seat}")
    return respond({"seat": seat, "token": token, "game": game_view(game)}, 201 if is_new else 200, headers)


@blueprint.operation(
    "GET /v1/games/<game_id>/players/<count:seat>",
    "getSeat",
    {200: Answer("The seat.", shapes.GamePlayer, _PLAYERS[0], headers=["ETag"]), 304: NOT_MODIFIED},
)
def get_seat(game_id: str, seat: int) -> Response:
    """Read one seat"""
    game = queries.game(service().db, game_id)
    return about(game, player_views(game)[game.seats.index(game.seat(seat))])


@blueprint.operation(
    "DELETE /v1/games/<game_id>/players/<count:seat>",
    "leaveGame",
    move_answer("The game without that seat.", examples.RESIGNED),
    refusals=[Code.GAME_OVER, Code.CANNOT_RESIGN],
    token=Token.MOVE,
)
def leave_game(game_id: str, seat: int) -> Response:
    """Leave or resign

    Before the start this frees the seat, and the host may free any. Afterwards it resigns: the seat keeps
    its sheet, is skipped and cannot win. With no person left, the game is abandoned.
    """
    return moved(moves.leave(service(), inputs.order(game_id), seat))
