"""A new token for a guest's seat, in a game that asked for that."""

from uuid import uuid4

import pytest

from kockapoker.play import apps
from tests.support.api import code, ok
from tests.support.apps import App
from tests.support.playing import matched, rematch_of, verified

JUNIOR = {"ruleset": "kockapoker_junior"}


def seats_of(table, token):
    """Return the seats that a token moves for, or the code with which it is refused."""
    shown = table.api.get(f"{table.path}/me", token=token).json()
    return shown.get("code") or shown["seats"]


def test_the_host_and_every_seat_can_recover_a_guests_seat_and_everyone_is_told(api):
    table, dani = api.new_game(["Anna"], open_seats=2, seat_recovery=True), api.register("Dani")["token"]
    first = ok(table.join("Béla"), 201)["token"]
    ok(table.join(bearer=dani), 201)
    recovered = []
    for token, by_seat in ((table.host, None), (table.seats[0], 1), (first, 2), (dani, 3)):
        response = ok(table.recover(2, token))
        recovered.append(response["token"])
        event = table.events()[-1]
        assert (response["seat"], event["type"], event["seat"]) == (2, "seat_recovered", 2)
        assert (event["by_seat"], event["by_host"]) == (by_seat, by_seat is None)
    of_anna = ok(table.recover(1, recovered[-1]))["token"]
    assert [seats_of(table, token) for token in (first, *recovered)] == [[2], *["token_invalid"] * 3, [2]]
    assert seats_of(table, table.host) == seats_of(table, of_anna) == [1]
    assert code(table.delete(token=of_anna)) == "not_allowed"
    (
        table.play_turn(of_anna),
        table.play_turn(recovered[-1]),
        ok(table.delete("/players/2", token=recovered[-1])),
    )
    ok(table.delete())
    assert verified(table)["seat_recovery"] is True
    assert not any(token in str(table.events()) for token in recovered)


def unlisted(api, **settings):
    table = api.new_game(**JUNIOR, **settings)
    return table, [table.host, *table.seats]


def a_rematch(api):
    table, tokens = unlisted(api)
    table.play_out()
    return rematch_of(table), tokens


def of_an_app(api):
    app = App(api, api.database_url)
    table = app.new_game("Anna", "Béla")
    return table, [app.key, table.host, *table.seats]


def a_match(api):
    search = {"name": "Anna", "pool": str(uuid4())}
    joined = [ok(api.post("/v1/matchmaking", search), 201) for _caller in range(2)]
    return matched(api, joined[0]), [each["token"] for each in joined]


@pytest.mark.parametrize(
    "make",
    [
        unlisted,
        lambda api: unlisted(api, seat_recovery=False),
        lambda api: unlisted(api, open_seats=1),
        lambda api: unlisted(api, dice_source="physical"),
        lambda api: unlisted(api, seed="a"),
        lambda api: unlisted(api, visibility="public"),
        a_rematch,
        of_an_app,
        a_match,
    ],
    ids=["default", "false", "waiting", "real dice", "test", "public", "rematch", "app", "matched"],
)
def test_nobody_recovers_a_seat_in_a_game_that_did_not_ask_for_it(api, make):
    table, tokens = make(api)
    before = table.read()
    assert {code(table.recover(seat, token)) for seat in (1, 2) for token in tokens} == {"not_allowed"}
    assert (table.read(), before["seat_recovery"]) == (before, False)


@pytest.mark.parametrize("dice_source", ["server", "physical"])
def test_a_public_game_cannot_ask_for_it(api, dice_source):
    body = {"open_seats": 2, "visibility": "public", "dice_source": dice_source, "seat_recovery": True}
    assert list(ok(api.post("/v1/games", body), 422)["errors"]) == ["seat_recovery"]


def test_only_a_guests_seat_is_recovered_and_never_by_a_stranger(api):
    app, other = App(api, api.database_url), App(api, api.database_url)
    user, player, erased = app.register("Béla"), api.register("Cili"), api.register("Dani")
    table = app.new_game("Anna", user, {"bot": "greedy"}, open_seats=2, seat_recovery=True)
    ok(table.join(bearer=player["token"]), 201), ok(table.join(bearer=erased["token"]), 201)
    api.delete(f"/v1/players/{erased['id']}", token=erased["token"])
    before = table.read()
    for token in (app.key, table.host, table.seats[0], user["token"], player["token"]):
        codes = [code(table.recover(seat, token)) for seat in (2, 3, 4, 5, 6)]
        assert codes == [*["not_allowed"] * 4, "not_found"]
    for token in (api.register("Emil")["token"], app.log_in("Feri", name="Feri")["token"], other.key):
        assert code(table.recover(1, token)) == "not_allowed"
    assert code(table.recover(1, api.new_game(seat_recovery=True).host)) == "token_invalid"
    assert code(api.post(f"{table.path}/players/1/token")) == "token_required"
    assert table.read() == before


def test_a_recovered_token_does_not_pass_to_the_seats_next_guest(api):
    table = api.new_game(["Anna"], open_seats=2, seat_recovery=True)
    first = ok(table.join("Béla"), 201)["token"]
    recovered = ok(table.recover(2))["token"]
    ok(table.delete("/players/2", token=recovered)), ok(table.join("Cili"), 201)
    assert seats_of(table, first) == seats_of(table, recovered) == "token_invalid"


def test_a_rematch_inherits_the_option_and_the_tokens_of_the_seats_that_it_keeps(api):
    table = api.new_game(["Anna", "Béla", "Cili"], seat_recovery=True, **JUNIOR)
    bela, cili = (ok(table.recover(seat))["token"] for seat in (2, 3))
    ok(table.delete("/players/3", token=cili)), table.play_out()
    rematch = rematch_of(table)
    assert ok(rematch.add_latecomer("Dani"), 201)["seat"] == 3
    assert [seats_of(rematch, token) for token in (bela, cili, table.seats[2])] == [
        [2],
        *["token_invalid"] * 2,
    ]
    ok(rematch.recover(1, bela))


def test_a_retry_gets_no_token_that_has_been_replaced_or_revoked(api):
    app = App(api, api.database_url)
    table = app.new_game("Anna", seat_recovery=True)
    assert ok(table.recover(1, key="1")) == ok(table.recover(1, key="1"))
    latest = ok(table.recover(1, app.key, key="2"))["token"]
    assert code(table.recover(1, key="1")) == "idempotency_key_reused"
    app.operate(apps.revoke_tokens)
    assert seats_of(table, latest) == "token_invalid"
    assert code(table.recover(1, app.key, key="2")) == "idempotency_key_reused"
