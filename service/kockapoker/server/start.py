"""Starting granian and its workers."""

import gc
import logging
import os
import socket
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any

from granian.constants import HTTPModes, Interfaces, RuntimeModes
from granian.log import LogLevels
from granian.server.mp import MPServer

from kockapoker.api.metrics import FOLDER_VARIABLE
from kockapoker.server.front import Front
from kockapoker.server.served_app import ServedApp
from kockapoker.server.shortcut import open_shortcut
from kockapoker.settings import Settings, SetupError
from kockapoker.store.engines import describe
from kockapoker.store.migrate import migrate

_CONNECTIONS_BESIDE_STREAMS = 4096


class _Granian(MPServer):
    """Closes a pipe on SIGTERM. Workers see that, as they see the pipe close if this process is killed."""

    lifeline: Connection

    def signal_handler_interrupt(self, *arguments: Any) -> None:
        self.lifeline.close()
        super().signal_handler_interrupt(*arguments)  # type: ignore[no-untyped-call]


def serve(settings: Settings, host: str, port: int, workers: int) -> None:
    address, port = _free_address(host, port)
    if not settings.scoring_only:
        migrate(settings.database_url)
    _allow_many_files()
    server = _Granian(
        "kockapoker",
        address=address,
        port=port,
        interface=Interfaces.ASGI,
        workers=workers,
        http=HTTPModes.http1,
        websockets=False,
        runtime_mode=RuntimeModes.st,  # a worker's Python is one thread at a time anyway
        backpressure=settings.max_streams + _CONNECTIONS_BESIDE_STREAMS,
        backlog=4096,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        respawn_interval=0.5,
        workers_kill_timeout=1,
    )
    listening, server.lifeline = Pipe(duplex=False)
    shown = f"[{host}]" if ":" in host else host
    games = f"Games are kept in {describe(settings.database_url)}"
    print(f"Kockapóker is at http://{shown}:{port} (API reference: /docs)")
    print("It only scores, and keeps no games" if settings.scoring_only else games, flush=True)
    with ExitStack() as cleanup:
        if settings.metrics_token:
            os.environ[FOLDER_VARIABLE] = cleanup.enter_context(
                tempfile.TemporaryDirectory(prefix="kockapoker-")
            )
        gc.freeze()  # or the collections at exit would walk every module, and slow the stop
        server.serve(target_loader=partial(_load, settings, listening, server.lifeline), wrap_loader=False)


def _load(settings: Settings, listening: Connection, lifeline: Connection) -> Front:
    """Runs in each worker."""
    lifeline.close()  # or this copy would keep the pipe open
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    app = ServedApp(settings)
    app.start()  # the parent has migrated, and a respawned worker must come up during an outage too
    open_shortcut(app.gate)
    gc.freeze()  # what start-up made stays, so collections need not walk it
    gc.set_threshold(20_000)  # by default it would collect every few requests
    return Front(app, partial(listening.poll, None))


def _free_address(host: str, port: int) -> tuple[str, int]:
    """granian would quietly share a port with another server, and each would get some of the requests."""
    give_up = time.monotonic() + 2  # the workers of a killed server take a moment to go
    while True:
        try:
            choices = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            family, *_rest, address = min(choices)  # IPv4 first
            with socket.create_server(address[:2], family=family) as probe:
                return probe.getsockname()[0], probe.getsockname()[1]
        except (OSError, UnicodeError) as error:
            if time.monotonic() > give_up:
                cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
                raise SetupError(
                    f"Cannot listen on {host}:{port}: {cause}. Try another --port or --host."
                ) from None
            time.sleep(0.05)


def _allow_many_files() -> None:
    """Each stream is an open socket, and the usual soft limit is 1,024."""
    if sys.platform != "win32":
        import resource

        _soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
