"""A web app with a pretend login, which gives each browser a session for Kockapóker.

It needs Flask, httpx and both dice_client files, and these variables:

    DICE_URL          where Kockapóker is, such as http://localhost:8000
    DICE_KEY          `key`, from `kockapoker apps create`
    SESSION_SECONDS   how long a session lasts; an hour by default
"""

import os
import secrets

from dice_client import ApiError, Client
from flask import Flask, abort, redirect, render_template_string, request, send_file, session

LOGIN = """<!doctype html><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Log in</title><p role="alert">{{ problem }}</p>
<form method="post"><label>Name <input name="user" required></label> <button>Log in</button></form>"""

app = Flask(__name__)
app.secret_key = secrets.token_hex()
dice = Client(os.environ["DICE_URL"], os.environ["DICE_KEY"], retry_seconds=10)


@app.get("/")
def home():
    return send_file("web_app.html") if "user" in session else render_template_string(LOGIN)


@app.get("/dice_client.js")
def client_script():
    return send_file("dice_client.js", "text/javascript")


@app.post("/")
def log_in():
    user = request.form["user"].strip()  # A real app would check a password here.
    try:
        dice.post("players", {"external_id": user, "name": user})
    except ApiError as error:
        problem = error.problem.get("errors", {}).get("name", [error])[0]
        return render_template_string(LOGIN, problem=problem), error.status
    session["user"] = user
    return redirect("/")


@app.post("/dice-session")
def dice_session():
    """Return a new session for the user who is logged in. The app's key never leaves this server."""
    user = session.get("user") or abort(401)
    body = {"external_id": user, "expires_in": int(os.environ.get("SESSION_SECONDS", 3600))}
    return {"token": dice.post("app/sessions", body)["token"], "url": os.environ["DICE_URL"]}
