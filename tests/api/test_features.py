import pytest

from tests.support.api import Api, code, ok
from tests.support.apps import App
from tests.support.server import wait_until

REQUESTS = {
    "public_games": [
        ("GET", "/v1/games", None),
        ("POST", "/v1/games", {"open_seats": 2, "visibility": "public"}),
    ],
    "leaderboard": [("GET", "/v1/leaderboard", None)],
    "registration": [("POST", "/v1/players", {"name": "Anna"})],
    "new_games": [("POST", "/v1/games", {"players": ["Anna"]})],
}
JUNIOR = {"ruleset": "kockapoker_junior"}


@pytest.mark.parametrize("feature", REQUESTS)
def test_a_disabled_feature_is_refused_except_to_apps_and_the_rest_still_works(open_app, tmp_path, feature):
    url = f"sqlite:///{tmp_path}/games.db"
    earlier, served = open_app(url), open_app(url, DISABLE=f" {feature.upper()},")
    api = Api(app=served)
    key, table = (
        App(api, url).key,
        Api(app=earlier).new_game([], open_seats=1, visibility="public").through(api),
    )
    for name, requests in REQUESTS.items():
        for method, path, body in requests:
            response = api.request(method, path, body)
            if name == feature or (feature == "new_games" and (method, path) == ("POST", "/v1/games")):
                assert (response.status_code, code(response)) == (403, "disabled")
                assert api.request(method, path, body and body | {"external_id": "1"}, token=key).is_success
            else:
                assert response.is_success
    table.play_out({1: ok(table.join("Anna"), 201)["token"]})
    ok(table.post("/rematch"), 201)
    earlier.close(), served.close()


@pytest.mark.parametrize("feature", ["coach", "sheets"])
def test_the_coach_and_the_sheets_can_be_turned_off(open_app, tmp_path, feature):
    url = f"sqlite:///{tmp_path}/games.db"
    earlier, served = open_app(url), open_app(url, DISABLE=feature)
    api = Api(app=served)
    table = Api(app=earlier).new_game(["Anna", {"bot": "optimal"}], **JUNIOR).through(api)
    finished = api.new_game([{"bot": "greedy"}], **JUNIOR)
    requests = {
        "coach": [
            ("GET", "/v1/advice?ruleset=kockapoker_junior", None),
            *(
                ("GET", path, None)
                for path in (f"{table.path}/advice", f"{table.path}/odds", f"{finished.path}/review")
            ),
            ("POST", "/v1/games", {"players": [{"bot": "optimal"}], **JUNIOR}),
            ("POST", "/v1/matchmaking", {"name": "Anna", "fill_with": "optimal", **JUNIOR}),
        ],
        "sheets": [
            ("GET", "/v1/sheets/blank.pdf", None),
            ("GET", f"{table.path}/sheet.pdf", None),
            ("POST", "/v1/sheets", {"players": [{"name": "Anna"}]}),
        ],
        "neither": [("GET", f"{table.path}/{part}", None) for part in ("sheet.txt", "sheet.csv", "scores")],
    }
    for name, own in requests.items():
        for request in own:
            if name == feature:
                assert code(api.request(*request)) == "disabled"
            else:
                wait_until(
                    lambda request=request: api.request(*request).is_success
                )  # A table may be being built.
    assert ok(api.get("/v1"))["disabled"] == [feature]
    assert api.request(*requests[feature][0], token=App(api, url).key).is_success
    assert table.play_out()["status"] == "finished"
    earlier.close(), served.close()
