"""Admission control: a request waits here, without a thread, until its client may use the worker again."""

import asyncio
from collections.abc import Hashable
from typing import Self
from weakref import WeakValueDictionary

from kockapoker.http.limits.cpu_budget import Account, CpuBudget, cpu_limit_error
from kockapoker.server.environ import Receive
from kockapoker.server.pools import Overloaded
from kockapoker.store.db.timeouts import DB_TIMEOUT_SECONDS

# These limit the large bodies in memory at once, for one client and for all. Each has up to 256 KiB.
_MAX_BODIES_PER_CLIENT, _MAX_BODIES = 4, 32
_DISCONNECT_CHECK_AFTER_SECONDS = 0.1  # Most requests finish before it is worth watching.

# A semaphore is dropped when no request holds or awaits it.
Semaphores = WeakValueDictionary[Hashable, asyncio.Semaphore]


class ClientDisconnected(Exception):
    """The client disconnected before its request was started."""


class Admission:
    """The per-client semaphores that one request has acquired.

    They are released when the `with` block ends.
    """

    def __init__(self, budget: CpuBudget, semaphores: Semaphores, account: Account | None) -> None:
        self._budget, self._semaphores, self._account = budget, semaphores, account
        self._held: list[asyncio.Semaphore] = []
        self._timer: asyncio.TimerHandle | None = None
        self._disconnect: asyncio.Task[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for semaphore in self._held:
            semaphore.release()
        for waiting in (self._timer, self._disconnect):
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
        """Wait until the client has no other request in this pool, so others queue behind at most one."""
        if self._account is None:
            return
        try:
            async with asyncio.timeout(DB_TIMEOUT_SECONDS):
                await self._acquire((self._account.name, pool), 1)
                while delay := self._budget.delay(self._account):
                    await asyncio.sleep(delay)
        except TimeoutError:
            if not (delay := self._budget.delay(self._account)):
                raise Overloaded from None  # The pool is stuck, which is not the client's fault.
            if not self._account.is_probe:
                raise cpu_limit_error(delay) from None

    async def wait_for_memory(self) -> None:
        """Wait until there is room to read a large body."""
        try:
            async with asyncio.timeout(DB_TIMEOUT_SECONDS):
                if self._account:
                    await self._acquire((self._account.name, "bodies"), _MAX_BODIES_PER_CLIENT)
                await self._acquire("bodies", _MAX_BODIES)
        except TimeoutError:
            raise cpu_limit_error(1) if self._account and not self._held else Overloaded from None

    def watch_for_disconnect(self, receive: Receive) -> None:
        """Start watching for a disconnect. Call this after reading the body, or it would consume the rest."""

        def watch() -> None:
            self._disconnect = asyncio.create_task(wait_for_disconnect(receive))

        self._timer = asyncio.get_running_loop().call_later(_DISCONNECT_CHECK_AFTER_SECONDS, watch)

    def take_disconnect_task(self, receive: Receive) -> asyncio.Task[None]:
        """Return the task that waits for a disconnect. A second `receive` could report a false one."""
        task, self._disconnect = self._disconnect, None
        return task or asyncio.create_task(wait_for_disconnect(receive))

    def check_connected(self) -> None:
        """Raise ClientDisconnected if the client is gone. Any thread may call this."""
        if self._disconnect and self._disconnect.done():
            raise ClientDisconnected

    async def _acquire(self, name: Hashable, capacity: int) -> None:
        semaphore = self._semaphores.setdefault(name, asyncio.Semaphore(capacity))
        await semaphore.acquire()
        self._held.append(semaphore)


async def wait_for_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
