"""A game as a whole: creating, listing, reading, starting and ending it."""

from flask import Response
from marshmallow import fields as marshmallow

from kockapoker.api.auth import game_command
from kockapoker.api.blueprint import Args, Blueprint, rate_limit
from kockapoker.api.responses import conditional_response, etag, json_response, location, move_response
from kockapoker.api.schemas import fields, pagination, responses
from kockapoker.api.schemas.rulesets import RulesInput, chosen_rules
from kockapoker.api.serializers import serialize_game
from kockapoker.play import lists, lobby, moves, queries
from kockapoker.play.commands import Command
from kockapoker.play.rematch import rematch
from kockapoker.play.service import Service
from kockapoker.rules.errors import Code
from kockapoker.rules.game import BOTS, MOST_SEATS, PHYSICAL, PUBLIC, SERVER, UNLISTED, Setup
from kockapoker.rules.seating import SeatSpec
from kockapoker.rules.text import InvalidValue, _

blp = Blueprint("Games", __name__, description="Creating a game, reading it, and ending it.")

_A_WEEK = 604_800


class _SeatInput(fields.Body):
    name = fields.name("A person's name.")
    bot = fields.choice(BOTS, "A kind of bot.")


_SEAT = _SeatInput()
_PERSON = {
    "title": "Person",
    "type": "object",
    "properties": {"name": fields.NAME_SCHEMA},
    "required": ["name"],
}
_BOT_KIND = {"type": "string", "enum": list(BOTS)}
_BOT = {"title": "Bot", "type": "object", "properties": {"bot": _BOT_KIND}, "required": ["bot"]}


def _read_seat(typed: object) -> SeatSpec:
    seat = _SEAT.load(typed if isinstance(typed, dict) else {"name": typed})
    if len(seat) != 1:
        raise InvalidValue(_("Give a seat either a name or a bot. The server names the bots."))
    return SeatSpec(**seat)


class NewGame(RulesInput):
    players = fields.BoundedList(
        fields.Parsed(_read_seat, {"anyOf": [fields.NAME_SCHEMA, _PERSON, _BOT]}, "A name, or a bot."),
        0,
        MOST_SEATS,
        "The seats, in throwing order. The host token moves for all of them.",
        load_default=list,
    )
    open_seats = fields.integer(0, MOST_SEATS, "Seats that others fill by joining.", load_default=0)
    dice_source = fields.choice(
        [SERVER, PHYSICAL], "`physical`: real dice, and the service keeps the sheet.", load_default=SERVER
    )
    turn_seconds = fields.integer(1, _A_WEEK, "After this long, the server finishes a turn.")
    visibility = fields.choice(
        [UNLISTED, PUBLIC], "`public`: listed, and open without the invite code.", load_default=UNLISTED
    )


class Tokens(responses.Base):
    host = responses.text("Moves for every seat created with the game; starts and abandons it.")
    seats = responses.list_of(
        marshmallow.String(allow_none=True), "One for each of `players`; null for a bot."
    )


class CreatedGame(responses.Game):
    tokens = responses.nested(Tokens, "Shown this once.")
    invite_code = responses.text("Shown this once. Null without open seats.", null=True)


@blp.route("/v1/games", methods=["POST"])
@blp.arguments(NewGame)
@blp.response(201, CreatedGame, description="The game and its tokens.")
@blp.headers(response=["ETag", "Location"])
@rate_limit("games")
@blp.uses_database()
def create_game(body: Args, service: Service) -> Response:
    """Create a game

    It starts at once unless it has open seats. Keep the tokens: they are never shown again.
    """
    setup = Setup(chosen_rules(body), body["dice_source"], body.get("turn_seconds"), body["visibility"])
    game, host, seats, invite_code = lobby.create(service, setup, body["players"], body["open_seats"])
    secrets = {"tokens": {"host": host, "seats": seats}, "invite_code": invite_code}
    return json_response(serialize_game(game) | secrets, 201, etag(game) | location(f"/v1/games/{game.id}"))


@blp.route("/v1/games")
@blp.arguments(pagination.GamesQuery, location="query")
@blp.response(200, responses.GameList, description="A page of games.")
@blp.uses_database()
def list_public_games(query: Args, service: Service) -> Response:
    """List the public games"""
    found = lists.public_games(service.db, query.get("status"), query.get("cursor"), query["limit"])
    return json_response(pagination.serialize_page(*found))


@blp.route("/v1/games/<game_id>")
@blp.response(200, responses.Game, description="The game.")
@blp.not_modified()
@blp.uses_database()
def get_game(service: Service, game_id: str) -> Response:
    """Read a game"""
    game = queries.game(service.db, game_id)
    return conditional_response(game, serialize_game(game))


@blp.route("/v1/games/<game_id>", methods=["DELETE"])
@blp.response(200, responses.Game, description="The abandoned game, with its seed revealed.")
@blp.errors(Code.GAME_OVER)
@blp.uses_database()
@game_command
def abandon_game(service: Service, command: Command) -> Response:
    """Abandon a game

    For the host. Nothing is erased.
    """
    return move_response(moves.abandon(service, command))


@blp.route("/v1/games/<game_id>/start", methods=["POST"])
@blp.response(200, responses.Game, description="The started game.")
@blp.errors(Code.GAME_OVER, Code.GAME_ALREADY_STARTED, Code.NO_PLAYERS)
@blp.uses_database()
@game_command
def start_game(service: Service, command: Command) -> Response:
    """Start without the missing players

    For the host. It drops the seats that are still open. A game starts by itself when its last seat fills.
    """
    return move_response(moves.start(service, command))


@blp.route("/v1/games/<game_id>/rematch", methods=["POST"])
@blp.response(201, responses.Game, description="The new game.")
@blp.headers(response=["ETag", "Location", "Idempotency-Replayed"])
@blp.alt_response(
    200,
    schema=responses.Game,
    description="The rematch that somebody has asked for already.",
    headers={"ETag": "ETag", "Location": "Location"},
)
@blp.errors(Code.GAME_NOT_FINISHED, Code.NO_PLAYERS)
@rate_limit("games")
@blp.uses_database()
@game_command
def rematch_game(service: Service, command: Command) -> Response:
    """Play again

    A new game with the same settings, and the seats that didn't resign. Every token keeps its rights there.
    """
    outcome, is_new = rematch(service, command)
    response = move_response(outcome, 201 if is_new else 200)
    response.headers.update(location(f"/v1/games/{outcome.game.id}"))
    return response
