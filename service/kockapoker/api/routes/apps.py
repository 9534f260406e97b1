"""An app's own games and players."""

from flask import Response

from kockapoker.api.auth import token_required
from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.responses import json_response
from kockapoker.api.routes.players import AppPlayer
from kockapoker.api.schemas import fields, pagination, responses
from kockapoker.play import access, lists
from kockapoker.play.service import Service
from kockapoker.rules.errors import Code

blp = Blueprint("Apps", __name__, description="For a back end that plays for its own users, with one key.")


class AppGamesQuery(pagination.GamesQuery):
    external_id = fields.external_id("Only games with this id of the app's.")
    player_id = fields.player_id("Only games in which this player sits.")


class AppPlayersQuery(pagination.PageQuery):
    external_id = fields.external_id("Only the player with this id of the app's.")
    cursor = pagination.cursor(str, str)


class AppPlayerList(responses.Base):
    players = responses.list_of(AppPlayer, "Newest first.")
    next_cursor = responses.NEXT_CURSOR


@blp.route("/v1/app/games")
@blp.arguments(AppGamesQuery, location="query")
@blp.response(
    200, responses.GameList, description="A page of games, with their `external_id` and `metadata`."
)
@blp.errors(Code.NOT_ALLOWED)
@blp.uses_database()
@token_required
def list_app_games(query: Args, service: Service, token: str) -> Response:
    """List an app's games"""
    app = access.app_of(service, token)
    filters = {name: query[name] for name in ("status", "external_id", "player_id") if name in query}
    page = lists.app_games(service.db, app.id, query.get("cursor"), query["limit"], **filters)
    return json_response(pagination.serialize_page(service.db, app, *page))


@blp.route("/v1/app/players")
@blp.arguments(AppPlayersQuery, location="query")
@blp.response(200, AppPlayerList, description="A page of players.")
@blp.errors(Code.NOT_ALLOWED)
@blp.uses_database()
@token_required
def list_app_players(query: Args, service: Service, token: str) -> Response:
    """List an app's players"""
    app = access.app_of(service, token)
    rows, place = lists.app_players(
        service.db, app.id, query.get("external_id"), query.get("cursor"), query["limit"]
    )
    players = [{"id": row.id, "name": row.name, "external_id": row.external_id} for row in rows]
    return json_response({"players": players, "next_cursor": pagination.encode_cursor(place)})
