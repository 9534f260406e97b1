"""Where a request waits, holding no thread, until its address may have more of the worker."""

import asyncio
from collections.abc import Hashable
from typing import Self
from weakref import WeakValueDictionary

from kockapoker.api.limits.cpu_budget import Account, CpuBudget, cpu_limit_error
from kockapoker.server.environ import Receive
from kockapoker.server.pools import Overloaded
from kockapoker.store.db.timeouts import DB_TIMEOUT_SECONDS

# Large bodies that are held at once: of one address, and of all. Each has up to 256 KiB.
_OWN_BODIES, _ALL_BODIES = 4, 32
_DISCONNECT_CHECK_AFTER_SECONDS = (
    0.1  # seconds; most requests are answered before it pays to watch their connection
)

Semaphores = WeakValueDictionary[Hashable, asyncio.Semaphore]  # a line goes when nobody is in it


class ClientDisconnected(Exception):
    """The client hung up before its request was begun."""


class Admission:
    """One request's way through the lines. It holds its places until its `with` block ends."""

    def __init__(self, budget: CpuBudget, lines: Semaphores, account: Account | None) -> None:
        self._budget, self._lines, self._account = budget, lines, account
        self._held: list[asyncio.Semaphore] = []
        self._timer: asyncio.TimerHandle | None = None
        self._gone: asyncio.Task[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for line in self._held:
            line.release()
        for waiting in (self._timer, self._gone):
            if waiting:
                waiting.cancel()

    @property
    def is_busy(self) -> bool:
        return self._budget.is_busy(self._account)

    def charge(self, seconds: float) -> None:
        self._budget.charge(self._account, seconds)

    async def wait_for_cpu_budget(self) -> None:
        if self._budget.delay(self._account):
            await self.wait_for_pool("pace")
            self._held.pop().release()

    async def wait_for_pool(self, pool: Hashable) -> None:
        """An address has one request in a pool at a time, so the others' never queue behind more."""
        if self._account is None:
            return
        try:
            async with asyncio.timeout(DB_TIMEOUT_SECONDS):
                await self._enter((self._account.name, pool), 1)
                while delay := self._budget.delay(self._account):
                    await asyncio.sleep(delay)
        except TimeoutError:
            if not (delay := self._budget.delay(self._account)):
                raise Overloaded from None  # it is the pool that is stuck
            if not self._account.is_probe:
                raise cpu_limit_error(delay) from None

    async def wait_for_memory(self) -> None:
        """Before a large body is read."""
        try:
            async with asyncio.timeout(DB_TIMEOUT_SECONDS):
                if self._account:
                    await self._enter((self._account.name, "bodies"), _OWN_BODIES)
                await self._enter("bodies", _ALL_BODIES)
        except TimeoutError:
            raise cpu_limit_error(1) if self._account and not self._held else Overloaded from None

    def watch_for_disconnect(self, receive: Receive) -> None:
        """Only once the whole body is read, or this would go on reading it."""

        def watch() -> None:
            self._gone = asyncio.create_task(wait_for_disconnect(receive))

        self._timer = asyncio.get_running_loop().call_later(_DISCONNECT_CHECK_AFTER_SECONDS, watch)

    def take_disconnect_task(self, receive: Receive) -> asyncio.Task[None]:
        """For a response that is held open. A second `receive` could be told of a false disconnect."""
        gone, self._gone = self._gone, None
        return gone or asyncio.create_task(wait_for_disconnect(receive))

    def check_connected(self) -> None:
        """From any thread."""
        if self._gone and self._gone.done():
            raise ClientDisconnected

    async def _enter(self, name: Hashable, places: int) -> None:
        line = self._lines.setdefault(name, asyncio.Semaphore(places))
        await line.acquire()
        self._held.append(line)


async def wait_for_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
