"""Plays games with the Python client while following them: `play.py URL GAMES`. Prints a line for each."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

from dice_client import Client

url, games = sys.argv[1], int(sys.argv[2])


def play():
    dice = Client(url)
    game = dice.post("games", {"players": ["Anna", {"bot": "greedy"}]})
    dice.token, moves = game["tokens"]["host"], []
    followed = threads.submit(list, dice.follow(game["id"]))
    while game["turn"]:
        for _roll in range(2):
            moves.append(f"roll {len(moves)}")
            game = dice.roll(game, keep=[], salt=moves[-1])
        moves.append(next(iter(game["turn"]["options"])))
        game = dice.score(game, category=moves[-1])
    return {
        "id": game["id"],
        "moves": moves,
        "events": [data for kind, data in followed.result() if kind != "game"],
        "versions": [data["version"] for kind, data in followed.result() if kind == "game"],
        "turns": [turn["number"] for turn in dice.items(f"games/{game['id']}/turns", limit=7)],
    }


with ThreadPoolExecutor(2 * games) as threads:
    for played in [threads.submit(play) for _game in range(games)]:
        print(json.dumps(played.result()))
