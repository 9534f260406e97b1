"""Racing creations, and waiting for a turn, across workers and instances."""

import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from kockapoker.play import apps
from tests.support.api import Table, code, ok
from tests.support.apps import App
from tests.support.database import sql
from tests.support.server import wait_until
from tests.support.wire import Call, bearer

pytestmark = pytest.mark.slow


@pytest.fixture
def app(site):
    return App(site.api, site.database_url)


@pytest.mark.parametrize(
    ("table", "has_key", "statuses"),
    [
        ("games", True, [201] * 20),
        ("games", False, [200] * 19 + [201]),
        ("players", True, [200] * 19 + [201]),
        ("players", False, [200] * 19 + [201]),
    ],
    ids=["games by key", "games by token", "players by external id", "players by token"],
)
def test_20_concurrent_duplicate_requests_create_one(site, app, table, has_key, statuses):
    def count():
        return sql(site.database_url, f"SELECT count(*) FROM {table}")[0][0]

    def create(number):
        start.wait()
        token, key = app.key if has_key else None, unique if has_key and table == "games" else None
        return site.apis[number % 2].post(f"/v1/{table}", body, token=token, key=key)

    for _round in range(3):
        unique, start, before = secrets.token_hex(20), threading.Barrier(20), count()
        body = {"players": ["Anna"], "open_seats": 1} if table == "games" else {"name": "Anna"}
        body |= {"external_id" if has_key else "token": unique}
        with ThreadPoolExecutor(20) as racers:
            responses = list(racers.map(create, range(20)))
        assert sorted(response.status_code for response in responses) == statuses
        assert (
            len({str([r.json().get(name) for name in ("id", "tokens", "invite_code")]) for r in responses})
            == 1
        )
        assert count() == before + 1


def my_turn(player, query=""):
    return f"/v1/players/{player['id']}/games?my_turn=true{query}"


def polls(site, stack, player, token=None, headers=None, count=6):
    """Start long polls on both instances, or most likely on both workers."""
    headers = bearer(token or player["token"]) | (headers or {})
    servers = site.servers * count
    calls = [
        stack.enter_context(Call(server, my_turn(player, "&wait=30"), headers)) for server in servers[:count]
    ]
    time.sleep(0.3)
    assert [call.response.read() for call in calls if call.is_answered] == []
    return calls


def listed(calls):
    [ids] = {tuple(game["id"] for game in call.json()["games"]) for call in calls}
    return list(ids)


@pytest.mark.parametrize("cause", ["a move", "a bot", "a new game", "a start", "the clock", "a rematch"])
def test_a_wait_ends_when_a_turn_comes(site, app, cause):
    anna = app.register("Anna")
    if cause in ("a move", "a bot", "the clock"):
        seats = ["Guest", {"bot": "greedy"}, anna] if cause == "a bot" else ["Guest", anna]
        table = app.new_game(*seats, turn_seconds=2 if cause == "the clock" else None)
    elif cause != "a new game":
        table = app.new_game(anna, open_seats=int(cause == "a start"))
    if cause == "a rematch":
        app.play_out(table)
    with ExitStack() as stack:
        calls = polls(site, stack, anna, app.key)
        if cause == "a new game":
            table = app.new_game(anna)
        elif cause == "a start":
            ok(table.join("Guest"), 201)
        elif cause == "a rematch":
            table = Table(site.api, table.created | ok(table.post("/rematch"), 201))
        elif cause != "the clock":
            table.play_turn()
        assert listed(calls) == [table.id]
    ok(table.delete())


def test_with_an_etag_it_waits_until_the_list_differs(site, app):
    anna = app.register("Anna")
    first, second = app.new_game(anna, "Guest"), app.new_game(anna, "Guest")
    seen = site.api.get(my_turn(anna, "&wait=30"), token=anna["token"])
    assert [game["id"] for game in ok(seen)["games"]] == [second.id, first.id]
    known = {"If-None-Match": seen.headers["ETag"]}
    for wait in ("", "&wait=1"):
        unchanged = site.api.get(my_turn(anna, wait), token=anna["token"], headers=known)
        assert (unchanged.status_code, unchanged.headers["ETag"]) == (304, seen.headers["ETag"])
    with ExitStack() as stack:
        calls = polls(site, stack, anna, headers=known)
        ok(second.delete())
        assert listed(calls) == [first.id]


def test_a_wait_gives_an_empty_list_in_the_end_and_needs_my_turn(site):
    anna = site.api.register("Anna")
    assert ok(site.api.get(my_turn(anna, "&wait=1"), token=anna["token"])) == {
        "games": [],
        "next_cursor": None,
    }
    assert (
        code(site.api.get(f"/v1/players/{anna['id']}/games?wait=1", token=anna["token"])) == "invalid_input"
    )


def test_a_token_revoked_during_a_wait_is_shown_no_game(site, app):
    anna = app.register("Anna")
    with ExitStack() as stack:
        calls = polls(site, stack, anna)
        ok(site.api.post(f"/v1/players/{anna['id']}/token", token=app.key))
        app.new_game(anna)
        assert {call.json(401)["code"] for call in calls} == {"token_invalid"}


def test_hundreds_of_waits_hold_no_thread(site, app):
    anna = app.register("Anna")
    with ExitStack() as stack:
        calls = polls(site, stack, anna, count=200)
        assert max(map(psutil.Process.num_threads, site.workers())) < 30
        table = app.new_game(anna)
        assert listed(calls) == [table.id]


def test_running_servers_follow_a_new_key(site, app):
    for api in site.apis:
        ok(api.get("/v1/app/games", token=app.key))
    new = app.operate(apps.rotate_key)
    for api in site.apis:
        ok(api.get("/v1/app/games", token=new))
        wait_until(lambda api=api: api.get("/v1/app/games", token=app.key).status_code == 401, 5)


@pytest.mark.parametrize("route", ["sessions", "token"])
def test_a_revoked_session_ends_its_long_polls_at_once(site, route):
    app = App(site.api, site.database_url)
    session = app.log_in("1", name="Anna")
    player = f"/v1/players/{session['player_id']}"
    paths = [f"{player}/games?my_turn=true&wait=60", f"{site.api.new_game().path}/events?after=2&wait=60"]
    polls = [Call(site.servers[-1], path, bearer(session["token"])) for path in paths]
    time.sleep(1)  # This lets the requests start waiting.
    assert not any(poll.is_answered for poll in polls)
    site.api.request("DELETE" if route == "sessions" else "POST", f"{player}/{route}", token=app.key)
    assert [poll.json(401)["code"] for poll in polls] == ["token_invalid"] * 2
