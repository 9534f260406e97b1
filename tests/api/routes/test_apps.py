"""An app's players, games, lists and limits."""

import pytest

from kockapoker.play import app_keys, apps
from tests.support.api import Api, Table, code, ok
from tests.support.apps import App
from tests.support.database import contents

LABELS = {"external_id": "channel 7", "metadata": {"thread": "42", "üres": ""}}


@pytest.fixture
def app(own_api, monkeypatch):
    monkeypatch.setattr(app_keys, "CACHE_SECONDS", 0)
    return App(own_api, own_api.database_url)


def ids(page):
    return [item["id"] for item in page.get("games", page.get("players"))]


def test_an_external_id_registers_one_player_of_one_app(app):
    anna, api = app.register("Anna", "17"), app.api
    again = ok(api.post("/v1/players", {"name": "Other", "external_id": "17"}, token=app.key))
    assert again == {"id": anna["id"], "name": "Anna", "public": False, "external_id": "17"}
    assert App(api, app.url).register("Anna", "17")["id"] != anna["id"]
    assert app.get(f"/v1/players/{anna['id']}")["external_id"] == "17"
    assert "external_id" not in ok(api.get(f"/v1/players/{anna['id']}", token=anna["token"]))
    others = [app.register(name)["id"] for name in ("Béla", "Cili")]
    first = app.get("/v1/app/players", limit=2)
    assert ids(first) + ids(app.get("/v1/app/players", cursor=first["next_cursor"])) == [
        *others[::-1],
        anna["id"],
    ]
    assert app.get("/v1/app/players", external_id="17") == {"players": [again], "next_cursor": None}
    assert app.get("/v1/app/players", external_id="18")["players"] == []


@pytest.mark.parametrize(
    ("path", "body", "has_key", "field"),
    [
        ("/v1/players", {"name": "A"}, True, "external_id"),
        ("/v1/players", {"name": "A", "external_id": "1"}, False, "external_id"),
        ("/v1/players", {"name": "A", "external_id": 17}, True, "external_id"),
        ("/v1/players", {"name": "A", "external_id": "x" * 256}, True, "external_id"),
        ("/v1/players", {"name": "A", "external_id": "a\0"}, True, "external_id"),
        ("/v1/players", {"name": "A", "external_id": "1", "token": "t" * 32}, True, "token"),
        ("/v1/games", {"metadata": {}}, False, "metadata"),
        ("/v1/games", {"external_id": ""}, True, "external_id"),
        ("/v1/games", {"metadata": dict.fromkeys(map(str, range(21)), "")}, True, "metadata"),
        ("/v1/games", {"metadata": {"k" * 41: ""}}, True, "metadata"),
        ("/v1/games", {"metadata": {"k": "v" * 501}}, True, "metadata.k"),
        ("/v1/games", {"metadata": {"k": 1}}, True, "metadata.k"),
        ("/v1/games", {"metadata": {"k": "\ud800"}}, True, "metadata.k"),
        ("/v1/games", {"players": [{"player_id": "0" * 24}]}, True, "players.0.player_id"),
        ("/v1/games", {"players": [{"player_id": "0" * 24, "bot": "greedy"}]}, True, "players.0"),
    ],
    ids=lambda value: str(value)[:30].encode("ascii", "replace").decode(),
)
def test_bad_input_is_refused_by_name(api, path, body, has_key, field):
    key = App(api, api.database_url).key if has_key else None
    body = {"players": ["Anna"]} | body if path == "/v1/games" else body
    assert list(ok(api.post(path, body, token=key), 422)["errors"]) == [field]


def test_the_largest_app_fields_are_stored_unchanged(app):
    labels = {"external_id": "🎲" * 255, "metadata": {f"{n:040}": "'\"ő\n" * 125 for n in range(20)}}
    table = app.new_game("Anna", **labels)
    [listed] = app.get("/v1/app/games", external_id=labels["external_id"])["games"]
    assert labels.items() <= listed.items()
    assert labels.items() <= app.get(table.path).items()


