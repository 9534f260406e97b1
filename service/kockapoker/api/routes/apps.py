"""An app's own games and players."""

from flask import Response

from kockapoker.api.auth import token_required
from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.routes.players import AppPlayer
from kockapoker.api.schemas import fields, pagination, responses
from kockapoker.http.responses import json_response
from kockapoker.play import lists
from kockapoker.play.callers import Caller
from kockapoker.play.service import Service
from kockapoker.rules.errors import Code

blp = Blueprint("Apps", __name__, description="For a back end that plays for its own users, with one key.")


class AppGamesQuery(pagination.GamesQuery):
    external_id = fields.external_id("Returns only the games with this `external_id`.")
    player_id = fields.player_id("Returns only the games in which this player has a seat.")


class AppPlayersQuery(pagination.PageQuery):
    external_id = fields.external_id("Returns only the player with this `external_id`.")
    cursor = pagination.cursor(str, str)


class AppPlayerList(responses.Base):
    players = responses.list_of(AppPlayer, "The players, newest first.")
    next_cursor = responses.NEXT_CURSOR


@blp.route("/v1/app/games")
@blp.arguments(AppGamesQuery, location="query")
@blp.response(
    200, responses.GameList, description="A page of games, with their `external_id` and `metadata`."
)
@blp.errors(Code.NOT_ALLOWED)
@blp.uses_database()
@token_required
def list_app_games(query: Args, service: Service, caller: Caller) -> Response:
    """List an app's games

    Returns the games that were created with the app's key, newest first.
    """
    app = caller.required_app()
    filters = {name: query[name] for name in ("external_id", "player_id") if name in query}
    page = lists.app_games(
        service.db, app.id, query.get("status", ()), query.get("cursor"), query["limit"], **filters
    )
    return json_response(pagination.serialize_page(service.db, app, *page))


@blp.route("/v1/app/players")
@blp.arguments(AppPlayersQuery, location="query")
@blp.response(200, AppPlayerList, description="A page of players.")
@blp.errors(Code.NOT_ALLOWED)
@blp.uses_database()
@token_required
def list_app_players(query: Args, service: Service, caller: Caller) -> Response:
    """List an app's players

    Returns the players that were registered with the app's key, newest first.
    """
    app = caller.required_app()
    rows, position = lists.app_players(
        service.db, app.id, query.get("external_id"), query.get("cursor"), query["limit"]
    )
    players = [
        {"id": row.id, "name": row.name, "public": False, "external_id": row.external_id} for row in rows
    ]
    return json_response({"players": players, "next_cursor": pagination.encode_cursor(position)})
