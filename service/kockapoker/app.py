"""Puts the Flask application together."""

import os
from typing import Any

from flask import Flask, redirect, request

from kockapoker.api import problems, spec, table
from kockapoker.api.context import ROUTE, Parts
from kockapoker.api.gate import Gate
from kockapoker.api.limits import Limits
from kockapoker.api.metrics import Metrics
from kockapoker.api.routes import (
    coach,
    events,
    games,
    health,
    players,
    rulesets,
    scores,
    scoring,
    seats,
    sheets,
    turns,
)
from kockapoker.play.clock import Clock
from kockapoker.play.feed import Feed
from kockapoker.play.service import Service
from kockapoker.settings import Settings
from kockapoker.solver.value_tables import ValueTables
from kockapoker.store.database import Database
from kockapoker.store.migrate import migrate

_WITH_GAMES = [
    games.blueprint,
    turns.blueprint,
    scores.blueprint,
    seats.blueprint,
    events.blueprint,
    players.blueprint,
    coach.game_blueprint,
    sheets.game_blueprint,
]
_STATELESS = [rulesets.blueprint, scoring.blueprint, coach.blueprint, sheets.blueprint, health.blueprint]


class App(Flask):
    """Making one touches no database and starts no thread; `open` does."""

    def __init__(self, settings: Settings) -> None:
        super().__init__("kockapoker", static_folder=None)
        self._settings = settings
        self.db = Database(settings.database_url)
        service = Service(self.db, ValueTables(settings.cache_dir))
        metrics = Metrics(settings.metrics_token) if settings.metrics_token else None
        self._parts = Parts(settings.scoring_only, Limits(settings), metrics, service, Feed(self.db))
        self._clock = Clock(service)
        self._is_open = False
        self.extensions["kockapoker"] = self._parts
        self.url_map.merge_slashes = False  # or a doubled slash would be answered with an HTML redirect
        if settings.scoring_only:
            spec.describe(self, _STATELESS)
            self.add_url_rule("/", "home", lambda: redirect("docs"))
        else:
            spec.describe(self, _WITH_GAMES + _STATELESS)
            self.register_blueprint(table.blueprint)
        problems.handle_errors(self)
        self.before_request(_note_route)
        self.gate = Gate(self.wsgi_app, settings, self._parts)
        self.wsgi_app: Any = self.gate

    def open(self) -> None:
        """Migrates the database and starts the turn clock."""
        if not self._settings.scoring_only:
            migrate(self._settings.database_url)
        self.start()

    def start(self) -> None:
        """Starts the turn clock, whether or not the database answers just now."""
        self._is_open = not self._settings.scoring_only
        self._resume()
        # A server that forks after loading the application must not hand connections or threads down.
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self._pause, after_in_parent=self._resume, after_in_child=self._resume)

    def close(self) -> None:
        self._pause()
        self._is_open = False
        self._parts.feed.close()
        if self.gate.log:
            self.gate.log.flush()

    def _resume(self) -> None:
        if self._is_open:
            self._clock.start()

    def _pause(self) -> None:
        if self._is_open:
            self._clock.stop()
            self.db.close()


def _note_route() -> None:
    if rule := request.url_rule:
        request.environ[ROUTE] = rule.rule
