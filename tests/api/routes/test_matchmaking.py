import secrets

import pytest

from kockapoker.rules import audit, history
from tests.support.api import Api, code, ok
from tests.support.apps import App
from tests.support.database import sql
from tests.support.playing import matched, run_out_of_time, verified, wait_for
from tests.support.rulesets import verify_events


@pytest.fixture
def app(api):
    return App(api, api.database_url)


@pytest.fixture
def seek(api):
    """Return a function that asks for a match, in a pool of this test's own."""
    pool = secrets.token_hex(8)

    def post(name=None, bearer=None, key=None, **body):
        return api.post("/v1/matchmaking", {"name": name, "pool": pool, **body}, token=bearer, key=key)

    post.pool = pool
    return post


def game_id(response):
    return ok(response, 201)["game"]["id"]


def test_two_guests_meet_in_a_game_that_nobody_hosts(api, seek):
    first = ok(seek("Anna"), 201)
    table = matched(api, first)
    assert (first["seat"], first["game"]["status"], bool(first["game"]["wait_until"])) == (1, "waiting", True)
    for refused in (table.join("Béla"), table.post("/start"), table.delete()):
        assert code(refused) == "not_allowed"
    second = ok(seek("anna", wait_seconds=5), 201)
    game = second["game"]
    assert (game["id"], game["status"], game["wait_until"]) == (table.id, "playing", None)
    assert [player["name"] for player in game["players"]] == ["Anna", "anna (2)"]
    options = [game[name] for name in ("first_seat", "turn_seconds", "win_by_forfeit", "allow_rematch")]
    assert options == ["random", 60, True, False]
    assert seek.pool not in str([game, table.events()])
    assert table.id not in api.get("/v1/games?limit=500").text
    assert game_id(seek("Cili")) != table.id
    ok(table.delete("/players/2", token=second["token"]))
    assert (verified(table)["winners"], code(table.post("/rematch"))) == ([1], "not_allowed")


def test_only_equal_settings_meet(seek):
    settings = [
        {},
        {"seats": 3},
        {"turn_seconds": 61},
        {"pool": seek.pool + "!"},
        {"fill_with": "greedy"},
        {"ruleset": "yatzy"},
        {"house_rules": {"rolls_per_turn": 3}},
    ]
    games = [game_id(seek("Anna", **each)) for each in settings]
    assert len(set(games)) == len(settings)
    assert game_id(seek("Béla", seats=2, house_rules={"rolls_per_turn": 2})) == games[0]


def test_an_apps_users_meet_only_each_other_in_a_game_of_the_app(api, app, seek):
    stranger, other = game_id(seek("Guest")), App(api, api.database_url)
    anna, cili = app.log_in("1", name="Anna"), app.register("Cili")
    own = game_id(seek("The boss", anna["token"], seats=3))
    assert game_id(seek("Dani", other.key, external_id="1", seats=3)) not in (own, stranger)
    assert game_id(seek("Béla", app.key, external_id="2", seats=3)) == own
    assert code(api.post(f"/v1/games/{own}/start", token=app.key)) == "not_allowed"
    assert game_id(seek(bearer=cili["token"], seats=3)) == own
    assert game_id(seek(bearer=app.key, player_id=cili["id"])) != stranger
    [game] = app.get("/v1/app/games", status="playing")["games"]
    assert [(p["name"], p["external_id"]) for p in game["players"]] == [
        *[("Anna", "1"), ("Béla", "2"), ("Cili", "user Cili")]
    ]
    assert app.get("/v1/app/games", external_id=seek.pool, status="playing")["games"] == [game]
    assert code(seek("Guest", app.key)) == code(seek()) == "invalid_input"
    assert code(api.delete(f"/v1/games/{own}", token=other.key)) == "not_allowed"
    assert ok(api.delete(f"/v1/games/{own}", token=app.key))["status"] == "abandoned"


def test_a_guest_retries_with_their_own_token_even_after_the_start(api, seek):
    token = secrets.token_hex(20)
    first = ok(seek("Anna", token=token), 201)
    assert ok(seek("Anna", token=token)) == first
    ok(seek("Béla"), 201)
    retry = ok(seek("Anna", token=token))
    assert (retry["game"]["id"], retry["game"]["status"], retry["seat"]) == (
        first["game"]["id"],
        "playing",
        1,
    )
    assert "already in use" in ok(seek("Anna", token=token, seats=3), 422)["detail"]