def test_the_key_moves_for_its_players_and_first_guests_and_must_name_the_seat(app):
    anna = app.register("Anna")
    table = app.new_game("Guest", anna, {"bot": "greedy"}, open_seats=1)
    stranger = ok(table.join("Stranger"), 201)
    assert [token is not None for token in table.seats] == [True, False, False]
    assert list(ok(table.roll(token=app.key), 422)["errors"]) == ["seat"]
    assert code(table.write("chance", token=app.key)) == "invalid_input"
    assert code(table.roll({"seat": 2}, token=app.key)) == "not_your_turn"
    app.play_turn(table)
    assert code(table.roll()) == code(table.roll({"seat": 2})) == "not_your_turn"  # This uses the host token.
    assert app.play_turn(table)["turn"]["seat"] == 4
    assert code(table.roll({"seat": 4}, token=app.key)) == "not_your_turn"
    assert code(table.delete("/players/4", token=app.key)) == "not_allowed"
    table.play_turn(stranger["token"])


def test_any_token_may_name_the_seat(api):
    table = api.new_game()
    assert code(table.roll({"seat": 2})) == "not_your_turn"
    ok(table.roll({"seat": 1}))
    assert code(table.post("/scores", {"seat": 2, "category": "chance"})) == "not_your_turn"
    ok(table.post("/scores", {"seat": 1, "category": "chance"}, token=table.seats[0]))


def test_two_users_of_one_name_need_another_and_one_user_takes_one_seat(app):
    first, second = ({"player_id": app.register("Anna", number)["id"]} for number in "12")
    for seats, field in [
        ([first, second], "players.1.name"),
        ([first, first | {"name": "B"}], "players.1.player_id"),
    ]:
        assert list(ok(app.api.post("/v1/games", {"players": seats}, token=app.key), 422)["errors"]) == [
            field
        ]
    assert [p["name"] for p in app.new_game(first, second | {"name": "Panni"}).created["players"]] == [
        "Anna",
        "Panni",
    ]


def test_an_apps_players_sit_in_its_games_alone_and_need_no_invite(app):
    api, anna, bela, public = app.api, app.register("Anna"), app.register("Béla"), app.api.register("Cili")
    table, seat = app.new_game(open_seats=3), {"player_id": anna["id"]}
    assert ok(table.post("/players", seat, token=app.key), 201)["token"] is None
    assert ok(table.post("/players", seat, token=app.key))["seat"] == 1
    assert code(table.post("/players", {"player_id": public["id"]}, token=app.key)) == "not_allowed"
    # This uses the host token.
    assert code(table.post("/players", {"player_id": bela["id"]})) == "not_allowed"
    assert code(api.post(f"{table.path}/players", {"player_id": bela["id"]})) == "token_required"
    ok(table.delete("/players/1", token=app.key))
    ok(table.join(bearer=public["token"]), 201)  # They take the seat that the app's player had.
    ok(table.join(bearer=bela["token"]), 201)
    ok(table.post("/start", token=app.key))
    assert code(table.roll({"seat": 1}, token=app.key)) == "not_your_turn"
    table.play_turn(public["token"])
    app.play_turn(table)

    assert code(api.new_game(open_seats=1).join(bearer=anna["token"])) == "not_allowed"
    assert code(App(api, app.url).new_game(open_seats=1).join(bearer=anna["token"])) == "not_allowed"
    assert code(api.post("/v1/games", {"players": [seat]}, token=anna["token"])) == "not_allowed"


def test_a_player_creates_a_game_with_their_own_seat_and_only_their_token_moves_for_it(api):
    anna, bela = api.register("Anna"), api.register("Béla")
    body = {"players": [{"player_id": anna["id"]}, "Guest"]}
    refusals = [code(api.post("/v1/games", body, token=token)) for token in (None, "x" * 40, bela["token"])]
    assert refusals == ["token_required", "token_invalid", "not_allowed"]
    table = Table(api, ok(api.post("/v1/games", body, token=anna["token"]), 201))
    assert code(table.roll()) == "not_your_turn"
    new = ok(api.post(f"/v1/players/{anna['id']}/token", token=anna["token"]))["token"]
    assert code(table.roll(token=anna["token"])) == "token_invalid"
    table.play_turn(new)


