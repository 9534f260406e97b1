"""A bot that plays all its games in one loop, on one connection. It needs httpx.

python bot.py http://localhost:8000 PLAYER_ID TOKEN
"""

import sys
import time

import httpx

if len(sys.argv) != 4:
    sys.exit(__doc__)
url, player_id, token = sys.argv[1:]
url = url if "://" in url else f"http://{url}"
api = httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=70)


def call(method, path, **options):
    return api.request(method, path, **options).raise_for_status().json()


def play_turn(path, seat):
    """Finish the current turn, following the coach's advice."""
    game = call("GET", path)
    if game["dice_source"] == "physical":  # A bot cannot throw real dice.
        call("DELETE", f"{path}/players/{seat}")
        return
    while game["turn"] and game["turn"]["seat"] == seat:
        route, move = "turns/current/rolls", {}
        if game["turn"]["dice"]:
            best = call("GET", f"{path}/advice")["moves"][0]
            if best["action"] == "keep":
                move = {"keep": best["keep"]}
            else:
                route, move = "scores", {"category": best["category"]}
        seen = {"If-Match": f'"{game["version"]}"'}  # The clock may have moved first.
        game = call("POST", f"{path}/{route}", json={"seat": seat, **move}, headers=seen)


def waiting_games():
    """Yield the games in which it is the bot's turn, waiting until there is one."""
    params = {"my_turn": True, "limit": 500}
    page = call("GET", f"/v1/players/{player_id}/games", params=params | {"wait": 60})
    yield from page["games"]
    while cursor := page["next_cursor"]:
        page = call("GET", f"/v1/players/{player_id}/games", params=params | {"cursor": cursor})
        yield from page["games"]


def report(error):
    print(error.response.text, file=sys.stderr, end="")
    time.sleep(int(error.response.headers.get("Retry-After", 1)))


while True:
    try:
        for game in waiting_games():
            try:
                play_turn(f"/v1/games/{game['id']}", game["turn"]["seat"])
            except httpx.HTTPStatusError as error:  # An error in one game must not block the others.
                report(error)
    except httpx.HTTPStatusError as error:
        report(error)
        if error.response.status_code in (401, 403, 404):  # The token was revoked, or the player erased.
            sys.exit(1)
    except httpx.TransportError as error:  # It is safe to retry.
        print(f"Cannot reach {url}: {error}", file=sys.stderr)
        time.sleep(1)
