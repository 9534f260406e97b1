"""A game as a whole: creating, listing, reading, starting and ending it."""

from typing import Any

from flask import Response
from marshmallow import fields as marshmallow

from kockapoker.api import examples, fields, inputs, shapes
from kockapoker.api.answers import about, located, moved, respond, tagged
from kockapoker.api.context import service
from kockapoker.api.documenting import NOT_MODIFIED, Answer, Token
from kockapoker.api.fields import Input, Read, Several
from kockapoker.api.operation import Blueprint, Body
from kockapoker.api.routes.game_answers import GAME_PAGE, GamesQuery, game_answer, game_page, move_answer
from kockapoker.api.ruleset_choice import RulesInput, chosen_rules
from kockapoker.api.shapes import Shape
from kockapoker.api.views import game_view
from kockapoker.play import lists, lobby, moves, queries
from kockapoker.play.rematch import rematch
from kockapoker.rules.errors import Code
from kockapoker.rules.game import BOTS, MOST_SEATS, PHYSICAL, PUBLIC, SERVER, UNLISTED, Setup
from kockapoker.rules.seating import SeatSpec
from kockapoker.rules.text import InvalidValue, _

blueprint = Blueprint("Games", __name__, "Creating a game, reading it, and ending it.")

_A_WEEK = 604_800


class _SeatInput(Input):
    name = fields.name("A person's name.")
    bot = fields.choice(BOTS, "A kind of bot.")


_SEAT = _SeatInput()
_SEAT_SHAPE = {
    "anyOf": [
        fields.NAME_SHAPE,
        {
            "title": "Person",
            "type": "object",
            "properties": {"name": fields.NAME_SHAPE},
            "required": ["name"],
        },
        {
            "title": "Bot",
            "type": "object",
            "properties": {"bot": {"type": "string", "enum": list(BOTS)}},
            "required": ["bot"],
        },
    ]
}


def _read_seat(typed: object) -> SeatSpec:
    seat = _SEAT.load(typed if isinstance(typed, dict) else {"name": typed})
    if len(seat) != 1:
        raise InvalidValue(_("Give a seat either a name or a bot. The server names the bots."))
    return SeatSpec(**seat)


class NewGame(RulesInput):
    players = Several(
        Read(_read_seat, _SEAT_SHAPE, "A name, or a bot."),
        0,
        MOST_SEATS,
        "The seats, in throwing order. The host token moves for all of them.",
        load_default=list,
    )
    open_seats = fields.whole(0, MOST_SEATS, "Seats that others fill by joining.", load_default=0)
    dice_source = fields.choice(
        [SERVER, PHYSICAL], "`physical`: real dice, and the service keeps the sheet.", load_default=SERVER
    )
    turn_seconds = fields.whole(1, _A_WEEK, "After this long, the server finishes a turn.")
    visibility = fields.choice(
        [UNLISTED, PUBLIC], "`public`: listed, and open without the invite code.", load_default=UNLISTED
    )


class Tokens(Shape):
    host = shapes.text("Moves for every seat created with the game; starts and abandons it.")
    seats = shapes.many(marshmallow.String(allow_none=True), "One for each of `players`; null for a bot.")


class CreatedGame(shapes.Game):
    tokens = shapes.part(Tokens, "Shown this once.")
    invite_code = shapes.text("Shown this once. Null without open seats.", null=True)


_SECRETS = {"tokens": {"host": examples.TOKEN, "seats": ["7b02" * 10, "c55d" * 10]}, "invite_code": None}


@blueprint.operation(
    "POST /v1/games",
    "createGame",
    {
        201: Answer(
            "The game and its tokens.",
            CreatedGame,
            examples.game(examples.STARTED) | _SECRETS,
            headers=["ETag", "Location"],
        )
    },
    body=Body(
        NewGame,
        {
            "one device": {"players": ["Anna", "Béla"]},
            "against a bot": {"players": ["Anna", {"bot": "optimal"}]},
            "several devices": {"players": ["Anna"], "open_seats": 2, "turn_seconds": 120},
            "real dice": {"players": ["Anna", "Béla"], "dice_source": "physical"},
        },
    ),
    allowance="games",
)
def create_game(body: dict[str, Any]) -> Response:
    """Create a game

    It starts at once unless it has open seats. Keep the tokens: they are never shown again.
    """
    setup = Setup(chosen_rules(body), body["dice_source"], body.get("turn_seconds"), body["visibility"])
    game, host, seats, invite_code = lobby.create(service(), setup, body["players"], body["open_seats"])
    secrets = {"tokens": {"host": host, "seats": seats}, "invite_code": invite_code}
    return respond(game_view(game) | secrets, 201, tagged(game) | located(f"/v1/games/{game.id}"))


@blueprint.operation("GET /v1/games", "listPublicGames", GAME_PAGE, query=GamesQuery)
def list_public_games(query: dict[str, Any]) -> Response:
    """List the public games"""
    found = lists.public_games(service().db, query.get("status"), query.get("cursor"), query["limit"])
    return respond(game_page(*found))


@blueprint.operation(
    "GET /v1/games/<game_id>", "getGame", {200: game_answer("The game.", examples.THROWN), 304: NOT_MODIFIED}
)
def get_game(game_id: str) -> Response:
    """Read a game"""
    game = queries.game(service().db, game_id)
    return about(game, game_view(game))


@blueprint.operation(
    "DELETE /v1/games/<game_id>",
    "abandonGame",
    move_answer("The abandoned game, with its seed revealed.", examples.ABANDONED),
    refusals=[Code.GAME_OVER],
    token=Token.MOVE,
)
def abandon_game(game_id: str) -> Response:
    """Abandon a game

    For the host. Nothing is erased.
    """
    return moved(moves.abandon(service(), inputs.order(game_id)))


@blueprint.operation(
    "POST /v1/games/<game_id>/start",
    "startGame",
    move_answer("The started game.", examples.STARTED),
    refusals=[Code.GAME_OVER, Code.GAME_ALREADY_STARTED, Code.NO_PLAYERS],
    token=Token.MOVE,
)
def start_game(game_id: str) -> Response:
    """Start without the missing players

    For the host. It drops the seats that are still open. A game starts by itself when its last seat fills.
    """
    return moved(moves.start(service(), inputs.order(game_id)))


@blueprint.operation(
    "POST /v1/games/<game_id>/rematch",
    "rematchGame",
    {
        200: game_answer("The rematch that somebody has asked for already.", examples.THROWN, "Location"),
        201: game_answer("The new game.", examples.STARTED, "Location", "Idempotency-Replayed"),
    },
    refusals=[Code.GAME_NOT_FINISHED, Code.NO_PLAYERS],
    token=Token.MOVE,
    allowance="games",
)
def rematch_game(game_id: str) -> Response:
    """Play again

    A new game with the same settings, and the seats that didn't resign. Every token keeps its rights there.
    """
    outcome, is_new = rematch(service(), inputs.order(game_id))
    response = moved(outcome)
    response.status_code = 201 if is_new else 200
    response.headers.update(located(f"/v1/games/{outcome.game.id}"))
    return response
