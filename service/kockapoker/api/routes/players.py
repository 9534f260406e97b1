"""Registered players, their statistics and the leaderboard."""

from flask import Response
from marshmallow import fields as marshmallow

from kockapoker.api.auth import token_required
from kockapoker.api.blueprint import Args, Blueprint, rate_limit
from kockapoker.api.responses import PRIVATE, json_response, location
from kockapoker.api.schemas import fields, pagination, responses
from kockapoker.api.schemas.rulesets import RULESET
from kockapoker.play import lists, players
from kockapoker.play.service import Service
from kockapoker.rules.errors import Code

blp = Blueprint(
    "Players", __name__, description="Players who last from game to game, with no e-mail or password."
)


class NewPlayer(fields.Body):
    name = fields.name("Shown in games and on the leaderboard.", required=True)


class PlayerChange(fields.Body):
    name = fields.name("For games to come.", required=True)


class TokenChange(fields.Body):
    token = fields.OWN_TOKEN


class LeaderboardQuery(pagination.PageQuery):
    ruleset = RULESET
    period = fields.choice(lists.PERIOD_DAYS, "The last 1, 7 or 30 days, or all time.", load_default="all")
    cursor = pagination.cursor(int, str, int, int)


class _Named(responses.Base):
    id = responses.text("Public: it shows in games and on the leaderboard.")
    name = responses.text("The player's name.")


class PlayerWithToken(_Named):
    token = responses.text("Shown this once.")


class Stats(responses.Base):
    games = responses.integer("Full sheets of finished games, with the server's dice and no house rules.")
    wins = responses.integer("Those of them won against somebody.")
    best = responses.integer("The highest total.")
    mean = responses.number("The mean total, to two decimals.")


class Player(_Named):
    stats = responses.mapping(marshmallow.Nested(Stats), "By rule set, for those with a game that counts.")


class LeaderboardEntry(responses.Base):
    rank = responses.integer("Equal totals share a rank.")
    player_id = responses.text("The player's id.")
    name = responses.text("The player's name.")
    total = responses.integer("Their best total of the period.")


class Leaderboard(responses.Base):
    entries = responses.list_of(LeaderboardEntry, "Best first.")
    next_cursor = responses.NEXT_CURSOR


def _player(service: Service, player_id: str, name: str) -> Response:
    return json_response({"id": player_id, "name": name, "stats": lists.stats(service.db, player_id)})


@blp.route("/v1/players", methods=["POST"])
@blp.arguments(NewPlayer)
@blp.response(201, PlayerWithToken, description="The player and their token.")
@blp.headers(response=["Location"])
@rate_limit("registrations")
@blp.uses_database()
def register_player(body: Args, service: Service) -> Response:
    """Register a player

    The token joins games, and moves for every seat that the player holds. A lost token cannot be recovered.
    """
    player, token = players.register(service.db, body["name"])
    registered = {"id": player.id, "name": player.name, "token": token}
    return json_response(registered, 201, PRIVATE | location(f"/v1/players/{player.id}"))


@blp.route("/v1/players/<player_id>")
@blp.response(200, Player, description="The player.")
@blp.uses_database()
def get_player(service: Service, player_id: str) -> Response:
    """Read a player's name and statistics"""
    return _player(service, player_id, players.find(service.db, player_id).name)


@blp.route("/v1/players/<player_id>", methods=["PATCH"])
@blp.arguments(PlayerChange)
@blp.response(200, Player, description="The player.")
@blp.errors(Code.NOT_ALLOWED)
@blp.uses_database()
@token_required
def rename_player(body: Args, service: Service, player_id: str, token: str) -> Response:
    """Rename a player"""
    players.rename(service.db, player_id, token, body["name"])
    return _player(service, player_id, body["name"])


@blp.route("/v1/players/<player_id>", methods=["DELETE"])
@blp.response(204, description="The player is gone.")
@blp.errors(Code.NOT_ALLOWED)
@blp.uses_database()
@token_required
def erase_player(service: Service, player_id: str, token: str) -> Response:
    """Erase a player

    Resigns their seats, and wipes their name from all games, events and replays. The games stay whole.
    """
    players.erase(service, player_id, token)
    return Response(status=204, headers=PRIVATE)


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
    player, token = players.replace_token(service.db, player_id, token, body.get("token"))
    return json_response({"id": player.id, "name": player.name, "token": token})


@blp.route("/v1/players/<player_id>/games")
@blp.arguments(pagination.GamesQuery, location="query")
@blp.response(200, responses.GameList, description="A page of games.")
@blp.errors(Code.NOT_ALLOWED)
@blp.uses_database()
@token_required
def list_own_games(query: Args, service: Service, player_id: str, token: str) -> Response:
    """List a player's own games

    It takes their token, since a game's id opens the game.
    """
    page = query.get("status"), query.get("cursor"), query["limit"]
    return json_response(pagination.serialize_page(*lists.own_games(service.db, player_id, token, *page)))


@blp.route("/v1/leaderboard")
@blp.arguments(LeaderboardQuery, location="query")
@blp.response(200, Leaderboard, description="A page of it.")
@blp.uses_database()
def get_leaderboard(query: Args, service: Service) -> Response:
    """List registered players by their best total

    It counts full sheets of finished games, with the server's dice and no house rules.
    """
    page = query["ruleset"], query["period"], query.get("cursor"), query["limit"]
    entries, place = lists.leaderboard(service.db, *page)
    return json_response({"entries": entries, "next_cursor": pagination.write_cursor(place)})
