"""Registered players, their statistics and the leaderboard."""

from typing import Any

from flask import Response
from marshmallow import fields as marshmallow

from kockapoker.api import examples, fields, inputs, pages, shapes
from kockapoker.api.answers import PRIVATE, located, respond
from kockapoker.api.context import service
from kockapoker.api.documenting import Answer, Token
from kockapoker.api.fields import Input
from kockapoker.api.operation import Blueprint, Body
from kockapoker.api.routes.game_answers import GAME_PAGE, GamesQuery, game_page
from kockapoker.api.ruleset_choice import ruleset
from kockapoker.api.shapes import Shape
from kockapoker.play import lists, players
from kockapoker.rules.errors import Code

blueprint = Blueprint("Players", __name__, "Players who last from game to game, with no e-mail or password.")


class NewPlayer(Input):
    name = fields.name("Shown in games and on the leaderboard.", required=True)


class PlayerChange(Input):
    name = fields.name("For games to come.", required=True)


class TokenChange(Input):
    token = fields.own_token()


class LeaderboardQuery(pages.PageQuery):
    ruleset = ruleset()
    period = fields.choice(lists.PERIOD_DAYS, "The last 1, 7 or 30 days, or all time.", load_default="all")
    cursor = pages.cursor(int, str, int, int)


class _Named(Shape):
    id = shapes.text("Public: it shows in games and on the leaderboard.")
    name = shapes.text("The player's name.")


class PlayerWithToken(_Named):
    token = shapes.text("Shown this once.")


class Stats(Shape):
    games = shapes.whole("Full sheets of finished games, with the server's dice and no house rules.")
    wins = shapes.whole("Those of them won against somebody.")
    best = shapes.whole("The highest total.")
    mean = shapes.number("The mean total, to two decimals.")


class Player(_Named):
    stats = shapes.by_name(marshmallow.Nested(Stats), "By rule set, for those with a game that counts.")


class LeaderboardEntry(Shape):
    rank = shapes.whole("Equal totals share a rank.")
    player_id = shapes.text("The player's id.")
    name = shapes.text("The player's name.")
    total = shapes.whole("Their best total of the period.")


class Leaderboard(Shape):
    entries = shapes.many(LeaderboardEntry, "Best first.")
    next_cursor = shapes.next_cursor()


_ANNA = {"id": examples.PLAYER_ID, "name": "Anna"}
_WITH_TOKEN = _ANNA | {"token": examples.TOKEN}
_STATS = {"kockapoker": {"games": 3, "wins": 2, "best": 241, "mean": 203.67}}
_PLAYER = {200: Answer("The player.", Player, _ANNA | {"stats": _STATS})}
_BOARD = {
    "entries": [{"rank": 1, "player_id": examples.PLAYER_ID, "name": "Anna", "total": 241}],
    "next_cursor": None,
}
_OWN: dict[str, Any] = {"token": Token.REQUIRED, "refusals": [Code.NOT_ALLOWED]}


def _player(player_id: str, name: str) -> Response:
    return respond({"id": player_id, "name": name, "stats": lists.stats(service().db, player_id)})


@blueprint.operation(
    "POST /v1/players",
    "registerPlayer",
    {201: Answer("The player and their token.", PlayerWithToken, _WITH_TOKEN, headers=["Location"])},
    body=Body(NewPlayer, {"a name": {"name": "Anna"}}),
    allowance="registrations",
)
def register_player(body: dict[str, Any]) -> Response:
    """Register a player

    The token joins games, and moves for every seat that the player holds. A lost token cannot be recovered.
    """
    player, token = players.register(service().db, body["name"])
    headers = PRIVATE | located(f"/v1/players/{player.id}")
    return respond({"id": player.id, "name": player.name, "token": token}, 201, headers)


@blueprint.operation("GET /v1/players/<player_id>", "getPlayer", _PLAYER)
def get_player(player_id: str) -> Response:
    """Read a player's name and statistics"""
    return _player(player_id, players.find(service().db, player_id).name)


@blueprint.operation(
    "PATCH /v1/players/<player_id>",
    "renamePlayer",
    _PLAYER,
    body=Body(PlayerChange, {"a name": {"name": "Panni"}}),
    **_OWN,
)
def rename_player(player_id: str, body: dict[str, Any]) -> Response:
    """Rename a player"""
    players.rename(service().db, player_id, inputs.bearer(), body["name"])
    return _player(player_id, body["name"])


@blueprint.operation(
    "DELETE /v1/players/<player_id>", "erasePlayer", {204: Answer("The player is gone.")}, **_OWN
)
def erase_player(player_id: str) -> Response:
    """Erase a player

    Resigns their seats, and wipes their name from all games, events and replays. The games stay whole.
    """
    players.erase(service(), player_id, inputs.bearer())
    return Response(status=204, headers=PRIVATE)


@blueprint.operation(
    "POST /v1/players/<player_id>/token",
    "replacePlayerToken",
    {200: Answer("The player and their new token.", PlayerWithToken, _WITH_TOKEN)},
    body=Body(TokenChange, {"made by the server": {}}, required=False),
    **_OWN,
)
def replace_player_token(player_id: str, body: dict[str, Any]) -> Response:
    """Replace a player's token

    The old one stops working at once, in every game.
    """
    player, token = players.replace_token(service().db, player_id, inputs.bearer(), body.get("token"))
    return respond({"id": player.id, "name": player.name, "token": token})


@blueprint.operation("GET /v1/players/<player_id>/games", "listOwnGames", GAME_PAGE, query=GamesQuery, **_OWN)
def list_own_games(player_id: str, query: dict[str, Any]) -> Response:
    """List a player's own games

    It takes their token, since a game's id opens the game.
    """
    page = query.get("status"), query.get("cursor"), query["limit"]
    return respond(game_page(*lists.own_games(service().db, player_id, inputs.bearer(), *page)))


@blueprint.operation(
    "GET /v1/leaderboard",
    "getLeaderboard",
    {200: Answer("A page of it.", Leaderboard, _BOARD)},
    query=LeaderboardQuery,
)
def get_leaderboard(query: dict[str, Any]) -> Response:
    """List registered players by their best total

    It counts full sheets of finished games, with the server's dice and no house rules.
    """
    page = query["ruleset"], query["period"], query.get("cursor"), query["limit"]
    entries, place = lists.leaderboard(service().db, *page)
    return respond({"entries": entries, "next_cursor": pages.write_cursor(place)})
