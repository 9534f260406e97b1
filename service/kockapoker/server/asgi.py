"""The ASGI adapter. It waits for request bodies, for Flask's threads and for game changes."""

import asyncio
import os
import signal
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

from kockapoker.api.live.watch import Watch
from kockapoker.app import App
from kockapoker.http.limits.size_limits import has_body
from kockapoker.http.middleware.cache import join_body
from kockapoker.http.middleware.checks import reject
from kockapoker.http.request_info import bearer
from kockapoker.play.tokens import is_app_key
from kockapoker.rules.errors import ApiError
from kockapoker.server.admission import Admission, ClientDisconnected, Semaphores
from kockapoker.server.bodies import read_body
from kockapoker.server.environ import Message, Receive, make_environ
from kockapoker.server.pools import BatchPool, GroupCommitPool, Pool

Send = Callable[[Message], Awaitable[None]]
Response = tuple[list[Any], bytes | Watch]  # A response is the arguments of `start_response`, and the body.

_ORPHAN_SECONDS = 0.1  # A killed parent's pipe closes a moment before its children are reparented.
_EXIT_TIMEOUT_SECONDS = 1.4
# These estimate the CPU time of granian and this adapter. The application measures its own.
_CPU_SECONDS_PER_REQUEST, _CPU_SECONDS_PER_BYTE = 0.0005, 2e-9


