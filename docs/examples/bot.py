"""A bot that plays all its games in one loop, on one connection. It needs httpx and dice_client.py.

python bot.py http://localhost:8000 PLAYER_ID TOKEN
"""

import sys
import time

from dice_client import BROKEN_CONNECTION, ApiError, Client

if len(sys.argv) != 4:
    sys.exit(__doc__)
url, player_id, token = sys.argv[1:]
dice = Client(url if "://" in url else f"http://{url}", token, retry_seconds=5)


def play_turn(path, seat):
    """Finish the current turn, following the coach's advice."""
    game = dice.get(path)
    if game["dice_source"] == "physical":  # A bot cannot throw real dice.
        dice.request("DELETE", f"{path}/players/{seat}")
        return
    while game["turn"] and game["turn"]["seat"] == seat:
        best = dice.get(f"{path}/advice", limit=1)["moves"][0] if game["turn"]["dice"] else {}
        if best.get("action") == "score":
            game = dice.score(game, category=best["category"])
        else:
            game = dice.roll(game, keep=best.get("keep"))


def report(error):
    print(repr(error), file=sys.stderr)
    time.sleep(getattr(error, "retry_after", 0) or 1)


while True:
    try:
        for game in dice.items(f"players/{player_id}/games", my_turn=True, limit=500, wait=60):
            try:
                play_turn(f"games/{game['id']}", game["turn"]["seat"])
            except ApiError as error:  # An error in one game must not block the others.
                report(error)
    except (ApiError, *BROKEN_CONNECTION) as error:
        report(error)
        if getattr(error, "status", None) in (401, 403, 404):  # The token was revoked, or the player erased.
            sys.exit(1)
