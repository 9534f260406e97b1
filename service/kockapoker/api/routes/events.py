"""Following a game: its events, by asking, by long poll or as a stream."""

import json
import re
from importlib.resources import files

from flask import Response, request
from marshmallow import fields as marshmallow

from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.live.watch import LongPoll, Stream, Watch
from kockapoker.api.responses import json_response
from kockapoker.api.schemas import fields, pagination, responses
from kockapoker.api.state import state
from kockapoker.play import queries
from kockapoker.play.service import Service
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import _

blp = Blueprint("Events", __name__, description="Every change to a game, in order.")

_EVENTS = {"type": "array", "items": {"$ref": "#/components/schemas/Event"}}
_STREAM = json.loads(files("kockapoker.api.schemas").joinpath("stream.json").read_bytes())
_MESSAGES = "Server-sent events. `data` is an `Event`, or a `Game` if `event` is `game`."
_MESSAGE_ID = re.compile(r"((?P<seq>[0-9]{1,9})(?P<game>-game)?)?")


class EventsQuery(pagination.PageQuery):
    after = fields.integer(0, 2**31 - 1, "Gives the events with a higher `seq`.", load_default=0)
    wait = fields.integer(0, 60, "Seconds to wait if there is none yet.", load_default=0)


class EventList(responses.Base):
    events = marshmallow.Raw(required=True, metadata={**_EVENTS, "description": "In order."})
    version = responses.integer(
        "The game's version. If it is above the last `seq` here, there is more to fetch."
    )


def _waiting(watch: Watch, content_type: str) -> Response:
    unbuffered = {"X-Accel-Buffering": "no"}  # nginx then passes each piece on at once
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
@blp.headers(request=["Last-Event-ID"])
@blp.response(200, _STREAM, content_type="text/event-stream", description=_MESSAGES)
@blp.alt_response(204, description="The game is over, and you have had its closing `game`.")
@blp.uses_database()
def stream_events(service: Service, game_id: str) -> Response:
    """Follow a game live

    Each event comes with its `seq` as `id` and its type as `event`. Whenever the stream has caught up, it
    sends the whole game as `event: game`. It starts at the present, or just after `Last-Event-ID`, and ends
    once the game is over.
    """
    last = _MESSAGE_ID.fullmatch(request.headers.get("Last-Event-ID", ""))
    if not last:
        reason = _("Give the id of a message of this stream, such as 5 or 5-game.")
        raise InvalidInput({"Last-Event-ID": [reason]})
    game = queries.game(service.db, game_id)
    after = int(last["seq"]) if last["seq"] else None
    shown = after if last["game"] else None  # the version of the last whole game that the client has had
    if shown and shown <= game.version and queries.game_at_version(service.db, game, shown).is_over:
        return Response(status=204)
    return _waiting(Stream(state(), game.id, after), "text/event-stream; charset=utf-8")
