"""Reading a request's body, with limits on its time, its memory and its number of chunks."""

import asyncio
from contextlib import suppress
from io import BytesIO
from wsgiref.types import WSGIEnvironment

from kockapoker.http.errors import HttpCode, HttpError
from kockapoker.http.limits.size_limits import MAX_BODY_BYTES, declared_length
from kockapoker.rules.text import _
from kockapoker.server.admission import Admission
from kockapoker.server.environ import Receive

_BODY_TIMEOUT_SECONDS = 30
_DRAIN_SECONDS = 10
_DRAIN_PAUSE_SECONDS = 1
_SMALL_BODY_BYTES = 4096  # Smaller bodies skip the memory limit, so stalled uploads never delay a move.
_MAX_CHUNKS = 4096
_CPU_SECONDS_PER_CHUNK, _CPU_SECONDS_PER_BYTE = 80e-6, 2e-9  # These are estimates.


class _BrokenBody(BytesIO):
    def read(self, size: int | None = -1) -> bytes:
        raise OSError("the body is incomplete")


async def read_body(environ: WSGIEnvironment, receive: Receive, admission: Admission) -> BytesIO:
    """Read the body, keeping no more than is needed to tell that it is too large."""
    declared, body, more, chunks, has_memory = declared_length(environ), bytearray(), True, 0, False
    try:
        async with asyncio.timeout(_BODY_TIMEOUT_SECONDS):
            while more and (size := max(declared, len(body))) <= MAX_BODY_BYTES:
                if size > _SMALL_BODY_BYTES and not has_memory:
                    await admission.wait_for_memory()
                    has_memory = True
                if (chunks := chunks + 1) > _MAX_CHUNKS:
                    detail = _("Send the body in at most {maximum} chunks.", maximum=_MAX_CHUNKS)
                    raise HttpError(HttpCode.TOO_LARGE, 413, detail)
                if chunks > 2:
                    await admission.wait_for_cpu_budget()
                message = await receive()
                if message["type"] != "http.request":
                    return _BrokenBody()
                body += (chunk := message.get("body", b""))
                more = message.get("more_body", False)
                admission.charge(_CPU_SECONDS_PER_CHUNK + len(chunk) * _CPU_SECONDS_PER_BYTE)
    except TimeoutError:
        return _BrokenBody()
    if not more:
        admission.watch_for_disconnect(receive)
    elif body or "HTTP_EXPECT" not in environ:  # With Expect, the client sends nothing until it is asked.
        if not has_memory:
            await admission.wait_for_memory()
        await _drain(receive, admission)
    return BytesIO(body)


async def _drain(receive: Receive, admission: Admission) -> None:
    """Discard the rest of the body. A client that is still sending would see a reset instead of the error."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            for _chunk in range(_MAX_CHUNKS):
                await admission.wait_for_cpu_budget()
                message = await asyncio.wait_for(receive(), _DRAIN_PAUSE_SECONDS)
                admission.charge(
                    2 * _CPU_SECONDS_PER_CHUNK + len(message.get("body", b"")) * _CPU_SECONDS_PER_BYTE
                )
                if not message.get("more_body"):
                    return
