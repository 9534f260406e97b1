"""Routes for a game's score sheet: scoring a turn, reading the sheet, and fixing mistakes."""

from flask import Response

from kockapoker.api.auth import game_command
from kockapoker.api.blueprint import Args, Blueprint, group_commit
from kockapoker.api.moves import FormatQuery, game_for_caller, move_response, pop_mover
from kockapoker.api.schemas import fields
from kockapoker.documents.games import GameJson
from kockapoker.documents.sheets import ScoresJson, serialize_scores
from kockapoker.http.parsers.schemas import MISSING, Body
from kockapoker.http.responses import conditional_response, json_response
from kockapoker.play import moves
from kockapoker.play.commands import Command
from kockapoker.play.service import Service
from kockapoker.rules.entries import Entry
from kockapoker.rules.errors import Code, InvalidInput
from kockapoker.rules.game import Game

blp = Blueprint("Scores", __name__, description="A game's score sheet. The server calculates all points.")


_POINTS = fields.integer(
    0,
    1000,
    "With physical dice: the points to write without giving the dice, or 0 to cross the box out. If there "
    "are dice too, they must pay this.",
)


class WriteInput(Body):
    category = fields.category(
        f"The box, by its id or any of its names. {fields.CATEGORY_IDS}",
        required=True,
    )
    dice = fields.dice(
        "With physical dice: the five faces to score. They replace the current dice without using a throw."
    )
    points = _POINTS
    seat = fields.SEAT
    player_external_id = fields.PLAYER_EXTERNAL_ID


class Correction(Body):
    dice = fields.dice("The five faces that were really thrown. They are required without `points`.")
    points = _POINTS
    category = fields.category(
        f"That turn's own box or, without `in_order`, an empty one. {fields.CATEGORY_IDS}", required=True
    )


class CorrectionQuery(fields.Query):
    dry_run = fields.boolean("If true, returns the game as the correction would leave it, and saves nothing.")


@blp.route("/v1/games/<game_id>/scores", methods=["POST"])
@blp.arguments(FormatQuery, location="query")
@blp.arguments(WriteInput)
@blp.response(200, GameJson, description="The game, at the next person's turn.")
@blp.errors(Code.GAME_NOT_STARTED, Code.GAME_OVER, Code.NOT_YOUR_TURN, Code.NOT_ROLLED)
@blp.errors(Code.BOX_FILLED, Code.BOX_NOT_ALLOWED, Code.WRONG_DICE_SOURCE, Code.REPEATED_MOVE)
@group_commit
@game_command
def write_score(query: Args, body: Args, service: Service, command: Command) -> Response:
    """Write the current turn into a box

    Scores the dice on the table in a game, and ends the turn. Dice that don't match the box score 0. Any bots
    that come next have moved before the response is sent.
    """
    mover = pop_mover(body)
    return move_response(moves.score(service, command, Entry(**body), mover), 200, query.get("format"))


@blp.route("/v1/games/<game_id>/scores")
@blp.response(200, ScoresJson, description="The sheet.")
@blp.reads_game
def get_scores(service: Service, game: Game) -> Response:
    """Get a game's score sheet

    Returns the boxes written so far, with each player's total and rank. It changes nothing.
    """
    return conditional_response(game, lambda: serialize_scores(game_for_caller(game)))


@blp.route("/v1/games/<game_id>/scores/<count:turn_number>", methods=["DELETE"])
@blp.response(200, GameJson, description="The game, with that turn to be played again.")
@blp.errors(Code.GAME_NOT_STARTED, Code.GAME_OVER, Code.CANNOT_UNDO, Code.HISTORY_FULL)
@game_command
def undo_score(service: Service, command: Command, turn_number: int) -> Response:
    """Undo the latest written turn

    The host or that turn's seat may do this in a game with physical dice, even if the turn ended the game.
    """
    return move_response(moves.undo(service, command, turn_number))


@blp.route("/v1/games/<game_id>/scores/<count:turn_number>", methods=["PUT"])
@blp.arguments(CorrectionQuery, location="query")
@blp.arguments(Correction)
@blp.response(200, GameJson, description="The game, with that turn corrected.")
@blp.errors(Code.GAME_NOT_STARTED, Code.GAME_OVER, Code.CANNOT_UNDO, Code.HISTORY_FULL)
@blp.errors(Code.BOX_FILLED, Code.BOX_NOT_ALLOWED, Code.WRONG_DICE_SOURCE)
@game_command
def correct_score(query: Args, body: Args, service: Service, command: Command, turn_number: int) -> Response:
    """Correct any written turn

    The host or that turn's seat may do this in a game with physical dice, even after the end. Later turns
    keep their dice and boxes. If one of them would become illegal, the error names it.
    """
    if not body.keys() & {"dice", "points"}:
        raise InvalidInput("dice", MISSING)
    if query.get("dry_run"):  # The response has no ETag, since its version does not exist.
        trial = command._replace(idempotency=None, is_dry_run=True)
        return json_response(game_for_caller(moves.correct(service, trial, turn_number, Entry(**body)).game))
    return move_response(moves.correct(service, command, turn_number, Entry(**body)))
