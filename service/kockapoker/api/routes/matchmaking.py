"""The route for finding opponents."""

from flask import Response

from kockapoker.api.auth import issues_token
from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.features import check_enabled, feature
from kockapoker.api.limits import rate_limit
from kockapoker.api.moves import joined_response
from kockapoker.api.schemas import fields
from kockapoker.api.schemas.ruleset_fields import RulesInput, chosen_rules
from kockapoker.documents.seats import JoinedSeatJson
from kockapoker.play import matchmaking
from kockapoker.play.callers import Caller
from kockapoker.play.errors import RequestCode
from kockapoker.play.idempotency import Retry
from kockapoker.play.lobby import JoinSpec
from kockapoker.play.matchmaking import MatchSpec
from kockapoker.play.service import Service
from kockapoker.rules.errors import Code
from kockapoker.rules.game import BOTS
from kockapoker.rules.options import MAX_TURN_SECONDS, MIN_FAIR_TURN_SECONDS

blp = Blueprint("Matchmaking", __name__, description="Finding opponents who want the same game.")


class MatchInput(RulesInput):
    name = fields.name("The name to play under. A guest needs one.")
    token = fields.OWN_TOKEN
    player_id = fields.player_id("With an app's key: one of its players.")
    external_id = fields.external_id("With an app's key, instead of `player_id`: its own id for the user.")
    seats = fields.integer(2, 6, "The number of players.", load_default=2)
    turn_seconds = fields.integer(
        MIN_FAIR_TURN_SECONDS, MAX_TURN_SECONDS, "The seconds allowed for a turn.", load_default=60
    )
    pool = fields.text(
        0,
        64,
        "Only callers with the same pool meet. Only an app sees it, as its game's `external_id`.",
        load_default="",
    )
    wait_seconds = fields.integer(
        1, 3600, "How long you wait for other players. It plays no part in matching.", load_default=120
    )
    fill_with = fields.choice(
        BOTS, "The bot that fills open seats after the wait. Without one, you leave your seat."
    )


@blp.route("/v1/matchmaking", methods=["POST"])
@blp.arguments(MatchInput, required=False)
@blp.response(201, JoinedSeatJson, description="Your seat.")
@blp.alt_response(200, schema=JoinedSeatJson, description="The seat that you already have.")
@blp.headers(response=["ETag"])
@blp.errors(RequestCode.TOKEN_REQUIRED, Code.NOT_ALLOWED)
@feature("public_games", app_players_too=True)
@feature("new_games", app_players_too=True)
@rate_limit("games")
@issues_token
def find_match(body: Args, service: Service, caller: Caller, retry: Retry) -> Response:
    """Find opponents

    Seats you in the waiting game with the same settings, or creates one. An app's users meet only each other.
    """
    if body.get("fill_with") == "optimal":
        check_enabled("coach")
    spec = MatchSpec(
        chosen_rules(body),
        body["seats"],
        body["turn_seconds"],
        body["pool"],
        body.get("fill_with"),
        body["wait_seconds"],
    )
    who = JoinSpec(*map(body.get, JoinSpec._fields))
    return joined_response(matchmaking.find_match(service, caller, spec, who, retry))
