"""Prints what the Python client does about errors: `errors.py URL APP_KEY EXPIRED_SESSION PROXY_URL`."""

import sys

from dice_client import ApiError, Client

url, key, expired, proxy = sys.argv[1:]
app = Client(url, key)


def show(call):
    try:
        print(call())
    except ApiError as error:
        print(error.status, error.code or "-", error.retry_after, error)


def renew():
    return app.post("app/sessions", {"external_id": "anna"})["token"]


show(lambda: app.get("scores", dice=22317))
show(lambda: Client(url, expired).get("me"))
show(lambda: Client(url, expired, renew).get("me")["name"])
show(lambda: len(list(app.items("app/games", status=["waiting", "playing"], limit=1))))
show(lambda: list(app.follow("nowhere")))
show(lambda: Client(proxy).post("games", {})["id"])
show(lambda: Client(proxy).post("games", {})["id"])
