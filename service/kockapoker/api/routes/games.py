"""A game as a whole: creating, listing, reading, starting and ending it."""

from flask import Response
from marshmallow import fields as marshmallow

from kockapoker.api.app_fields import game_for_caller, move_response
from kockapoker.api.auth import calling_app, game_command, idempotent_request, token_optional
from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.features import check_enabled, feature
from kockapoker.api.limits.views import rate_limit, report_stored_bytes
from kockapoker.api.responses import conditional_response, etag, json_response, location
from kockapoker.api.schemas import fields, pagination, responses
from kockapoker.api.schemas.rulesets import RulesInput, chosen_rules
from kockapoker.play import creating, lists, moves, queries
from kockapoker.play.commands import Command
from kockapoker.play.rematch import rematch
from kockapoker.play.service import Service
from kockapoker.rules.errors import Code
from kockapoker.rules.game import BOTS, MAX_SEATS, PHYSICAL, PUBLIC, RANDOM, SERVER, UNLISTED, Setup
from kockapoker.rules.seating import SeatSpec
from kockapoker.rules.spelling import normalize, whole_number
from kockapoker.rules.text import InvalidValue, _
from kockapoker.store.apps import AppFields

blp = Blueprint("Games", __name__, description="Creating a game, reading it, and ending it.")

_A_WEEK = 604_800
_SHORTEST_NEW_TURN = 10  # or a host could take a guest's turn away


class _SeatInput(fields.Body):
    name = fields.name("A person's name.")
    bot = fields.choice(BOTS, "A kind of bot.")
    player_id = fields.player_id("A registered player's id.")


_SEAT = _SeatInput()
_PERSON = {
    "title": "Person",
    "type": "object",
    "properties": {"name": fields.NAME_SCHEMA},
    "required": ["name"],
}
_BOT_KIND = {"type": "string", "enum": list(BOTS)}
_BOT = {"title": "Bot", "type": "object", "properties": {"bot": _BOT_KIND}, "required": ["bot"]}
_PLAYER = {
    "title": "RegisteredPlayer",
    "description": "An app's own player, or the token's. Without a `name` they sit under their own.",
    "type": "object",
    "properties": {"player_id": {"type": "string", "pattern": "^[0-9a-f]{24}$"}, "name": fields.NAME_SCHEMA},
    "required": ["player_id"],
}


def _read_seat(typed: object) -> SeatSpec:
    seat = _SEAT.load(typed if isinstance(typed, dict) else {"name": typed})
    if not seat or ("bot" in seat and len(seat) > 1):
        raise InvalidValue(_("Give a seat either a name or a bot. The server names the bots."))
    return SeatSpec(**seat)


def _read_first_seat(typed: object) -> int | str:
    if (number := whole_number(typed)) and 1 <= number <= MAX_SEATS:
        return number
    if isinstance(typed, str) and normalize(typed) == RANDOM:
        return RANDOM
    raise InvalidValue(_('Give a seat from 1 to {maximum}, or "random".', maximum=MAX_SEATS))


def _read_clock(typed: object) -> int:
    seconds = whole_number(typed)
    if seconds is None or not (seconds == 0 or _SHORTEST_NEW_TURN <= seconds <= _A_WEEK):
        reason = _(
            "Give {minimum} to {maximum} seconds, or 0 to stop the clock.",
            minimum=_SHORTEST_NEW_TURN,
            maximum=_A_WEEK,
        )
        raise InvalidValue(reason)
    return seconds


_FIRST_SEAT = fields.Parsed(
    _read_first_seat,
    {
        "anyOf": [
            {"type": "integer", "minimum": 1, "maximum": MAX_SEATS},
            {"type": "string", "enum": [RANDOM]},
        ]
    },
    "Who begins: a seat, or the next filled one; or `random`. Unless given, the lowest seat.",
)


class GameChange(fields.Body):
    turn_seconds = fields.Parsed(
        _read_clock,
        {"type": "integer", "minimum": 0, "maximum": _A_WEEK},
        f"From {_SHORTEST_NEW_TURN} up; or 0, which stops the clock.",
        required=True,
    )


class RematchInput(fields.Body):
    first_seat = _FIRST_SEAT
    clock_waits = fields.boolean(
        "With an adjustable clock: round 1 has no deadlines, unless the host sets it."
    )


