"""The webhooks section of the OpenAPI document."""

from typing import Any

from marshmallow import fields

from kockapoker.api.schemas import responses
from kockapoker.play.webhooks import PING, SEATS_CHANGED, TIMEOUT_SECONDS, TYPES


class WrittenTurn(responses.Base):
    number = responses.integer("The turn's number.")
    round = responses.integer("The round.")
    seat = responses.integer("The seat that played it.")
    dice = responses.dice("The dice, or null if only points were written.", null=True)
    category = responses.text("The box.")
    points = responses.integer("The points.")
    timed_out = responses.boolean("Whether the clock finished this turn.")


class WebhookData(responses.Base):
    game = responses.nested(
        responses.GameSummary, "The game at that version, with the app's `external_id` and `metadata`."
    )
    turns = responses.list_of(WrittenTurn, "The turns written since the game's previous message.")
    revised = responses.boolean(
        "True after an undo, a correction or a resend. `turns` then has every turn, and replaces the earlier "
        "lists."
    )


class Webhook(responses.Base):
    type = responses.choice(
        TYPES, "What happened. Ignore types that you don't know, since later releases may add some."
    )
    timestamp = responses.timestamp("When it happened.")
    data = responses.nested(WebhookData, "The message's payload.")


class Ping(responses.Base):
    type = responses.text("It is always `ping`.")
    timestamp = responses.timestamp("When it was sent.")
    data = responses.mapping(fields.Raw(), "It is empty.")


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
        "Sent to apps that opt in, after a join, leave, resignation or erasure that causes no other message.",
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
