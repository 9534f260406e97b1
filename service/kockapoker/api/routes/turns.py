"""Routes for rolling the dice and reading a game's turns."""

from typing import Any

from flask import Response

from kockapoker.api.auth import game_command
from kockapoker.api.blueprint import Args, Blueprint, group_commit
from kockapoker.api.moves import DicePreviewQuery, FormatQuery, move_response, pop_mover
from kockapoker.api.schemas import fields, pagination
from kockapoker.documents.games import GameJson
from kockapoker.documents.turns import TurnJson, TurnListJson, serialize_turn
from kockapoker.http.parsers.schemas import Body
from kockapoker.http.responses import conditional_response
from kockapoker.play import moves, queries
from kockapoker.play.access import Mover
from kockapoker.play.commands import Command
from kockapoker.play.service import Service
from kockapoker.rules.categories import LABELS
from kockapoker.rules.errors import Code
from kockapoker.rules.game import MAX_SEATS, Game
from kockapoker.rules.moves import RollSpec, preview_dice
from kockapoker.rules.text import _

blp = Blueprint("Turns", __name__, description="Throwing the dice, and what was thrown.")


class ThrowInput(Body):
    keep = fields.faces("For a reroll: the faces to keep. `[]` rerolls all five dice.")
    hold = fields.hold("For a reroll, instead of `keep`: whether to keep each of the five dice.")
    salt = fields.matching(
        "[ -~]{0,64}",
        _("Give up to 64 printable ASCII characters."),
        "Text that is mixed into the throw. With a new random salt, not even the operator can predict the "
        "dice.",
    )
    dice = fields.dice(
        "With physical dice: the five faces now on the table. In a test game: the faces to force."
    )
    seat = fields.SEAT
    player_external_id = fields.PLAYER_EXTERNAL_ID

    def load(self, data: Any, **options: Any) -> tuple[RollSpec, Mover]:
        body = super().load(data, **options) if data else {}  # A first roll has no body.
        mover = pop_mover(body)
        return RollSpec(**body), mover


class Autoplay(Body):
    turns = fields.integer(
        1, MAX_SEATS * len(LABELS), "How many turns of people to play. The default is the rest of the game."
    )


class TurnsQuery(pagination.PageQuery):
    cursor = pagination.cursor(int)


@blp.route("/v1/games/<game_id>/turns/current/rolls", methods=["POST"])
@blp.doc(operationId="throwDice")
@blp.arguments(FormatQuery, location="query")
@blp.arguments(ThrowInput, required=False)
@blp.response(200, GameJson, description="The game, with the dice on the table.")
@blp.errors(Code.GAME_NOT_STARTED, Code.GAME_OVER, Code.NOT_YOUR_TURN, Code.NO_ROLLS_LEFT, Code.NOT_ROLLED)
@blp.errors(Code.KEEP_REQUIRED, Code.DICE_NOT_ON_TABLE, Code.NOTHING_TO_ROLL, Code.WRONG_DICE_SOURCE)
@group_commit
@game_command
def roll_dice(query: Args, body: tuple[RollSpec, Mover], service: Service, command: Command) -> Response:
    """Throw or reroll the dice

    The first throw of a turn needs no body. A reroll must say which dice to keep, so a first throw that is
    sent twice cannot use it up. Kept dice stay in their positions. Among equal faces, the leftmost are kept.
    """
    return move_response(moves.roll(service, command, *body), 200, query.get("format"))


@blp.route("/v1/games/<game_id>/autoplay", methods=["POST"])
@blp.arguments(Autoplay, required=False)
@blp.response(200, GameJson, description="The game after those turns.")
@blp.errors(Code.GAME_NOT_STARTED, Code.GAME_OVER)
@game_command
def autoplay_game(body: Args, service: Service, command: Command) -> Response:
    """Skip ahead in a test game

    Plays people's turns as the `greedy` bot would, in one change with the usual events. Only the host of a
    test game may do this, and in an app's game only its key.
    """
    return move_response(moves.autoplay(service, command, body.get("turns")))


@blp.route("/v1/games/<game_id>/turns")
@blp.arguments(TurnsQuery, location="query")
@blp.response(200, TurnListJson, description="A page of turns.")
@blp.reads_game
def list_turns(query: Args, service: Service, game: Game) -> Response:
    """List a game's turns

    Returns every turn so far, with its throws and its score.
    """
    [start] = query.get("cursor", [0])

    def page() -> TurnListJson:
        turns, end = queries.turns(service.db, game), start + query["limit"]
        cursor = pagination.encode_cursor([end] if turns[end:] else None)
        return {"turns": [serialize_turn(game, turn) for turn in turns[start:end]], "next_cursor": cursor}

    return conditional_response(game, page)


@blp.route("/v1/games/<game_id>/turns/current")
@blp.arguments(DicePreviewQuery, location="query")
@blp.response(200, TurnJson, description="The turn.")
@blp.errors(Code.GAME_NOT_STARTED, Code.GAME_OVER, Code.WRONG_DICE_SOURCE)
@blp.reads_game
def get_current_turn(query: Args, service: Service, game: Game) -> Response:
    """Get the current turn

    Returns the turn in progress, with its throws so far and the boxes that may be written.
    """
    game = preview_dice(game, query.get("dice"))
    number = game.current_turn().number
    return conditional_response(game, lambda: serialize_turn(game, queries.turn(service.db, game, number)))


@blp.route("/v1/games/<game_id>/turns/<count:number>")
@blp.response(200, TurnJson, description="The turn.")
@blp.reads_game
def get_turn(service: Service, game: Game, number: int) -> Response:
    """Get a turn by its number

    Returns one past or current turn, with its throws and its score.
    """
    if not 1 <= number <= (game.turn.number if game.turn else sum(len(seat.sheet) for seat in game.seats)):
        # The turn may not exist, and a 404 takes precedence over a 304.
        queries.turn(service.db, game, number)
    return conditional_response(game, lambda: serialize_turn(game, queries.turn(service.db, game, number)))
