"""Starting granian and its workers."""

import gc
import logging
import os
import signal
import socket
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any

from granian import Granian
from granian.constants import HTTPModes, Interfaces, RuntimeModes
from granian.http import HTTP1Settings
from granian.log import LogLevels

from kockapoker.api.middleware.metrics import FOLDER_VARIABLE
from kockapoker.app import App
from kockapoker.server.asgi import AsgiAdapter
from kockapoker.settings import DEFAULT_MAX_STREAMS, Settings, SetupError
from kockapoker.store.db.engines import describe
from kockapoker.store.migrate import migrate

_CONNECTIONS_BESIDE_STREAMS = 4096
_CONNECTION_BUFFER = 72 * 1024  # a longer URL and headers never reach Python


def serve(settings: Settings, host: str, port: int, workers: int) -> None:
    address, port = _free_address(host, port)
    if not settings.scoring_only:
        migrate(settings.database_url)
    _raise_open_file_limit()
    server = Granian(
        "kockapoker",
        address=address,
        port=port,
        interface=Interfaces.ASGI,
        workers=workers,
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(max_buffer_size=_CONNECTION_BUFFER),
        websockets=False,
        runtime_mode=RuntimeModes.st,  # a worker's Python is one thread at a time anyway
        backpressure=(settings.max_streams or DEFAULT_MAX_STREAMS) + _CONNECTIONS_BESIDE_STREAMS,
        backlog=4096,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        respawn_interval=0.5,
        workers_kill_timeout=1,
    )
    listening, lifeline = Pipe(duplex=False)
    is_under_nohup = sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    server.on_startup(partial(_stop_on_signals, lifeline, is_under_nohup))
    prefix = settings.url_prefix
    shown = f"[{host}]" if ":" in host else host
    games = f"Games are kept in {describe(settings.database_url)}"
    print(f"Kockapóker is at http://{shown}:{port}{prefix} (API reference: {prefix}/docs)")
    print("It only scores, and keeps no games" if settings.scoring_only else games, flush=True)
    with ExitStack() as cleanup:
        if settings.metrics_token:
            # In memory where there is a folder for that, which no cleaner of temporary files visits.
            parent = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
            folder = tempfile.TemporaryDirectory(prefix="kockapoker-", dir=parent, ignore_cleanup_errors=True)
            os.environ[FOLDER_VARIABLE] = cleanup.enter_context(folder)
        gc.freeze()  # or the collections at exit would walk every module, and slow the stop
        server.serve(target_loader=partial(_load, settings, listening, lifeline), wrap_loader=False)


def _stop_on_signals(lifeline: Connection, is_under_nohup: bool) -> None:
    """Closes a pipe first. Workers see that, as they see the pipe close if this process is killed."""
    stop_granian: Any = signal.getsignal(signal.SIGTERM)

    def stop(*arguments: object) -> None:
        lifeline.close()
        stop_granian(*arguments)

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    if sys.platform != "win32":  # the terminal has closed, which granian would take for "restart the workers"
        signal.signal(signal.SIGHUP, signal.SIG_IGN if is_under_nohup else stop)


def _load(settings: Settings, listening: Connection, lifeline: Connection) -> AsgiAdapter:
    """Runs in each worker."""
    lifeline.close()  # or this copy would keep the pipe open
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # the parent decides
    app = App(settings)  # before the root logger has a handler, so that the request log gets its own
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    # The parent has migrated, and a respawned worker must come up during an outage too.
    app.open(migrating=False)
    gc.freeze()  # what start-up made stays, so collections need not walk it
    gc.set_threshold(20_000)  # by default it would collect every few requests
    sys.setswitchinterval(0.001)  # a move lets go of the GIL often, and must get it back from a long request
    return AsgiAdapter(app, partial(listening.poll, None))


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


def _raise_open_file_limit() -> None:
    """Each stream is an open socket, and the usual soft limit is 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS calls its hard limit infinite, and refuses anything above a limit of the kernel's.
        for wanted in (hard, *(most for most in (65536, 24576, 10240) if most > soft)):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return
