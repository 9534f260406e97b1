import pytest

from tests.support.api import Api, code, ok
from tests.support.apps import App

REQUESTS = {
    "public_games": [
        ("GET", "/v1/games", None),
        ("POST", "/v1/games", {"open_seats": 2, "visibility": "public"}),
    ],
    "leaderboard": [("GET", "/v1/leaderboard", None)],
    "registration": [("POST", "/v1/players", {"name": "Anna"})],
    "new_games": [("POST", "/v1/games", {"players": ["Anna"]})],
}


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
