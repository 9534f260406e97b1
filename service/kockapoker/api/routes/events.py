"""Following a game: its events, by asking, by long poll or as a stream."""

import re
from typing import Any

from flask import Response, request
from marshmallow import fields as marshmallow

from kockapoker.api import examples, fields, pages, shapes
from kockapoker.api.answers import PRIVATE, respond
from kockapoker.api.context import CLIENT, parts, service
from kockapoker.api.documenting import Answer
from kockapoker.api.operation import Blueprint
from kockapoker.api.shapes import Shape
from kockapoker.api.watching import LongPoll, Stream, Watch
from kockapoker.play import queries
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import _

blueprint = Blueprint("Events", __name__, "Every change to a game, in order.")

_MESSAGE_ID = re.compile(r"([0-9]{1,9})(-game)?")


class EventsQuery(pages.PageQuery):
    after = fields.whole(0, 2**31 - 1, "Gives the events with a higher `seq`.", load_default=0)
    wait = fields.whole(0, 60, "Seconds to wait if there is none yet.", load_default=0)


class EventList(Shape):
    events = marshmallow.Raw(
        required=True,
        metadata={
            "type": "array",
            "items": {"$ref": "#/components/schemas/Event"},
            "description": "In order.",
        },
    )
    version = shapes.whole("The game's version. If it is above the last `seq` here, there is more to fetch.")


def _waiting(watch: Watch, content_type: str) -> Response:
    headers = PRIVATE | {"X-Accel-Buffering": "no"}  # nginx then passes each piece on at once
    return Response(watch, 200, headers, content_type=content_type, direct_passthrough=True)


@blueprint.operation(
    "GET /v1/games/<game_id>/events",
    "listEvents",
    {
        200: Answer(
            "The events.", EventList, examples.plain({"events": examples.WRITTEN.events, "version": 4})
        )
    },
    query=EventsQuery,
)
def list_events(game_id: str, query: dict[str, Any]) -> Response:
    """Read events, or wait for the next

    With `wait` it answers as soon as there is an event, or with an empty list when the time is up.
    Go on from the last `seq` that you got.
    """
    game = queries.game(service().db, game_id)
    events = queries.events(service().db, game, query["after"], query["limit"])
    if events or not query["wait"]:
        return respond({"events": events, "version": game.version})
    poll = LongPoll(parts(), request.environ[CLIENT], game, query["after"], query["limit"], query["wait"])
    return _waiting(poll, "application/json")


@blueprint.operation(
    "GET /v1/games/<game_id>/stream",
    "streamEvents",
    {
        200: Answer(
            "Server-sent events. `data` is an `Event`, or a `Game` if `event` is `game`.",
            {"type": "string"},
            'id: 5\nevent: rolled\ndata: {"seq":5,…}\n\nid: 5-game\nevent: game\ndata: {…}\n\n',
            "text/event-stream",
        ),
        204: Answer("The game is over, and you have had its closing `game`."),
    },
    headers=["Last-Event-ID"],
)
def stream_events(game_id: str) -> Response:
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
    game = queries.game(service().db, game_id)
    after = int(last[1]) if last else None
    if (
        last
        and last[2]
        and after
        and after <= game.version
        and queries.as_it_was(service().db, game, after).is_over
    ):
        return Response(status=204, headers=PRIVATE)
    return _waiting(
        Stream(parts(), request.environ[CLIENT], game.id, after), "text/event-stream; charset=utf-8"
    )
