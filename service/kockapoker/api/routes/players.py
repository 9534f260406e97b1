"""Registered players, their statistics and the leaderboard."""

from flask import Response

from kockapoker.api.auth import for_owner, issues_token, token_optional
from kockapoker.api.blueprint import Args, Blueprint, uses_database
from kockapoker.api.features import feature
from kockapoker.api.limits import rate_limit
from kockapoker.api.live.turn_poll import turn_response
from kockapoker.api.schemas import fields, pagination
from kockapoker.api.schemas.generated import schema_of
from kockapoker.api.schemas.ruleset_fields import RULESET
from kockapoker.documents.games import GameListJson
from kockapoker.documents.players import AppPlayerJson, LeaderboardJson, PlayerJson, PlayerWithTokenJson
from kockapoker.http.context import current_caller
from kockapoker.http.parsers.schemas import Body
from kockapoker.http.responses import json_response, location_headers, replay_headers
from kockapoker.play import lists, players
from kockapoker.play.app_fields import player_for
from kockapoker.play.callers import Caller
from kockapoker.play.errors import RequestCode
from kockapoker.play.idempotency import Retry
from kockapoker.play.service import Service
from kockapoker.rules.errors import Code, InvalidInput
from kockapoker.rules.text import _
from kockapoker.store.players import Player

blp = Blueprint(
    "Players",
    __name__,
    description="Players who keep their identity from game to game, without an e-mail address or a password.",
)


_PUBLIC = "Whether strangers may see the player's name and statistics, also on the public leaderboard."


class NewPlayer(Body):
    name = fields.name("The name to show in games and on the leaderboard.", required=True)
    public = fields.boolean(_PUBLIC, load_default=False)
    token = fields.OWN_TOKEN
    external_id = fields.external_id("The app's own id for this user. Required with an app's key.")


class PlayerChange(Body):
    name = fields.name("The new name. Existing games keep the old one.")
    public = fields.boolean(_PUBLIC)


class TokenChange(Body):
    token = fields.OWN_TOKEN


class OwnGamesQuery(pagination.GamesQuery):
    my_turn = fields.boolean("Returns only the games in which it is this player's turn.")
    wait = fields.integer(0, 60, "With `my_turn`: the seconds to wait for a change.", load_default=0)


class LeaderboardQuery(pagination.PageQuery):
    ruleset = RULESET
    period = fields.choice(lists.PERIOD_DAYS, "The last 1, 7 or 30 days, or all time.", load_default="all")
    cursor = pagination.cursor(int, str, int, int)
    player_id = fields.player_id("Returns only this player's entry, or no entry if they have no total.")


_ALREADY_REGISTERED = (
    "The player already registered with this `token`, or the app's player with this `external_id` (without "
    "a token)."
)


def _with_stats(service: Service, player: Player) -> Response:
    named, stats = player_for(current_caller().app, player), lists.stats(service.db, player.id)
    document: PlayerJson = {**named, "stats": stats, "unfinished": player.unfinished}
    return json_response(document)


def _with_token(caller: Caller, player: Player, token: str) -> PlayerWithTokenJson:
    return {**player_for(caller.app, player), "token": token}


@blp.route("/v1/players", methods=["POST"])
@blp.arguments(NewPlayer)
@blp.response(201, PlayerWithTokenJson, description="The player and their token.")
@blp.alt_response(
    200,
    schema={"anyOf": [schema_of(PlayerWithTokenJson), schema_of(AppPlayerJson)]},
    description=_ALREADY_REGISTERED,
)
@feature("registration")
@rate_limit("registrations")
@issues_token
def register_player(body: Args, service: Service, caller: Caller, retry: Retry) -> Response:
    """Register a player

    The player's token can join games, and move for every seat that the player holds. A lost token cannot be
    recovered. The player is private unless you send `public`.
    """
    fields.reject_app_only_fields(body, "external_id")
    player, token, is_new, is_replayed = players.register(service, caller, retry, **body)
    registered = _with_token(caller, player, token) if token else player_for(caller.app, player)
    headers = location_headers(f"/v1/players/{player.id}") | replay_headers(is_replayed)
    return json_response(registered, 201 if is_new else 200, headers)


