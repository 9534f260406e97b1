"""Advice, odds and reviews for a stored game. The solver gets dice and sheets, but never the seed."""

from contextlib import suppress

from kockapoker.documents.coach import AdviceJson, OddsJson, PlayerReviewJson, ReviewJson
from kockapoker.play import queries
from kockapoker.play.errors import RequestCode
from kockapoker.play.service import Service
from kockapoker.rules.errors import ApiError, Code, Unavailable
from kockapoker.rules.game import SERVER, Game
from kockapoker.rules.text import _
from kockapoker.rules.turns import turns_of
from kockapoker.solver import advice, odds, review
from kockapoker.solver.distributions import has_distributions


def advise(service: Service, game: Game, limit: int | None) -> AdviceJson:
    turn, rules = game.current_turn(), game.rules
    sheet = game.seat(turn.seat).sheet
    position = advice.position_of(rules, sheet, turn.dice, rules.rolls_per_turn - turn.rolls)
    return advice.advise(service.value_tables.get(rules), position, limit)


def check_odds(game: Game) -> None:
    if not has_distributions(game.rules):
        detail = _(
            "There are no odds for rules with a bonus or a joker. Ask for advice, which gives the expected "
            "points under any rules."
        )
        raise ApiError(RequestCode.NOT_AVAILABLE, detail)
    game.check_playing_or_finished()


def odds_of(service: Service, game: Game) -> OddsJson:
    """Return each player's odds. The game must have passed `check_odds`."""
    return {"players": odds.odds(service.value_tables.distributions(game.rules), game)}


def review_game(service: Service, game: Game) -> ReviewJson:
    game.check_finished()
    if game.setup.dice_source != SERVER:
        detail = _(
            "A review needs every throw and the dice that were kept. Use a game in which the server throws "
            "the dice."
        )
        raise ApiError(Code.WRONG_DICE_SOURCE, detail)
    table = service.value_tables.get(game.rules)
    distributions = None
    if has_distributions(game.rules):
        with suppress(Unavailable):  # While they are being built, the review omits the odds.
            distributions = service.value_tables.distributions(game.rules)
    events = queries.history(service.db, game)
    turns = turns_of(events, game.rules)
    players: list[PlayerReviewJson] = [
        {
            "seat": seat.number,
            "total": game.total(seat),
            "percentile": odds.percentile(distributions, game.total(seat)) if distributions else None,
            **review.review(table, [turn for turn in turns if turn.seat == seat.number]),
        }
        for seat in game.seats
        if game.is_full(seat)
    ]
    return {
        "players": players,
        "odds": odds.odds_by_turn(distributions, game, events) if distributions else None,
    }
