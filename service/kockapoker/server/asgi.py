"""The ASGI adapter. It does nothing but wait: for bodies, for Flask's threads, and for games to change."""

import asyncio
import os
import signal
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

from kockapoker.api.limits.size_limits import has_body
from kockapoker.api.live.watch import Watch
from kockapoker.api.middleware.cache import join_body
from kockapoker.api.middleware.checks import reject
from kockapoker.api.middleware.request_info import bearer
from kockapoker.app import App
from kockapoker.play.tokens import is_app_key
from kockapoker.rules.errors import ApiError
from kockapoker.server.admission import Admission, ClientDisconnected, Semaphores
from kockapoker.server.bodies import read_body
from kockapoker.server.environ import Message, Receive, make_environ
from kockapoker.server.pools import GroupCommitPool, Pool

Send = Callable[[Message], Awaitable[None]]
Response = tuple[list[Any], bytes | Watch]  # what `start_response` gets, and the body

_ORPHAN_SECONDS = 0.1  # a killed parent's pipe closes a moment before its children are handed on
_LAST_SECONDS = 1.4
# The CPU time of granian and of this adapter, roughly. The application measures its own.
_CPU_SECONDS_PER_REQUEST, _SECONDS_A_BYTE = 0.0005, 2e-9


class AsgiAdapter:
    def __init__(self, app: App, wait_for_stop: Callable[[], object]) -> None:
        self._app = app
        self._wait_for_stop = wait_for_stop
        self._waiting: set[asyncio.Event] = set()
        self._lines = Semaphores()
        self._stopping = False

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
            return
        environ, budget = make_environ(scope), self._app.state.cpu_budget
        account, has_key = budget.account(environ), is_app_key(bearer(environ))
        try:
            # Looking up an app's key may take the database.
            if not has_key and self._is_cached(environ) and not budget.delay(account):
                started, body = _call(self._app, environ)
            else:
                with Admission(budget, self._lines, account) as ticket:
                    started, body = await self._respond(environ, receive, ticket, has_key)
                    if isinstance(body, Watch):
                        gone = ticket.take_disconnect_task(receive)
        except ApiError as error:
            reject(environ, error)
            started, body = _call(self._app, environ)
        except ClientDisconnected:  # granian still wants a response
            started, body = ["503", [("Retry-After", "2")]], b""
        size = len(body) if isinstance(body, bytes) else 0
        budget.charge(account, _CPU_SECONDS_PER_REQUEST + size * _SECONDS_A_BYTE)
        if isinstance(body, bytes):
            await send(_start(started))
            await send({"type": "http.response.body", "body": body})
        else:
            await self._hold(body, started, gone, send)

    def _is_cached(self, environ: WSGIEnvironment) -> bool:
        asked = environ["REQUEST_METHOD"], environ["PATH_INFO"], environ["QUERY_STRING"]
        return self._app.is_cached(*asked) and not has_body(environ)

    async def _respond(
        self, environ: WSGIEnvironment, receive: Receive, ticket: Admission, has_key: bool
    ) -> Response:
        def job() -> Response:
            ticket.check_connected()
            return _call(self._app, environ)

        if has_body(environ):
            environ["wsgi.input"] = await read_body(environ, receive, ticket)
        else:
            ticket.watch_for_disconnect(receive)
        pool = self._pool_for(environ["REQUEST_METHOD"], environ["PATH_INFO"], has_key)
        await ticket.wait_for_pool(pool)
        if pool is self._moves and ticket.is_busy:  # a group is as slow as its dearest move
            pool = self._writes
            await ticket.wait_for_pool(pool)
        return await pool.run(job)

    def _make_pools(self) -> None:
        """Apart, so that stuck writes cannot hold up reading, nor a stuck database scoring.

        With the background jobs and the feed, they have no more threads than there are connections.
        """
        db = self._app.db
        threads = 2 if db.is_sqlite else 4  # PostgreSQL's spend their time waiting for the network
        self._stateless = Pool("stateless", 2)
        self._reads, self._writes = Pool("reads", threads), Pool("writes", threads)
        # PostgreSQL groups commits by itself, and there a locked row must hold up no other game.
        self._moves = GroupCommitPool("moves", db) if db.is_sqlite else Pool("moves", threads)
        self._watches = ThreadPoolExecutor(1, "watches")  # each watch queues one job at most

    def _pool_for(self, method: str, path: str, has_key: bool) -> Pool:
        needs = self._app.needs(method, path)
        if "database" not in needs:
            return self._reads if has_key else self._stateless
        if method in ("GET", "HEAD", "OPTIONS"):
            return self._reads
        return self._moves if "group commit" in needs else self._writes

    async def _hold(self, watch: Watch, started: list[Any], gone: asyncio.Task[None], send: Send) -> None:
        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        watch.on_wake = lambda: loop.call_soon_threadsafe(woken.set)
        gone.add_done_callback(lambda task: woken.set())
        self._waiting.add(woken)
        has_begun = False
        try:
            while not (watch.done or gone.done()):
                piece = await self._next_piece(watch, woken)
                if piece or watch.done:
                    if not has_begun:
                        await send(_start(started))
                        has_begun = True
                    await send({"type": "http.response.body", "body": piece, "more_body": not watch.done})
            if not watch.done:  # granian wants a response even for a client that has gone
                piece = watch.end()
                if not has_begun:
                    await send(_start(started))
                await send({"type": "http.response.body", "body": piece})
        except RuntimeError:
            pass  # granian's word for a connection that has closed
        finally:
            self._waiting.discard(woken)
            gone.cancel()
            watch.close()

    async def _next_piece(self, watch: Watch, woken: asyncio.Event) -> bytes:
        woken.clear()
        if self._stopping:
            return watch.end()
        if watch.should_read:
            return await asyncio.get_running_loop().run_in_executor(self._watches, watch.read)
        timer = asyncio.get_running_loop().call_later(watch.seconds_until_timeout(), woken.set)
        await woken.wait()
        timer.cancel()
        return watch.idle()

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        self._make_pools()
        self._app.state.cpu_budget.include_process_overhead()
        # granian's worker freezes at its third stop signal, so Ctrl-C is left to the parent to pass on.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._stop_when_told, args=[loop], name="stopper", daemon=True).start()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        self._app.close()
        await send({"type": "lifespan.shutdown.complete"})

    def _stop_when_told(self, loop: asyncio.AbstractEventLoop) -> None:
        """granian would wait for open streams for ever, and its workers would outlive a killed parent."""
        parent = os.getppid()
        self._wait_for_stop()
        with suppress(RuntimeError):  # the loop has ended already
            loop.call_soon_threadsafe(self._end_watches)
        time.sleep(_ORPHAN_SECONDS)
        if os.getppid() != parent:  # a living parent sends the signal itself
            signal.raise_signal(signal.SIGTERM)
        time.sleep(_LAST_SECONDS)
        os._exit(0)

    def _end_watches(self) -> None:
        self._stopping = True
        for woken in self._waiting:
            woken.set()


def _call(app: WSGIApplication, environ: WSGIEnvironment) -> Response:
    """A watch may start as late as its first piece."""
    started: list[Any] = []
    body = app(environ, lambda *arguments: started.extend(arguments))  # type: ignore[arg-type]
    return started, body if isinstance(body, Watch) else join_body(body)


def _start(started: list[Any]) -> Message:
    headers = [(name.encode(), value.encode("latin-1")) for name, value in started[1]]
    return {"type": "http.response.start", "status": int(started[0][:3]), "headers": headers}
