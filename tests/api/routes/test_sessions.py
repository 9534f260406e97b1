"""Sessions: short-lived tokens that can only play."""

import threading
from datetime import datetime

import pytest

from kockapoker.jobs.session_cleanup import SessionCleanup
from kockapoker.play import apps
from kockapoker.play.service import now
from kockapoker.rules.times import add_seconds
from tests.support.api import Api, Table, code, ok
from tests.support.apps import App, operate
from tests.support.database import contents, sql


@pytest.fixture
def app(api):
    return App(api, api.database_url)


def sessions_of(player):
    return f"/v1/players/{player['id']}/sessions"


def new_session(api, player, **body):
    return ok(api.post(sessions_of(player), body, token=player["token"]), 201)


def own_games(api, session):
    return api.get(f"/v1/players/{session['player_id']}/games", token=session["token"])


def expire(api, session, seconds_ago=0):
    moment = add_seconds(now(), -seconds_ago)
    sql(api.database_url, f"UPDATE sessions SET expires_at = '{moment}' WHERE id = '{session['id']}'")


def test_a_session_is_shown_once_and_lasts_a_day_by_default(api):
    anna = api.register("Anna")
    daily, short = new_session(api, anna), new_session(api, anna, expires_in=60)
    listed = ok(api.get(sessions_of(anna), token=anna["token"]))["sessions"]
    lifetimes = [
        datetime.fromisoformat(s["expires_at"]) - datetime.fromisoformat(s["created_at"]) for s in listed
    ]
    assert [session["id"] for session in listed] == [short["id"], daily["id"]]
    assert [lifetime.total_seconds() for lifetime in lifetimes] == [60, 86400]
    assert daily["token"].startswith("kps_")
    assert daily["token"] not in str(sql(api.database_url, "SELECT * FROM sessions"))
    for seconds in (0, 30 * 86400 + 1):
        assert (
            code(api.post(sessions_of(anna), {"expires_in": seconds}, token=anna["token"])) == "invalid_input"
        )


def test_an_apps_login_registers_its_user_once(app):
    phone, laptop = app.log_in("1", name="Anna"), app.log_in("1")
    assert phone["player_id"] == laptop["player_id"] == app.get("/v1/app/players")["players"][0]["id"]
    ok(own_games(app.api, phone)), ok(own_games(app.api, laptop))
    assert list(ok(app.api.post("/v1/app/sessions", {"external_id": "2"}, token=app.key), 422)["errors"]) == [
        "name"
    ]


def test_a_session_always_sits_under_its_players_name(app):
    table = app.new_game("Anna", open_seats=1, dice_source="physical")
    session = app.log_in("1", name="Anna")
    assert (
        ok(table.join("The boss", bearer=session["token"]), 201)["game"]["players"][1]["name"] == "Anna (2)"
    )
    ok(table.write("ones", "11234")), ok(table.write("ones", "11234", token=session["token"]))
    (
        ok(table.correct(2, "twos", "11234", token=session["token"])),
        ok(table.delete("/scores/2", session["token"])),
    )


def test_an_expired_session_says_so_for_a_day_and_is_then_deleted(api):
    anna = api.register("Anna")
    recent, old = new_session(api, anna), new_session(api, anna)
    expire(api, recent, 86000), expire(api, old, 86401)
    operate(api.database_url, lambda db: SessionCleanup(db).work(threading.Event()))
    assert [code(own_games(api, each)) for each in (recent, old)] == ["token_expired", "token_invalid"]
    assert ok(api.get(sessions_of(anna), token=anna["token"])) == {"sessions": []}


def test_one_session_more_than_20_revokes_the_oldest_live_one(api):
    anna = api.register("Anna")
    expire(api, expired := new_session(api, anna))
    oldest, *others = (new_session(api, anna) for _session in range(21))
    assert [code(own_games(api, each)) for each in (expired, oldest)] == ["token_expired", "token_invalid"]
    assert {own_games(api, each).status_code for each in others} == {200}


def test_a_session_may_revoke_itself_and_no_other(api):
    anna, bela = api.register("Anna"), api.register("Béla")
    phone, laptop = new_session(api, anna), new_session(api, anna)
    assert code(api.delete(f"{sessions_of(anna)}/{laptop['id']}", token=phone["token"])) == "not_allowed"
    assert code(api.delete(f"{sessions_of(bela)}/{laptop['id']}", token=bela["token"])) == "not_found"
    assert api.delete(f"{sessions_of(anna)}/{phone['id']}", token=phone["token"]).status_code == 204
    assert (code(own_games(api, phone)), own_games(api, laptop).status_code) == ("token_invalid", 200)


@pytest.mark.parametrize(
    "revoke",
    [
        lambda app, path: app.api.delete(f"{path}/sessions", token=app.key),
        lambda app, path: app.api.post(f"{path}/token", token=app.key),
        lambda app, path: app.api.delete(path, token=app.key),
        lambda app, path: app.operate(apps.remove),
    ],
    ids=["all sessions", "a new token", "erasure", "removing the app"],
)
def test_what_revokes_every_session(app, revoke):
    sessions = [app.log_in("1", name="Anna") for _device in range(2)]
    revoke(app, f"/v1/players/{sessions[0]['player_id']}")
    assert [code(app.api.get("/v1/leaderboard", token=s["token"])) for s in sessions] == ["token_invalid"] * 2
    assert sessions[0]["id"] not in str(contents(app.url)["sessions"])


def test_a_retry_with_a_renewed_session_is_a_replay(app):
    first = app.log_in("1", name="Anna")
    table = app.new_game({"external_id": "1"})
    rolled = ok(table.roll(token=first["token"], key="1"))
    expire(app.api, first)
    assert code(table.roll(token=first["token"], key="1")) == "token_expired"
    retry = table.roll(token=app.log_in("1")["token"], key="1")
    assert (ok(retry), retry.headers["Idempotency-Replayed"]) == (rolled, "true")


def test_a_chosen_token_that_starts_like_a_sessions_keeps_working(api):
    host, own = "kps_" + "a" * 48, "kps_" + "b" * 48
    table = Table(api, ok(api.post("/v1/games", {"players": ["Anna"], "open_seats": 1, "token": host}), 201))
    ok(api.post("/v1/players", {"name": "Béla", "token": own}), 201)
    ok(table.join(bearer=own), 201), ok(table.roll(key="1"))
    (
        ok(api.post("/v1/games", {"players": ["Anna"]}, token=host), 201),
        ok(api.get("/v1/leaderboard", token=host)),
    )


def test_an_apps_player_reads_the_apps_leaderboard_even_if_the_public_one_is_off(app, open_app):
    anna = app.register("Anna", "1")
    ok(app.new_game(anna, seed="a", rated=True).post("/autoplay", token=app.key))
    closed = open_app(app.url, DISABLE="leaderboard")
    for api in (app.api, Api(app=closed)):
        for token in (anna["token"], app.log_in("1")["token"]):
            assert [e["player_id"] for e in ok(api.get("/v1/leaderboard", token=token))["entries"]] == [
                anna["id"]
            ]
    closed.close()
