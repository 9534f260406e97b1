"""An app names its users by its own ids, and a chat gets a move's result as text."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from kockapoker.play import apps
from tests.support.api import code, ok
from tests.support.apps import App
from tests.support.database import contents


@pytest.fixture
def app(api):
    return App(api, api.database_url)


def user(external_id, name="Anna"):
    return {"external_id": external_id, "name": name}


def seats(game):
    return [(player["name"], player.get("external_id", "absent")) for player in game["players"]]


def registered(app):
    return sorted((player["external_id"], player["name"]) for player in app.get("/v1/app/players")["players"])


def test_creating_and_joining_register_users_and_number_equal_names(app):
    known = app.register("Panni", "1")
    table = app.new_game({"external_id": "1"}, user("2"), user("3", "ANNA"), "Anna", open_seats=2)
    joined = ok(table.post("/players", user("4"), token=app.key), 201)
    assert seats(joined["game"]) == [
        *[("Panni", "1"), ("Anna (2)", "2"), ("ANNA (3)", "3"), ("Anna", None), ("Anna (4)", "4")]
    ]
    assert (joined["game"]["players"][0]["player_id"], joined["token"]) == (known["id"], None)
    assert [token is None for token in table.seats] == [True, True, True, False]
    assert ok(table.post("/players", user("4"), token=app.key))["seat"] == 5
    assert registered(app) == [("1", "Panni"), ("2", "Anna"), ("3", "ANNA"), ("4", "Anna")]


def test_a_numbered_name_is_cut_to_the_longest_allowed(app):
    assert seats(app.new_game(user("1", "a" * 40), user("2", "a" * 40)).created)[1][0] == "a" * 36 + " (2)"


@pytest.mark.parametrize(
    ("players", "field"),
    [
        ([user("1"), user("1", "Béla")], "players.1.external_id"),
        ([user("1"), {"external_id": "2"}], "players.1.name"),
        ([user("1"), user("2") | {"player_id": "0" * 24}], "players.1"),
        ([user("1"), "Béla", "béla"], "players.2.name"),
    ],
)
def test_a_refused_game_registers_nobody(app, players, field):
    assert list(ok(app.api.post("/v1/games", {"players": players}, token=app.key), 422)["errors"]) == [field]
    assert code(app.new_game("Anna").post("/players", user("1"), token=app.key)) == "game_full"
    assert registered(app) == []


def test_racing_requests_register_a_user_once(app):
    with ThreadPoolExecutor(6) as pool:
        games = list(pool.map(lambda n: app.new_game(*[user("1"), user("2")][:: (-1) ** n]), range(12)))
    assert len({player["player_id"] for table in games for player in table.created["players"]}) == 2


def test_only_an_app_may_send_its_ids(api):
    table = api.new_game(open_seats=1)
    for response in (
        api.post("/v1/games", {"players": [user("1")]}),
        table.join(**user("1")),
        table.roll({"player_external_id": "1"}),
    ):
        assert "Only an app" in ok(response, 422)["detail"]


def test_a_move_may_name_its_user(app):
    table, _elsewhere = app.new_game(user("1"), user("2")), app.new_game(user("3"))

    def roll(**body):
        return table.roll(body, token=app.key)

    assert [code(roll(player_external_id=each)) for each in "234"] == ["not_your_turn", *["not_allowed"] * 2]
    assert code(roll(player_external_id="1", seat=1)) == code(roll()) == "invalid_input"
    ok(roll(player_external_id="1"))
    game = ok(table.post("/scores", {"player_external_id": "1", "category": "chance"}, token=app.key))
    assert game["turn"]["seat"] == 2


def test_only_the_app_sees_the_ids_of_its_seats(api, app):
    table, other = app.new_game(user("1"), {"bot": "greedy"}), App(api, api.database_url)
    for path in (table.path, f"{table.path}/players", f"{table.path}/scores"):
        assert seats(app.get(path)) == [("Anna", "1"), ("Robot 1", None)]
        for token in (None, table.host, other.key):
            assert "external_id" not in api.get(path, token=token).text
    assert app.get(f"{table.path}/players/1")["external_id"] == "1"
    assert seats(app.get("/v1/app/games")["games"][0]) == [("Anna", "1"), ("Robot 1", None)]
    ok(api.post("/v1/sheets", app.get(f"{table.path}/scores")))


def test_erasure_and_removing_the_app_leave_no_id_behind(own_api):
    app = App(own_api, own_api.database_url)
    table = app.new_game(user("erased-user"), user("removed-user"))
    own_api.delete(f"/v1/players/{table.created['players'][0]['player_id']}", token=app.key)
    assert "erased-user" not in str(contents(app.url))
    app.operate(apps.remove)
    assert "removed-user" not in str(contents(app.url))


def test_a_move_can_return_the_sheet_as_text(api):
    table = api.new_game()
    for part, body in [("/turns/current/rolls", None), ("/scores", {"category": "chance"})]:
        moved = table.post(f"{part}?format=text&lang=hu", body, key=part)
        assert moved.text == api.get(f"{table.path}/sheet.txt?lang=hu").text
        assert moved.headers["Content-Type"] == "text/plain; charset=utf-8"
        assert moved.headers["ETag"] == f'"{ok(table.post(part, body, key=part))["version"]}"'
    assert code(table.post("/scores?format=text", {"category": "chance"})) == "not_rolled"
    assert code(table.post("/turns/current/rolls?format=xml")) == "invalid_input"