@blp.route("/v1/me")
@blp.response(200, PlayerJson, description="The player.")
@for_owner
def get_own_player(service: Service, caller: Caller) -> Response:
    """Find out who you are

    Returns the player whose token or session this is.
    """
    return _with_stats(service, players.find_own(caller))


@blp.route("/v1/players/<player_id>")
@blp.response(200, PlayerJson, description="The player.")
@blp.errors(RequestCode.TOKEN_REQUIRED, Code.NOT_ALLOWED)
@uses_database
@token_optional
def get_player(service: Service, player_id: str, caller: Caller) -> Response:
    """Get a registered player

    Returns the player's name and statistics. For a private player, send their token or session, their app's
    key, or the token or session of another player of that app.
    """
    return _with_stats(service, players.find_visible(service, caller, player_id))


@blp.route("/v1/players/<player_id>", methods=["PATCH"])
@blp.arguments(PlayerChange)
@blp.response(200, PlayerJson, description="The player.")
@for_owner
def rename_player(body: Args, service: Service, player_id: str, caller: Caller) -> Response:
    """Rename a player, or make them public or private

    Both take effect on the leaderboard at once. A repeat changes nothing more.
    """
    return _with_stats(service, players.change(service, caller, player_id, **body))


@blp.route("/v1/players/<player_id>", methods=["DELETE"])
@blp.response(204, description="The player was erased.")
@for_owner
def erase_player(service: Service, player_id: str, caller: Caller) -> Response:
    """Erase a player

    Resigns the player's seats, and removes their name from all games, events and replays. The games remain
    valid. A repeat finishes an interrupted erasure, and otherwise gets `not_found`.
    """
    players.erase(service, players.find_authorized(service, caller, player_id).id)
    return Response(status=204)


@blp.route("/v1/players/<player_id>/token", methods=["POST"])
@blp.arguments(TokenChange, required=False)
@blp.response(200, PlayerWithTokenJson, description="The player and their new token.")
@for_owner
def replace_player_token(body: Args, service: Service, player_id: str, caller: Caller) -> Response:
    """Replace a player's token

    The old token stops working at once, in every game. So do the player's sessions. A repeat with the old
    token gets `token_invalid`, so choose the new `token` yourself if you may have to retry.
    """
    player, token = players.replace_token(service, caller, player_id, body.get("token"))
    return json_response(_with_token(caller, player, token))


@blp.route("/v1/players/<player_id>/games")
@blp.arguments(OwnGamesQuery, location="query")
@blp.response(200, GameListJson, description="A page of games.")
@blp.alt_response(304, description="With `my_turn`: the list still matches `If-None-Match`.")
@blp.headers(request=["If-None-Match"], response=["ETag"])
@for_owner
def list_own_games(query: Args, service: Service, player_id: str, caller: Caller) -> Response:
    """List a player's games

    This needs the player's token or a session, because a game's id lets anyone read it. With `my_turn` and
    `wait` it is a long poll, which responds as soon as the list is not empty or, with `If-None-Match`, as
    soon as it changes.
    """
    my_turn = query.get("my_turn", False)
    if query["wait"] and not my_turn:
        raise InvalidInput(
            "wait", _("This only works together with my_turn=true. Add that, or leave this out.")
        )

    def read_page() -> GameListJson:
        players.find_authorized(service, caller, player_id, allow_session=True)
        page = lists.own_games(service.db, caller.app, player_id, my_turn, pagination.selection(query))
        return pagination.game_list(*page)

    return turn_response(player_id, read_page, query["wait"]) if my_turn else json_response(read_page())


@blp.route("/v1/leaderboard")
@blp.arguments(LeaderboardQuery, location="query")
@blp.response(200, LeaderboardJson, description="A page of the leaderboard.")
@feature("leaderboard", app_players_too=True)
@uses_database
@token_optional
def get_leaderboard(query: Args, service: Service, caller: Caller) -> Response:
    """Get the leaderboard

    Ranks the public players by their best total. Only the full sheets of rated games count. An app's
    players appear only on that app's leaderboard, which its key and its players' tokens and sessions read.
    """
    board = service.db, caller.app_id, query["ruleset"], query["period"]
    entries, position = (
        (lists.own_entry(*board, query["player_id"]), None)
        if "player_id" in query
        else lists.leaderboard(*board, query.get("cursor"), query["limit"])
    )
    return json_response(LeaderboardJson(entries=entries, next_cursor=pagination.encode_cursor(position)))
