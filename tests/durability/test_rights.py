"""Every route against every kind of caller, on real servers."""

import pytest

from kockapoker.play import apps
from kockapoker.play.service import now
from tests.support.api import ok
from tests.support.apps import App
from tests.support.contract import DOCUMENT, OPERATIONS
from tests.support.database import sql

pytestmark = pytest.mark.slow

CALLERS = ["nobody", "seat", "host", "player", "own app", "other app", "removed app"]
SECRET = "only-for-the-app"


def open_to_all(status=200):
    return [status] * 6 + [401]


OF_THE_PLAYER = [401, 401, 401, 200, 200, 403, 401]
OF_AN_APP = [401, 401, 401, 403, 200, 200, 401]
# The game belongs to an app. Its guest is in seat 1 and has the turn, and its player is in seat 2. Each
# operation has the state of the game, the request's query or body, and the status for each of CALLERS.
RIGHTS = {
    "abandonGame": ("unlisted", None, [401, 403, 200, 403, 200, 403, 401]),
    "autoplayGame": ("test", None, [401, 403, 403, 403, 200, 403, 401]),
    "startGame": ("waiting", None, [401, 403, 200, 403, 200, 403, 401]),
    "rematchGame": ("finished", None, [401, 201, 200, 200, 200, 403, 401]),  # The first creates it.
    "throwDice": ("playing", {"seat": 1}, [401, 200, 200, 409, 200, 403, 401]),
    "writeScore": (
        "real dice",
        {"seat": 1, "category": "ones", "dice": 22316},
        [401, 200, 200, 409, 200, 403, 401],
    ),
    "undoScore": ("scored", None, [401, 200, 200, 403, 200, 403, 401]),
    "correctScore": ("scored", {"category": "ones", "dice": 11111}, [401, 200, 200, 403, 200, 403, 401]),
    "changeClock": ("unlisted", {"turn_seconds": 600}, [401, 403, 200, 403, 200, 403, 401]),
    "getOwnSeats": ("shared", None, [401, 200, 200, 200, 200, 200, 401]),
    "leaveGame": ("playing", None, [401, 403, 403, 200, 200, 403, 401]),  # This is for seat 2.
    "renameGuest": ("playing", {"name": "Panni"}, [401, 200, 200, 403, 200, 403, 401]),
    "recoverSeat": ("unlisted", None, [401, 200, 200, 200, 200, 403, 401]),
    "findInvite": ("waiting", None, open_to_all()),
    "joinGame": ("waiting", {"name": "Cili"}, [201, 201, 201, 200, 201, 403, 401]),
    "createGame": ("shared", {"players": ["Anna"]}, open_to_all(201)),
    "registerPlayer": ("shared", {"name": "Anna", "external_id": "1"}, [422, 422, 422, 422, 201, 201, 401]),
    "getPlayer": ("shared", None, OF_THE_PLAYER),
    "getOwnPlayer": ("shared", None, [401, 401, 401, 200, 403, 403, 401]),
    "renamePlayer": ("playing", {"name": "Panni"}, OF_THE_PLAYER),
    "replacePlayerToken": ("playing", None, OF_THE_PLAYER),
    "erasePlayer": ("playing", None, [401, 401, 401, 204, 204, 403, 401]),
    "createSession": ("playing", None, [401, 401, 401, 201, 201, 403, 401]),
    "listSessions": ("playing", None, OF_THE_PLAYER),
    "revokeSession": ("playing", None, [401, 401, 401, 204, 204, 403, 401]),
    "revokeAllSessions": ("playing", None, [401, 401, 401, 204, 204, 403, 401]),
    "createAppSession": ("shared", {"external_id": "2", "name": "Anna"}, [401, 401, 401, 403, 201, 201, 401]),
    # A seat's token or a host's means nothing here, and an app has to name its user.
    "findMatch": ("playing", {"name": "Anna", "seats": 6}, [201, 401, 401, 201, 422, 422, 401]),
    "listOwnGames": ("shared", "?my_turn=false", OF_THE_PLAYER),
    "listAppGames": ("shared", None, OF_AN_APP),
    "listAppPlayers": ("shared", None, OF_AN_APP),
    "getReview": ("finished", None, open_to_all()),
    "streamEvents": ("finished", None, open_to_all()),
    "scoreDice": ("shared", "?dice=22316", open_to_all()),
    "scoreDiceInBody": ("shared", {"dice": 22316}, open_to_all()),
    "scoreBatch": ("shared", {"throws": []}, open_to_all()),
    "addUpSheet": ("shared", {"players": [{"name": "Anna"}]}, open_to_all()),
    "getMetrics": ("shared", None, [404] * 7),
} | dict.fromkeys(
    [
        *["getGame", "listPublicGames", "listTurns", "getCurrentTurn", "getTurn", "getScores", "listSeats"],
        *[
            "getSeat",
            "listEvents",
            "getLeaderboard",
            "getGameAdvice",
            "getOdds",
            "getSheetPdf",
            "getSheetCsv",
            "getSheetText",
            "listRoutes",
        ],
        *["listRulesets", "getRuleset", "getAdvice", "getBlankSheet", "checkHealth", "checkReadiness"],
    ],
    ("shared", None, open_to_all()),
)
ROUTES = {
    operation["operationId"]: (method.upper(), path)
    for path, item in DOCUMENT["paths"].items()
    for method, operation in item.items()
    if method != "parameters"
}
SHOWN_TO_THE_APP = {
    *[
        "abandonGame",
        "autoplayGame",
        "startGame",
        "rematchGame",
        "throwDice",
        "writeScore",
        "undoScore",
        "correctScore",
        "changeClock",
        "leaveGame",
        "renameGuest",
        "joinGame",
    ],
    *["renamePlayer", "replacePlayerToken", "listOwnGames", "listAppGames", "listAppPlayers", "getGame"],
    *["listPublicGames", "getPlayer", "getScores", "listSeats", "getSeat"],
}


