"""The `kockapoker players` and `kockapoker games` commands. Each prints one JSON object per line."""

import argparse
from typing import Any

from kockapoker.cli.arguments import Arguments, add_command, add_group, add_status_option, name_argument
from kockapoker.cli.common import open_service, print_json
from kockapoker.play import players, tokens
from kockapoker.play.service import Service
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.names import search_key
from kockapoker.settings import SetupError
from kockapoker.store import moderation
from kockapoker.store.players import Player


def _list_players(arguments: Arguments) -> None:
    """list the registered players"""
    with open_service() as service:
        for player in moderation.all_players(service.db):
            if arguments.name is None or arguments.name in search_key(player.name):
                print_json({name: getattr(player, name) for name in ("id", "name", "app_id", "created_at")})


def _rename(arguments: Arguments) -> None:
    """rename a player on the leaderboard and in future games"""
    with open_service() as service:
        players.change_as_operator(service.db, _player(service, arguments.id).id, arguments.name)
    print_json({"id": arguments.id, "name": arguments.name})


def _erase(arguments: Arguments) -> None:
    """erase a player, and their name from all games; it cannot be undone"""
    with open_service() as service:
        player = _player(service, arguments.id)
        players.erase(service, player.id)
    print_json({"id": player.id, "name": player.name, "erased": True})


def _list_games(arguments: Arguments) -> None:
    """list the public games or, with --name, all games that have a matching player"""
    with open_service() as service:
        for game in moderation.all_games(service.db, arguments.status, only_public=arguments.name is None):
            if arguments.name is None or any(arguments.name in search_key(name) for name in game.names):
                print_json(game._asdict())


def _remove(arguments: Arguments) -> None:
    """delete a game, and end its streams; it cannot be undone"""
    with open_service() as service:
        if not (tokens.is_id(arguments.id) and moderation.remove_game(service.db, arguments.id)):
            raise SetupError(f"No game has the id {arguments.id!r}. `kockapoker games list` shows them.")
    print_json({"id": arguments.id, "removed": True})


def _player(service: Service, player_id: str) -> Player:
    try:
        return players.find(service.db, player_id)
    except ApiError as error:
        if error.code != Code.NOT_FOUND:
            raise
        raise SetupError(
            f"No player has the id {player_id!r}. `kockapoker players list` shows them."
        ) from None


def _part_of_a_name(text: str) -> str:
    """Parse a search text. Refuse an empty one, so that an unset shell variable doesn't match every game."""
    if not (key := search_key(text)):
        raise argparse.ArgumentTypeError("give a part of a name")
    return key


def add_commands(parent: Any) -> None:
    of_players = add_group(parent, "players", "find, rename and erase registered players")
    of_games = add_group(parent, "games", "find and remove games")
    lists = add_command(of_players, "list", _list_players), add_command(of_games, "list", _list_games)
    for command in lists:
        about = "a part of a name; case, accents and spaces don't matter"
        command.add_argument("--name", metavar="TEXT", type=_part_of_a_name, help=about)
    add_status_option(lists[1])
    rename = add_command(of_players, "rename", _rename)
    for command in (
        rename,
        add_command(of_players, "erase", _erase),
        add_command(of_games, "remove", _remove),
    ):
        command.add_argument("id", metavar="ID")
    rename.add_argument("name", metavar="NAME", type=name_argument)