def test_a_player_waits_once_and_retries_with_a_key_even_after_the_start(app, seek):
    session = app.log_in("1", name="Anna")["token"]
    first, again = ok(seek(bearer=session, key="1"), 201), ok(seek(bearer=session, key="2"))
    assert first == again == ok(seek(bearer=session))
    ok(seek("Béla", app.key, key="1", external_id="2"), 201)
    renewed = app.log_in("1")["token"]
    assert ok(seek(bearer=renewed, key="1"), 201) == ok(seek(bearer=renewed, key="2")) == first
    assert seek("Béla", app.key, key="1", external_id="2").headers["Idempotency-Replayed"] == "true"
    assert code(seek(bearer=renewed, key="1", seats=3)) == "idempotency_key_reused"
    assert len(app.get("/v1/app/games")["games"]) == 1


def test_a_game_is_abandoned_when_its_last_person_leaves_or_is_erased(api, seek):
    anna = api.register("Anna")
    token = secrets.token_hex(20)
    table = matched(api, ok(seek("Béla", seats=3, token=token), 201))
    ok(seek(bearer=anna["token"], seats=3), 201)
    assert ok(table.delete("/players/1"))["status"] == "waiting"
    assert code(seek("Béla", seats=3, token=token)) == "invalid_input"
    api.delete(f"/v1/players/{anna['id']}", token=anna["token"])
    assert verified(table)["status"] == "abandoned"
    next_table = matched(api, ok(seek("Cili", seats=3), 201))
    assert (next_table.id != table.id, ok(next_table.delete("/players/1"))["status"]) == (True, "abandoned")


def test_when_the_wait_is_over_bots_fill_the_seats_or_the_game_is_abandoned(api, seek):
    anna = api.register("Anna")
    alone = matched(api, ok(seek(bearer=anna["token"], wait_seconds=1), 201))
    filled = matched(api, ok(seek("Robot 1", seats=3, wait_seconds=1, fill_with="random"), 201))
    wait_for(alone, "abandoned"), wait_for(filled, "started")
    assert [(p["name"], p["bot"]) for p in filled.read()["players"][1:]] == [
        (f"Robot {n}", "random") for n in (2, 3)
    ]
    filled.play_out(), verified(filled), verified(alone)
    assert [event["type"] for event in alone.events()[-2:]] == ["left", "abandoned"]
    assert (
        sql(api.database_url, f"SELECT * FROM waiting_matches WHERE game_id IN {alone.id, filled.id}") == []
    )
    created, joined, *events = filled.events()
    with pytest.raises(audit.Discrepancy, match="no wait for players had run out"):
        verify_events(filled.read(), [created, joined | {"wait_until": "2999"}, *events])


@pytest.mark.parametrize("feature", ["public_games", "new_games"])
def test_the_operator_can_close_the_public_pools_and_apps_go_on(open_app, tmp_path, feature):
    url = f"sqlite:///{tmp_path}/games.db"
    api = Api(app=open_app(url, DISABLE=feature, RATE_LIMITS="on", LIMIT_GAMES="1/hour"))
    session = App(api, url).log_in("1", name="Anna")["token"]
    assert code(api.post("/v1/matchmaking", {"name": "Anna"})) == "disabled"
    assert code(api.post("/v1/matchmaking", token=api.register("Anna")["token"])) == "disabled"
    ok(api.post("/v1/matchmaking", token=session), 201)
    assert code(api.post("/v1/matchmaking", token=session)) == "rate_limited"


def test_each_caller_has_their_own_wait(api, seek):
    patient = ok(seek("Anna", seats=3, wait_seconds=3600), 201)
    table, hasty = matched(api, patient), ok(seek("Béla", seats=3, wait_seconds=60), 201)
    assert hasty["game"]["wait_until"] < patient["game"]["wait_until"]
    game = run_out_of_time(table)
    assert ([p["name"] for p in game["players"]], game["wait_until"]) == (
        ["Anna"],
        patient["game"]["wait_until"],
    )
    assert table.events()[-1]["timed_out"] is True
    assert run_out_of_time(table)["status"] == verified(table)["status"] == "abandoned"

    ok(seek("Anna", seats=3, wait_seconds=3600, fill_with="greedy"), 201)
    hasty = ok(seek("Béla", seats=3, wait_seconds=1, fill_with="greedy"), 201)
    wait_for(matched(api, hasty), "started")


def test_a_full_history_neither_closes_the_pool_nor_holds_anybody(api, seek, monkeypatch):
    monkeypatch.setattr(history, "MAX_EVENTS_WAITING", 3)
    full = matched(api, ok(seek("Anna", seats=3), 201))
    ok(full.delete("/players/2", token=ok(seek("Béla", seats=3), 201)["token"]))
    assert game_id(seek("Cili", seats=3)) != full.id
    assert (verified(full)["status"], full.events()[-1]["reason"]) == ("abandoned", "history_full")
