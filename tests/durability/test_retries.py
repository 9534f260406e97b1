"""A request that is sent twice with one Idempotency-Key changes things once, whoever sends it."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid1, uuid4

import pytest

from tests.support.api import Api, code, ok
from tests.support.apps import App
from tests.support.contract import DOCUMENT
from tests.support.database import sql

CHANGES = {
    operation["operationId"]: (method.upper(), path, operation)
    for path, item in DOCUMENT["paths"].items()
    for method, operation in item.items()
    if method not in ("get", "parameters")
}
KEYED = [
    name
    for name, (*_route, operation) in CHANGES.items()
    if "Idempotency-Key" in str(operation["parameters"])
]
STATELESS = {"scoreDiceInBody", "scoreBatch", "addUpSheet"}
SAY_WHAT_A_REPEAT_DOES = {
    *("renamePlayer", "erasePlayer", "replacePlayerToken"),
    *("createSession", "createAppSession", "revokeSession", "revokeAllSessions"),
}
CALLERS = ("nobody", "own token", "host", "seat", "player", "session", "app")
PLAYERS = ("host", "seat", "player", "session", "app")
REAL = {"dice_source": "physical"}
ENTRY = {"category": "ones", "dice": "11234"}

# For each operation: who may send it, the game's options, the moves before it, and its body.
CASES = {
    "createGame": (("nobody", "own token", "player", "app"), {}, [], {"players": ["Anna"], "open_seats": 1}),
    "registerPlayer": (("nobody", "own token", "player", "session", "app"), {}, [], {"name": "Anna"}),
    "joinGame": (CALLERS, {"open_seats": 2}, [], {"name": "Dani"}),
    "findMatch": (("nobody", "own token", "player", "session", "app"), {}, [], {"name": "Dani", "seats": 3}),
    "throwDice": (PLAYERS, REAL, [], {"dice": "11234", "seat": 1}),
    "writeScore": (PLAYERS, REAL, [], ENTRY | {"seat": 1}),
    "undoScore": (PLAYERS, REAL, ["write"], None),
    "correctScore": (PLAYERS, REAL, ["write"], ENTRY | {"category": "twos"}),
    "autoplayGame": (("app",), {"seed": "a"}, [], {"turns": 1}),
    "changeClock": (("host", "app"), {"adjustable_clock": True}, [], {"turn_seconds": 600}),
    "startGame": (("host", "app"), {"open_seats": 1}, [], None),
    "abandonGame": (("host", "app"), {}, [], None),
    "leaveGame": (PLAYERS, {"open_seats": 1}, [], None),
    "renameGuest": (("host", "seat", "app"), {}, [], {"name": "Panni"}),
    "recoverSeat": (PLAYERS, {"seat_recovery": True}, [], None),
    "rematchGame": (PLAYERS, {"win_by_forfeit": True}, ["resign"], None),
}


def test_every_change_takes_the_key_or_is_a_named_exception():
    assert set(KEYED) == CASES.keys()
    assert CHANGES.keys() - set(KEYED) == STATELESS | SAY_WHAT_A_REPEAT_DOES
    for name in SAY_WHAT_A_REPEAT_DOES:
        assert "A repeat" in CHANGES[name][2]["description"]


def prepare(app, name, caller):
    """Return the arguments of a request that would succeed."""
    _callers, options, moves, body = CASES[name]
    method, path, _operation = CHANGES[name]
    player = app.register("Anna", str(uuid4()))
    is_players = caller in ("player", "session") and name != "joinGame"
    table = app.new_game(player if is_players else "Anna", "Béla", **options)
    for move in moves:
        ok(
            table.post("/scores", ENTRY | {"seat": 1}, app.key)
            if move == "write"
            else table.delete("/players/2")
        )
    tokens = {"host": table.host, "seat": table.seats[0], "player": player["token"], "app": app.key}
    token = app.log_in(player["external_id"])["token"] if caller == "session" else tokens.get(caller)
    more = {"token": uuid4().hex} if caller == "own token" else {}
    more |= (
        {"external_id": str(uuid4())}
        if caller == "app" and "name" in (body or {}) and name != "renameGuest"
        else {}
    )
    more |= {"joinGame": {"invite_code": table.invite_code}, "findMatch": {"pool": str(uuid4())}}.get(
        name, {}
    )
    number = "2" if name == "recoverSeat" else "1"  # Seat 2 is always a guest's.
    path = re.sub(r"\{\w+\}", number, path.replace("{game_id}", table.id))
    return method, path, body and body | more, token, str(uuid4())


def stored(url):
    return sql(url, "SELECT (SELECT count(*) FROM events), (SELECT count(*) FROM players)")


@pytest.fixture(scope="module")
def instances(open_app, new_database):
    url = new_database()
    apps = [open_app(url), open_app(url)]
    yield [Api(app=app) for app in apps], url
    for app in apps:
        app.close()


@pytest.mark.parametrize("name", KEYED)
def test_the_same_key_gets_the_first_response_also_at_once_on_two_instances(instances, name):
    (first, second), url = instances
    app = App(first, url)
    for caller in CASES[name][0]:
        request = prepare(app, name, caller)
        with ThreadPoolExecutor(2) as threads:
            responses = list(threads.map(lambda api, request=request: api.request(*request), (first, second)))
        before = stored(url)
        responses.append(second.request(*request))
        assert responses[0].is_success, (caller, responses[0].text)
        assert len({(response.status_code, response.text) for response in responses}) == 1, caller
        assert sorted("Idempotency-Replayed" in each.headers for each in responses) == [False, True, True]
        assert stored(url) == before


@pytest.mark.parametrize("change", ["a latecomer", "an app's fields"])
def test_a_routes_other_uses_take_the_key_too(instances, change):
    (first, second), url = instances
    app = App(first, url)
    table = app.new_game("Anna")
    request = {
        "a latecomer": ("POST", f"{table.path}/players", {"name": "Béla"}, table.host, "1"),
        "an app's fields": ("PATCH", table.path, {"external_id": "7"}, app.key, "1"),
    }[change]
    with ThreadPoolExecutor(2) as threads:
        one, other = threads.map(lambda api: api.request(*request), (first, second))
    assert (one.is_success, one.text, table.read()["version"]) == (True, other.text, 3)


@pytest.mark.parametrize("path", ["/v1/games", "/v1/players", "/v1/matchmaking"])
def test_a_key_that_is_the_only_secret_must_be_random_and_replays_for_an_hour(own_api, path, time_machine):
    body, key = {"players": ["Anna"]} if "games" in path else {"name": "Anna"}, str(uuid4())
    for weak in ("1", str(uuid1()), "0" * 32):
        assert list(ok(own_api.post(path, body, key=weak), 422)["errors"]) == ["Idempotency-Key"]
    first = ok(own_api.post(path, body, key=key), 201)
    for typed in (key.upper(), f'"{key}"'):
        assert ok(own_api.post(path, body, key=typed), 201) == first
    other = {"players": ["Béla"]} if "games" in path else {"name": "Béla"}
    assert code(own_api.post(path, other, key=key)) == "idempotency_key_reused"
    time_machine.move_to(timedelta(minutes=61))
    assert code(own_api.post(path, body, key=key)) == "idempotency_key_reused"


def test_a_replaced_token_gets_no_replay(api):
    anna, key = api.register("Anna"), str(uuid4())
    body = {"players": [{"player_id": anna["id"]}]}
    ok(api.post("/v1/games", body, token=anna["token"], key=key), 201)
    ok(api.post(f"/v1/players/{anna['id']}/token", token=anna["token"]))
    assert code(api.post("/v1/games", body, token=anna["token"], key=key)) == "token_invalid"


def test_real_dice_that_are_sent_twice_do_not_fill_the_next_players_box(api):
    table = api.new_game(list("ABCDEF"), **REAL)
    ok(table.write("ones", "11234"))
    refused = ok(table.write("ones", "11234"), 409)
    assert (refused["code"], "'seat'" in refused["detail"]) == ("repeated_move", True)
    ok(table.post("/scores", ENTRY | {"seat": 2}))
    ok(table.write("ones", "11234", key="1"))
    ok(table.write("ones", "11234", headers={"If-Match": f'"{table.read()["version"]}"'}))
    ok(table.write("ones", "11234", token=table.seats[4]))
    ok(table.write("ones", "11243"))


@pytest.mark.parametrize("on_the_table", [None, "66655"])
def test_points_that_are_sent_twice_do_not_fill_the_next_players_box(api, on_the_table):
    table = api.new_game(list("ABCD"), **REAL)
    if on_the_table:
        ok(table.roll({"dice": on_the_table}))
    ok(table.write("full_house", points=25))
    assert code(table.write("full_house", points=25)) == "repeated_move"
    ok(table.post("/scores", {"category": "full_house", "points": 25, "seat": 2}))
    ok(table.write("full_house", points=0))