class AsgiAdapter:
    def __init__(self, app: App, wait_for_stop: Callable[[], object]) -> None:
        self._app = app
        self._wait_for_stop = wait_for_stop
        self._waiting: set[asyncio.Event] = set()
        self._semaphores = Semaphores()
        self._stopping = False

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._lifespan(receive, send)
            return
        environ, budget = make_environ(scope), self._app.state.cpu_budget
        account, token = budget.account(environ), bearer(environ)
        has_key = token is not None and is_app_key(token.text)
        try:
            # Looking up an app's key may need the database.
            if not has_key and self._is_cached(environ) and not budget.delay(account):
                started, body = _call(self._app, environ)
            else:
                with Admission(budget, self._semaphores, account) as admission:
                    started, body = await self._respond(environ, receive, admission, has_key)
                    if isinstance(body, Watch):
                        disconnect = admission.take_disconnect_task(receive)
        except ApiError as error:
            reject(environ, error)
            started, body = _call(self._app, environ)
        except ClientDisconnected:  # granian still needs a response.
            started, body = ["503", [("Retry-After", "2")]], b""
        size = len(body) if isinstance(body, bytes) else 0
        budget.charge(account, _CPU_SECONDS_PER_REQUEST + size * _CPU_SECONDS_PER_BYTE)
        if isinstance(body, bytes):
            await send(_start(started))
            await send({"type": "http.response.body", "body": body})
        else:
            await self._send_watch(body, started, disconnect, send)

    def _is_cached(self, environ: WSGIEnvironment) -> bool:
        key = environ["REQUEST_METHOD"], environ["PATH_INFO"], environ["QUERY_STRING"]
        return self._app.is_cached(*key) and not has_body(environ)

    async def _respond(
        self, environ: WSGIEnvironment, receive: Receive, admission: Admission, has_key: bool
    ) -> Response:
        def job() -> Response:
            admission.check_connected()
            return _call(self._app, environ)

        if has_body(environ):
            environ["wsgi.input"] = await read_body(environ, receive, admission)
        else:
            admission.watch_for_disconnect(receive)
        pool = self._pool_for(environ, has_key)
        await admission.wait_for_pool(pool)
        if pool is self._moves and admission.is_busy:  # A group commit is as slow as its most expensive move.
            pool = self._writes
            await admission.wait_for_pool(pool)
        return await pool.run(job)

    def _make_pools(self) -> None:
        """Create separate pools, so that stuck writes cannot block reads, nor a stuck database block scoring.

        Together with the background jobs and the feed, they have no more threads than there are connections.
        """
        db = self._app.db
        threads = 2 if db.is_sqlite else 4  # With PostgreSQL, threads mostly wait for the network.
        self._stateless = Pool("stateless", 2)
        self._liveness = Pool("liveness", 1)  # An orchestrator restarts a process whose probe has to wait.
        self._reads, self._writes = Pool("reads", threads), Pool("writes", threads)
        self._moves = GroupCommitPool("moves", 1 if db.is_sqlite else threads, db)  # SQLite has one writer.
        self._watches = BatchPool("watches", 1)  # Each watch queues at most one job.

    def _pool_for(self, environ: WSGIEnvironment, has_key: bool) -> Pool:
        needs = self._app.needs(environ)
        if "database" not in needs:
            if has_key:
                return self._reads
            return self._liveness if "own thread" in needs else self._stateless
        if environ["REQUEST_METHOD"] in ("GET", "HEAD", "OPTIONS"):
            return self._reads
        return self._moves if "group commit" in needs else self._writes

    async def _send_watch(
        self, watch: Watch, started: list[Any], disconnect: asyncio.Task[None], send: Send
    ) -> None:
        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        watch.on_wake = lambda: loop.call_soon_threadsafe(woken.set)
        disconnect.add_done_callback(lambda task: woken.set())
        self._waiting.add(woken)
        has_started = False
        try:
            while not (watch.done or disconnect.done()):
                chunk = await self._next_chunk(watch, woken)
                if chunk or watch.done:
                    if not has_started:
                        await send(_start(started))
                        has_started = True
                    await send({"type": "http.response.body", "body": chunk, "more_body": not watch.done})
            if not watch.done:  # granian needs a response even after a disconnect.
                chunk = watch.end()
                if not has_started:
                    await send(_start(started))
                await send({"type": "http.response.body", "body": chunk})
        except RuntimeError:
            pass  # granian raises this when the connection has closed.
        finally:
            self._waiting.discard(woken)
            disconnect.cancel()
            watch.close()

    async def _next_chunk(self, watch: Watch, woken: asyncio.Event) -> bytes:
        woken.clear()
        if self._stopping:
            return watch.end()
        if watch.should_read:
            return await self._watches.submit(watch.read)
        timer = asyncio.get_running_loop().call_later(watch.seconds_until_timeout(), woken.set)
        await woken.wait()
        timer.cancel()
        return watch.idle()

    async def _lifespan(self, receive: Receive, send: Send) -> None:
        await receive()
        self._make_pools()
        self._app.state.cpu_budget.include_process_overhead()
        # A granian worker freezes on its third stop signal, so only the parent handles Ctrl-C and forwards
        # it.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._stop_with_parent, args=[loop], name="stopper", daemon=True).start()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        self._app.close()
        await send({"type": "lifespan.shutdown.complete"})

    def _stop_with_parent(self, loop: asyncio.AbstractEventLoop) -> None:
        """End the streams and the worker when the parent stops.

        granian would wait for open streams for ever, and its workers would outlive a killed parent.
        """
        parent = os.getppid()
        self._wait_for_stop()
        with suppress(RuntimeError):  # The loop may have ended already.
            loop.call_soon_threadsafe(self._end_watches)
        time.sleep(_ORPHAN_SECONDS)
        if os.getppid() != parent:  # A parent that is alive sends the signal itself.
            signal.raise_signal(signal.SIGTERM)
        time.sleep(_EXIT_TIMEOUT_SECONDS)
        os._exit(0)

    def _end_watches(self) -> None:
        self._stopping = True
        for woken in self._waiting:
            woken.set()


def _call(app: WSGIApplication, environ: WSGIEnvironment) -> Response:
    """Call the application. For a `Watch`, the status and headers may be filled in at its first chunk."""
    started: list[Any] = []
    body = app(environ, lambda *arguments: started.extend(arguments))  # type: ignore[arg-type]
    return started, body if isinstance(body, Watch) else join_body(body)


def _start(started: list[Any]) -> Message:
    headers = [(name.encode(), value.encode("latin-1")) for name, value in started[1]]
    return {"type": "http.response.start", "status": int(started[0][:3]), "headers": headers}
