"""The Flask application: its services, routes and middleware."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from importlib import import_module
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

from flask import Flask, Request, redirect, request
from werkzeug.exceptions import HTTPException
from werkzeug.routing import MapAdapter

from kockapoker.api import auth, routes
from kockapoker.api.blueprint import Blueprint, declared
from kockapoker.api.openapi import docs_page
from kockapoker.api.openapi.document import Api
from kockapoker.http.client_address import ProxyWarning
from kockapoker.http.context import State
from kockapoker.http.errors import register_error_handlers
from kockapoker.http.limits.factory import create_limits
from kockapoker.http.limits.size_limits import check_sizes
from kockapoker.http.middleware.cache import ResponseCache
from kockapoker.http.middleware.checks import with_checks
from kockapoker.http.middleware.headers import with_common_headers
from kockapoker.http.middleware.metrics import Metrics
from kockapoker.http.middleware.request_log import log_request, set_up_request_log
from kockapoker.http.middleware.url_prefix import local_path, with_url_prefix
from kockapoker.http.request_info import Observer, request_info, with_request_info
from kockapoker.jobs.checkpoint import Checkpoint
from kockapoker.jobs.runner import BackgroundJobs
from kockapoker.jobs.session_cleanup import SessionCleanup
from kockapoker.jobs.turn_clock import TurnClock
from kockapoker.jobs.webhook_sender import WebhookSender
from kockapoker.play.catalogue import Catalogue, check_against_recorded
from kockapoker.play.feed import Feed
from kockapoker.play.service import Service
from kockapoker.settings import Settings
from kockapoker.solver.value_tables import ValueTables
from kockapoker.store.db.database import Database
from kockapoker.store.migrate import migrate
from kockapoker.webui import routes as webui

_MATCHED_ROUTE = "kockapoker.route"


def prepare_database(settings: Settings) -> None:
    """Migrate the database, and check the operator's rule sets against those that it has recorded."""
    migrate(settings.database_url)
    if settings.rulesets_dir:
        with closing(Database(settings.database_url)) as db:
            check_against_recorded(db, settings.rulesets_dir)


