"""Following a game: its events, by asking, by long poll or as a stream."""

import re

from flask import Response, request
from marshmallow import fields as marshmallow

from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.responses import PRIVATE, json_response
from kockapoker.api.schemas import fields, pagination, responses
from kockapoker.api.state import state
from kockapoker.api.streaming import LongPoll, Stream, Watch
from kockapoker.play import queries
from kockapoker.play.service import Service
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import _

blp = Blueprint("Events", __name__, description="Every change to a game, in order.")

_MESSAGE_ID = re.compile(r"([0-9]{1,9})(-game)?")


class EventsQuery(pagination.PageQuery):
    after = fields.integer(0, 2**31 - 1, "Gives the events with a higher `seq`.", load_default=0)
    wait = fields.integer(0, 60, "Seconds to wait if there is none yet.", load_default=0)


class EventList(responses.Base):
    events = marshmallow.Raw(
        required=True,
        metadata={
            "type": "array",
            "items": {"$ref": "#/components/schemas/Event"},
            "description": "In order.",
        },
    )
    version = responses.integer(
        "The game's version. If it is above the last `seq` here, there is more to fetch."
    )


_STREAM_MESSAGE = {
    "title": "StreamMessage",
    "description": "One message, for tools that take the stream apart.",
    "type": "object",
    "properties": {
        "id": {"type": "string", "pattern": "^[0-9]+(-game)?$"},
        "event": {"type": "string", "description": "The event's type, or `game`."},
        "data": {
            "type": "string",
            "contentMediaType": "application/json",
            "contentSchema": {
                "oneOf": [{"$ref": "#/components/schemas/Event"}, {"$ref": "#/components/schemas/Game"}]
            },
        },
    },
    "required": ["id", "event", "data"],
}


def _waiting(watch: Watch, content_type: str) -> Response:
    unbuffered = PRIVATE | {"X-Accel-Buffering": "no"}  # nginx then passes each piece on at once
    return Response(watch, 200, unbuffered, content_type=content_type, direct_passthrough=True)


@blp.route("/v1/games/<game_id>/events")
@blp.arguments(EventsQuery, location="query")
@blp.response(200, EventList, description="The events.")
@blp.uses_database()
def list_events(query: Args, service: Service, game_id: str) -> Response:
    """Read events, or wait for the next

    With `wait` it answers as soon as there is an event, or with an empty list when the time is up.
    Go on from the last `seq` that you got.
    """
    game = queries.game(service.db, game_id)
    events = queries.events(service.db, game, query["after"], query["limit"])
    if events or not query["wait"]:
        return json_response({"events": events, "version": game.version})
    poll = LongPoll(state(), game, query["after"], query["limit"], query["wait"])
    return _waiting(poll, "application/json")


@blp.route("/v1/games/<game_id>/stream")
@blp.doc(request_headers=["Last-Event-ID"])
@blp.response(
    200,
    {"anyOf": [{"type": "string"}, _STREAM_MESSAGE]},
    content_type="text/event-stream",
    description="Server-sent events. `data` is an `Event`, or a `Game` if `event` is `game`.",
)
@blp.alt_response(204, description="The game is over, and you have had its closing `game`.")
@blp.uses_database()
def stream_events(service: Service, game_id: str) -> Response:
    """Follow a game live

    Each event comes with its `seq` as `id` and its type as `event`. Whenever the stream has caught up, it
    sends the whole game as `event: game`. It starts at the present, or just after `Last-Event-ID`, and ends
    once the game is over.
    """
    last_id = request.headers.get("Last-Event-ID", "")
    last = _MESSAGE_ID.fullmatch(last_id)
    if last_id and not last:
        raise InvalidInput(
            {"Last-Event-ID": [_("Give the id of a message of this stream, such as 5 or 5-game.")]}
        )
    game = queries.game(service.db, game_id)
    after = int(last[1]) if last else None
    had_whole_game = last and last[2]
    if (
        had_whole_game
        and after
        and after <= game.version
        and queries.as_it_was(service.db, game, after).is_over
    ):
        return Response(status=204, headers=PRIVATE)
    return _waiting(Stream(state(), game.id, after), "text/event-stream; charset=utf-8")
