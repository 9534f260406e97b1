"""The most expensive request that we know for each operation, and the games and players it needs."""

import json
from itertools import product
from typing import NamedTuple
from urllib.parse import urlencode

from kockapoker.http.limits.size_limits import MAX_BODY_BYTES
from kockapoker.rules.game import Status
from kockapoker.ruleset_files import SHIPPED
from tests.bench.wire import HOST
from tests.support.api import Table, ok
from tests.support.hosting import METRICS_TOKEN
from tests.support.resource_exhaustion import LONG_NAMES


class Form(NamedTuple):
    operation: str | None  # None means that any route accepts it.
    about: str
    status: int
    method: str
    path: str
    body: object = None  # Bytes are sent unchanged.
    headers: dict | None = None

    def message(self, address):
        body = self.body if isinstance(self.body, bytes) else b"" if self.body is None else _json(self.body)
        headers = {"Host": HOST, "X-Forwarded-For": address, **(self.headers or {})}
        if body and "Transfer-Encoding" not in headers:
            headers["Content-Length"] = len(body)
        lines = [
            f"{self.method} {self.path} HTTP/1.1",
            *(f"{name}: {value}" for name, value in headers.items()),
        ]
        return "\r\n".join([*lines, "", ""]).encode() + body


def _json(value):
    return json.dumps(value, separators=",:").encode()


def _as(token, key=None):
    return {"Authorization": f"Bearer {token}"} | ({"Idempotency-Key": key} if key else {})


def _longest_game(http, quick):
    """Create a game with twenty seats and the longest history allowed.

    Return its last command of each kind.
    """
    created = ok(
        http.post("/v1/games", json={"players": LONG_NAMES[:18], "open_seats": 2} | _PAPER_YATZY), 201
    )
    path, host, sent, keys = f"/v1/games/{created['id']}", created["tokens"]["host"], {}, iter(range(10**6))

    def send(operation, method, part, body=None):
        headers = _as(host, str(next(keys)))
        response = http.request(method, path + part, json=body, headers=headers)
        if response.is_success:
            about = "replayed, in the longest game"
            sent[operation] = Form(operation, about, response.status_code, method, path + part, body, headers)
        return response.is_success

    guest = {"invite_code": created["invite_code"], "name": "Guest", "token": "a" * 32}
    for _visit in range(5 if quick else 10_000):
        ok(http.post(f"{path}/players", json=guest), 201)
        if not send("leaveGame", "DELETE", "/players/19"):
            break
    send("startGame", "POST", "/start")
    if len(ok(http.get(path))["players"]) == 19:
        ok(http.delete(f"{path}/players/19", headers=_as(guest["token"])))
    for _slip in range(5 if quick else 10_000):
        send("renameGuest", "PATCH", "/players/1", {"name": LONG_NAMES[19]})
        send("recoverSeat", "POST", "/players/1/token")
        send("writeScore", "POST", "/scores", {"category": "chance", "dice": 22316})
        send("correctScore", "PUT", "/scores/1", {"category": "chance", "dice": 22316})
        if not send("undoScore", "DELETE", "/scores/1"):
            break
    while turn := (game := ok(http.get(path)))["turn"]:
        for _roll in range(1 if quick and turn["round"] == 15 else 0 if quick else 3):
            send("throwDice", "POST", "/turns/current/rolls", {"dice": 22316})
        sheet = game["players"][turn["seat"] - 1]["sheet"]
        category = next(category for category in sheet if sheet[category] is None)
        if turn["round"] == 15 and turn["seat"] == 17:
            send("leaveGame", "DELETE", "/players/17")
        else:
            send("writeScore", "POST", "/scores", {"category": category, "dice": 22316})
    send("rematchGame", "POST", "/rematch")
    return path, host, list(sent.values())


_PAPER_YATZY = {"ruleset": "yatzy", "dice_source": "physical", "seat_recovery": True}