class World:
    def __init__(self, site):
        self.app, self.other, self.removed = (App(site.api, site.database_url) for _app in range(3))
        self.removed.operate(apps.remove)
        # The app has had three keys. The overlap of the first ended with the second rotation.
        self.ended_key, self.old_key = self.app.key, self.app.operate(apps.rotate_key, overlap_seconds=3600)
        self.app.key = self.app.operate(apps.rotate_key, overlap_seconds=3600)
        self._kept, self._players = {}, 0

    def game(self, state):
        if state in self._kept:
            return self._kept[state]
        self._players += 1
        player = self.app.register("Anna", f"{SECRET} {self._players}")
        player["session"] = self.app.log_in(f"{SECRET} {self._players}")
        settings = {"external_id": SECRET, "metadata": {SECRET: SECRET}, "visibility": "public"}
        settings |= {"seed": "a", "visibility": None} if state == "test" else {}
        settings |= {"open_seats": 2} if state == "waiting" else {}
        settings |= {"dice_source": "physical"} if state in ("real dice", "scored") else {}
        if state == "unlisted":
            settings |= {"visibility": None, "adjustable_clock": True, "seat_recovery": True}
        table = self.app.new_game("Guest", player, **settings)
        if state == "scored":
            ok(table.write("ones", "22316"))
        if state == "finished":
            self.app.play_out(table)
        if state in ("shared", "finished"):
            self._kept[state] = table, player
        return table, player


@pytest.fixture(scope="module")
def world(site):
    return World(site)


def test_the_table_has_every_route():
    assert RIGHTS.keys() == ROUTES.keys()


def send(site, name, table, player, token):
    (method, template), sent = ROUTES[name], RIGHTS[name][1]
    path = template.format(
        game_id=table.id,
        player_id=player["id"],
        session_id=player["session"]["id"],
        seat=1 if name in ("renameGuest", "recoverSeat") else 2,
        code=table.invite_code,
        number=1,
        turn_number=1,
        ruleset="yatzy",
    )
    query, body = (sent, None) if isinstance(sent, str) else ("", sent)
    return site.other.request(method, path + query, body, token=token)


