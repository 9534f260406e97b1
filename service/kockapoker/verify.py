"""Verification of a finished or abandoned game, using only the public API."""

import json
import re
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

from kockapoker.rules import audit, definitions
from kockapoker.rules.rulesets import RuleSet
from kockapoker.ruleset_files import SHIPPED

_GAME_URL = re.compile(
    r"(?P<scheme>https?://)?(?P<rest>[^\s/?#]+(/[^\s/?#]+)*/v1/games/[^\s/?#]+)/?([?#].*)?", re.IGNORECASE
)
_WEB_UI_LINK = re.compile(r"/*#game=(\w+).*")
_MAX_RESPONSE_BYTES = 4 * 1024 * 1024
_MAX_RETRY_SECONDS = 60


class VerificationError(Exception):
    """The game failed verification, or could not be checked."""


def verify(url: str, commitment: str | None = None) -> str:
    """Verify the game at `url`, and return a line that says what was checked."""
    url = _game_url(url)
    try:
        game = _fetch(url)
        if game["status"] not in ("finished", "abandoned"):
            raise VerificationError(
                "This game is not over, so its seed is still secret. Try again when it is finished."
            )
        if commitment and commitment.lower() != (game["fairness"] or {}).get("commitment"):
            raise VerificationError("The game's commitment is not the one that you noted.")
        events: list[Any] = []
        while len(events) < game["version"] and (
            page := _fetch(f"{url}/events?after={len(events)}&limit=500")["events"]
        ):
            events += page
        audit.check(game, events[: game["version"]], _rules(url, game["ruleset"]))
    except audit.Discrepancy as error:
        raise VerificationError(str(error)) from None
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
        raise VerificationError(f"The response from {url} is not a valid game.") from None
    rolls, scores = (sum(event["type"] == kind for event in events) for kind in ("rolled", "scored"))
    only_scores = f"OK: all {scores} scores are correct."
    if game["fairness"] is None:
        return f"{only_scores} The game used real dice, so the throws cannot be checked."
    if game.get("test"):
        return f"{only_scores} This is a test game, so its dice were chosen in advance."
    return f"OK: the commitment, all {rolls} throws and all {scores} scores are correct."


def _rules(game_url: str, ruleset_id: str) -> RuleSet:
    """Return our own copy of a shipped rule set, or else the server's definition of its own."""
    if ruleset_id in SHIPPED:
        return SHIPPED[ruleset_id]
    url = f"{game_url.rpartition('/games/')[0]}/rulesets/{quote(ruleset_id, safe='')}"
    return definitions.build(ruleset_id, _fetch(url)["definition"])


def _game_url(typed: str) -> str:
    """Return the game's API URL. The web UI's link is accepted too, because that is what players have."""
    found = _GAME_URL.fullmatch(_WEB_UI_LINK.sub(r"/v1/games/\1", typed.strip()))
    if found is None:
        raise VerificationError("Give a game's http or https URL, such as http://localhost:8000/v1/games/ID.")
    return (found["scheme"] or "http://") + found["rest"]


def _fetch(url: str, may_wait: bool = True) -> Any:
    try:
        with urlopen(url, timeout=30) as response:
            return json.loads(response.read(_MAX_RESPONSE_BYTES))
    except HTTPError as error:
        if may_wait and error.code in (429, 503):
            time.sleep(min(int(error.headers.get("Retry-After", 1)), _MAX_RETRY_SECONDS))
            return _fetch(url, may_wait=False)
        advice = "Check the game's id." if error.code == 404 else "The game could not be checked."
        raise VerificationError(f"{url} returned status {error.code}. {advice}") from None
    except (OSError, HTTPException) as error:
        raise VerificationError(f"Cannot reach {url}: {getattr(error, 'reason', error)}") from None
