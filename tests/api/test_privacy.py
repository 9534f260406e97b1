"""A name reaches strangers only after its owner chose that."""

import re
from pathlib import Path
from uuid import uuid4

import pytest

from kockapoker.settings import database_url
from tests.support.api import code, ok
from tests.support.apps import App
from tests.support.contract import DOCUMENT
from tests.support.database import contents
from tests.support.playing import matched, rematch_of, run_out_of_time, seated, verified

JUNIOR = {"ruleset": "kockapoker_junior"}
CHOSEN = ["Opendora", "Foxseat", "Owlseat", "Newname"]
PRIVATE = ["Registera", "Appuser", "Unlistia"]
GONE = ["Leaverin", "Oldname", "Erasmus"]


def crawl(api):
    """Return all that a stranger reads by following every id through every GET route."""
    routes = [path for path, item in DOCUMENT["paths"].items() if "get" in item and path.startswith("/v1")]
    seen, ids, followed = "", {"none"}, set()
    while ids - followed:
        followed.add(an_id := min(ids - followed))
        for route in routes:
            if (an_id == "none") == ("_id}" in route):
                continue
            path = re.sub(r"\{\w+\}", "{}", re.sub(r"\{\w+_id\}", an_id, route))
            query = "?ruleset=kockapoker_junior" * ("leaderboard" in route) + "?after=0" * ("stream" in route)
            for number in (1, 2, 3) if "{}" in path else (1,):
                seen += api.get(path.format(number) + query).text
        ids |= set(re.findall(r'"([0-9a-f]{24})"', seen))
    return seen


def test_a_stranger_finds_only_the_names_that_were_made_public_on_purpose(own_api):
    api, app = own_api, App(own_api, own_api.database_url)
    child, erased = api.register("Registera"), api.register("Erasmus", public=True)
    for player in (child, erased, api.register("Opendora", public=True)):
        seated(api, player, **JUNIOR).play_out({1: player["token"]})
    api.new_game(["Unlistia"], **JUNIOR).play_out()
    user = app.register("Appuser")
    app.play_out(
        table := app.new_game({"player_id": user["id"], "name": "Owlseat"}, visibility="public", **JUNIOR)
    )
    app.play_out(rematch_of(table))

    table = api.new_game(["Oldname"], open_seats=2, visibility="public", **JUNIOR)
    ok(table.delete("/players/2", token=ok(table.join("Leaverin"), 201)["token"]))
    session = ok(api.post(f"/v1/players/{child['id']}/sessions", token=child["token"]), 201)["token"]
    ok(table.join("Foxseat", bearer=session), 201), ok(table.join(bearer=erased["token"]), 201)
    tokens = {2: child["token"], 3: erased["token"]}
    table.play_out(tokens), ok(table.rename(1, "Newname"))
    rematch_of(table).play_out(tokens)
    api.delete(f"/v1/players/{erased['id']}", token=erased["token"])

    seen = crawl(api)
    assert [name for name in CHOSEN + PRIVATE + GONE if name in seen] == CHOSEN
    stored = str(contents(api.database_url))
    api.app.close()
    if api.database_url.startswith("sqlite"):
        file = Path(database_url(api.database_url).database)
        stored = str([part.read_bytes() for part in file.parent.glob(f"{file.name}*")])
    assert [name for name in PRIVATE + GONE if name in stored] == PRIVATE


def test_public_decides_at_once_who_sees_a_player(own_api):
    api, anna = own_api, own_api.register("Anna")
    path, board = f"/v1/players/{anna['id']}", "/v1/leaderboard?ruleset=kockapoker_junior"
    seated(api, anna, **JUNIOR).play_out({1: anna["token"]})
    for public in (False, True, False):
        assert ok(api.request("PATCH", path, {"public": public}, anna["token"]))["public"] is public
        for query in ("", "&period=day", f"&player_id={anna['id']}"):
            assert [entry["name"] for entry in ok(api.get(board + query))["entries"]] == ["Anna"] * public
        assert api.get(path).status_code == (200 if public else 401)
    assert code(api.get(path, token=api.register("Béla")["token"])) == "not_allowed"


def test_an_apps_players_see_each_other_and_cannot_be_public(api):
    app, other = App(api, api.database_url), App(api, api.database_url)
    path = f"/v1/players/{app.register('Anna')['id']}"
    for token in (app.key, app.register("Béla")["token"], app.log_in("3", name="Cili")["token"]):
        assert ok(api.get(path, token=token))["name"] == "Anna"
    for token in (other.key, other.register("Béla")["token"]):
        assert code(api.get(path, token=token)) == "not_allowed"
    for refused in (
        api.request("PATCH", path, {"public": True}, app.key),
        api.post("/v1/players", {"name": "Dani", "external_id": "4", "public": True}, token=app.key),
    ):
        assert list(ok(refused, 422)["errors"]) == ["public"]


def names_in(table):
    return [
        part["name"] for event in table.events() for part in event.get("players", [event]) if "name" in part
    ]


def test_a_rename_changes_one_guests_name_in_one_game(api):
    table = api.new_game(["Anna", "Béla", {"bot": "greedy"}], open_seats=2, **JUNIOR)
    ok(table.delete("/players/2"))
    cili, dani = ok(table.join("Cili"), 201)["token"], api.register("Dani")["token"]
    ok(table.join(bearer=dani), 201), ok(table.rename(2, "Cilli", cili))
    assert code(table.rename(2, "ANNA", cili)) == "name_taken"
    for seat, token in ((2, table.host), (3, table.host), (4, dani)):
        assert code(table.rename(seat, "Emil", token)) == "not_allowed"
    ok(table.post("/start")), table.play_out({2: cili, 4: dani})
    rematch = rematch_of(table)
    assert ok(table.rename(2, "CILLI", cili))["players"][1]["name"] == "CILLI"
    assert names_in(table) == ["Anna", "Player 2", "Robot 1", "CILLI", "Dani", "CILLI", "CILLI"]
    assert (rematch.read("/players/2")["name"], verified(table)["status"]) == ("Cilli", "finished")


@pytest.mark.parametrize("way", ["leaves", "waits in vain"])
def test_a_caller_who_gives_up_on_a_match_leaves_no_name(api, way):
    table = matched(api, ok(api.post("/v1/matchmaking", {"name": "Anna", "pool": str(uuid4())}), 201))
    ok(table.delete("/players/1")) if way == "leaves" else run_out_of_time(table)
    assert names_in(table) == ["Player 1"]
