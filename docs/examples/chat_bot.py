"""A chat bot that runs any number of games, with no storage and no open connection.

It needs Flask, httpx and standardwebhooks, and these variables:

    DICE_URL              where Kockapóker is, such as http://localhost:8000
    DICE_KEY              `key` and
    DICE_WEBHOOK_SECRET   `webhook_secret`, from `kockapoker apps create`
    CHAT_URL              where to POST {"channel", "text", "id"}

Your chat service POSTs {"id", "channel", "user", "text"} to /command. Check its signature there.
"""

import os

import httpx
from flask import Flask, abort, request
from standardwebhooks import Webhook, WebhookVerificationError

app = Flask(__name__)
webhook = Webhook(os.environ["DICE_WEBHOOK_SECRET"])
dice = httpx.Client(
    base_url=os.environ["DICE_URL"], headers={"Authorization": f"Bearer {os.environ['DICE_KEY']}"}
)
chat = httpx.Client()

HELP = "Say: new USER…, roll, keep FACES, or score CATEGORY."
# These replace the API's messages that are written for programmers.
WORDS = {
    "not_your_turn": "It is not your turn.",
    "keep_required": "Say keep and the faces that stay, or score CATEGORY.",
}


class Refused(Exception):
    """Something to tell the user."""


def call(method, path, **options):
    response = dice.request(method, path, **options)
    if response.is_client_error and response.status_code != 429:
        problem = response.json()
        raise Refused(WORDS.get(problem["code"], problem["detail"]))
    return response.raise_for_status().json()  # If this fails, the chat service resends its message.


def player_id(user):
    """Return the user's player id. Registering a user again returns the same player."""
    return call("POST", "/v1/players", json={"name": user, "external_id": user})["id"]


@app.post("/command")
def command():
    message = {name: str(value) for name, value in request.get_json().items()}  # Ids may be numbers.
    verb, _space, rest = message["text"].strip().partition(" ")
    verb = verb.lower()
    # With the message's id as the key, a message that comes twice is played once.
    once = {"Idempotency-Key": message["id"]}
    if verb == "new":
        seats = [{"player_id": player_id(user)} for user in dict.fromkeys([message["user"], *rest.split()])]
        call("POST", "/v1/games", json={"players": seats, "external_id": message["channel"]}, headers=once)
        return {"text": "The game is on."}
    if verb not in ("roll", "keep", "score"):
        raise Refused(HELP)

    user = player_id(message["user"])
    query = {"external_id": message["channel"], "player_id": user, "limit": 1}
    games = call("GET", "/v1/app/games", params=query)["games"]
    if not games:
        raise Refused(f"You have no game here. {HELP}")
    path = f"/v1/games/{games[0]['id']}"
    seat = next(player["seat"] for player in games[0]["players"] if player["player_id"] == user)
    if verb == "score":
        game = call("POST", f"{path}/scores", json={"seat": seat, "category": rest}, headers=once)
        return {"text": f"You have {game['players'][seat - 1]['total']} points."}
    roll = {"seat": seat, "keep": (rest or []) if verb == "keep" else None}
    turn = call("POST", f"{path}/turns/current/rolls", json=roll, headers=once)["turn"]
    options = ", ".join(f"{category} {points}" for category, points in turn["options"].items())
    return {"text": f"{' '.join(map(str, turn['dice']))}: {options}"}


@app.errorhandler(Refused)
def tell(refused):
    return {"text": str(refused)}


@app.post("/webhook")
def announce():
    try:
        message = webhook.verify(request.get_data(), dict(request.headers))
    except WebhookVerificationError:
        abort(401)
    game = message["data"]["game"]
    names = {player["seat"]: player["name"] for player in game["players"]}
    if message["type"] == "game.turn":
        text = f"Round {game['turn']['round']}: your turn, {names[game['turn']['seat']]}."
    elif message["type"] == "game.finished":
        text = f"Well done, {' and '.join(names[seat] for seat in game['winners'])}!"
    elif message["type"] == "game.abandoned":
        text = "The game has ended early."
    else:
        return "", 204
    # A webhook may arrive twice with the same id, by which most chat services can drop the duplicate.
    said = {"channel": game["external_id"], "text": text, "id": request.headers["webhook-id"]}
    chat.post(os.environ["CHAT_URL"], json=said).raise_for_status()
    return "", 204
