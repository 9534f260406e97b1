"""Routes for a game as a whole: creating, listing, reading, starting and ending it."""

from flask import Response

from kockapoker.api.auth import game_command, issues_token
from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.features import check_enabled, feature
from kockapoker.api.limits import rate_limit
from kockapoker.api.moves import game_for_caller, move_response
from kockapoker.api.schemas import fields, pagination
from kockapoker.api.schemas.ruleset_fields import RulesInput, chosen_rules
from kockapoker.documents.games import CreatedGameJson, GameJson, GameListJson, TokensJson
from kockapoker.http.context import current_caller
from kockapoker.http.parsers.schemas import MISSING, Body, BoundedList, Parsed
from kockapoker.http.responses import (
    conditional_response,
    etag_headers,
    json_response,
    location_headers,
    replay_headers,
)
from kockapoker.play import creating, lists, moves, queries
from kockapoker.play.callers import Caller
from kockapoker.play.commands import Command
from kockapoker.play.errors import RequestCode
from kockapoker.play.idempotency import Retry
from kockapoker.play.players import ONE_ID_ONLY
from kockapoker.play.rematch import rematch
from kockapoker.play.service import Service
from kockapoker.rules import options
from kockapoker.rules.errors import Code, InvalidInput
from kockapoker.rules.game import BOTS, MAX_SEATS, PHYSICAL, PUBLIC, RANDOM, SERVER, UNLISTED
from kockapoker.rules.options import MAX_GRACE_SECONDS, MAX_TURN_SECONDS, MIN_FAIR_TURN_SECONDS
from kockapoker.rules.seating import SeatSpec
from kockapoker.rules.spelling import normalize, whole_number
from kockapoker.rules.text import InvalidValue, _
from kockapoker.store.apps import AppFields

blp = Blueprint("Games", __name__, description="Creating a game, reading it, and ending it.")


class _SeatInput(Body):
    name = fields.name("A person's name.")
    bot = fields.choice(BOTS, "A kind of bot.")
    player_id = fields.player_id("A registered player's id.")
    external_id = fields.external_id("An app's own id for a user.")


_SEAT = _SeatInput()
_SEAT_FIELDS = {
    "name": fields.NAME_SCHEMA,
    "bot": {"type": "string", "enum": list(BOTS)},
    "player_id": {"type": "string", "pattern": "^[0-9a-f]{24}$"},
    "external_id": fields.EXTERNAL_ID_SCHEMA,
}


def _seat_schema(title: str, *names: str) -> dict[str, object]:
    properties = {name: _SEAT_FIELDS[name] for name in names}
    return {"title": title, "type": "object", "properties": properties, "minProperties": 1}


# openapi-generator's Python client keeps only the fields of the first alternative, so that one has them
# all. Its TypeScript client merges the alternatives into one interface, so no field may be `required`.
_SEAT_OBJECTS = [
    _seat_schema("AnySeat", *_SEAT_FIELDS),
    _seat_schema("Person", "name"),
    _seat_schema("Bot", "bot"),
    _seat_schema("RegisteredPlayer", "player_id", "name"),
    _seat_schema("AppUser", "external_id", "name"),
]


def _read_seat(typed: object) -> SeatSpec:
    seat = _SEAT.load(typed if isinstance(typed, dict) else {"name": typed})
    if not seat or ("bot" in seat and len(seat) > 1):
        raise InvalidValue(_("Give a seat either a 'name' or a 'bot'. The server names the bots."))
    if "player_id" in seat and "external_id" in seat:
        raise InvalidValue(ONE_ID_ONLY)
    return SeatSpec(**seat)


def _read_first_seat(typed: object) -> int | str:
    if (number := whole_number(typed)) and 1 <= number <= MAX_SEATS:
        return number
    if isinstance(typed, str) and normalize(typed) == RANDOM:
        return RANDOM
    raise InvalidValue(_('Give a seat from 1 to {maximum}, or "random".', maximum=MAX_SEATS))


def _read_clock(typed: object) -> int:
    seconds = whole_number(typed)
    if seconds is None or not (seconds == 0 or MIN_FAIR_TURN_SECONDS <= seconds <= MAX_TURN_SECONDS):
        reason = _(
            "Give {minimum} to {maximum} seconds, or 0 to stop the clock.",
            minimum=MIN_FAIR_TURN_SECONDS,
            maximum=MAX_TURN_SECONDS,
        )
        raise InvalidValue(reason)
    return seconds


