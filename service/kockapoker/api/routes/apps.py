"""An app's own games and players."""

from flask import Response

from kockapoker.api.auth import for_owner
from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.schemas import fields, pagination
from kockapoker.documents.games import GameListJson
from kockapoker.documents.players import AppPlayerJson, AppPlayerListJson
from kockapoker.http.responses import json_response
from kockapoker.play import lists
from kockapoker.play.callers import Caller
from kockapoker.play.service import Service

blp = Blueprint("Apps", __name__, description="For a back end that plays for its own users, with one key.")


class AppGamesQuery(pagination.GamesQuery):
    external_id = fields.external_id("Returns only the games with this `external_id`.")
    player_id = fields.player_id("Returns only the games in which this player has a seat.")


class AppPlayersQuery(pagination.PageQuery):
    external_id = fields.external_id("Returns only the player with this `external_id`.")
    cursor = pagination.cursor(str, str)


@blp.route("/v1/app/games")
@blp.arguments(AppGamesQuery, location="query")
@blp.response(200, GameListJson, description="A page of games, with their `external_id` and `metadata`.")
@for_owner
def list_app_games(query: Args, service: Service, caller: Caller) -> Response:
    """List an app's games

    Returns the games that were created with the app's key, newest first.
    """
    app = caller.required_app()
    filters = {name: value for name, value in query.items() if name in ("external_id", "player_id")}
    page = lists.app_games(service.db, app, pagination.selection(query), filters)
    return json_response(pagination.game_list(*page))


@blp.route("/v1/app/players")
@blp.arguments(AppPlayersQuery, location="query")
@blp.response(200, AppPlayerListJson, description="A page of players.")
@for_owner
def list_app_players(query: Args, service: Service, caller: Caller) -> Response:
    """List an app's players

    Returns the players that were registered with the app's key, newest first.
    """
    app = caller.required_app()
    rows, position = lists.app_players(
        service.db, app.id, query.get("external_id"), query.get("cursor"), query["limit"]
    )
    players = [
        AppPlayerJson(id=row.id, name=row.name, public=False, external_id=row.external_id or "")
        for row in rows
    ]
    return json_response(AppPlayerListJson(players=players, next_cursor=pagination.encode_cursor(position)))
