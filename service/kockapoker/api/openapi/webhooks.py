"""The webhooks section of the OpenAPI document."""

from typing import Any

from kockapoker.api.schemas import responses
from kockapoker.play.webhooks import TIMEOUT_SECONDS, TYPES


class WebhookData(responses.Base):
    game = responses.nested(
        responses.GameSummary, "The game at that version, with the app's `external_id` and `metadata`."
    )


class Webhook(responses.Base):
    type = responses.choice(
        TYPES, "What happened. Ignore types that you don't know, since later releases may add some."
    )
    timestamp = responses.timestamp("When it happened.")
    data = responses.nested(WebhookData, "The message's payload.")


# openapi-generator writes one class for each tag, and would overwrite that of a tag shared with routes.
WEBHOOKS_TAG = {"name": "Webhooks", "description": "The requests that the service sends to an app."}
_HEADERS = {
    "webhook-id": "The message's id, which is the same in every delivery attempt.",
    "webhook-timestamp": "The time of this attempt, in seconds since 1970.",
    "webhook-signature": "`v1,` and an HMAC-SHA256 with the app's `whsec_` secret, as in Standard Webhooks.",
}
_SUMMARIES_AND_DESCRIPTIONS = {
    "game.turn": ("A person's turn has begun", "Sent after any bots have moved, and after an undo."),
    "game.finished": ("A game is finished", "Sent after the last turn, and again after a correction."),
    "game.abandoned": ("A game is abandoned", "Sent when a game ends without a winner."),
}


def _operation(kind: str) -> dict[str, Any]:
    summary, description = _SUMMARIES_AND_DESCRIPTIONS[kind]
    return {
        "operationId": f"on{kind.title().replace('.', '')}",
        "summary": summary,
        "description": f"{description} It is delivered at least once, and in order within its game.",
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
            "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Webhook"}}},
        },
        "responses": {
            "2XX": {"description": f"Confirms delivery, if it arrives within {TIMEOUT_SECONDS} seconds."},
            "410": {"description": "Turns the webhook off."},
            "default": {"description": "The message is retried for up to three days."},
        },
    }


WEBHOOKS = {kind: {"post": _operation(kind)} for kind in TYPES}
