"""For the operator: health, readiness and metrics."""

from flask import Response

from kockapoker.api import inputs, shapes
from kockapoker.api.answers import PRIVATE, respond
from kockapoker.api.context import parts
from kockapoker.api.documenting import Answer, Token
from kockapoker.api.operation import Blueprint
from kockapoker.api.shapes import Shape
from kockapoker.play import access, queries
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.text import _

blueprint = Blueprint("Operating", __name__, "For whoever hosts the service.")


class Health(Shape):
    status = shapes.one_of(["ok"], "Anything else is an error.")


_OK = {"status": "ok"}


@blueprint.operation("GET /healthz", "checkHealth", {200: Answer("The process lives.", Health, _OK)})
def check_health() -> Response:
    """See that the process lives"""
    return respond(_OK)


@blueprint.operation(
    "GET /readyz", "checkReadiness", {200: Answer("It is ready.", Health, _OK)}, refusals=[Code.UNAVAILABLE]
)
def check_readiness() -> Response:
    """See that the database answers, is migrated and takes writes"""
    if not parts().scoring_only:
        queries.check_ready(parts().service.db)
    return respond(_OK)


@blueprint.operation(
    "GET /metrics",
    "getMetrics",
    {200: Answer("Prometheus's text format.", {"type": "string"}, "kockapoker_streams 3.0\n", "text/plain")},
    refusals=[Code.NOT_FOUND],
    token=Token.REQUIRED,
)
def get_metrics() -> Response:
    """Read the metrics of all workers

    Only if `KOCKAPOKER_METRICS_TOKEN` is set, and sent as the bearer token.
    """
    metrics = parts().metrics
    if metrics is None:
        raise ApiError(Code.NOT_FOUND, _("Metrics are off. Set KOCKAPOKER_METRICS_TOKEN to turn them on."))
    if not metrics.opens_for(access.required(inputs.bearer())):
        raise ApiError(Code.TOKEN_INVALID, _("Send the value of KOCKAPOKER_METRICS_TOKEN as the token."))
    return Response(metrics.report(), 200, PRIVATE, content_type="text/plain; version=0.0.4; charset=utf-8")
