"""The coach's routes for a game: advice and odds during play, and a review afterwards."""

from flask import Response

from kockapoker.api.blueprint import Args, Blueprint, uses_database
from kockapoker.api.features import feature
from kockapoker.api.limits import rate_limit
from kockapoker.api.moves import DicePreviewQuery
from kockapoker.api.schemas import fields
from kockapoker.documents.coach import AdviceJson, OddsJson, ReviewJson
from kockapoker.http.responses import conditional_response, json_response
from kockapoker.play import coach, queries
from kockapoker.play.errors import RequestCode
from kockapoker.play.service import Service
from kockapoker.rules.errors import Code
from kockapoker.rules.game import Game
from kockapoker.rules.moves import preview_dice

blp = Blueprint("Coach", __name__, description="Advice and odds during a game, and a review after it.")


class GameAdviceQuery(DicePreviewQuery):
    rolls_left = fields.integer(
        0, 2, "With `dice`: the rerolls left. The default is the number that the turn has left."
    )
    limit = fields.ADVICE_LIMIT


@blp.route("/v1/games/<game_id>/advice")
@blp.arguments(GameAdviceQuery, location="query")
@blp.response(200, AdviceJson, description="The moves.")
@blp.errors(Code.GAME_NOT_STARTED, Code.GAME_OVER, Code.WRONG_DICE_SOURCE)
@feature("coach")
@blp.reads_game
def get_game_advice(query: Args, service: Service, game: Game) -> Response:
    """Get advice for a game's current turn

    Ranks every move that the current player can make by its exact expected points. The coach never sees the
    seed.
    """
    game = preview_dice(game, query.get("dice"), query.get("rolls_left"))
    game.current_turn()  # Its errors take precedence over a 304.
    return conditional_response(game, lambda: coach.advise(service, game, query.get("limit")))


@blp.route("/v1/games/<game_id>/odds")
@blp.response(200, OddsJson, description="Each seat's chance.")
@blp.errors(RequestCode.NOT_AVAILABLE, Code.GAME_NOT_STARTED, Code.GAME_OVER)
@feature("coach")
@blp.reads_game
def get_odds(service: Service, game: Game) -> Response:
    """Get each seat's chance of winning

    The odds are exact if everybody plays the coach's best move from now on, and they include the dice on the
    table. They exist for every rule set without a bonus or a joker, during and after a game.
    """
    coach.check_odds(game)  # Its errors take precedence over a 304.
    return conditional_response(game, lambda: coach.odds_of(service, game))


@blp.route("/v1/games/<game_id>/review")
@blp.response(200, ReviewJson, description="Each player's luck and mistakes.")
@blp.errors(Code.GAME_NOT_FINISHED, Code.WRONG_DICE_SOURCE)
@feature("coach")
@rate_limit("reviews")
@uses_database
def get_review(service: Service, game_id: str) -> Response:
    """Review a finished game

    Splits each player's total into par, luck and mistakes, and compares each decision with the best move. The
    game must have used the server's dice.
    """
    return json_response(coach.review_game(service, queries.game(service.db, game_id)))
