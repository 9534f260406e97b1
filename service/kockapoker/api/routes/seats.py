"""Routes for the seats of a game: joining, leaving and resigning."""

from flask import Response

from kockapoker.api.auth import game_command, issues_token, token_required
from kockapoker.api.blueprint import Args, Blueprint, uses_database
from kockapoker.api.moves import game_for_caller, joined_response, move_response
from kockapoker.api.schemas import fields
from kockapoker.documents.games import GameJson, GamePlayerJson
from kockapoker.documents.seats import (
    GamePlayerListJson,
    InviteJson,
    JoinedSeatJson,
    RecoveredSeatJson,
    RightsJson,
)
from kockapoker.http.context import current_request, state
from kockapoker.http.parsers.schemas import Body
from kockapoker.http.responses import conditional_response, etag_headers, json_response, replay_headers
from kockapoker.play import access, invites, lobby, moves, queries, recovery
from kockapoker.play.callers import Caller
from kockapoker.play.commands import Command
from kockapoker.play.errors import RequestCode
from kockapoker.play.idempotency import Retry
from kockapoker.play.lobby import JoinSpec
from kockapoker.play.service import Service
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.game import Game
from kockapoker.rules.text import _

blp = Blueprint("Seats", __name__, description="The players of a game: joining, leaving and resigning.")


class JoinInput(Body):
    invite_code = fields.matching(
        "[ -~]{1,64}",
        _("Give the invite code as the host got it, such as ABCDE-12345."),
        "The code from the host. Case and hyphens are ignored. A public game needs none.",
    )
    name = fields.name(
        "The name to play under. It is required for a guest, and optional for a registered player."
    )
    token = fields.OWN_TOKEN
    player_id = fields.player_id("With an app's key: one of its players, who needs no invite code.")
    external_id = fields.external_id(
        "With an app's key, instead of `player_id`: its own id for the user, who is registered if necessary."
    )


class GuestChange(Body):
    name = fields.name("The guest's new name.", required=True)


@blp.route("/v1/games/<game_id>/me")
@blp.response(
    200,
    RightsJson,
    description="The token's rights in this game.",
    example={"seats": [1, 2], "is_host": True},
)
@uses_database
@token_required
def get_own_seats(service: Service, game_id: str, caller: Caller) -> Response:
    """Get a token's rights in a game

    Returns the seats that the bearer token can move for, and whether it is the host's.
    """
    rights = access.rights_in(queries.for_change(service.db, game_id), caller)
    return json_response(RightsJson(seats=sorted(rights.seats), is_host=rights.is_host))


@blp.route("/v1/games/<game_id>/players")
@blp.response(200, GamePlayerListJson, description="The seats.")
@blp.reads_game
def list_seats(service: Service, game: Game) -> Response:
    """List a game's players

    Returns every filled seat, with its name, sheet, total and rank.
    """
    return conditional_response(game, lambda: GamePlayerListJson(players=game_for_caller(game)["players"]))


@blp.route("/v1/games/<game_id>/players", methods=["POST"])
@blp.arguments(JoinInput, required=False)
@blp.response(201, JoinedSeatJson, description="The seat that you took.")
@blp.headers(response=["ETag"])
@blp.alt_response(200, schema=JoinedSeatJson, description="The seat that this token already holds.")
@blp.errors(RequestCode.TOKEN_REQUIRED, Code.NOT_ALLOWED)
@blp.errors(RequestCode.WRONG_INVITE_CODE, Code.GAME_OVER, Code.GAME_FULL, Code.NAME_TAKEN, Code.HISTORY_FULL)
@issues_token
def join_game(body: Args, service: Service, game_id: str, caller: Caller, retry: Retry) -> Response:
    """Join a game

    Takes the lowest open seat. With a player's token you join as that player, and otherwise as a guest.
    During play, the host token can add a latecomer, if it moves for every person and the game is unlisted.
    """
    limits, info = state().rate_limits, current_request()
    invite_code = body.pop("invite_code", None)
    try:
        joined = lobby.join(service, caller, game_id, JoinSpec(**body), invite_code, retry)
    except ApiError as error:
        # Only wrong codes are limited, since an address may be shared. A code is too long to guess.
        if invite_code and error.code == RequestCode.WRONG_INVITE_CODE:
            limits.check("wrong_invites", info)
            limits.charge("wrong_invites", info)
        raise
    return joined_response(joined)


@blp.route("/v1/invites/<code>")
@blp.response(200, InviteJson, description="The game.", example={"game_id": "6f1c2a9e04b7d3358ac1e072"})
@uses_database
def find_invite(service: Service, code: str) -> Response:
    """Find a game by its invite code

    Returns the id of the waiting game that has this code, so that the code is all that a player has to be
    told. Wrong codes are rate-limited.
    """
    limits, info = state().rate_limits, current_request()
    limits.check("wrong_invites", info)  # Here a guess could hit any game, so even a right one is refused.
    try:
        return json_response(InviteJson(game_id=invites.find_game_id(service.db, code)))
    except ApiError as error:
        if error.code == Code.NOT_FOUND:
            limits.charge("wrong_invites", info)
        raise


@blp.route("/v1/games/<game_id>/players/<count:seat>")
@blp.response(200, GamePlayerJson, description="The seat.")
@blp.reads_game
def get_seat(service: Service, game: Game, seat: int) -> Response:
    """Get one player of a game

    Returns the name, sheet, total and rank of one seat.
    """
    index = game.seats.index(game.seat(seat))
    return conditional_response(game, lambda: game_for_caller(game)["players"][index])


@blp.route("/v1/games/<game_id>/players/<count:seat>", methods=["PATCH"])
@blp.arguments(GuestChange)
@blp.response(200, GameJson, description="The game, with the new name.")
@blp.errors(Code.NAME_TAKEN, Code.HISTORY_FULL)
@game_command
def rename_guest(body: Args, service: Service, command: Command, seat: int) -> Response:
    """Rename a guest

    Whoever moves for the seat may do this, in any status. The new name replaces the old one in this game's
    earlier events too, so it both fixes a typo and lets a guest take their name back.
    """
    return move_response(moves.rename(service, command, seat, body["name"]))


@blp.route("/v1/games/<game_id>/players/<count:seat>/token", methods=["POST"])
@blp.response(200, RecoveredSeatJson, description="The token.", example={"seat": 2, "token": "3e9a" * 10})
@blp.errors(Code.HISTORY_FULL)
@game_command
def recover_seat(service: Service, command: Command, seat: int) -> Response:
    """Get a new token for a guest's seat

    In a game with `seat_recovery`, the host or anybody with a seat may do this: to hand the seat back, to
    play for it, or to resign it. The seat's first token keeps working, and so does the latest recovered one.
    """
    outcome, token = recovery.recover_seat(service, command, seat)
    headers = etag_headers(outcome.game) | replay_headers(outcome.replayed)
    return json_response(RecoveredSeatJson(seat=seat, token=token), 200, headers)


@blp.route("/v1/games/<game_id>/players/<count:seat>", methods=["DELETE"])
@blp.response(200, GameJson, description="The game without that seat.")
@blp.errors(Code.GAME_OVER, Code.CANNOT_RESIGN, Code.HISTORY_FULL)
@game_command
def leave_game(service: Service, command: Command, seat: int) -> Response:
    """Leave or resign

    Before the start this frees the seat, and the host may free any seat. After the start it resigns the seat,
    which keeps its sheet, is skipped and cannot win. If every other seat has resigned already, the game ends
    and this seat wins by forfeit. Leaving a rematch with an empty sheet declines it.
    """
    return move_response(moves.leave(service, command, seat))