@pytest.mark.ci_database("sqlite")
def test_each_caller_gets_its_status_and_only_the_app_sees_its_fields(site, world):
    statuses, shown = {}, set()
    for name, (state, _sent, _expected) in RIGHTS.items():
        for caller in CALLERS:
            table, player = world.game(state)
            tokens = [None, table.seats[0], table.host, player["token"]]
            tokens += [world.app.key, world.other.key, world.removed.key]
            response = send(site, name, table, player, tokens[CALLERS.index(caller)])
            statuses.setdefault(name, []).append(response.status_code)
            if SECRET.encode() in response.content:
                shown.add((name, caller))
    assert statuses == {name: expected for name, (_state, _sent, expected) in RIGHTS.items()}
    assert shown == {(name, "own app") for name in SHOWN_TO_THE_APP}


def column(caller):
    """Return a caller's statuses. What another caller has already created gives 200 in place of 201."""
    return {
        name: alike(expected[CALLERS.index(caller)]) for name, (_state, _sent, expected) in RIGHTS.items()
    }


def alike(status):
    return 200 if status == 201 else status


@pytest.mark.ci_database("sqlite")
def test_an_old_key_has_the_apps_rights_during_its_overlap_and_none_after_it(site, world):
    for key, caller in [(world.old_key, "own app"), (world.ended_key, "removed app")]:
        statuses = {
            name: alike(send(site, name, *world.game(state), key).status_code)
            for name, (state, _sent, _expected) in RIGHTS.items()
        }
        assert statuses == column(caller)


@pytest.mark.ci_database("sqlite")
def test_a_revoked_token_has_no_more_rights_than_an_unknown_one(site):
    world = World(site)
    games = {name: world.game(state) for name, (state, _sent, _expected) in RIGHTS.items()}
    world.app.operate(apps.revoke_tokens)
    for name, (table, player) in games.items():
        tokens = [table.seats[0], table.host, player["token"]]
        unknown = send(site, name, table, player, "0" * 40).status_code
        assert [send(site, name, table, player, token).status_code for token in tokens] == [unknown] * 3, name
        assert send(site, name, table, player, player["session"]["token"]).status_code == column_of_ended(
            name
        )
        # The invite code is revoked too.
        assert unknown in ([404] if name == "findInvite" else [401, column("nobody")[name], 201]), name


# These need no database, so they ignore a session.
STATELESS = {name for name, operation in OPERATIONS.items() if "503" not in operation["responses"]}
STATELESS |= {"getAdvice"}
ONLY_FOR_THE_TOKEN = {"createGame", "renamePlayer", "replacePlayerToken", "erasePlayer"}
ONLY_FOR_THE_TOKEN |= {"createSession", "listSessions", "revokeAllSessions"}


def column_of_ended(name):
    return column("nobody")[name] if name in STATELESS else 401


def test_a_live_session_may_do_what_its_player_may_except_manage_the_player(site, world):
    statuses = {}
    for name, (state, _sent, _expected) in RIGHTS.items():
        table, player = world.game(state)
        statuses[name] = alike(send(site, name, table, player, player["session"]["token"]).status_code)
    assert statuses == column("player") | dict.fromkeys(ONLY_FOR_THE_TOKEN, 403)


@pytest.mark.parametrize("owner", ["app", "other"])
def test_a_session_of_another_player_or_app_has_no_right_over_this_player_or_game(site, world, owner):
    session = getattr(world, owner).log_in("a stranger", name="Dani")["token"]
    statuses = {
        name: alike(send(site, name, *world.game(state), session).status_code)
        for name, (state, _sent, _expected) in RIGHTS.items()
    }
    expected = {name: 403 if status == 401 else status for name, status in column("nobody").items()}
    expected |= {"createGame": 403, "getOwnSeats": 200, "joinGame": 200 if owner == "app" else 403}
    expected |= {"getOwnPlayer": 200, "getPlayer": 200 if owner == "app" else 403}
    assert statuses == expected


@pytest.mark.parametrize("error", ["token_expired", "token_invalid"])
def test_an_expired_or_revoked_session_is_refused_everywhere(site, world, error):
    table, player = world.game("playing")
    session = player["session"]
    ending = (
        f"UPDATE sessions SET expires_at = '{now()}'" if error == "token_expired" else "DELETE FROM sessions"
    )
    sql(site.database_url, f"{ending} WHERE id = '{session['id']}'")
    for name in RIGHTS:
        response = send(site, name, table, player, session["token"])
        assert response.status_code == column_of_ended(name), name
        assert name in STATELESS or response.json()["code"] == error
