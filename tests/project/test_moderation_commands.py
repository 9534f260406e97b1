import json

import pytest

from tests.support.api import Api, code, ok
from tests.support.database import command, contents, error_message, said, sql
from tests.support.processes import check_log
from tests.support.wire import Call, Stream

pytestmark = [pytest.mark.slow, pytest.mark.ci_database("sqlite")]

SPAM = "Free coins at spam.example"


def operate(url, *arguments):
    return [json.loads(line) for line in said(command(url, *arguments)).splitlines()]


def test_a_spammers_name_ends_up_in_no_response_and_no_table(make_server, new_database):
    url = new_database()
    with make_server(url, workers=1) as server, Api(server.url) as api:
        spammer, anna = api.register(SPAM, public=True), api.register("Anna")
        played = api.new_game([], open_seats=1, visibility="public")
        ok(played.join(bearer=spammer["token"]), 201)
        played.play_out({1: spammer["token"]})
        hosted, unlisted = api.new_game([SPAM], visibility="public"), api.new_game(["ＳＰＡＭ . éxample"])
        visited, innocent = api.new_game(open_seats=2), api.new_game(open_seats=1, visibility="public")
        ok(visited.join(SPAM), 201), ok(visited.delete("/players/3"))
        tables = [played, hosted, unlisted, visited, innocent]
        paths = ["/v1/games", "/v1/leaderboard", f"/v1/players/{spammer['id']}"]
        paths += [table.path + part for table in tables for part in ("", "/events?limit=500", "/sheet.csv")]
        assert SPAM in api.get("/v1/leaderboard").text

        assert {player["id"] for player in operate(url, "players", "list")} == {spammer["id"], anna["id"]}
        [found] = operate(url, "players", "list", "--name", "SPAM.example")
        operate(url, "players", "rename", found["id"], "Renamed")
        assert ok(api.get("/v1/leaderboard"))["entries"][0]["name"] == "Renamed"
        operate(url, "players", "erase", found["id"])
        listed = operate(url, "games", "list", "--status", "waiting", "--status", "finished")
        assert {game["id"] for game in listed} == {played.id, innocent.id}

        games = operate(url, "games", "list", "--name", "spam.example")
        assert {game["id"] for game in games} == {hosted.id, unlisted.id}  # Leaving took the name away.
        ok(api.new_game().roll())  # Otherwise the feed would notice that its latest game is gone.
        poll = Call(server, f"{unlisted.path}/events?after=2&wait=60")
        with Stream(server, hosted) as stream:
            next(stream)
            for game in games:
                assert operate(url, "games", "remove", game["id"]) == [{"id": game["id"], "removed": True}]
            assert list(stream) == []
        assert poll.json()["events"] == []

        assert code(api.get(hosted.path)) == "not_found"
        assert "spam" not in str([api.get(path).text for path in paths] + [contents(url)]).lower()
        assert played.read()["players"][0]["name"] == "Player 1"
    check_log(server.log)


def test_a_damaged_game_is_found_and_removed_and_a_wrong_id_is_named(open_app, tmp_path):
    url = f"sqlite:///{tmp_path}/games.db"
    table = Api(app=open_app(url)).new_game(visibility="public")
    sql(url, "UPDATE games SET state = 'x'")
    assert [game["names"] for game in operate(url, "games", "list")] == [["Anna", "Béla"]]
    operate(url, "games", "remove", table.id)
    assert "No game has the id" in error_message(command(url, "games", "remove", table.id))
    assert "No player has the id 'x'" in error_message(command(url, "players", "erase", "x"))
    assert "give a part of a name" in command(url, "games", "list", "--name", " ").stderr
