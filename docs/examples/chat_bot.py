"""A chat bot that runs any number of games, with no storage and no open connection.

It needs Flask, httpx and standardwebhooks, and these variables:

    DICE_URL              where Kockapóker is, such as http://localhost:8000
    DICE_KEY              `key` and
    DICE_WEBHOOK_SECRET   `webhook_secret`, from `kockapoker apps create`
    CHAT_URL              where to POST {"channel", "text", "id"}

Your chat service POSTs {"id", "channel", "user", "text", "mentions"} to /command, where each user
is an {"id", "name"}. Check its signature there.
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

HELP = "Say: new @USER…, roll, keep FACES, or score CATEGORY."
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


@app.post("/command")
def command():
    message = request.get_json()
    channel, user = str(message["channel"]), str(message["user"]["id"])  # Ids may be numbers.
    verb, _space, rest = message["text"].strip().lower().partition(" ")
    # With the message's id as the key, a message that comes twice is played once.
    once = {"Idempotency-Key": str(message["id"])}
    if verb == "new":
        names = {str(each["id"]): each["name"] for each in [message["user"], *message.get("mentions", [])]}
        seats = [{"external_id": user_id, "name": name} for user_id, name in names.items()]
        call("POST", "/v1/games", json={"players": seats, "external_id": channel}, headers=once)
        return {"text": "The game is on."}
    if verb not in ("roll", "keep", "score"):
        raise Refused(HELP)

    games = call("GET", "/v1/app/games", params={"external_id": channel})["games"]
    own = [game["id"] for game in games if user in (seat["external_id"] for seat in game["players"])]
    if not own:
        raise Refused(f"You have no game here. {HELP}")
    move = {"roll": {}, "keep": {"keep": rest or []}, "score": {"category": rest}}[verb]
    path = f"/v1/games/{own[0]}/{'scores' if verb == 'score' else 'turns/current/rolls'}"
    turn = call("POST", path, json=move | {"player_external_id": user}, headers=once)["turn"]
    return {"text": "Written." if verb == "score" else f"{turn['dice']}: {turn['options']}"}


@app.errorhandler(Refused)
def tell(refused):
    return {"text": str(refused)}


@app.post("/webhook")
def announce():
    try:
        message = webhook.verify(request.get_data(), dict(request.headers))
    except WebhookVerificationError:
        abort(401)
    if message["type"] == "ping":
        return "", 204
    game, turns = message["data"]["game"], message["data"]["turns"]
    names = {player["seat"]: player["name"] for player in game["players"]}
    lines = [f"{names[t['seat']]} wrote {t['dice']} into {t['category']} for {t['points']}." for t in turns]
    if turn := game["turn"]:
        lines.append(f"Round {turn['round']}: your turn, {names[turn['seat']]}.")
    else:
        lines.append(f"Game over. Winners: {', '.join(map(names.get, game['winners'])) or 'none'}.")
    # A webhook may arrive twice with the same id, by which most chat services can drop the duplicate.
    said = {"channel": game["external_id"], "text": "\n".join(lines), "id": request.headers["webhook-id"]}
    chat.post(os.environ["CHAT_URL"], json=said).raise_for_status()
    return "", 204