_FIRST_SEAT = Parsed(
    _read_first_seat,
    {
        "anyOf": [
            {"type": "integer", "minimum": 1, "maximum": MAX_SEATS},
            {"type": "string", "enum": [RANDOM]},
        ]
    },
    "The seat that plays first, or `random`. If it is empty, the next filled seat begins. The default is "
    "the lowest seat.",
)


_GRACE = "With a clock: the extra seconds for each seat's first turn, so that its player has time to arrive."


class GameChange(Body):
    turn_seconds = Parsed(
        _read_clock,
        {"type": "integer", "minimum": 0, "maximum": MAX_TURN_SECONDS},
        f"The seconds allowed for a turn, from {MIN_FAIR_TURN_SECONDS} up. 0 stops the clock.",
    )
    external_id = fields.text(0, 255, "With an app's key: the game's new `external_id`. `\"\"` clears it.")
    metadata = fields.metadata("With an app's key: all of the game's new `metadata`. `{}` clears it.")


class RematchInput(Body):
    first_seat = _FIRST_SEAT
    grace_seconds = fields.integer(0, MAX_GRACE_SECONDS, _GRACE, load_default=options.REMATCH_GRACE_SECONDS)


class NewGame(RulesInput):
    players = BoundedList(
        Parsed(
            _read_seat,
            {"oneOf": [fields.NAME_SCHEMA, {"anyOf": _SEAT_OBJECTS}]},
            "A guest's name, a `bot`, or a `player_id`: one of the app's players, or the token's owner. "
            "With an app's key, an `external_id` registers that user if necessary, and a name that is taken "
            "becomes `Anna (2)`. A player's `name` defaults to their own.",
        ),
        0,
        MAX_SEATS,
        "The seats, in playing order. The host token can move for all except registered players.",
        load_default=list,
    )
    open_seats = fields.integer(
        0, MAX_SEATS, "The number of seats that others can fill by joining.", load_default=0
    )
    dice_source = fields.choice(
        [SERVER, PHYSICAL],
        "With `physical`, the players throw real dice and the service keeps the score.",
        load_default=SERVER,
    )
    turn_seconds = fields.integer(
        1,
        MAX_TURN_SECONDS,
        "The seconds allowed for a turn, after which the server finishes it for the player. In a public game "
        f"it is at least {MIN_FAIR_TURN_SECONDS}, and defaults to a day.",
    )
    grace_seconds = fields.integer(0, MAX_GRACE_SECONDS, _GRACE, load_default=0)
    adjustable_clock = fields.boolean(
        "Whether the host may start, change and stop the clock. Not in a public game.", load_default=False
    )
    first_seat = _FIRST_SEAT
    visibility = fields.choice(
        [UNLISTED, PUBLIC],
        "A `public` game is listed, and can be joined without an invite code.",
        load_default=UNLISTED,
    )
    seed = fields.text(1, 100, "Makes a test game, whose dice follow from this text and can be forced.")
    rated = fields.boolean(
        "Whether the game counts for statistics and leaderboards. It does by default, and cannot with real "
        "dice, house rules or a `seed`. An app may rate a test game for its own players."
    )
    allow_rematch = fields.boolean("If false, only the host may ask for a rematch.", load_default=True)
    win_by_forfeit = fields.boolean(
        "Whether the game ends at once when one person is left, who otherwise may play on.",
        load_default=False,
    )
    seat_recovery = fields.boolean(
        "Whether anybody in the game may get a new token for a guest's seat. Not in a public game.",
        load_default=False,
    )
    token = fields.OWN_TOKEN
    external_id = fields.external_id(
        "With an app's key: the app's own id for the game, such as a chat channel's id."
    )
    metadata = fields.metadata(
        "With an app's key: up to 20 strings of the app's own, with keys of up to 40 characters."
    )


@blp.route("/v1/games", methods=["POST"])
@blp.arguments(NewGame)
@blp.response(201, CreatedGameJson, description="The game and its tokens.")
@blp.alt_response(
    200, schema=CreatedGameJson, description="The game that was already created with this `token`."
)
@blp.headers(response=["ETag"])
@blp.errors(RequestCode.TOKEN_REQUIRED, Code.NOT_ALLOWED)
@feature("new_games")
@rate_limit("games")
@blp.uses_database()
@issues_token
def create_game(body: Args, service: Service, caller: Caller, retry: Retry) -> Response:
    """Create a game

    The game starts at once unless it has open seats. Save its tokens, because they are never shown again. If
    you send your own `token`, it becomes the host token.
    """
    setup = options.new_setup(chosen_rules(body), body, may_rate_tests=bool(caller.app))
    if setup.visibility == PUBLIC:
        check_enabled("public_games")
    if any(seat.bot == "optimal" for seat in body["players"]):
        check_enabled("coach")
    if not caller.app:
        fields.reject_app_only_fields(body, "external_id", "metadata")
    app_fields = AppFields(body.get("external_id"), body.get("metadata", {}))
    spec = creating.GameSpec(
        setup, body["players"], body["open_seats"], app_fields, body.get("seed"), body.get("token")
    )
    outcome, secrets, is_new = creating.create(service, caller, spec, retry)
    game = outcome.game
    tokens = TokensJson(host=secrets.host, seats=secrets.seats)
    created: CreatedGameJson = {**game_for_caller(game), "tokens": tokens, "invite_code": secrets.invite_code}
    headers = etag_headers(game) | location_headers(f"/v1/games/{game.id}") | replay_headers(outcome.replayed)
    return json_response(created, 201 if is_new else 200, headers)


