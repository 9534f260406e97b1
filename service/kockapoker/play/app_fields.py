"""Games and players as a caller may see them. Only an app sees its own `external_id` and `metadata`."""

from collections.abc import Sequence
from copy import copy
from typing import TypeVar

from kockapoker.documents.games import GameJson, GameSummaryJson
from kockapoker.documents.players import NamedJson
from kockapoker.store import apps
from kockapoker.store.apps import AppFields, AppRecord
from kockapoker.store.db.database import Database
from kockapoker.store.players import Player

G = TypeVar("G", GameJson, GameSummaryJson)


def player_for(app: AppRecord | None, player: Player) -> NamedJson:
    document: NamedJson = {"id": player.id, "name": player.name, "public": bool(player.public)}
    if app and app.id == player.app_id and player.external_id:
        document["external_id"] = player.external_id
    return document


def with_app_fields(db: Database, app: AppRecord | None, games: Sequence[G]) -> Sequence[G]:
    """Return the games, with the app's fields added to copies of those that belong to it."""
    if not (app and games):
        return games
    return with_fields(db, app.id, games, apps.app_fields_of(db, app.id, [game["id"] for game in games]))


def with_fields(db: Database, app_id: str, games: Sequence[G], by_game: dict[str, AppFields]) -> list[G]:
    """Add these fields to copies of their games, and give each seat its player's `external_id` or null."""
    games = [copy(game) for game in games]
    own = [game for game in games if game["id"] in by_game]
    player_ids = {seat["player_id"] for game in own for seat in game["players"] if seat["player_id"]}
    by_player = apps.external_ids(db, app_id, player_ids)
    for game in own:
        game["external_id"], game["metadata"] = by_game[game["id"]]
        game["players"] = [copy(seat) for seat in game["players"]]
        for seat in game["players"]:
            seat["external_id"] = by_player.get(seat["player_id"] or "")
    return games
