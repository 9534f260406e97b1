"""What the routes of a game have in common: naming the player, and the responses."""

from flask import Response

from kockapoker.api.blueprint import Args
from kockapoker.api.schemas import fields
from kockapoker.documents.games import GameJson, serialize_game
from kockapoker.documents.seats import JoinedSeatJson
from kockapoker.http.context import current_caller, state
from kockapoker.http.responses import (
    etag_headers,
    json_response,
    language_headers,
    location_headers,
    replay_headers,
    request_language,
)
from kockapoker.play.access import Mover
from kockapoker.play.app_fields import with_app_fields
from kockapoker.play.commit import Outcome
from kockapoker.play.lobby import Joined
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.game import Game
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
    fields.reject_app_only_fields(body, "player_external_id")
    if "player_external_id" in body and "seat" in body:
        reason = _("Give either 'seat' or 'player_external_id', not both.")
        raise InvalidInput("player_external_id", reason)
    return Mover(body.pop("seat", None), body.pop("player_external_id", None))


def game_for_caller(game: Game) -> GameJson:
    app, document = current_caller().app, serialize_game(game)
    return with_app_fields(state().service.db, app, [document])[0] if app else document


def joined_response(joined: Joined) -> Response:
    game, is_replayed = joined.outcome
    headers = etag_headers(game) | location_headers(f"/v1/games/{game.id}/players/{joined.seat}")
    document = JoinedSeatJson(seat=joined.seat, token=joined.token, game=game_for_caller(game))
    return json_response(document, 201 if joined.is_new else 200, headers | replay_headers(is_replayed))


def move_response(outcome: Outcome, status: int = 200, response_format: str | None = None) -> Response:
    headers = etag_headers(outcome.game) | replay_headers(outcome.replayed)
    if response_format == "text":
        language = request_language()
        text = to_text(outcome.game, language)
        return Response(text, status, headers | language_headers(language), mimetype="text/plain")
    return json_response(game_for_caller(outcome.game), status, headers)


class DicePreviewQuery(fields.Query):
    dice = fields.dice_in_query(
        "With physical dice: previews these faces, such as `22316`, without changing the game."
    )