class App(Flask):
    """The application. Creating it touches no database and starts no thread until `open` is called."""

    def __init__(self, settings: Settings) -> None:
        super().__init__("kockapoker", static_folder=None)
        self.db = Database(settings.database_url)
        catalogue = Catalogue(None if settings.scoring_only else self.db, settings.rulesets_dir)
        service = Service(self.db, ValueTables(settings.cache_dir), catalogue)
        metrics = Metrics(settings.metrics_token) if settings.metrics_token else None
        limits = create_limits(settings, service.app_keys)
        feed = Feed(self.db, Database(settings.listen_url) if settings.listen_url else None)
        self.state = State(settings, service, feed, *limits, metrics)
        self.extensions["kockapoker"] = self.state
        jobs = [TurnClock(service), WebhookSender(self.db), SessionCleanup(self.db)]
        if self.db.is_sqlite:
            jobs.append(Checkpoint(self.db))
        self._background = BackgroundJobs(self.db, *jobs)
        self._prefix = settings.url_prefix.encode().decode("latin-1")
        self._cache = ResponseCache()
        self._add_routes(settings)
        self._urls = self.url_map.bind("localhost")
        self._add_middleware(settings)

    def open(self, migrating: bool = True) -> None:
        """Migrate the database if asked to, and start the background jobs, which tolerate an outage."""
        if not self.state.settings.scoring_only:
            if migrating:
                prepare_database(self.state.settings)
            self.state.service.catalogue.load_recorded()
            self.db.close()  # A server may fork next, and a connection must not cross that.
            self._background.start()

    def close(self) -> None:
        self._background.stop()
        self.state.feed.close()

    def is_cached(self, method: str, path: str, query: str) -> bool:
        """Return whether this request can be served from the cache without blocking."""
        is_in_cache = self._cache.contains(method, local_path(path, self._prefix), query)
        return is_in_cache and not self.state.rate_limits.may_block

    def needs(self, environ: WSGIEnvironment) -> list[str]:
        """Return the resources that this request's route declares. See `uses_database`."""
        method, path = environ["REQUEST_METHOD"], local_path(environ["PATH_INFO"], self._prefix)
        try:
            rule, values = self._urls.match(path, method, return_rule=True)
        except HTTPException:
            return []
        needs = declared(self, rule.endpoint, method, "needs")
        if "group commit" in needs and method != "OPTIONS":  # A move builds no URL, so it needs no adapter.
            environ[_MATCHED_ROUTE] = rule, values
        return needs

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """Keep Flask from matching a route that `needs` has matched already."""
        if request is None or _MATCHED_ROUTE not in request.environ:
            return super().create_url_adapter(request)
        request.url_rule, request.view_args = request.environ[_MATCHED_ROUTE]
        return None

    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """Skip Flask's inspection of each view and hook, since none is a coroutine."""
        return func

    def _add_routes(self, settings: Settings) -> None:
        self.url_map.merge_slashes = False  # Otherwise a doubled slash would get an HTML redirect.
        self.url_map.strict_slashes = False  # A trailing slash is ignored.
        self.json.ensure_ascii = self.json.sort_keys = False  # type: ignore[attr-defined]
        api = self.extensions["openapi"] = Api(self, settings.scoring_only)
        for name in routes.STATELESS if settings.scoring_only else routes.WITH_GAMES + routes.STATELESS:
            api.register_blueprint(import_module(f"{routes.__name__}.{name}").blp)
        self.register_blueprint(docs_page.blp)
        if settings.scoring_only:
            self.add_url_rule("/", "home", lambda: redirect("docs"))
        else:
            api.document_webhooks()
            self.register_blueprint(webui.blp)
        register_error_handlers(self)
        self.before_request(self._begin_request)

    def _begin_request(self) -> None:
        if rule := request.url_rule:
            environ = request.environ
            info = request_info(environ)
            info.route = rule.rule
            if isinstance(blp := self.blueprints.get(rule.endpoint.rpartition(".")[0]), Blueprint):
                locations = declared(self, rule.endpoint, info.method, "locations")
                blp.reject_undeclared_input(locations, info.method, bool(environ.get("QUERY_STRING")))
                if info.caller.has_unknown_key and not self.state.settings.scoring_only:
                    auth.reject_unknown_app_key(info.caller, rule.rule)

    def _identify_app(self, environ: WSGIEnvironment) -> None:
        """Look up the app that sent the request. The rate limit needs it, to count requests per app."""
        self._background.resume_after_fork()
        if not self.state.settings.scoring_only:
            request_info(environ).caller.identify_app()

    def _add_middleware(self, settings: Settings) -> None:
        observers: list[Observer] = [self.state.metrics.record_request] if self.state.metrics else []
        if settings.request_log:
            set_up_request_log()
            observers.append(log_request)
        cpu_budget, rate_limits = self.state.cpu_budget, self.state.rate_limits
        checks = [cpu_budget.check, self._identify_app, rate_limits.check_request, check_sizes]
        if not settings.proxies:
            checks.insert(0, ProxyWarning().check)

        # A request passes through this list from top to bottom, and its response from bottom to top.
        middleware: list[Callable[[WSGIApplication], WSGIApplication]] = [
            cpu_budget.metered,
            partial(
                with_request_info, service=self.state.service, proxies=settings.proxies, observers=observers
            ),
            with_common_headers,
            rate_limits.with_quota,
            partial(with_url_prefix, prefix=self._prefix),
            partial(with_checks, checks=checks),
            self._cache.wrap,
        ]
        for wrap in reversed(middleware):
            self.wsgi_app = wrap(self.wsgi_app)  # type: ignore[method-assign,assignment]
