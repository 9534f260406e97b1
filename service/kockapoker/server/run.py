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

from kockapoker.app import App, prepare_database
from kockapoker.http.middleware.metrics import FOLDER_VARIABLE
from kockapoker.server.affinity import pin_to_own_core
from kockapoker.server.asgi import AsgiAdapter
from kockapoker.settings import DEFAULT_MAX_STREAMS, Settings, SetupError
from kockapoker.store.db.engines import describe

_CONNECTIONS_BESIDE_STREAMS = 4096
_CONNECTION_BUFFER = 72 * 1024  # A request with a longer URL and headers never reaches Python.


def serve(settings: Settings, host: str, port: int, workers: int) -> None:
    address, port = _free_address(host, port)
    if not settings.scoring_only:
        prepare_database(settings)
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
        runtime_mode=RuntimeModes.st,  # A worker runs one Python thread at a time anyway.
        backpressure=(settings.max_streams or DEFAULT_MAX_STREAMS) + _CONNECTIONS_BESIDE_STREAMS,
        backlog=4096,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        respawn_interval=0.5,
        workers_kill_timeout=1,
    )
    stop_reader, stop_writer = Pipe(duplex=False)
    is_under_nohup = sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    server.on_startup(partial(_stop_on_signals, stop_writer, is_under_nohup))
    prefix = settings.url_prefix
    shown = f"[{host}]" if ":" in host else host
    games = f"Games are kept in {describe(settings.database_url)}"
    print(f"Kockapóker is at http://{shown}:{port}{prefix} (API reference: {prefix}/docs)")
    print("It only scores, and keeps no games" if settings.scoring_only else games, flush=True)
    with ExitStack() as cleanup:
        if settings.metrics_token:
            # Prefer a folder in memory, which tools that clean temporary files leave alone.
            parent = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
            folder = tempfile.TemporaryDirectory(prefix="kockapoker-", dir=parent, ignore_cleanup_errors=True)
            os.environ[FOLDER_VARIABLE] = cleanup.enter_context(folder)
        load = partial(_load, settings, workers, stop_reader, stop_writer)
        server.serve(target_loader=load, wrap_loader=False)


def _stop_on_signals(stop_writer: Connection, is_under_nohup: bool) -> None:
    """Install signal handlers that close the stop pipe. It also closes if this process is killed."""
    stop_granian: Any = signal.getsignal(signal.SIGTERM)

    def stop(*arguments: object) -> None:
        stop_writer.close()
        stop_granian(*arguments)

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    # SIGHUP means that the terminal closed, but granian would restart the workers.
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN if is_under_nohup else stop)


def _load(settings: Settings, workers: int, stop_reader: Connection, stop_writer: Connection) -> AsgiAdapter:
    """Create a worker's application."""
    stop_writer.close()  # Otherwise this copy would keep the pipe open.
    pin_to_own_core(workers)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # The parent handles it.
    # Create it before the root logger has a handler, so that the request log gets its own.
    app = App(settings)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    # The parent has migrated already, and a respawned worker must be able to start during an outage.
    app.open(migrating=False)
    gc.freeze()  # Start-up objects live for ever, so garbage collection need not scan them.
    gc.set_threshold(20_000)  # The default would collect every few requests.
    # A move releases the GIL often, and must get it back quickly from a long request.
    sys.setswitchinterval(0.001)
    return AsgiAdapter(app, partial(stop_reader.poll, None))


def _free_address(host: str, port: int) -> tuple[str, int]:
    """Return the address to listen on, after checking that it is free.

    granian would silently share a port with another server, and each would get some of the requests.
    """
    deadline = time.monotonic() + 2  # A killed server's workers take a moment to exit.
    while True:
        try:
            choices = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            family, *_rest, address = min(choices)  # This prefers IPv4.
            with socket.create_server(address[:2], family=family) as probe:
                return probe.getsockname()[0], probe.getsockname()[1]
        except (OSError, UnicodeError) as error:
            if time.monotonic() > deadline:
                cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
                raise SetupError(
                    f"Cannot listen on {host}:{port}: {cause}. Try another --port or --host."
                ) from None
            time.sleep(0.05)


def _raise_open_file_limit() -> None:
    """Raise the limit on open files. Each stream is a socket, and the usual soft limit is 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports an infinite hard limit, but refuses anything above a kernel limit.
        for wanted in (hard, *(limit for limit in (65536, 24576, 10240) if limit > soft)):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return