def test_its_games_are_listed_by_any_mix_of_filters(app):
    anna, bela = app.register("Anna"), app.register("Béla")
    ended, waiting = app.new_game(anna, external_id="a"), app.new_game(anna, open_seats=1, external_id="a")
    started, other = app.new_game(anna, open_seats=1, external_id="b"), app.new_game(bela, external_id="a")
    ok(ended.delete(token=app.key)), ok(started.post("/start", token=app.key))
    App(app.api, app.url).new_game("Anna", external_id="a"), app.api.new_game()
    facts = {
        other.id: {"status": "playing", "external_id": "a", "player_id": bela["id"]},
        started.id: {"status": "playing", "external_id": "b", "player_id": anna["id"]},
        waiting.id: {"status": "waiting", "external_id": "a", "player_id": anna["id"]},
        ended.id: {"status": "abandoned", "external_id": "a", "player_id": anna["id"]},
    }
    for fact in facts.values():
        for mask in range(8):
            query = {name: value for bit, (name, value) in enumerate(fact.items()) if mask >> bit & 1}
            expected = [game_id for game_id, own in facts.items() if query.items() <= own.items()]
            assert ids(app.get("/v1/app/games", **query)) == expected, query
    first = app.get("/v1/app/games", limit=3)
    assert ids(app.get("/v1/app/games", cursor=first["next_cursor"])) == [ended.id]
    assert first["games"][0]["turn"] == {"number": 1, "round": 1, "seat": 1, "deadline": None}
    assert ids(app.get(f"/v1/players/{anna['id']}/games", status="playing")) == [started.id]


def test_an_app_has_its_own_leaderboard_and_a_rematch_inherits_its_app_fields(app):
    api, anna, public = app.api, app.register("Anna"), app.api.register("Cili", public=True)
    table = app.new_game(anna, open_seats=1, **LABELS)
    ok(table.join(bearer=public["token"]), 201)
    for _round in range(15):
        app.play_turn(table), table.play_turn(public["token"])

    def board(token):
        return [entry["name"] for entry in ok(api.get("/v1/leaderboard?period=day", token=token))["entries"]]

    assert (board(app.key), board(None), board(App(api, app.url).key)) == (["Anna"], ["Cili"], [])
    assert app.get(f"/v1/players/{anna['id']}")["stats"]["kockapoker"]["games"] == 1
    rematch = Table(api, table.created | ok(table.post("/rematch", token=public["token"]), 201))
    assert LABELS.items() <= app.play_turn(rematch).items()
    assert ids(app.get("/v1/app/games", external_id="channel 7")) == [rematch.id, table.id]


def test_a_new_key_revokes_the_old_one_and_keeps_its_rights(app):
    table, old = app.new_game(app.register("Anna")), app.key
    app.key = app.operate(apps.rotate_key)
    assert code(table.roll({"seat": 1}, token=old)) == "token_invalid"
    app.play_turn(table)


def test_erasing_a_player_wipes_their_external_id(app):
    anna = app.register("Titkos Anna", "titkos-17")
    app.play_turn(app.new_game(anna, "Guest"))
    assert app.api.delete(f"/v1/players/{anna['id']}", token=app.key).status_code == 204
    assert "itkos" not in str(contents(app.url))
    assert app.register("Anna", "titkos-17")["id"] != anna["id"]


def test_removing_an_app_keeps_its_games_valid_and_deletes_its_own_data(app):
    app.operate(apps.update, webhook_url="http://127.0.0.1:9/titkos")
    app.operate(apps.update, webhook_url=None)
    anna = app.register("Titkos Anna", "titkos-17")
    app.play_out(app.new_game(anna))
    table = app.new_game(anna, "Guest", external_id="titkos", metadata={"titkos": "titkos"})
    app.operate(apps.remove)
    stored = contents(app.url)
    assert "itkos" not in str(stored)
    filled = {name for name, rows in stored.items() if rows and name != "notifications"}
    assert (filled, stored["erasures"]) == ({"games", "events", "erasures"}, [{"player_id": anna["id"]}])
    assert code(app.api.get("/v1/app/games", token=app.key)) == "token_invalid"
    assert table.play_out()["status"] == "finished"


