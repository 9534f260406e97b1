"""What the routes that change a game have in common: naming the player, and the response."""

from flask import Response

from kockapoker.api.app_fields import game_for_caller
from kockapoker.api.blueprint import Args
from kockapoker.api.schemas import fields
from kockapoker.http.context import current_caller
from kockapoker.http.responses import (
    etag_headers,
    json_response,
    language_headers,
    replay_headers,
    request_language,
)
from kockapoker.play.access import Mover
from kockapoker.play.commit import Outcome
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import _
from kockapoker.sheets.terminal import to_text


class FormatQuery(fields.Query):
    # The document declares only JSON for the response, so that generated clients keep their return type.
    format = fields.choice(
        ["json", "text"],
        "With `text`, the response is the game's `sheet.txt`, and only errors are JSON. Don't send this from "
        "a generated client.",
    )


def pop_mover(body: Args) -> Mover:
    """Remove the fields that name the player from a roll's or a score's body, and return them."""
    if "player_external_id" in body and not current_caller().app:
        fields.reject_app_only_fields(body, "player_external_id")
    if "player_external_id" in body and "seat" in body:
        reason = _("Give either 'seat' or 'player_external_id', not both.")
        raise InvalidInput({"player_external_id": [reason]})
    return Mover(body.pop("seat", None), body.pop("player_external_id", None))


def move_response(outcome: Outcome, status: int = 200, response_format: str | None = None) -> Response:
    headers = etag_headers(outcome.game) | replay_headers(outcome.replayed)
    if response_format == "text":
        language = request_language()
        text = to_text(outcome.game, language)
        return Response(text, status, headers | language_headers(language), mimetype="text/plain")
    return json_response(game_for_caller(outcome.game), status, headers)
