"""Registered players, their statistics and the leaderboard."""

from flask import Response
from marshmallow import fields as marshmallow

from kockapoker.api.app_fields import player_for_caller
from kockapoker.api.auth import calling_app, idempotent_request, token_optional, token_required
from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.features import feature
from kockapoker.api.limits.views import rate_limit, report_stored_bytes
from kockapoker.api.live.turn_poll import turn_response
from kockapoker.api.responses import json_response, location
from kockapoker.api.schemas import fields, pagination, responses
from kockapoker.api.schemas.rulesets import RULESET
from kockapoker.play import idempotency, lists, players
from kockapoker.play.service import Service
from kockapoker.rules.errors import Code, InvalidInput
from kockapoker.rules.text import _
from kockapoker.store.players import Player as StoredPlayer

blp = Blueprint(
    "Players", __name__, description="Players who last from game to game, with no e-mail or password."
)


class NewPlayer(fields.Body):
    name = fields.name("Shown in games and on the leaderboard.", required=True)
    token = fields.OWN_TOKEN
    external_id = fields.external_id("An app's key needs it: the app's own id for this user.")


class PlayerChange(fields.Body):
    name = fields.name("For games to come.", required=True)


class TokenChange(fields.Body):
    token = fields.OWN_TOKEN


class OwnGamesQuery(pagination.GamesQuery):
    my_turn = fields.boolean("Only the games that wait for this player.")
    wait = fields.integer(0, 60, "With `my_turn`: seconds to wait for news.", load_default=0)


class LeaderboardQuery(pagination.PageQuery):
    ruleset = RULESET
    period = fields.choice(lists.PERIOD_DAYS, "The last 1, 7 or 30 days, or all time.", load_default="all")
    cursor = pagination.cursor(int, str, int, int)
    player_id = fields.player_id(
        "Gives this player's entry alone, with its rank; none if they have no total."
    )


class _Named(responses.Base):
    id = responses.text("Public: it shows in games and on the leaderboard.")
    name = responses.text("The player's name.")
    external_id = responses.text("Only for the player's own app.", required=False)


class PlayerWithToken(_Named):
    token = responses.text("Shown this once.")


class AppPlayer(_Named):
    external_id = responses.text("The app's own id for this player.")


class Stats(responses.Base):
    games = responses.integer("Full sheets of finished games, with the server's dice and no house rules.")
    wins = responses.integer("Those of them won against somebody.")
    best = responses.integer("The highest total.")
    mean = responses.number("The mean total, to two decimals.")


class Player(_Named):
    stats = responses.mapping(marshmallow.Nested(Stats), "By rule set, for those with a game that counts.")
    unfinished = responses.integer(
        "Games that would have counted, but ended without this player's full sheet."
    )


class LeaderboardEntry(responses.Base):
    rank = responses.integer("Equal totals share a rank.")
    player_id = responses.text("The player's id.")
    name = responses.text("The player's name.")
    total = responses.integer("Their best total of the period.")


class Leaderboard(responses.Base):
    entries = responses.list_of(LeaderboardEntry, "Best first.")
    next_cursor = responses.NEXT_CURSOR


_KNOWN = (
    "The player that this `token` has registered; or the app's player of this `external_id`, with no token."
)


def _with_stats(service: Service, player: StoredPlayer) -> Response:
    record = {"stats": lists.stats(service.db, player.id), "unfinished": player.unfinished}
    return json_response(player_for_caller(player) | record)


@blp.route("/v1/players", methods=["POST"])
@blp.arguments(NewPlayer)
@blp.response(201, PlayerWithToken, description="The player and their token.")
@blp.alt_response(200, schema={"anyOf": [PlayerWithToken, AppPlayer]}, description=_KNOWN)
@blp.headers(response=["Location"])
@feature("registration")
@rate_limit("registrations")
@blp.uses_database()
@token_optional
def register_player(body: Args, service: Service, token: str | None) -> Response:
    """Register a player

    The token joins games, and moves for every seat that the player holds. A lost token cannot be recovered.
    To make a retry safe, send a `token` of your own; or, with an app's key, an `external_id`.
    """
    if token and calling_app():
        idempotency.check_no_token(body.get("token"))
        if "external_id" not in body:
            raise InvalidInput({"external_id": [_("With an app's key, give your own id for this user.")]})
        player, shown, is_new = players.register_for_app(service, token, body["name"], body["external_id"])
    else:
        fields.reject_app_only_fields(body, "external_id")
        player, shown, is_new = players.register(service, body["name"], idempotent_request(body.get("token")))
    registered = player_for_caller(player) | ({"token": shown} if shown else {})
    return json_response(registered, 201 if is_new else 200, location(f"/v1/players/{player.id}"))


