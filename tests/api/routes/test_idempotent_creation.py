import secrets

import pytest

from kockapoker.play import apps
from kockapoker.settings import database_url
from kockapoker.store.maintenance import purge
from tests.support.api import Table, code, ok
from tests.support.apps import App
from tests.support.database import contents

GAME = {"players": [{"bot": "random"}, "Anna"]}


@pytest.fixture
def token():
    return secrets.token_urlsafe(32)


def test_the_same_token_and_body_give_the_same_game_and_secrets(own_api, token):
    body = {"players": ["Anna", {"bot": "greedy"}], "open_seats": 1, "token": token}
    first = own_api.post("/v1/games", body)
    table = Table(own_api, ok(first, 201))
    assert table.host == token
    ok(table.join("Cili"), 201)
    again = own_api.post("/v1/games", dict(reversed(body.items())))
    assert ok(again) == table.read() | {"tokens": table.created["tokens"], "invite_code": table.invite_code}
    assert again.headers["Location"] == first.headers["Location"]
    ok(table.roll(token=table.seats[0]))
    stored = str(contents(own_api.database_url))
    assert [secret for secret in (token, table.seats[0], table.invite_code) if secret in stored] == []


def test_a_token_cannot_be_reused_for_another_request(api, token):
    ok(api.post("/v1/games", GAME | {"token": token}), 201)
    taken = [token, api.register("Anna")["token"], App(api, api.database_url).key]
    for used in taken:
        assert list(ok(api.post("/v1/games", {"players": ["Béla"], "token": used}), 422)["errors"]) == [
            "token"
        ]
        assert list(ok(api.post("/v1/players", {"name": "Béla", "token": used}), 422)["errors"]) == ["token"]


def test_after_a_purge_the_same_request_makes_a_game_with_another_seed_and_other_secrets(own_api, token):
    first = ok(own_api.post("/v1/games", GAME | {"token": token}), 201)
    purge(database_url(own_api.database_url), "9999", dry_run=False)
    second = ok(own_api.post("/v1/games", GAME | {"token": token}), 201)
    assert first["id"] != second["id"]
    assert first["fairness"] != second["fairness"]
    assert first["tokens"]["seats"] != second["tokens"]["seats"]


@pytest.mark.parametrize("ending", ["erased", "a new token"])
def test_a_registration_is_replayed_until_its_token_is_revoked(api, token, ending):
    body = {"name": "Anna", "token": token}
    anna = ok(api.post("/v1/players", body), 201)
    path = f"/v1/players/{anna['id']}"
    assert ok(api.post("/v1/players", body)) == anna == {"id": anna["id"], "public": False, **body}
    ok(api.request("PATCH", path, {"name": "Panni"}, token=token))
    assert ok(api.post("/v1/players", body))["id"] == anna["id"]
    assert code(api.post("/v1/players", body | {"name": "Panni"})) == "invalid_input"
    assert (
        api.delete(path, token=token) if ending == "erased" else api.post(f"{path}/token", token=token)
    ).is_success
    assert ok(api.post("/v1/players", body), 201)["id"] != anna["id"]


def test_an_apps_idempotency_key_gives_the_first_response_until_the_key_is_replaced(api):
    app = App(api, api.database_url)
    body = GAME | {"external_id": "channel"}
    first = api.post("/v1/games", body, token=app.key, key="1")
    app.play_turn(Table(api, ok(first, 201)))
    again = api.post("/v1/games", body, token=app.key, key="1")
    assert (again.status_code, again.content) == (201, first.content)
    assert (first.headers.get("Idempotency-Replayed"), again.headers["Idempotency-Replayed"]) == (
        None,
        "true",
    )
    assert code(api.post("/v1/games", GAME, token=app.key, key="1")) == "idempotency_key_reused"
    assert code(api.post("/v1/games", GAME, token=app.key, key="k" * 256)) == "invalid_input"
    callers = [(App(api, app.url).key, "1"), (app.operate(apps.rotate_key), "1")]
    others = [ok(api.post("/v1/games", body, token=key, key=name), 201) for key, name in callers]
    assert len({game["id"] for game in [first.json(), *others]}) == 3


def test_each_players_idempotency_keys_are_their_own(api):
    anna, bela = api.register("Anna")["token"], api.register("Béla")["token"]
    first, again, other = (ok(api.post("/v1/games", GAME, token=t, key="1"), 201) for t in (anna, anna, bela))
    assert (again, other["id"] == first["id"]) == (first, False)
