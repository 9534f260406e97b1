"""Routes for the operator: health, readiness and metrics."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from flask import Response

from kockapoker.api.auth import token_required
from kockapoker.api.blueprint import Blueprint, declare, inject_argument, uses_database
from kockapoker.documents.service import HealthJson
from kockapoker.http.context import state
from kockapoker.http.middleware.metrics import Metrics
from kockapoker.http.responses import json_response
from kockapoker.play import queries
from kockapoker.play.callers import Caller
from kockapoker.play.errors import RequestCode
from kockapoker.play.service import Service
from kockapoker.rules.errors import ApiError, Code, Unavailable
from kockapoker.rules.text import _
from kockapoker.store import outbox

blp = Blueprint("Operating", __name__, description="For whoever hosts the service.")


_OK = HealthJson(status="ok")
_backlog_executor = ThreadPoolExecutor(1, "backlog")


def _metrics() -> Metrics:
    if metrics := state().metrics:
        return metrics
    raise ApiError(Code.NOT_FOUND, _("Metrics are off. Set KOCKAPOKER_METRICS_TOKEN to turn them on."))


def _backlog() -> int | None:
    """Return the number of queued webhooks. If the database is down, return None so other metrics work."""
    if state().settings.scoring_only:
        return None
    try:
        return _backlog_executor.submit(outbox.backlog, state().service.db).result(timeout=1)
    except (TimeoutError, Unavailable):
        return None


@blp.route("/healthz")
@blp.response(200, HealthJson, description="The process is running.")
@partial(declare, needs=["own thread"])
def check_health() -> Response:
    """Check liveness

    Succeeds whenever the process can respond. It does not touch the database.
    """
    return json_response(_OK)


@blp.route("/readyz")
@blp.response(200, HealthJson, description="The service is ready.")
@uses_database
def check_readiness(service: Service) -> Response:
    """Check readiness

    Succeeds if the database responds, has this release's schema and accepts writes.
    """
    if not state().settings.scoring_only:
        queries.check_ready(service.db)
    return json_response(_OK)


@blp.route("/metrics")
@blp.response(200, {"type": "string"}, content_type="text/plain", description="Prometheus's text format.")
@blp.errors(Code.NOT_FOUND)
@partial(inject_argument, name="metrics", get=_metrics)  # Its 404 takes precedence over the token's 401.
@token_required
def get_metrics(metrics: Metrics, caller: Caller) -> Response:
    """Get Prometheus metrics

    Returns the metrics of all workers. `KOCKAPOKER_METRICS_TOKEN` must be set, and sent as the bearer token.
    """
    if not (caller.token and metrics.accepts_token(caller.token.text)):
        raise ApiError(
            RequestCode.TOKEN_INVALID, _("Send the value of KOCKAPOKER_METRICS_TOKEN as the token.")
        )
    return Response(metrics.report(_backlog()), content_type="text/plain; version=0.0.4; charset=utf-8")
