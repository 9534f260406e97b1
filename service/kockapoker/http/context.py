"""A request's context: the objects that the application's views share, and the caller."""

from dataclasses import dataclass

from flask import current_app, request

from kockapoker.http.limits.cpu_budget import CpuBudget
from kockapoker.http.limits.rate_limits import RateLimits
from kockapoker.http.limits.stream_limits import StreamLimits
from kockapoker.http.middleware.metrics import Metrics
from kockapoker.http.request_info import RequestInfo, request_info
from kockapoker.play.callers import Caller
from kockapoker.play.feed import Feed
from kockapoker.play.service import Service
from kockapoker.settings import Settings


@dataclass(frozen=True)
class State:
    settings: Settings
    service: Service  # A view gets this from `uses_database`.
    feed: Feed
    rate_limits: RateLimits
    cpu_budget: CpuBudget
    stream_limits: StreamLimits
    metrics: Metrics | None


def state() -> State:
    found: State = current_app.extensions["kockapoker"]
    return found


def current_request() -> RequestInfo:
    return request_info(request.environ)


def current_caller() -> Caller:
    return request_info(request.environ).caller
