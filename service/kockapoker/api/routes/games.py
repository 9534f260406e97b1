"""Routes for a game as a whole: creating, listing, reading, starting and ending it."""

from flask import Response

from kockapoker.api.auth import game_command, issues_token
from kockapoker.api.blueprint import Args, Blueprint, uses_database
from kockapoker.api.features import check_enabled, feature
from kockapoker.api.limits import rate_limit
from kockapoker.api.moves import game_for_caller, move_response
from kockapoker.api.schemas import fields, pagination
from kockapoker.api.schemas.games import GameChange, NewGame, RematchInput
from kockapoker.api.schemas.ruleset_fields import chosen_rules
from kockapoker.documents.games import CreatedGameJson, GameJson, GameListJson, TokensJson
from kockapoker.http.context import current_caller
from kockapoker.http.parsers.schemas import MISSING
from kockapoker.http.responses import (
    conditional_response,
    etag_headers,
    json_response,
    location_headers,
    replay_headers,
)
from kockapoker.play import creating, lists, moves
from kockapoker.play.callers import Caller
from kockapoker.play.commands import Command
from kockapoker.play.errors import RequestCode
from kockapoker.play.idempotency import Retry
from kockapoker.play.rematch import rematch
from kockapoker.play.service import Service
from kockapoker.rules import options
from kockapoker.rules.errors import Code, InvalidInput
from kockapoker.rules.game import PUBLIC, Game
from kockapoker.store.apps import AppFields

blp = Blueprint("Games", __name__, description="Creating a game, reading it, and ending it.")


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
@uses_database
def list_public_games(query: Args, service: Service) -> Response:
    """List the public games

    Returns the games that were created with `"visibility": "public"`, newest first.
    """
    page = lists.public_games(service.db, current_caller().app, pagination.selection(query))
    return json_response(pagination.game_list(*page))


@blp.route("/v1/games/<game_id>")
@blp.response(200, GameJson, description="The game.")
@blp.reads_game
def get_game(service: Service, game: Game) -> Response:
    """Get a game

    Returns the whole game: its settings, every player's sheet, and the current turn with its dice and
    options.
    """
    return conditional_response(game, lambda: game_for_caller(game))


@blp.route("/v1/games/<game_id>", methods=["PATCH"])
@blp.arguments(GameChange)
@blp.response(200, GameJson, description="The changed game.")
@blp.errors(Code.GAME_OVER, Code.HISTORY_FULL)
@game_command
def change_clock(body: Args, service: Service, command: Command) -> Response:
    """Set the clock, or an app's fields

    The host may start, change or stop the clock of a game that was created with `adjustable_clock`. The
    current turn then gets the full new time. An app's key may replace its own fields in any status.
    """
    if not body:
        raise InvalidInput("turn_seconds", MISSING)
    return move_response(moves.update(service, command, **body))


@blp.route("/v1/games/<game_id>", methods=["DELETE"])
@blp.response(200, GameJson, description="The ended game, with its seed revealed.")
@blp.errors(Code.GAME_OVER)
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
