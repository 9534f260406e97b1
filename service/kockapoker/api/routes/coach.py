"""The coach's routes for a game: advice and odds during play, and a review afterwards."""

from flask import Response

from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.features import feature
from kockapoker.api.limits import rate_limit
from kockapoker.api.routes.advice import LIMIT, Advice, Move, only_best
from kockapoker.api.routes.turns import DicePreviewQuery
from kockapoker.api.schemas import fields, responses
from kockapoker.http.responses import conditional_response, json_response
from kockapoker.play import coach, queries
from kockapoker.play.errors import RequestCode
from kockapoker.play.service import Service
from kockapoker.rules.errors import Code
from kockapoker.rules.moves import preview_dice

blp = Blueprint("Coach", __name__, description="Advice and odds during a game, and a review after it.")


class GameAdviceQuery(DicePreviewQuery):
    rolls_left = fields.integer(
        0, 2, "With `dice`: the rerolls left. The default is the number that the turn has left."
    )
    limit = LIMIT


class Decision(responses.Base):
    turn = responses.integer("The turn's number.")
    dice = responses.dice("The dice on the table.")
    played = responses.nested(Move, "What the player did.")
    best = responses.nested(Move, "What the coach would have done.")
    loss = responses.number("The expected points that the decision lost.")


class PlayerReview(responses.Base):
    seat = responses.integer("The seat's number.")
    total = responses.integer("Equals `par + luck - mistakes`.")
    percentile = responses.number(
        "The percentage of the coach's own games that end below this total. It is null if `odds` is null.",
        null=True,
    )
    par = responses.number("The expected total at the start.")
    luck = responses.number("The sum of the changes that the throws made to the expected total.")
    mistakes = responses.number("The sum of the losses of all decisions.")
    decisions = responses.list_of(Decision, "The player's decisions, in order.")


class TurnOdds(responses.Base):
    turn = responses.integer("The turn just written, or 0 for the start of the game.")
    win = responses.mapping(responses.number("From 0 to 1."), "The chance of first place, by seat number.")


class Review(responses.Base):
    players = responses.list_of(PlayerReview, "The players whose sheets are full.")
    odds = responses.list_of(
        TurnOdds,
        "The odds after each turn. It is null with a bonus or a joker, and while their table is being built.",
        null=True,
    )


class PlayerOdds(responses.Base):
    seat = responses.integer("The seat's number.")
    expected_total = responses.number(
        "The expected final total. After a resignation or a forfeit it is the current total."
    )
    win = responses.number("The chance of first place, alone or shared, from 0 to 1.")


class Odds(responses.Base):
    players = responses.list_of(PlayerOdds, "The players, in seat order.")


@blp.route("/v1/games/<game_id>/advice")
@blp.arguments(GameAdviceQuery, location="query")
@blp.response(200, Advice, description="The moves.")
@blp.not_modified()
@blp.errors(Code.GAME_NOT_STARTED, Code.GAME_OVER, Code.WRONG_DICE_SOURCE)
@feature("coach")
@blp.uses_database()
def get_game_advice(query: Args, service: Service, game_id: str) -> Response:
    """Get advice for a game's current turn

    Ranks every move that the current player can make by its exact expected points. The coach never sees the
    seed.
    """
    game = preview_dice(queries.game(service.db, game_id), query.get("dice"), query.get("rolls_left"))
    game.current_turn()  # Its errors take precedence over a 304.
    return conditional_response(game, lambda: only_best(coach.advise(service, game), query.get("limit")))


@blp.route("/v1/games/<game_id>/odds")
@blp.response(200, Odds, description="Each seat's chance.")
@blp.not_modified()
@blp.errors(RequestCode.NOT_AVAILABLE, Code.GAME_NOT_STARTED, Code.GAME_OVER)
@feature("coach")
@blp.uses_database()
def get_odds(service: Service, game_id: str) -> Response:
    """Get each seat's chance of winning

    The odds are exact if everybody plays the coach's best move from now on, and they include the dice on the
    table. They exist for every rule set without a bonus or a joker, during and after a game.
    """
    game = queries.game(service.db, game_id)
    coach.check_odds(game)  # Its errors take precedence over a 304.
    return conditional_response(game, lambda: coach.odds_of(service, game))


@blp.route("/v1/games/<game_id>/review")
@blp.response(200, Review, description="Each player's luck and mistakes.")
@blp.errors(Code.GAME_NOT_FINISHED, Code.WRONG_DICE_SOURCE)
@feature("coach")
@rate_limit("reviews")
@blp.uses_database()
def get_review(service: Service, game_id: str) -> Response:
    """Review a finished game

    Splits each player's total into par, luck and mistakes, and compares each decision with the best move. The
    game must have used the server's dice.
    """
    return json_response(coach.review_game(service, queries.game(service.db, game_id)))
