"""Checks a game that is over from the outside, through the public API alone."""

import json
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

from kockapoker.rules import audit

_MOST_BYTES = 4 * 1024 * 1024
_LONGEST_WAIT = 60


class Failed(Exception):
    """The game doesn't hold, or could not be checked."""


def verify(url: str, commitment: str | None = None) -> str:
    """Gives a line that says what was checked."""
    url = (url if "://" in url else f"http://{url}").partition("#")[0].partition("?")[0].rstrip("/")
    try:
        if urlsplit(url).scheme not in ("http", "https"):
            raise Failed("Give an http or https URL, such as http://localhost:8000/v1/games/ID.")
        game = _fetch(url)
        if game["status"] not in ("finished", "abandoned"):
            raise Failed("This game is not over, so its seed is still secret. Try again when it is finished.")
        if commitment and commitment.lower() != (game["fairness"] or {}).get("commitment"):
            raise Failed("The game's commitment is not the one that you noted.")
        events: list[Any] = []
        while len(events) < game["version"] and (
            page := _fetch(f"{url}/events?after={len(events)}&limit=500")["events"]
        ):
            events += page
        audit.check(game, events[: game["version"]])
    except audit.Discrepancy as fault:
        raise Failed(str(fault)) from None
    except (LookupError, TypeError, ValueError, AttributeError):
        raise Failed(
            f"{url} does not answer with a sound game. Give a URL that ends in /v1/games/ID."
        ) from None
    throws, scores = (sum(event["type"] == kind for event in events) for kind in ("rolled", "scored"))
    if game["fairness"] is None:
        return f"OK: all {scores} scores hold. The dice were real ones, so the throws cannot be checked."
    return f"OK: the commitment, all {throws} throws and all {scores} scores hold."


def _fetch(url: str, may_wait: bool = True) -> Any:
    try:
        with urlopen(url, timeout=30) as answer:
            return json.loads(answer.read(_MOST_BYTES))
    except HTTPError as refusal:
        if may_wait and refusal.code in (429, 503):
            time.sleep(min(int(refusal.headers.get("Retry-After", 1)), _LONGEST_WAIT))
            return _fetch(url, may_wait=False)
        raise Failed(f"{url} answers {refusal.code} {refusal.reason}. Check the game's id.") from None
    except (OSError, HTTPException) as fault:
        raise Failed(f"Cannot reach {url}: {getattr(fault, 'reason', fault)}") from None