def test_a_removed_app_that_is_still_cached_creates_nothing(own_api):
    app = App(own_api, own_api.database_url)
    app.get("/v1/app/games")
    app.operate(apps.remove)
    assert code(own_api.post("/v1/games", {"players": ["Anna"]}, token=app.key)) == "token_invalid"
    assert (
        code(own_api.post("/v1/players", {"name": "A", "external_id": "1"}, token=app.key)) == "token_invalid"
    )


@pytest.mark.sqlite_only
@pytest.mark.parametrize("path", ["/v1/games", "/v1/players", "/v1/matchmaking"])
def test_a_revoked_key_that_is_still_cached_creates_nothing(app, monkeypatch, path):
    monkeypatch.setattr(app_keys, "CACHE_SECONDS", 600)
    app.get("/v1/app/games"), app.operate(apps.rotate_key)
    before = contents(app.url)
    body = {"players": ["Anna"]} if "games" in path else {"name": "Anna", "external_id": "17"}
    assert code(app.api.post(path, body, token=app.key)) == "token_invalid"
    assert contents(app.url) == before


def test_open_routes_refuse_an_unknown_key_and_ignore_any_other_token(api):
    own = "kpa_" + "own token".replace(" ", "-") * 4
    table = api.new_game(open_seats=1)
    ok(table.join("Cili", token=own), 201)
    for path in ("/v1/scores?dice=22316", "/v1/scores?dice=22316", "/v1/games", table.path):
        ok(api.get(path, token="x" * 40))
        assert code(api.get(path, token="kpa_" + "0" * 40)) == "token_invalid"
    ok(api.get(table.path, token=own))
    assert code(table.roll(token=own)) == "not_your_turn"


def test_an_app_has_its_own_limits_and_an_unknown_key_counts_against_the_address(open_app, new_database):
    url = new_database()
    served = open_app(
        url,
        RATE_LIMITS="on",
        LIMIT_REGISTRATIONS="2/hour",
        LIMIT_REQUESTS="5/hour",
        MAX_STREAMS_PER_ADDRESS="1",
    )
    api, client = Api(app=served), served.test_client()
    first, second = App(api, url, limit_factor=3), App(api, url, limit_factor=3)
    for number in range(6):
        first.register(str(number))
    refused = ok(api.post("/v1/players", {"name": "A", "external_id": "A"}, token=first.key), 429)
    assert "Your app" in refused["detail"]
    second.register("Anna")
    path, key = f"{second.new_game('Anna').path}/stream", {"Authorization": f"Bearer {second.key}"}
    streams = [client.get(path, headers=key) for _stream in range(4)]
    assert [stream.status_code for stream in streams] == [200, 200, 200, 429]
    assert [api.get("/v1/games", token="kpa_x").status_code for _try in range(6)] == [401] * 5 + [429]
    second.get("/v1/games")
    for stream in streams:
        stream.close()
    served.close()


def test_the_host_token_revises_the_real_dice_of_a_guest_but_not_of_the_apps_player(own_api):
    app = App(own_api, own_api.database_url)
    table = app.new_game("Guest", app.register("Anna"), dice_source="physical")
    ok(table.write("ones", "22316"))
    ok(table.post("/scores", {"seat": 2, "category": "ones", "dice": 22316}, token=app.key))

    def revise(method, turn, token):
        body = {"category": "twos", "dice": 22316} if method == "PUT" else None
        return own_api.request(method, f"{table.path}/scores/{turn}", body, token=token)

    assert code(revise("PUT", 2, table.host)) == code(revise("DELETE", 2, table.host)) == "not_allowed"
    ok(revise("PUT", 1, table.host)), ok(revise("PUT", 2, app.key)), ok(revise("DELETE", 2, app.key))