class NewGame(RulesInput):
    players = fields.BoundedList(
        fields.Parsed(
            _read_seat,
            {"anyOf": [fields.NAME_SCHEMA, _PERSON, _BOT, _PLAYER]},
            "A name, a bot, or a registered player.",
        ),
        0,
        MAX_SEATS,
        "The seats, in throwing order. The host token moves for all but registered players.",
        load_default=list,
    )
    open_seats = fields.integer(0, MAX_SEATS, "Seats that others fill by joining.", load_default=0)
    dice_source = fields.choice(
        [SERVER, PHYSICAL], "`physical`: real dice, and the service keeps the sheet.", load_default=SERVER
    )
    turn_seconds = fields.integer(1, _A_WEEK, "After this long, the server finishes a turn.")
    adjustable_clock = fields.boolean("Lets the host start, change and stop the clock.", load_default=False)
    first_seat = _FIRST_SEAT
    visibility = fields.choice(
        [UNLISTED, PUBLIC], "`public`: listed, and open without the invite code.", load_default=UNLISTED
    )
    token = fields.OWN_TOKEN
    external_id = fields.external_id("With an app's key: an id of its own, such as a chat channel's.")
    metadata = fields.metadata(
        "With an app's key: up to 20 texts of its own, under keys of up to 40 characters."
    )


class Tokens(responses.Base):
    host = responses.text("Moves for every seat created with the game; starts and abandons it.")
    seats = responses.list_of(
        marshmallow.String(allow_none=True),
        "One for each of `players`; null for a bot or a registered player.",
    )


class CreatedGame(responses.Game):
    tokens = responses.nested(Tokens, "Shown this once.")
    invite_code = responses.text("Shown this once. Null without open seats.", null=True)


@blp.route("/v1/games", methods=["POST"])
@blp.arguments(NewGame)
@blp.response(201, CreatedGame, description="The game and its tokens.")
@blp.alt_response(200, schema=CreatedGame, description="The game that this `token` has created already.")
@blp.headers(request=["Idempotency-Key"], response=["ETag", "Location", "Idempotency-Replayed"])
@blp.errors(Code.TOKEN_REQUIRED, Code.NOT_ALLOWED, Code.IDEMPOTENCY_KEY_REUSED)
@feature("new_games")
@rate_limit("games")
@blp.uses_database()
@token_optional
def create_game(body: Args, service: Service, token: str | None) -> Response:
    """Create a game

    It starts at once unless it has open seats. Keep the tokens: they are never shown again.
    To make a retry safe, send a `token` of your own, which becomes the host's; or, with an app's key, an
    `Idempotency-Key`.
    """
    setup = Setup(
        chosen_rules(body),
        body["dice_source"],
        body.get("turn_seconds"),
        body["visibility"],
        body["adjustable_clock"],
        body.get("first_seat"),
    )
    if setup.visibility == PUBLIC:
        check_enabled("public_games")
    if not calling_app():
        fields.reject_app_only_fields(body, "external_id", "metadata")
    labels = AppFields(body.get("external_id"), body.get("metadata", {}))
    spec = creating.GameSpec(setup, body["players"], body["open_seats"], labels)
    outcome, secrets, is_new = creating.create(service, spec, token, idempotent_request(body.get("token")))
    game = outcome.game
    report_stored_bytes(outcome.stored_bytes)
    shown = {"tokens": {"host": secrets.host, "seats": secrets.seats}, "invite_code": secrets.invite_code}
    headers = etag(game) | location(f"/v1/games/{game.id}")
    if not is_new and calling_app():
        headers["Idempotency-Replayed"] = "true"
    return json_response(game_for_caller(game) | shown, 201 if is_new or calling_app() else 200, headers)


@blp.route("/v1/games")
@blp.arguments(pagination.GamesQuery, location="query")
@blp.response(200, responses.GameList, description="A page of games.")
@feature("public_games")
@blp.uses_database()
def list_public_games(query: Args, service: Service) -> Response:
    """List the public games"""
    found = lists.public_games(service.db, query.get("status"), query.get("cursor"), query["limit"])
    return json_response(pagination.serialize_page(service.db, calling_app(), *found))


@blp.route("/v1/games/<game_id>")
@blp.response(200, responses.Game, description="The game.")
@blp.not_modified()
@blp.uses_database()
def get_game(service: Service, game_id: str) -> Response:
    """Read a game"""
    game = queries.game(service.db, game_id)
    return conditional_response(game, lambda: game_for_caller(game))


@blp.route("/v1/games/<game_id>", methods=["PATCH"])
@blp.arguments(GameChange)
@blp.response(200, responses.Game, description="The game, whose current turn has the full new time.")
@blp.errors(Code.GAME_OVER, Code.HISTORY_FULL)
@blp.uses_database()
@game_command
def change_clock(body: Args, service: Service, command: Command) -> Response:
    """Start, change or stop the clock

    For the host of a game that was created with `adjustable_clock`.
    """
    return move_response(moves.change_clock(service, command, body["turn_seconds"] or None))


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
@blp.arguments(RematchInput, required=False)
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
def rematch_game(body: Args, service: Service, command: Command) -> Response:
    """Play again

    A new game with the same settings, and the seats that didn't resign. Every token keeps its rights there.
    """
    outcome, is_new = rematch(service, command, **body)
    response = move_response(outcome, 201 if is_new else 200)
    response.headers.update(location(f"/v1/games/{outcome.game.id}"))
    return response
