"""Games and players as the caller may see them. Only an app sees its own `external_id` and `metadata`."""

from collections.abc import Sequence

from kockapoker.api.serializers import Json, serialize_game
from kockapoker.http.context import current_caller, state
from kockapoker.rules.game import Game
from kockapoker.store import apps
from kockapoker.store.apps import AppRecord
from kockapoker.store.db.database import Database
from kockapoker.store.players import Player


def with_app_fields(db: Database, app: AppRecord | None, games: Sequence[Json]) -> Sequence[Json]:
    """Return the games, with the app's fields added to copies of those that belong to it."""
    if not (app and games):
        return games
    by_game = apps.app_fields_of(db, app.id, [game["id"] for game in games])
    own = [game | by_game[game["id"]]._asdict() for game in games if game["id"] in by_game]
    extended = {game["id"]: game for game in with_external_ids(db, app.id, own)}
    return [extended.get(game["id"], game) for game in games]


def with_external_ids(db: Database, app_id: str, games: Sequence[Json]) -> list[Json]:
    """Return copies of the app's games, in which each seat has its player's `external_id` or null."""
    player_ids = {seat["player_id"] for game in games for seat in game["players"]} - {None}
    by_player = apps.external_ids(db, app_id, player_ids)

    def extended(seat: Json) -> Json:
        return seat | {"external_id": by_player.get(seat["player_id"])}

    return [game | {"players": list(map(extended, game["players"]))} for game in games]


def game_for_caller(game: Game) -> Json:
    app = current_caller().app
    return (
        with_app_fields(state().service.db, app, [serialize_game(game)])[0] if app else serialize_game(game)
    )


def player_for_caller(player: Player) -> Json:
    app = current_caller().app
    own = {"external_id": player.external_id} if app and app.id == player.app_id else {}
    return {"id": player.id, "name": player.name, "public": bool(player.public), **own}
