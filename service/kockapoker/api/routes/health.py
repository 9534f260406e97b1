"""For the operator: health, readiness and metrics."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from flask import Response

from kockapoker.api.auth import token_required
from kockapoker.api.blueprint import Blueprint, inject_argument
from kockapoker.api.middleware.metrics import Metrics
from kockapoker.api.responses import json_response
from kockapoker.api.schemas import responses
from kockapoker.api.state import state
from kockapoker.play import queries
from kockapoker.play.service import Service
from kockapoker.rules.errors import ApiError, Code, Unavailable
from kockapoker.rules.text import _
from kockapoker.store import outbox

blp = Blueprint("Operating", __name__, description="For whoever hosts the service.")


class Health(responses.Base):
    status = responses.choice(["ok"], "Anything else is an error.")


_OK = {"status": "ok"}
_counting = ThreadPoolExecutor(1, "backlog")


def _metrics() -> Metrics:
    if metrics := state().metrics:
        return metrics
    raise ApiError(Code.NOT_FOUND, _("Metrics are off. Set KOCKAPOKER_METRICS_TOKEN to turn them on."))


def _backlog() -> int | None:
    """None while the database is away or hangs: that is when the other metrics are wanted most."""
    if state().settings.scoring_only:
        return None
    try:
        return _counting.submit(outbox.backlog, state().service.db).result(timeout=1)
    except (TimeoutError, Unavailable):
        return None


@blp.route("/healthz")
@blp.response(200, Health, description="The process lives.")
def check_health() -> Response:
    """See that the process lives"""
    return json_response(_OK)


@blp.route("/readyz")
@blp.response(200, Health, description="It is ready.")
@blp.uses_database()
def check_readiness(service: Service) -> Response:
    """See that the database answers, is migrated and takes writes"""
    if not state().settings.scoring_only:
        queries.check_ready(service.db)
    return json_response(_OK)


@blp.route("/metrics")
@blp.response(200, {"type": "string"}, content_type="text/plain", description="Prometheus's text format.")
@blp.errors(Code.NOT_FOUND)
@partial(inject_argument, name="metrics", get=_metrics)  # its 404 comes before the token's 401
@token_required
def get_metrics(metrics: Metrics, token: str) -> Response:
    """Read the metrics of all workers

    Only if `KOCKAPOKER_METRICS_TOKEN` is set, and sent as the bearer token.
    """
    if not metrics.accepts_token(token):
        raise ApiError(Code.TOKEN_INVALID, _("Send the value of KOCKAPOKER_METRICS_TOKEN as the token."))
    return Response(metrics.report(_backlog()), content_type="text/plain; version=0.0.4; charset=utf-8")
