"""Gives kept scoring answers on granian's own thread, without waking the loop or making a task.

granian has no public hook this early, so pyproject.toml holds it to one minor version.
"""

from collections.abc import Callable
from typing import Any

from granian import _futures

from kockapoker.api.gate import Gate
from kockapoker.server.bridge import has_body, make_environ

Schedule = Callable[[Any], None]


def open_shortcut(gate: Gate) -> None:
    """Call it in a worker, before granian serves."""
    make_schedule: Callable[..., Schedule] = _futures._cbsched_aioschedule

    def with_shortcut(*arguments: Any) -> Schedule:
        long_way = make_schedule(*arguments)

        def schedule(call: Any) -> None:
            try:
                if call.scope["raw_path"] == b"/v1/scores" and _answer(gate, call):
                    call.done()
                else:
                    long_way(call)
            except Exception as error:  # or the client would wait for ever
                call.err(error)

        return schedule

    _futures._cbsched_aioschedule = with_shortcut


def _answer(gate: Gate, call: Any) -> bool:
    environ = make_environ(call.scope)
    if has_body(environ) or not (reply := gate.reply_at_once(environ)):
        return False
    status, headers, body, _route = reply
    send = call.proto.send  # a whole answer is handed over at once, so there is nothing to await
    send({"type": "http.response.start", "status": status, "headers": headers})
    send({"type": "http.response.body", "body": body})
    return True
