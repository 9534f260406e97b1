"""Schemathesis's hooks. Made-up ids only ever find a 404, so most requests are pointed at real games."""

import json
import os
from collections import Counter
from functools import cache
from uuid import uuid4

import schemathesis

from tests.support.api import Api, ok

api = Api(os.environ["SETUP_URL"])
calls = Counter()


def playing():
    return api.new_game()


def rolled():
    table = playing()
    ok(table.roll())
    return table


def waiting():
    return api.new_game(open_seats=2, visibility="public")


def real_dice():
    return api.new_game(dice_source="physical", ruleset="yahtzee")


def written():
    table = real_dice()
    ok(table.write("chance", "22316"))
    return table


@cache
def finished():
    table = api.new_game(["Anna", {"bot": "greedy"}])
    table.play_out()
    return table


# The operation can succeed in the first state. A stream only ends if its game is over.
TO_READ = [cache(rolled), finished, cache(waiting), cache(written)]
TABLES = {
    "abandonGame": [playing, waiting],
    "autoplayGame": [lambda: api.new_game(seed="1"), playing],
    "changeClock": [lambda: api.new_game(adjustable_clock=True), playing],
    "correctScore": [written, rolled],
    "getReview": [finished, *TO_READ],
    "joinGame": [waiting, waiting, playing],
    "leaveGame": [playing, waiting],
    "recoverSeat": [lambda: api.new_game(seat_recovery=True), playing],
    "rematchGame": [finished, playing],
    "renameGuest": [playing, waiting],
    "startGame": [waiting, playing],
    "streamEvents": [finished],
    "throwDice": [playing, rolled, real_dice],
    "undoScore": [written, rolled],
    "writeScore": [rolled, real_dice],
}
FOR_APPS_TOO = {"createGame", "registerPlayer", "getLeaderboard"}


def name(case):
    return case.operation.definition.raw["operationId"]


@schemathesis.hook
def before_call(context, case, kwargs):
    operation = name(case)
    number = calls[operation]
    calls[operation] += 1
    shorten_wait(case.query or {})
    if str((case.query or {}).get("format")).strip("[' ]").lower() == "text":
        del case.query["format"]  # The document declares only JSON, on purpose.
    if number % 8 == 7 and operation != "streamEvents":
        return  # Leave the request as it was generated.
    path, token = case.path_parameters or {}, None
    if "game_id" in path:
        choices = TABLES.get(operation, TO_READ)
        table = choices[number % len(choices)]()
        path["game_id"], token = table.id, table.host
    if "code" in path:
        path["code"] = waiting().invite_code
    if "player_id" in path or operation == "getOwnPlayer" or (operation == "joinGame" and number % 2):
        player = api.register("Cili")
        token = player["token"]
        path.update({"player_id": player["id"]} if "player_id" in path else {})
        if "session_id" in path:
            path["session_id"] = ok(api.post(f"/v1/players/{player['id']}/sessions", token=token), 201)["id"]
    elif operation == "findMatch" or (operation == "joinGame" and table.invite_code):
        # In a game that has started, the host token stays, to add a latecomer.
        token = None
        case.headers.pop("Authorization", None)
    if operation in ("listAppGames", "listAppPlayers", "createAppSession") or (
        operation in FOR_APPS_TOO and number % 4 == 1
    ):
        token = os.environ["APP_KEY"]
    elif operation in FOR_APPS_TOO:
        case.headers.pop("Authorization", None)
    if operation == "getMetrics":
        token = os.environ["METRICS_TOKEN"]
    if token:
        case.headers["Authorization"] = f"Bearer {token}"
    if number % 3 != 2:
        real = {"seat": 1, "number": 1, "turn_number": 1, "ruleset": "yatzy"}
        path.update({part: real[part] for part in path if part in real})
        case.headers.pop("If-Match", None)
        if "Idempotency-Key" in case.headers and not token:  # Without a token, only a UUID is accepted.
            case.headers["Idempotency-Key"] = str(uuid4())
        if operation == "joinGame" and isinstance(case.body, dict):
            case.body.pop("player_id", None)


def shorten_wait(query):
    wait = str(query.get("wait")).strip("[']")
    if wait.isascii() and wait.isdigit() and len(wait) < 20 and 0 < int(wait) <= 60:
        calls["long polls"] += 1
        query["wait"] = 1 if calls["long polls"] <= 3 else 0


@schemathesis.hook
def after_call(context, case, response):
    if case.method.upper() == case.operation.method.upper():
        with open("answers.jsonl", "a") as responses:
            print(json.dumps([name(case), response.status_code]), file=responses)
