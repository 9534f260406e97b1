"""A web app with a pretend login, which gives each browser a session for Kockapóker.

It needs Flask and httpx, and these variables:

    DICE_URL          where Kockapóker is, such as http://localhost:8000
    DICE_KEY          `key`, from `kockapoker apps create`
    SESSION_SECONDS   how long a session lasts; an hour by default
"""

import os
import secrets

import httpx
from flask import Flask, abort, redirect, request, session

app = Flask(__name__)
app.secret_key = secrets.token_hex()
dice = httpx.Client(
    base_url=os.environ["DICE_URL"], headers={"Authorization": f"Bearer {os.environ['DICE_KEY']}"}
)


@app.get("/")
def home():
    if "user" in session:
        return app.send_static_file("index.html")
    return """<form method="post" action="/login">
        <label>Name <input name="user" required></label> <button>Log in</button></form>"""


@app.post("/login")
def log_in():
    session["user"] = request.form["user"]  # A real app would check a password here.
    return redirect("/")


@app.post("/dice-session")
def dice_session():
    """Return a new session for the user who is logged in. The app's key never leaves this server."""
    user = session.get("user") or abort(401)
    body = {"external_id": user, "name": user, "expires_in": int(os.environ.get("SESSION_SECONDS", 3600))}
    created = dice.post("/v1/app/sessions", json=body).raise_for_status().json()
    return {"token": created["token"], "url": os.environ["DICE_URL"]}
