"""The ASGI front. It does nothing but wait: for bodies, for Flask's threads, and for games to change."""

import asyncio
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from kockapoker.api.context import BODY
from kockapoker.api.gate import Environ
from kockapoker.api.watching import Watch
from kockapoker.app import App
from kockapoker.server.bridge import Message, Receive, Send, has_body, make_environ, read_body
from kockapoker.server.crew import Crew, SavingCrew

_STORED = ("/v1/games", "/v1/players", "/v1/leaderboard", "/readyz")
_POSTGRES_THREADS = 4  # they spend their time waiting for the network
_ORPHAN_SECONDS = 0.1  # a killed parent's pipe closes a moment before its children are handed on
_LAST_SECONDS = 1.4


class Front:
    def __init__(self, app: App, wait_for_stop: Callable[[], object]) -> None:
        self._app = app
        self._gate = app.gate
        self._wait_for_stop = wait_for_stop
        self._waiting: set[asyncio.Event] = set()
        self._stopping = False

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
            return
        environ = make_environ(scope)
        if has_body(environ):
            environ[BODY] = await read_body(environ, receive)
        status, headers, body, _route = await self._crew_for(environ).run(self._gate.reply, environ)
        start = {"type": "http.response.start", "status": status, "headers": headers}
        if isinstance(body, bytes):
            await send(start)
            await send({"type": "http.response.body", "body": body})
        else:
            await self._hold(body, start, receive, send)

    def _crew_for(self, environ: Environ) -> Crew:
        """So that a stuck write lock cannot hold up reading, nor a stuck database scoring."""
        path = environ["PATH_INFO"]
        if not path.startswith(_STORED):
            return self._stateless
        if environ["REQUEST_METHOD"] in ("GET", "HEAD", "OPTIONS"):
            return self._readers
        # These two play one round of bots at most. A whole game of them would hold up its group.
        return self._movers if path.endswith(("/rolls", "/scores")) else self._writers

    async def _hold(self, watch: Watch, start: Message | None, receive: Receive, send: Send) -> None:
        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        watch.on_wake = lambda: loop.call_soon_threadsafe(woken.set)
        gone = loop.create_task(_disconnect(receive))
        gone.add_done_callback(lambda task: woken.set())
        self._waiting.add(woken)
        try:
            while not (watch.done or gone.done()):
                piece = await self._next_piece(watch, woken)
                if piece or watch.done:
                    if start:
                        await send(start)
                        start = None
                    await send({"type": "http.response.body", "body": piece, "more_body": not watch.done})
            if start:  # granian wants an answer even for a client that has gone
                await send(start)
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
            return await self._watchers.run(watch.read)
        timer = asyncio.get_running_loop().call_later(watch.patience(), woken.set)
        await woken.wait()
        timer.cancel()
        return watch.idle()

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        db = self._app.db
        threads = 1 if db.is_sqlite else _POSTGRES_THREADS
        self._readers, self._writers = Crew(threads), Crew(threads)
        # PostgreSQL groups commits by itself, and there a locked row must hold up no other game.
        self._movers = SavingCrew(db) if db.is_sqlite else self._writers
        self._watchers, self._stateless = Crew(1), Crew(1)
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


async def _disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
