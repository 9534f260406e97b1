"""The webhooks section of the OpenAPI document."""

from typing import Any

from kockapoker.documents.webhooks import PING, SEATS_CHANGED, TYPES
from kockapoker.play.webhooks import TIMEOUT_SECONDS

# openapi-generator writes one class for each tag, and would overwrite that of a tag shared with routes.
WEBHOOKS_TAG = {
    "name": "Webhooks",
    "description": "What the service sends to an app. A game's messages arrive at least once, in order.",
}
_HEADERS = {
    "webhook-id": "The message's id, which is the same in every delivery attempt.",
    "webhook-timestamp": "The time of this attempt, in seconds since 1970.",
    "webhook-signature": "`v1,` and an HMAC-SHA256 with the app's `whsec_` secret, as in Standard Webhooks. "
    "During a rotation there are two, separated by a space.",
}
_SUMMARIES_AND_DESCRIPTIONS = {
    "game.turn": ("A person's turn has begun", "Sent after any bots have moved, and after an undo."),
    "game.finished": ("A game is finished", "Sent after the last turn, and again after a correction."),
    "game.abandoned": ("A game is abandoned", "Sent when a game ends without a winner."),
    SEATS_CHANGED: (
        "A game's players have changed",
        "Sent to apps that opt in, after a change of seats or names that causes no other message.",
    ),
    PING: ("The operator is testing the webhook", "Sent once by `kockapoker apps test`, and never retried."),
}


def _operation(kind: str) -> dict[str, Any]:
    summary, description = _SUMMARIES_AND_DESCRIPTIONS[kind]
    schema = "Ping" if kind == PING else "Webhook"
    return {
        "operationId": f"on{kind.title().replace('.', '').replace('_', '')}",
        "summary": summary,
        "description": description,
        "tags": [WEBHOOKS_TAG["name"]],
        "security": [],
        "parameters": [
            {
                "in": "header",
                "name": name,
                "description": text,
                "required": True,
                "schema": {"type": "string"},
            }
            for name, text in _HEADERS.items()
        ],
        "requestBody": {
            "required": True,
            "content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{schema}"}}},
        },
        "responses": {
            "2XX": {"description": f"Confirms delivery, if it arrives within {TIMEOUT_SECONDS} seconds."},
            "410": {"description": "Turns the webhook off."},
            "default": {"description": "The message is retried for up to three days."},
        },
    }


WEBHOOKS = {kind: {"post": _operation(kind)} for kind in (*TYPES, PING)}