@blp.route("/v1/games")
@blp.arguments(pagination.GamesQuery, location="query")
@blp.response(200, GameListJson, description="A page of games.")
@feature("public_games")
@blp.uses_database()
def list_public_games(query: Args, service: Service) -> Response:
    """List the public games

    Returns the games that were created with `"visibility": "public"`, newest first.
    """
    page = lists.public_games(service.db, current_caller().app, *pagination.selection(query))
    return json_response(pagination.game_list(*page))


@blp.route("/v1/games/<game_id>")
@blp.response(200, GameJson, description="The game.")
@blp.not_modified()
@blp.uses_database()
def get_game(service: Service, game_id: str) -> Response:
    """Get a game

    Returns the whole game: its settings, every player's sheet, and the current turn with its dice and
    options.
    """
    game = queries.game(service.db, game_id)
    return conditional_response(game, lambda: game_for_caller(game))


@blp.route("/v1/games/<game_id>", methods=["PATCH"])
@blp.arguments(GameChange)
@blp.response(200, GameJson, description="The changed game.")
@blp.errors(Code.GAME_OVER, Code.HISTORY_FULL)
@blp.uses_database()
@game_command
def change_clock(body: Args, service: Service, command: Command) -> Response:
    """Set the clock, or an app's fields

    The host may start, change or stop the clock of a game that was created with `adjustable_clock`. The
    current turn then gets the full new time. An app's key may replace its own fields in any status.
    """
    if not body:
        raise InvalidInput({"turn_seconds": [MISSING]})
    return move_response(moves.update(service, command, **body))


@blp.route("/v1/games/<game_id>", methods=["DELETE"])
@blp.response(200, GameJson, description="The ended game, with its seed revealed.")
@blp.errors(Code.GAME_OVER)
@blp.uses_database()
@game_command
def abandon_game(service: Service, command: Command) -> Response:
    """Abandon a game

    Ends the game without a winner, unless every seat but one person's has resigned: that person wins by
    forfeit. Only the host may do this, and only an app's key may end a public game that is in play.
    """
    return move_response(moves.abandon(service, command))


@blp.route("/v1/games/<game_id>/start", methods=["POST"])
@blp.response(200, GameJson, description="The started game.")
@blp.errors(Code.GAME_OVER, Code.GAME_ALREADY_STARTED, Code.NO_PLAYERS)
@blp.uses_database()
@game_command
def start_game(service: Service, command: Command) -> Response:
    """Start a game early

    Drops the seats that are still open. Only the host may do this. A game starts by itself when its last seat
    is filled.
    """
    return move_response(moves.start(service, command))


@blp.route("/v1/games/<game_id>/rematch", methods=["POST"])
@blp.arguments(RematchInput, required=False)
@blp.response(201, GameJson, description="The new game.")
@blp.headers(response=["ETag", "Location", "Idempotency-Replayed"])
@blp.alt_response(
    200,
    schema=GameJson,
    description="The rematch that somebody has already requested.",
    headers={"ETag": "ETag", "Location": "Location"},
)
@blp.errors(Code.GAME_NOT_FINISHED, Code.NO_PLAYERS, Code.HISTORY_FULL)
@rate_limit("games")
@blp.uses_database()
@game_command
def rematch_game(body: Args, service: Service, command: Command) -> Response:
    """Start a rematch

    Creates a new game with the same settings, in which every token keeps its rights. Seats that resigned are
    left out if two people remain without them. A person declines by leaving or timing out before writing a
    box. If the rematch is abandoned, another request creates a new one.
    """
    outcome, is_new = rematch(service, command, **body)
    response = move_response(outcome, 201 if is_new else 200)
    response.headers.update(location_headers(f"/v1/games/{outcome.game.id}"))
    return response
