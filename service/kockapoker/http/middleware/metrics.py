"""Prometheus metrics, aggregated over all workers."""

import hmac
import logging
import os
from contextlib import suppress
from types import SimpleNamespace

from kockapoker.http.request_info import RequestInfo

log = logging.getLogger(__name__)

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

_METHODS = frozenset(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"])
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class Metrics:
    def __init__(self, token: str) -> None:
        # The import is local because the library chooses its multiprocess mode when it is imported.
        from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

        self._folder = os.environ.get(FOLDER_VARIABLE)
        if self._folder:
            os.makedirs(self._folder, 0o700, exist_ok=True)
        self._token = token.encode()
        self._registry = registry = CollectorRegistry()
        self._requests = Counter(
            "kockapoker_requests", "Requests answered.", ["method", "route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "kockapoker_request_seconds",
            "Time to a response's start.",
            ["route"],
            buckets=_BUCKETS,
            registry=registry,
        )
        self.streams = Gauge(
            "kockapoker_streams",
            "Streams and long polls held.",
            multiprocess_mode="livesum",
            registry=registry,
        )
        # The library creates its files on first use, and by then their folder may have been deleted.
        self._requests.labels("GET", "/metrics", 200)
        self._seconds.labels("/metrics")

    def accepts_token(self, token: str) -> bool:
        return hmac.compare_digest(token.encode("latin-1", "replace"), self._token)

    def record_request(self, info: RequestInfo, status: int, seconds: float) -> None:
        """Count a request. Labels come from fixed sets, so that clients cannot create new series."""
        method, route = info.method if info.method in _METHODS else "other", info.route or "none"
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def report(self, webhooks_waiting: int | None) -> bytes:
        """Return the metrics as text.

        The backlog comes from the database, so it is not summed over workers.
        """
        from prometheus_client import generate_latest
        from prometheus_client.core import GaugeMetricFamily

        waiting = GaugeMetricFamily(
            "kockapoker_webhooks_waiting", "Webhooks not delivered yet.", webhooks_waiting
        )
        return self._worker_metrics() + generate_latest(SimpleNamespace(collect=lambda: [waiting]))

    def _worker_metrics(self) -> bytes:
        from prometheus_client import CollectorRegistry, generate_latest, multiprocess

        if self._folder and not os.path.exists(os.path.join(self._folder, f"counter_{os.getpid()}.db")):
            log.warning("%s was cleaned: until a restart, /metrics shows one worker", self._folder)
            self._folder = None
        if not (folder := self._folder):
            return generate_latest(self._registry)
        for name in os.listdir(folder):
            if name.startswith("gauge_live") and not _is_alive(pid := int(name[:-3].rpartition("_")[2])):
                with suppress(FileNotFoundError):  # Another worker may have removed it first.
                    multiprocess.mark_process_dead(pid, folder)  # type: ignore[no-untyped-call]
        all_workers = CollectorRegistry()
        multiprocess.MultiProcessCollector(all_workers, folder)  # type: ignore[no-untyped-call]
        return generate_latest(all_workers)


def _is_alive(pid: int) -> bool:
    try:
        if os.name == "posix":  # On Windows, this call would terminate the process.
            os.kill(pid, 0)
    except OSError:
        return False
    return True
