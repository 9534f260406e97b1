"""Reading a request's body, within bounds on its time, its memory and its number of pieces."""

import asyncio
from contextlib import suppress
from io import BytesIO
from wsgiref.types import WSGIEnvironment

from kockapoker.api.errors import HttpCode, HttpError
from kockapoker.api.limits.size_limits import MAX_BODY_BYTES, declared_length
from kockapoker.rules.text import _
from kockapoker.server.admission import Admission
from kockapoker.server.environ import Receive

_BODY_TIMEOUT_SECONDS = 30
_DRAIN_SECONDS = 10
_DRAIN_PAUSE_SECONDS = 1
_SMALL_BODY = 4096  # needs no place, so stalled uploads hold up no move
_MOST_PIECES = 4096
_SECONDS_A_PIECE, _SECONDS_A_BYTE = 80e-6, 2e-9  # of CPU time, roughly


class _BrokenBody(BytesIO):
    def read(self, size: int | None = -1) -> bytes:
        raise OSError("the body did not arrive whole")


async def read_body(environ: WSGIEnvironment, receive: Receive, ticket: Admission) -> BytesIO:
    """Keeps no more than it takes to refuse the body."""
    declared, body, more, pieces, has_place = declared_length(environ), bytearray(), True, 0, False
    try:
        async with asyncio.timeout(_BODY_TIMEOUT_SECONDS):
            while more and (size := max(declared, len(body))) <= MAX_BODY_BYTES:
                if size > _SMALL_BODY and not has_place:
                    await ticket.wait_for_memory()
                    has_place = True
                if (pieces := pieces + 1) > _MOST_PIECES:
                    detail = _("Send the body in at most {maximum} chunks.", maximum=_MOST_PIECES)
                    raise HttpError(HttpCode.TOO_LARGE, 413, detail)
                if pieces > 2:
                    await ticket.wait_for_cpu_budget()
                message = await receive()
                if message["type"] != "http.request":
                    return _BrokenBody()
                body += (piece := message.get("body", b""))
                more = message.get("more_body", False)
                ticket.charge(_SECONDS_A_PIECE + len(piece) * _SECONDS_A_BYTE)
    except TimeoutError:
        return _BrokenBody()
    if not more:
        ticket.watch_for_disconnect(receive)
    elif body or "HTTP_EXPECT" not in environ:  # else the client waits to be asked
        if not has_place:
            await ticket.wait_for_memory()
        await _drain(receive, ticket)
    return BytesIO(body)


async def _drain(receive: Receive, ticket: Admission) -> None:
    """A client that is still sending sees a broken connection instead of the error, so let it finish."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            for _piece in range(_MOST_PIECES):
                await ticket.wait_for_cpu_budget()
                message = await asyncio.wait_for(receive(), _DRAIN_PAUSE_SECONDS)
                ticket.charge(2 * _SECONDS_A_PIECE + len(message.get("body", b"")) * _SECONDS_A_BYTE)
                if not message.get("more_body"):
                    return