def prepare(api, quick):
    """Create the requests' data through `api`, a server without limits on the same database."""
    http = api.http
    rules = {"house_rules": {"rolls_per_turn": 3}} if quick else {"ruleset": "yatzy"}
    bots = {"players": [{"bot": "optimal"}] * 20, **rules}
    player, owner = api.register(LONG_NAMES[0]), api.register(LONG_NAMES[19])
    for _game in range(3 if quick else 500):
        ok(http.post("/v1/games", json={"players": [{"bot": "greedy"}] * 20, "visibility": "public"}), 201)
        seats = [{"player_id": owner["id"]}, *LONG_NAMES[:19]]
        ok(http.post("/v1/games", json={"players": seats}, headers=_as(owner["token"])), 201)
    reviewed = Table(api, ok(api.post("/v1/games", bots), 201)).path
    running = api.new_game([*[{"bot": "optimal"}] * 19, "Anna"], **rules)
    for _round in range(14):
        running.play_turn()
    fresh, lobby = api.new_game(LONG_NAMES, **rules), api.new_game(LONG_NAMES[:18], open_seats=2)
    ok(fresh.roll())
    guest = {"invite_code": lobby.invite_code, "name": LONG_NAMES[19], "token": "b" * 32}
    ok(api.post(f"{lobby.path}/players", guest), 201)
    timed = api.new_game(LONG_NAMES, adjustable_clock=True)
    abandoned = api.new_game(LONG_NAMES)
    ok(abandoned.delete(key="again"))
    test = api.new_game(LONG_NAMES, seed="1", **rules)
    ok(test.post("/autoplay", key="again"))
    sessions = f"/v1/players/{player['id']}/sessions"
    ok(api.post("/v1/matchmaking", {"seats": 6, "wait_seconds": 3600}, token=player["token"]), 201)
    longest, _host, commands = _longest_game(http, quick)

    me, mine, theirs = f"/v1/players/{player['id']}", _as(player["token"]), f"/v1/players/{owner['id']}"
    throws = [list(dice) for dice in product(range(1, 7), repeat=5)][:1000]
    column = dict.fromkeys((category.upper() for category in SHIPPED["yatzy"].category_ids), 9999)
    wrong_sheet = {"ruleset": "yatzy", "players": [{"name": name, "sheet": column} for name in LONG_NAMES]}
    advice = "/v1/advice?dice=12346&" + ("rolls_per_turn=3" if quick else "ruleset=yatzy")
    blank = "/v1/sheets/blank.pdf?" + urlencode({"players": LONG_NAMES}, doseq=True)
    unknown_key, etags = _as("kpa_" + "0" * 40), {"If-None-Match": ",".join(['"0"'] * 3900)}
    words = ([f"Hármas {row} {column} ".ljust(45, "e") for column in range(50)] for row in range(100))
    cells = "\n".join(map(",".join, words)).encode()
    statuses = urlencode({"status": [status.value for status in Status]}, doseq=True)
    chunks = b"1\r\n \r\n" * 4000 + b"0\r\n\r\n"

    def get(operation, about, path, headers=None, status=200):
        return Form(operation, about, status, "GET", path, None, headers)

    return [
        *commands,
        Form("createGame", "20 optimal bots", 201, "POST", "/v1/games", bots),
        Form("abandonGame", "replayed", 200, "DELETE", abandoned.path, None, _as(abandoned.host, "again")),
        Form("autoplayGame", "replayed", 200, "POST", f"{test.path}/autoplay", None, _as(test.host, "again")),
        Form("changeClock", "20 seats", 200, "PATCH", timed.path, {"turn_seconds": 0}, _as(timed.host)),
        get("getOwnSeats", "20 seats", f"{timed.path}/me", _as(timed.host)),
        Form("joinGame", "sent again", 200, "POST", f"{lobby.path}/players", guest),
        get("listPublicGames", "500 games of 20 seats", "/v1/games?limit=500"),
        get("listPublicGames", "500 games of any of four statuses", f"/v1/games?limit=500&{statuses}"),
        get("findInvite", "19 seats", f"/v1/invites/{lobby.invite_code}"),
        Form(
            "renameGuest",
            "a whole game of 20 seats",
            200,
            "PATCH",
            f"{test.path}/players/1",
            {"name": "Anna"},
            _as(test.host),
        ),
        get("getGame", "3,900 ETags", longest, etags),
        get("getScores", "20 seats", f"{reviewed}/scores"),
        get("listSeats", "20 seats", f"{reviewed}/players"),
        get("getSeat", "20 seats", f"{reviewed}/players/20"),
        get("listTurns", "the longest game", f"{longest}/turns?limit=500"),
        get("getTurn", "the longest game", f"{longest}/turns/1"),
        get("getCurrentTurn", "the last of 20 seats", f"{running.path}/turns/current"),
        get("listEvents", "500 events", f"{longest}/events?limit=500"),
        get("streamEvents", "the longest game, from its start", f"{longest}/stream", {"Last-Event-ID": "0"}),
        get("getGameAdvice", "two rerolls left", f"{fresh.path}/advice"),
        get("getOdds", "20 seats", f"{api.new_game(LONG_NAMES).path}/odds"),
        get("getReview", "20 seats", f"{reviewed}/review"),
        get("getSheetPdf", "20 long names", f"{longest}/sheet.pdf"),
        get("getSheetCsv", "20 long names", f"{longest}/sheet.csv"),
        get("getSheetText", "20 long names", f"{longest}/sheet.txt"),
        get("listRoutes", "as it comes", "/v1"),
        Form("registerPlayer", "a long name", 201, "POST", "/v1/players", {"name": LONG_NAMES[1]}),
        Form("findMatch", "already waiting", 200, "POST", "/v1/matchmaking", {"seats": 6}, mine),
        Form(
            "findMatch",
            "a guest",
            201,
            "POST",
            "/v1/matchmaking",
            {"name": LONG_NAMES[0], "turn_seconds": 600},
        ),
        Form("createSession", "past the limit", 201, "POST", sessions, None, mine),
        get("listSessions", "20 sessions", sessions, mine),
        Form("revokeSession", "an unknown one", 404, "DELETE", f"{sessions}/{'0' * 24}", None, mine),
        Form("revokeAllSessions", "as it comes", 204, "DELETE", sessions, None, mine),
        Form(
            "createAppSession",
            "an unknown key",
            401,
            "POST",
            "/v1/app/sessions",
            {"external_id": "1"},
            unknown_key,
        ),
        get("getPlayer", "as it comes", me, mine),
        get("getOwnPlayer", "as it comes", "/v1/me", mine),
        Form("renamePlayer", "a long name", 200, "PATCH", me, {"name": LONG_NAMES[1]}, mine),
        Form("replacePlayerToken", "by itself", 200, "POST", f"{me}/token", {"token": player["token"]}, mine),
        get(
            "listOwnGames",
            "500 games of 20 seats",
            f"{theirs}/games?limit=500&my_turn=true",
            _as(owner["token"]),
        ),
        get("getLeaderboard", "500 entries", "/v1/leaderboard?limit=500&period=month"),
        get("listAppGames", "an unknown key", "/v1/app/games", unknown_key, 401),
        get("listAppPlayers", "an unknown key", "/v1/app/players", unknown_key, 401),
        get("listRulesets", "in Hungarian", "/v1/rulesets?lang=hu"),
        get("getRuleset", "14 KB of languages", "/v1/rulesets/yatzy", {"Accept-Language": "a," * 7000}),
        get("scoreDice", "too long to cache", "/v1/scores?dice=22316&explain=true".ljust(16_000, "&")),
        Form("scoreDiceInBody", "15,000 fields", 422, "POST", "/v1/scores", dict.fromkeys(range(15_000), 0)),
        Form("scoreBatch", "1,000 throws", 200, "POST", "/v1/scores/batch", {"throws": throws}),
        Form("scoreBatch", "1,000 wrong throws", 422, "POST", "/v1/scores/batch", {"throws": [[7]] * 1000}),
        get("getAdvice", "3,000 filled boxes", f"{advice}&filled={'Ones,' * 3000}"),
        Form("addUpSheet", "300 wrong boxes", 422, "POST", "/v1/sheets", wrong_sheet),
        Form("addUpSheet", "5,000 cells of words", 422, "POST", "/v1/sheets", cells),
        get("getBlankSheet", "20 long names", blank),
        get("checkHealth", "70 KB of languages", "/healthz", {"Accept-Language": "a," * 35_000}, 431),
        get("checkReadiness", "as it comes", "/readyz"),
        get("getMetrics", "with its token", "/metrics", _as(METRICS_TOKEN)),
        get(None, "Swagger UI's script", "/docs/swagger-ui-bundle.js"),
        get(None, "the OpenAPI document", "/openapi.json"),
        Form(None, "the largest QR code", 200, "POST", "/table/qr", {"text": "x" * 500}),
        Form(None, "4,000 chunks", 422, "POST", "/v1/scores", chunks, {"Transfer-Encoding": "chunked"}),
        Form(None, "7,000 empty lists", 422, "POST", "/v1/games", {"players": [[]] * 7000}),
        Form(None, "a body of 4 MB", 413, "POST", "/v1/games", b" " * 16 * MAX_BODY_BYTES),
        # This comes last, since it can only be done once.
        Form("erasePlayer", "in 500 games", 204, "DELETE", theirs, None, _as(owner["token"])),
    ]
