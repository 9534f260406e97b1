"""A list of games can be filtered by several statuses."""

from itertools import combinations

from tests.support.api import ok
from tests.support.apps import App

STATUSES = ["waiting", "playing", "finished", "abandoned"]


def test_every_list_pages_through_the_games_with_any_of_the_statuses(own_api):
    app = App(own_api, own_api.database_url)
    anna, made = app.register("Anna"), []
    for status in STATUSES * 2:
        settings = {"visibility": "public", "win_by_forfeit": True, "external_id": "7"}
        table = app.new_game(anna, "Béla", open_seats=int(status == "waiting"), **settings)
        if status in ("finished", "abandoned"):
            ok(table.delete("/players/2" * (status == "finished"), token=app.key))
        made.insert(0, (table.id, status))

    def listed(path, **query):
        page = app.get(path, limit=3, **query)
        rest = listed(path, **query | {"cursor": page["next_cursor"]}) if page["next_cursor"] else []
        return [(game["id"], game["status"]) for game in page["games"]] + rest

    own = f"/v1/players/{anna['id']}/games"
    for wanted in [*combinations(STATUSES, 2), STATUSES, ["playing", "playing"]]:
        expected = [game for game in made if game[1] in wanted]
        for path in ("/v1/games", "/v1/app/games", own):
            assert listed(path, status=list(wanted)) == expected
        assert listed("/v1/app/games", status=list(wanted), external_id="7", player_id=anna["id"]) == expected
        assert listed("/v1/games", status=",".join(wanted).upper()) == expected
        assert listed(own, status=list(wanted), my_turn="true") == [g for g in expected if g[1] == "playing"]
    assert list(ok(own_api.get("/v1/games?status=playing&status=over"), 422)["errors"]) == ["status"]
