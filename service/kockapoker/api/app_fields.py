"""Games and players as the caller may see them. Only an app sees its own `external_id` and `metadata`."""

from collections.abc import Sequence

from flask import Response, request

from kockapoker.api.limits.views import report_stored_bytes
from kockapoker.api.middleware.request_info import request_info
from kockapoker.api.responses import etag_headers, json_response
from kockapoker.api.serializers import Json, serialize_game
from kockapoker.api.state import state
from kockapoker.play.commit import Outcome
from kockapoker.rules.game import Game
from kockapoker.store import apps
from kockapoker.store.apps import AppRecord
from kockapoker.store.db.database import Database
from kockapoker.store.players import Player


def with_app_fields(db: Database, app: AppRecord | None, games: Sequence[Json]) -> Sequence[Json]:
    if not (app and games):
        return games
    by_game = apps.app_fields_of(db, app.id, [game["id"] for game in games])
    return [game | by_game[game["id"]]._asdict() if game["id"] in by_game else game for game in games]


def game_for_caller(game: Game) -> Json:
    app = request_info(request.environ).app
    return (
        with_app_fields(state().service.db, app, [serialize_game(game)])[0] if app else serialize_game(game)
    )


def player_for_caller(player: Player) -> Json:
    app = request_info(request.environ).app
    own = {"external_id": player.external_id} if app and app.id == player.app_id else {}
    return {"id": player.id, "name": player.name, **own}


def move_response(outcome: Outcome, status: int = 200) -> Response:
    report_stored_bytes(outcome.stored_bytes)
    replayed = {"Idempotency-Replayed": "true"} if outcome.replayed else {}
    return json_response(game_for_caller(outcome.game), status, etag_headers(outcome.game) | replayed)
