"""The coach in a game: the best move and the odds, and afterwards its luck and mistakes."""

from flask import Response

from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.limits.views import rate_limit
from kockapoker.api.responses import conditional_response, json_response
from kockapoker.api.routes.advice import Advice, Move
from kockapoker.api.routes.turns import DicePreviewQuery
from kockapoker.api.schemas import fields, responses
from kockapoker.play import coach, queries
from kockapoker.play.service import Service
from kockapoker.rules.errors import Code
from kockapoker.rules.moves import preview_dice

blp = Blueprint("Coach", __name__, description="Advice and odds during a game, and a review after it.")


class GameAdviceQuery(DicePreviewQuery):
    rolls_left = fields.integer(0, 2, "With `dice`: the rerolls left. Unless given, those that the turn has.")


class Decision(responses.Base):
    turn = responses.integer("The turn's number.")
    dice = responses.dice("What was on the table.")
    played = responses.nested(Move, "What the player did.")
    best = responses.nested(Move, "What the coach would have done.")
    loss = responses.number("The expected points that it cost.")


class PlayerReview(responses.Base):
    seat = responses.integer("The seat's number.")
    total = responses.integer("Equals `par + luck - mistakes`.")
    percentile = responses.number(
        "The share, 0 to 100, of the coach's own games that end below this total. Null when `odds` is.",
        null=True,
    )
    par = responses.number("The expected total at the start.")
    luck = responses.number("What the throws did to the expected total.")
    mistakes = responses.number("The losses of all decisions.")
    decisions = responses.list_of(Decision, "In order.")


class TurnOdds(responses.Base):
    turn = responses.integer("The turn just written; 0 for the start.")
    win = responses.mapping(responses.number("From 0 to 1."), "The chance of first place, by seat number.")


class Review(responses.Base):
    players = responses.list_of(PlayerReview, "Resigned seats are left out.")
    odds = responses.list_of(
        TurnOdds, "In order. Null outside Kockapóker, and while their table is being built.", null=True
    )


class PlayerOdds(responses.Base):
    seat = responses.integer("The seat's number.")
    expected_total = responses.number("The mean final total. A resigned seat's stays as it is.")
    win = responses.number("The chance of first place, alone or shared, from 0 to 1.")


class Odds(responses.Base):
    players = responses.list_of(PlayerOdds, "In seat order.")


@blp.route("/v1/games/<game_id>/advice")
@blp.arguments(GameAdviceQuery, location="query")
@blp.response(200, Advice, description="The moves.")
@blp.not_modified()
@blp.errors(Code.GAME_NOT_STARTED, Code.GAME_OVER, Code.WRONG_DICE_SOURCE)
@blp.uses_database()
def get_game_advice(query: Args, service: Service, game_id: str) -> Response:
    """Weigh every move of the current turn

    It never looks at the seed.
    """
    game = preview_dice(queries.game(service.db, game_id), query.get("dice"), query.get("rolls_left"))
    game.current_turn()  # its errors come before a 304
    return conditional_response(game, lambda: coach.advise(service, game))


@blp.route("/v1/games/<game_id>/odds")
@blp.response(200, Odds, description="Each seat's chance.")
@blp.not_modified()
@blp.errors(Code.NOT_AVAILABLE, Code.GAME_NOT_STARTED, Code.GAME_OVER)
@blp.uses_database()
def get_odds(service: Service, game_id: str) -> Response:
    """Get each seat's chance of winning

    Exact, if from here on everybody plays the coach's first move. It counts the dice on the table.
    For Kockapóker with any house rules, in play or finished.
    """
    game = queries.game(service.db, game_id)
    coach.check_odds(game)  # its errors come before a 304
    return conditional_response(game, lambda: coach.odds_of(service, game))


@blp.route("/v1/games/<game_id>/review")
@blp.response(200, Review, description="Each player's luck and mistakes.")
@blp.errors(Code.GAME_NOT_FINISHED, Code.WRONG_DICE_SOURCE)
@rate_limit("reviews")
@blp.uses_database()
def get_review(service: Service, game_id: str) -> Response:
    """Split each total into par, luck and mistakes

    For a finished game with the server's dice.
    """
    return json_response(coach.review_game(service, queries.game(service.db, game_id)))
