"""What a view can reach, and what it leaves in the WSGI environ for the gate."""

from dataclasses import dataclass

from flask import current_app

from kockapoker.api.limits import Limits
from kockapoker.api.metrics import Metrics
from kockapoker.play.feed import Feed
from kockapoker.play.service import Service

BODY = "kockapoker.body"  # bytes; from the gate
CLIENT = "kockapoker.client"  # the address that limits count by; from the gate
ROUTE = "kockapoker.route"  # the matched rule, which holds no id
REFUSAL = "kockapoker.refusal"  # the error's code
REUSABLE = "kockapoker.reusable"  # set if the same path and query always get this answer


@dataclass(frozen=True)
class Parts:
    """Made once for an application. In scoring-only mode no route connects to the database."""

    scoring_only: bool
    limits: Limits
    metrics: Metrics | None
    service: Service
    feed: Feed


def parts() -> Parts:
    found: Parts = current_app.extensions["kockapoker"]
    return found


def service() -> Service:
    return parts().service
