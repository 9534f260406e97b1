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
    """From wherever the turn stands, by the coach's advice."""
    game = call("GET", path)
    if game["dice_source"] == "physical":  # it has no hands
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
        seen = {"If-Match": f'"{game["version"]}"'}  # the clock may have been quicker
        game = call("POST", f"{path}/{route}", json={"seat": seat, **move}, headers=seen)


def waiting_games():
    """All pages of them. The first request waits until there is one."""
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
            except httpx.HTTPStatusError as error:  # one game's trouble must not hold up the others
                report(error)
    except httpx.HTTPStatusError as error:
        report(error)
        if error.response.status_code in (401, 403, 404):  # the token has ended, or the player is erased
            sys.exit(1)
    except httpx.TransportError as error:  # there is nothing to lose: just ask again
        print(f"Cannot reach {url}: {error}", file=sys.stderr)
        time.sleep(1)
