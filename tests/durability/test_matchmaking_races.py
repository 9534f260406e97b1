"""Many callers race for matches on real servers, while some leave, some retry, and the servers are killed."""

import random
import secrets
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.api import ok
from tests.support.apps import App
from tests.support.database import sql, verified_games
from tests.support.server import wait_until
from tests.support.site import Site

pytestmark = pytest.mark.slow

CALLERS = 200


def send(api, *arguments, **options):
    """Send a request until a server responds to it."""
    while True:
        try:
            if (response := api.request(*arguments, **options)).status_code != 503:
                return response
        except httpx.TransportError:
            time.sleep(0.1)


def seek(site, number, body, bearer=None):
    """Ask for a match, and for every third caller ask again on the other instance. Return the seat."""
    first, *retries = (
        send(api, "POST", "/v1/matchmaking", body, token=bearer, key=str(number)).json()
        for api in (site.apis[number % 2], site.apis[1 - number % 2])[: 1 if number % 3 else 2]
    )
    assert all(
        (retry["game"]["id"], retry["seat"]) == (first["game"]["id"], first["seat"]) for retry in retries
    )
    return first["game"]["id"], first["seat"]


def test_racing_callers_fill_exactly_the_games_that_they_should(site):
    app = App(site.api, site.database_url)

    def call(number):
        body = {
            "seats": 2 if number < 80 else 3,
            "turn_seconds": 600,
            "external_id": str(number),
            "name": "Anna",
        }
        return seek(site, number, body, app.key)

    with ThreadPoolExecutor(50) as callers:
        seats = list(callers.map(call, random.Random(1).sample(range(CALLERS), CALLERS)))
    games = app.get("/v1/app/games", limit=500)["games"]
    assert Counter((game["status"], len(game["players"])) for game in games) == {
        ("playing", 2): 40,
        ("playing", 3): 40,
    }
    assert sorted(seats) == sorted(
        (game["id"], player["seat"]) for game in games for player in game["players"]
    )
    assert sorted(int(player["external_id"]) for game in games for player in game["players"]) == list(
        range(CALLERS)
    )


def test_nobody_is_seated_twice_or_left_out_through_leaving_timeouts_and_kills(tmp_path, new_database):
    seats, leavers = {}, set()

    def call(number):
        token, size = secrets.token_hex(20), 2 + number % 2
        # The last callers have a pool each, so their wait has to run out.
        pool = str(number) if number >= CALLERS - 10 else ""
        body = {"name": f"Caller {number}", "token": token, "seats": size, "turn_seconds": 600, "pool": pool}
        game_id, seat = seek(
            site, number, body | {"wait_seconds": 2, "fill_with": "greedy" if size == 3 else None}
        )
        if number % 7 == 0:
            path = f"/v1/games/{game_id}/players/{seat}"
            if send(site.api, "DELETE", path, token=token, key="leave").is_success:
                leavers.add(f"Caller {number}")
        seats[f"Caller {number}"] = game_id, seat

    with Site(tmp_path, new_database()) as site, ThreadPoolExecutor(50) as callers:
        calls = [callers.submit(call, number) for number in range(CALLERS)]
        wait_until(lambda: len(seats) >= CALLERS // 3)
        site.crash()
        for each in calls:
            each.result()
        wait_until(lambda: not sql(site.database_url, "SELECT * FROM games WHERE status = 'waiting'"))
        joins, timed_out = defaultdict(list), []
        games = verified_games(site.database_url)
        for game in games.values():
            for event in ok(site.api.get(f"/v1/games/{game.id}/events?limit=500"))["events"]:
                if event["type"] == "joined" and "bot" not in event:
                    joins[event["name"]].append((game.id, event["seat"]))
                elif event["type"] == "left" and event.get("timed_out"):
                    timed_out.append((game.id, event["seat"]))
    assert len(seats) == CALLERS
    assert sorted(seat for taken in joins.values() for seat in taken) == sorted(seats.values())
    # Whoever left before the start has a placeholder for a name.
    assert all(joins[name] == [seats[name]] for name in joins.keys() & seats.keys())
    gave_up = seats.keys() - joins.keys() - leavers
    assert sorted(seats[name] for name in gave_up) == sorted(timed_out) != []
    playing = {seat.name for game in games.values() for seat in game.seats if not (seat.bot or seat.resigned)}
    assert playing == seats.keys() - leavers - gave_up
    for game in games.values():
        if game.status == "abandoned" and not any(seat.resigned for seat in game.seats):
            assert len(game.seats) <= (0 if game.setup.fill_with else 1)
        else:
            assert len(game.seats) == (3 if game.setup.fill_with else 2)
    assert leavers
    assert any(seat.bot for game in games.values() for seat in game.seats)
    assert sql(site.database_url, "SELECT * FROM waiting_matches") == []