@blp.route("/v1/players/<player_id>")
@blp.response(200, Player, description="The player.")
@blp.uses_database()
def get_player(service: Service, player_id: str) -> Response:
    """Read a player's name and statistics"""
    return _with_stats(service, players.find(service.db, player_id))


@blp.route("/v1/players/<player_id>", methods=["PATCH"])
@blp.arguments(PlayerChange)
@blp.response(200, Player, description="The player.")
@blp.errors(Code.NOT_ALLOWED)
@blp.uses_database()
@token_required
def rename_player(body: Args, service: Service, player_id: str, token: str) -> Response:
    """Rename a player"""
    return _with_stats(service, players.rename(service, player_id, token, body["name"]))


@blp.route("/v1/players/<player_id>", methods=["DELETE"])
@blp.response(204, description="The player is gone.")
@blp.errors(Code.NOT_ALLOWED)
@blp.uses_database()
@token_required
def erase_player(service: Service, player_id: str, token: str) -> Response:
    """Erase a player

    Resigns their seats, and wipes their name from all games, events and replays. The games stay whole.
    """
    report_stored_bytes(players.erase(service, players.find_authorized(service, player_id, token).id))
    return Response(status=204)


@blp.route("/v1/players/<player_id>/token", methods=["POST"])
@blp.arguments(TokenChange, required=False)
@blp.response(200, PlayerWithToken, description="The player and their new token.")
@blp.errors(Code.NOT_ALLOWED)
@blp.uses_database()
@token_required
def replace_player_token(body: Args, service: Service, player_id: str, token: str) -> Response:
    """Replace a player's token

    The old one stops working at once, in every game.
    """
    player, token = players.replace_token(service, player_id, token, body.get("token"))
    return json_response(player_for_caller(player) | {"token": token})


@blp.route("/v1/players/<player_id>/games")
@blp.arguments(OwnGamesQuery, location="query")
@blp.response(200, responses.GameList, description="A page of games.")
@blp.alt_response(304, description="With `my_turn`: the list is still the one in `If-None-Match`.")
@blp.headers(request=["If-None-Match"], response=["ETag"])
@blp.errors(Code.NOT_ALLOWED)
@blp.uses_database()
@token_required
def list_own_games(query: Args, service: Service, player_id: str, token: str) -> Response:
    """List a player's own games

    It takes their token, since a game's id opens the game. With `my_turn` and `wait` it responds as soon as
    the list is not empty; or, with `If-None-Match`, as soon as it differs.
    """
    app, my_turn = calling_app(), query.get("my_turn", False)
    if query["wait"] and not my_turn:
        raise InvalidInput({"wait": [_("Only the list of my_turn=true can be waited for. Add that.")]})

    def read_page() -> Args:
        players.find_authorized(service, player_id, token)
        page = lists.own_games(
            service.db, player_id, query.get("status"), my_turn, query.get("cursor"), query["limit"]
        )
        return pagination.serialize_page(service.db, app, *page)

    return turn_response(player_id, read_page, query["wait"]) if my_turn else json_response(read_page())


@blp.route("/v1/leaderboard")
@blp.arguments(LeaderboardQuery, location="query")
@blp.response(200, Leaderboard, description="A page of it.")
@feature("leaderboard")
@blp.uses_database()
@token_optional
def get_leaderboard(query: Args, service: Service, token: str | None) -> Response:
    """List registered players by their best total

    It counts full sheets of finished games, with the server's dice and no house rules.
    An app's players are on its own board alone, which its key reads.
    """
    app = calling_app()
    board = service.db, app.id if app else None, query["ruleset"], query["period"]
    if "player_id" in query:
        return json_response({"entries": lists.own_entry(*board, query["player_id"]), "next_cursor": None})
    entries, place = lists.leaderboard(*board, query.get("cursor"), query["limit"])
    return json_response({"entries": entries, "next_cursor": pagination.encode_cursor(place)})
