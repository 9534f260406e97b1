"""Routes for following a game's events: a list, a long poll and a stream."""

import re
from typing import Any

from flask import Response, request

from kockapoker.api.blueprint import Args, Blueprint, uses_database
from kockapoker.api.live.event_poll import EventPoll
from kockapoker.api.live.long_poll import DeferredResponse
from kockapoker.api.live.stream import Stream
from kockapoker.api.live.watch import Watch
from kockapoker.api.schemas import fields, pagination
from kockapoker.documents.turns import EventListJson
from kockapoker.http.context import state
from kockapoker.http.parsers.schemas import Parsed
from kockapoker.http.responses import json_response
from kockapoker.play import queries
from kockapoker.play.service import Service
from kockapoker.rules.errors import errors_in
from kockapoker.rules.text import InvalidValue, _

blp = Blueprint("Events", __name__, description="Every change to a game, in order.")

_GAME = {"$ref": "#/components/schemas/Game"}
# Generators that split the stream take its type from `anyOf`. openapi-python-client returns the whole body
# instead, which it only does if an alternative has no type, hence `oneOf`, which any value meets.
_STREAM = {
    "anyOf": [{"$ref": "#/components/schemas/Event"}, _GAME],
    "oneOf": [_GAME, {"not": _GAME}],
}
_MESSAGES = (
    "Server-sent events. The schema is that of each `data`: an `Event`, or a `Game` if `event` is `game`."
)
_MESSAGE_ID = re.compile(r"((?P<seq>[0-9]{1,9})(?P<game>-game)?)?")


def _read_message_id(text: str) -> re.Match[str]:
    if found := _MESSAGE_ID.fullmatch(text):
        return found
    raise InvalidValue(_("Give the id of a message of this stream, such as 5 or 5-game."))


def _message_id(description: str, **options: Any) -> Parsed:
    return Parsed(_read_message_id, {"type": "string"}, description, **options)


class StreamQuery(fields.Query):
    after = _message_id("Starts after this message id or `seq`. `Last-Event-ID` overrides it.")
    last_event_id = _message_id("The same as `after`, for EventSource polyfills.", data_key="lastEventId")


class EventsQuery(pagination.PageQuery):
    after = fields.integer(0, 2**31 - 1, "Returns only the events with a higher `seq`.", load_default=0)
    wait = fields.integer(0, 60, "The seconds to wait if there is no such event yet.", load_default=0)


def _last_message(query: Args) -> re.Match[str]:
    """Return where the stream resumes. A client that reconnects sends its latest id with its original URL."""
    with errors_in("Last-Event-ID"):
        header = _read_message_id(request.headers.get("Last-Event-ID", ""))
    given = (header, query.get("last_event_id"), query.get("after"))
    return next((found for found in given if found and found["seq"]), header)


def _streaming_response(watch: Watch, content_type: str) -> Response:
    unbuffered = {"X-Accel-Buffering": "no"}  # This makes nginx forward each chunk at once.
    return Response(watch, 200, unbuffered, content_type=content_type, direct_passthrough=True)


@blp.route("/v1/games/<game_id>/events")
@blp.arguments(EventsQuery, location="query")
@blp.response(200, EventListJson, description="The events.")
@uses_database
def list_events(query: Args, service: Service, game_id: str) -> Response:
    """List events, or wait for the next one

    With `wait` this is a long poll: it responds as soon as there is an event, or with an empty list when the
    time is up. To continue, send the last `seq` that you got as `after`.
    """
    game, events = queries.game_and_events(service.db, game_id, query["after"], query["limit"])
    if events or not query["wait"]:
        return json_response(EventListJson(events=events, version=game.version))
    poll = EventPoll(game, query["after"], query["limit"], query["wait"])
    if poll.may_be_refused and request.method != "HEAD":
        return DeferredResponse(poll)
    return _streaming_response(poll, "application/json")


@blp.route("/v1/games/<game_id>/stream")
@blp.arguments(StreamQuery, location="query")
@blp.headers(request=["Last-Event-ID"])
@blp.response(200, _STREAM, content_type="text/event-stream", description=_MESSAGES)
@blp.alt_response(
    204, description="The game is over, and you have already received its final `game` message."
)
@uses_database
def stream_events(query: Args, service: Service, game_id: str) -> Response:
    """Stream a game's events

    Sends server-sent events, each with its `seq` as `id` and its type as `event`. Whenever the stream has
    caught up, it sends the whole game as `event: game`, with an id such as `5-game`. It starts with the
    current game, or just after `Last-Event-ID`, and ends once the game is over.
    """
    last = _last_message(query)
    game = queries.game(service.db, game_id)
    after = int(last["seq"]) if last["seq"] else None
    # This is the version of the last full game that the client received.
    seen_version = after if last["game"] else None
    if (
        seen_version
        and seen_version <= game.version
        and queries.game_at_version(service.db, game, seen_version).is_over
    ):
        return Response(status=204)
    return _streaming_response(Stream(state(), game.id, after), "text/event-stream; charset=utf-8")
