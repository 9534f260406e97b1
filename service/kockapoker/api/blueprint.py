"""flask-smorest's Blueprint, with our parser, and decorators that both act and document."""

from collections.abc import Callable
from enum import Enum, StrEnum, auto
from functools import wraps
from typing import Any

from flask import Flask, current_app, request
from flask_smorest.blueprint import Blueprint as SmorestBlueprint

from kockapoker.api.middleware.request_info import request_info
from kockapoker.api.parsing import Parser
from kockapoker.api.schemas.fields import Body, Query
from kockapoker.api.state import state
from kockapoker.rules.errors import Code

Args = dict[str, Any]  # what `arguments` passes to a view
View = Callable[..., Any]
Decorator = Callable[[View], View]

_ANY_QUERY, _NO_BODY = Query(), Body()


class DatabaseUse(Enum):
    PLAIN = auto()
    GROUP_COMMIT = auto()


class Blueprint(SmorestBlueprint):
    ARGUMENTS_PARSER = Parser()

    # flask-smorest has no annotations.
    route: Callable[..., Decorator]
    doc: Callable[..., Decorator]
    response: Callable[..., Decorator]
    alt_response: Callable[..., Decorator]

    def __init__(self, name: str, import_name: str, **options: Any) -> None:
        super().__init__(name, import_name, **options)  # type: ignore[no-untyped-call]
        self.before_request(self._refuse_undeclared_input)

    def arguments(self, schema: Any, *, location: str = "json", **options: Any) -> Decorator:
        instance = schema() if isinstance(schema, type) else schema  # or webargs makes one for each request
        parse: Decorator = super().arguments(instance, location=location, **options)  # type: ignore[no-untyped-call]
        return lambda view: _mark(parse(view), locations={location, *getattr(view, "locations", ())})

    def errors(self, *codes: StrEnum) -> Decorator:
        """Documents the errors that a route has beyond those of every route."""
        return self.doc(error_codes=dict.fromkeys(codes))  # a mapping, so that several calls add up

    def not_modified(self) -> Decorator:
        """Documents the ETag, If-None-Match and 304 of a view that returns a `conditional_response`."""
        response = self.alt_response(304, description="The game is still at the version in `If-None-Match`.")
        headers = self.doc(request_headers=["If-None-Match"], response_headers=["ETag"])
        return lambda view: headers(response(view))

    def uses_database(self, group_commit: bool = False) -> Decorator:
        """Passes `service` to the view, documents its 503, and has it run in a thread that may wait.

        `group_commit` is for a short view that saves with `Database.write`.
        """
        use = DatabaseUse.GROUP_COMMIT if group_commit else DatabaseUse.PLAIN

        def decorator(view: View) -> View:
            view = passing(view, "service", lambda: state().service, error_codes={Code.UNAVAILABLE: None})
            return _mark(view, database_use=use)

        return decorator

    def _refuse_undeclared_input(self) -> None:
        """A route that declares no query, or no body, is as strict as one that does."""
        method = request.method
        locations: set[str] = getattr(view_of(current_app, request.endpoint, method), "locations", set())
        if "query" not in locations and request.query_string and method != "OPTIONS":
            self.ARGUMENTS_PARSER.parse(_ANY_QUERY, location="query")
        if method not in ("GET", "HEAD", "OPTIONS") and locations.isdisjoint(("json", "form", "files")):
            self.ARGUMENTS_PARSER.parse(_NO_BODY)


def passing(view: View, name: str, get: Callable[[], object], **doc: object) -> View:
    """The view with one more keyword argument, and with more documentation."""

    @Blueprint.doc(**doc)
    @wraps(view)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return view(*args, **kwargs, **{name: get()})

    return wrapper


def rate_limit(name: str) -> Decorator:
    """Counts a request against the setting KOCKAPOKER_LIMIT_`NAME` too."""

    def decorator(view: View) -> View:
        @wraps(view)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            state().rate_limits.spend(name, request_info(request.environ).client)
            return view(*args, **kwargs)

        return wrapper

    return decorator


def view_of(app: Flask, endpoint: str | None, method: str) -> View | None:
    """The function that carries a route's decorators, which in a MethodView is a method."""
    view = app.view_functions.get(endpoint or "")
    if view_class := getattr(view, "view_class", None):
        return getattr(view_class, "get" if method == "HEAD" else method.lower(), None)
    return view


def _mark(view: View, **marks: object) -> View:
    """`functools.wraps` hands these on to the decorators above."""
    vars(view).update(marks)
    return view
