"""A chat bot that runs any number of games, with no storage and no open connection.

It needs Flask, httpx, standardwebhooks and dice_client.py, and these variables:

    DICE_URL              where Kockapóker is, such as http://localhost:8000
    DICE_KEY              `key` and
    DICE_WEBHOOK_SECRET   `webhook_secret`, from `kockapoker apps create`
    CHAT_URL              where to POST {"channel", "text", "id"}

Your chat service POSTs {"id", "channel", "user", "text", "mentions"} to /command, where each user
is an {"id", "name"}. Check its signature there.
"""

import os

import httpx
from dice_client import ApiError, Client
from flask import Flask, abort, request
from standardwebhooks import Webhook, WebhookVerificationError

app = Flask(__name__)
webhook = Webhook(os.environ["DICE_WEBHOOK_SECRET"])
dice = Client(os.environ["DICE_URL"], os.environ["DICE_KEY"], retry_seconds=2)
chat = httpx.Client()

HELP = "Say: new @USER…, roll, keep FACES, or score CATEGORY."
# These replace the API's messages that are written for programmers.
WORDS = {
    "not_your_turn": "It is not your turn.",
    "keep_required": "Say keep and the faces that stay, or score CATEGORY.",
}


@app.post("/command")
def command():
    message = request.get_json()
    channel, user = str(message["channel"]), str(message["user"]["id"])  # Ids may be numbers.
    verb, _space, rest = message["text"].strip().lower().partition(" ")
    # With the message's id as the key, a message that comes twice is played once.
    once = str(message["id"])
    if verb == "new":
        names = {str(each["id"]): each["name"] for each in [message["user"], *message.get("mentions", [])]}
        seats = [{"external_id": user_id, "name": name} for user_id, name in names.items()]
        dice.post("games", {"players": seats, "external_id": channel}, key=once)
        return {"text": "The game is on."}
    if verb not in ("roll", "keep", "score"):
        return {"text": HELP}

    games = dice.get("app/games", external_id=channel)["games"]
    own = [game["id"] for game in games if user in (seat["external_id"] for seat in game["players"])]
    if not own:
        return {"text": f"You have no game here. {HELP}"}
    move = {"roll": {}, "keep": {"keep": rest or []}, "score": {"category": rest}}[verb]
    path = f"games/{own[0]}/{'scores' if verb == 'score' else 'turns/current/rolls'}"
    turn = dice.post(path, move | {"player_external_id": user}, key=once)["turn"]
    return {"text": "Written." if verb == "score" else f"{turn['dice']}: {turn['options']}"}


@app.errorhandler(ApiError)
def tell(error):
    is_temporary = error.status == 429 or error.status >= 500  # The chat service then resends its message.
    return {"text": WORDS.get(error.code, str(error))}, 503 if is_temporary else 200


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
