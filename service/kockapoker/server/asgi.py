"""The ASGI adapter. It does nothing but wait: for bodies, for Flask's threads, and for games to change."""

import asyncio
import os
import signal
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

from kockapoker.api.middleware.cache import join_body
from kockapoker.api.middleware.request_info import bearer
from kockapoker.api.middleware.size_limits import has_body
from kockapoker.api.streaming import Watch
from kockapoker.app import App
from kockapoker.play.tokens import is_app_key
from kockapoker.server.environ import Message, Receive, make_environ, read_body
from kockapoker.server.pools import GroupCommitPool, Overloaded, Pool

Send = Callable[[Message], Awaitable[None]]

_ORPHAN_SECONDS = 0.1  # a killed parent's pipe closes a moment before its children are handed on
_LAST_SECONDS = 1.4


class AsgiAdapter:
    def __init__(self, app: App, wait_for_stop: Callable[[], object]) -> None:
        self._app = app
        self._wait_for_stop = wait_for_stop
        self._waiting: set[asyncio.Event] = set()
        self._stopping = False

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
            return
        app, environ = self._app, make_environ(scope)
        if has_body(environ):
            environ["wsgi.input"] = await read_body(environ, receive)
        method, path = environ["REQUEST_METHOD"], environ["PATH_INFO"]
        try:
            has_key = is_app_key(bearer(environ))  # looking it up may take the database
            if not has_key and app.is_cached(method, path, environ["QUERY_STRING"]):
                started, body = _call(app, environ)
            else:
                started, body = await self._pool_for(method, path, has_key).run(_call, app, environ)
        except Overloaded:
            started, body = _call(app.overloaded_app, environ)
        if isinstance(body, bytes):
            await send(_start(started))
            await send({"type": "http.response.body", "body": body})
        else:
            await self._hold(body, started, receive, send)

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

    async def _hold(self, watch: Watch, started: list[Any], receive: Receive, send: Send) -> None:
        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        watch.on_wake = lambda: loop.call_soon_threadsafe(woken.set)
        gone = loop.create_task(_disconnect(receive))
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
            if not has_begun:  # granian wants a response even for a client that has gone
                watch.end()
                await send(_start(started))
                await send({"type": "http.response.body"})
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
        if watch.behind:
            return await asyncio.get_running_loop().run_in_executor(self._watches, watch.read)
        timer = asyncio.get_running_loop().call_later(watch.patience(), woken.set)
        await woken.wait()
        timer.cancel()
        return watch.idle()

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        self._make_pools()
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


def _call(app: WSGIApplication, environ: WSGIEnvironment) -> tuple[list[Any], bytes | Watch]:
    """Gives what `start_response` gets, and the body. A watch may start as late as its first piece."""
    started: list[Any] = []
    body = app(environ, lambda *arguments: started.extend(arguments))  # type: ignore[arg-type]
    return started, body if isinstance(body, Watch) else join_body(body)


def _start(started: list[Any]) -> Message:
    headers = list(map(_encode, started[1]))
    return {"type": "http.response.start", "status": int(started[0][:3]), "headers": headers}


@lru_cache(maxsize=256)  # most are the same in every response
def _encode(header: tuple[str, str]) -> tuple[bytes, bytes]:
    return header[0].encode(), header[1].encode("latin-1")


async def _disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
