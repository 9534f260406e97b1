from datetime import datetime

import pytest
from sqlalchemy import update

from kockapoker.store.schema import games
from tests.support.api import Api, code, ok


def test_three_people_play_fifteen_rounds_in_seat_order(api):
    table = api.new_game(["Anna", "Béla", "Csilla"])
    game = table.created
    for number in range(1, 46):
        round_index, seat_index = divmod(number - 1, 3)
        turn, token = game["turn"], table.seats[seat_index]
        assert (turn["number"], turn["round"], turn["seat"]) == (number, round_index + 1, seat_index + 1)
        assert (turn["dice"], turn["options"], turn["rolls_left"]) == (None, {}, 2)
        assert code(table.roll(token=table.seats[seat_index - 1])) == "not_your_turn"
        ok(table.roll(token=token))
        options = ok(table.roll({"keep": []}, token=token))["turn"]["options"]
        assert code(table.roll({"keep": []}, token=token)) == "no_rolls_left"
        assert len(options) == 15 - round_index
        category = next(iter(options))
        game = ok(table.write(category, token=token))
        assert game["players"][seat_index]["sheet"][category] == options[category]
    totals = [sum(player["sheet"].values()) for player in game["players"]]
    assert (game["status"], game["turn"]) == ("finished", None)
    assert [player["total"] for player in game["players"]] == totals
    assert game["winners"] == [seat for seat, total in enumerate(totals, 1) if total == max(totals)]
    assert table.read("/scores")["winners"] == game["winners"]
    assert code(table.roll()) == code(table.write("chance")) == code(table.delete()) == "game_over"
    assert [event["seq"] for event in table.events()] == list(range(1, game["version"] + 1))


def test_a_new_game_has_a_location_and_shows_its_secrets_once(api):
    response = api.post("/v1/games", {"players": ["  Be\u0301la ", {"bot": "greedy"}], "open_seats": 1})
    created = ok(response, 201)
    tokens, invite_code = created.pop("tokens"), created.pop("invite_code")
    assert (tokens["seats"][1], len(invite_code)) == (None, 11)
    assert created == ok(api.get(response.headers["Location"]))
    assert [player["name"] for player in created["players"]] == ["Béla", "Robot 1"]
    assert (created["status"], created["turn"], created["fairness"]["seed"]) == ("waiting", None, None)
    assert datetime.fromisoformat(created["created_at"]).utcoffset().total_seconds() == 0


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "players"),
        ({"players": [f"P{number}" for number in range(21)]}, "players"),
        ({"players": ["Anna"], "open_seats": 20}, "players"),
        ({"players": ["Éva", "E\u0301VA"]}, "players.1.name"),
        ({"players": [{"name": "Anna", "bot": "greedy"}]}, "players.0"),
        ({"players": [{}]}, "players.0"),
        ({"players": [{"bot": "clever"}]}, "players.0.bot"),
        ({"players": ["Anna", {"bot": "greedy"}], "dice_source": "physical"}, "players.1.bot"),
        ({"players": ["Anna"], "dice_source": "physical", "turn_seconds": 9}, "turn_seconds"),
        ({"players": ["Anna"], "turn_seconds": 0}, "turn_seconds"),
        ({"players": ["Anna"], "turn_seconds": 604801}, "turn_seconds"),
        ({"players": ["Anna"], "house_rules": {"rolls_per_turn": 4}}, "house_rules.rolls_per_turn"),
    ],
)
def test_invalid_seats_are_refused(api, body, field):
    assert list(ok(api.post("/v1/games", body), 422)["errors"]) == [field]


def test_names_stay_text(api):
    names = ["'); DROP TABLE games;--", "<b>{name}%s</b>", "👨‍👩‍👧", "王小明"]
    assert [player["name"] for player in api.new_game(names).read("/players")["players"]] == names


def test_a_game_and_its_parts_honour_if_none_match(api):
    table = api.new_game()
    for part in ("", "/players", "/players/1", "/scores", "/turns", "/turns/1", "/turns/current", "/advice"):
        assert api.get(table.path + part).headers["ETag"] == '"2"'
        assert api.get(table.path + part, headers={"If-None-Match": 'W/"1", W/"2"'}).status_code == 304
    ok(table.roll())
    assert ok(api.get(table.path, headers={"If-None-Match": '"2"'}))["version"] == 3


def test_only_the_host_abandons_and_that_reveals_the_seed(api):
    table = api.new_game()
    table.play_turn()
    assert code(table.delete(token=table.seats[0])) == "not_allowed"
    game = ok(table.delete())
    assert (game["status"], game["turn"], game["winners"]) == ("abandoned", None, [])
    assert len(game["fairness"]["seed"]) == 64
    assert table.read("/turns/1")["category"] is not None
    assert code(api.get(f"{table.path}/turns/current")) == "game_over"


def test_public_games_are_listed_newest_first_a_page_at_a_time(own_api):
    own_api.new_game()
    ids = [own_api.new_game(visibility="public", open_seats=number % 2).id for number in range(5)][::-1]
    pages = [ok(own_api.get("/v1/games?limit=2"))]
    own_api.new_game(visibility="public")  # A new game must not shift the later pages.
    while cursor := pages[-1]["next_cursor"]:
        pages.append(ok(own_api.get(f"/v1/games?limit=2&cursor={cursor}")))
    assert [[game["id"] for game in page["games"]] for page in pages] == [ids[:2], ids[2:4], ids[4:]]
    assert [game["id"] for game in ok(own_api.get("/v1/games?status=waiting"))["games"]] == ids[1::2]


def test_a_list_shows_every_change_and_a_damaged_game_hides_no_other(open_app, new_database, caplog):
    app = open_app(new_database())
    api = Api(app=app)
    sound, damaged = (api.new_game(visibility="public") for _game in range(2))

    def listed():
        return {game["id"]: game["version"] for game in ok(api.get("/v1/games"))["games"]}

    assert listed() == listed() == {sound.id: 2, damaged.id: 2}
    ok(sound.roll())
    with app.db.begin() as connection:
        connection.execute(update(games).where(games.c.id == damaged.id).values(state="{}"))
    assert listed() == listed() == {sound.id: 3}
    assert caplog.text.count(f"Game {damaged.id} is damaged") == 1
