"""flask-smorest's Blueprint with our parser, and decorators that both add behaviour and document it."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial, wraps
from typing import Any, is_typeddict

from flask import Flask, request
from flask_smorest.blueprint import Blueprint as SmorestBlueprint
from marshmallow import missing

from kockapoker.api.limits import with_service
from kockapoker.api.schemas.fields import Query
from kockapoker.api.schemas.generated import schema_of
from kockapoker.http.parsers.schemas import Body
from kockapoker.http.parsers.webargs_parser import Parser
from kockapoker.play import queries
from kockapoker.play.errors import RequestCode
from kockapoker.play.service import Service
from kockapoker.rules.errors import Code

Args = dict[str, Any]  # This is what `arguments` passes to a view.
View = Callable[..., Any]
Decorator = Callable[[View], View]

_ANY_QUERY, _NO_BODY = Query(), Body()


class Blueprint(SmorestBlueprint):
    ARGUMENTS_PARSER = Parser()

    # flask-smorest has no type annotations.
    route: Callable[..., Decorator]
    doc: Callable[..., Decorator]

    def __init__(self, name: str, import_name: str, **options: Any) -> None:
        super().__init__(name, import_name, **options)  # type: ignore[no-untyped-call]

    def arguments(self, schema: Any, *, location: str = "json", **options: Any) -> Decorator:
        # Given a class, webargs would instantiate it for each request.
        instance = schema() if isinstance(schema, type) else schema
        parse: Decorator = super().arguments(instance, location=location, **options)  # type: ignore[no-untyped-call]
        is_optional_query = location == "query" and all(
            not field.required and field.load_default is missing for field in instance.fields.values()
        )

        def decorator(view: View) -> View:
            parsing = declare(parse(view), locations=[location])

            @wraps(parsing)
            def unless_empty(*args: Any, **kwargs: Any) -> Any:
                return parsing(*args, **kwargs) if request.query_string else view(*args, {}, **kwargs)

            return unless_empty if is_optional_query and not options.get("as_kwargs") else parsing

        return decorator

    def response(self, status_code: int, schema: Any = None, **options: Any) -> Decorator:
        """Document the usual response. `schema` may also be a document's type."""
        return super().response(status_code, _as_schema(schema), **options)  # type: ignore[no-untyped-call,no-any-return]

    def alt_response(
        self, status_code: int, response: Any = None, schema: Any = None, **options: Any
    ) -> Decorator:
        return super().alt_response(status_code, response, schema=_as_schema(schema), **options)  # type: ignore[no-untyped-call,no-any-return]

    def errors(self, *codes: StrEnum) -> Decorator:
        """Document the error codes that a route has in addition to the common ones."""
        return partial(declare, errors=codes)

    def headers(self, request: Sequence[str] = (), response: Sequence[str] = ()) -> Decorator:
        """Document headers, by their names in `openapi/components.json`."""
        return partial(declare, request_headers=request, response_headers=response)

    def reads_game(self, view: View) -> View:
        """Load the `game` for a view that returns a `conditional_response`, and document its ETag."""

        @wraps(view)
        def wrapper(*args: Any, service: Service, game_id: str, **kwargs: Any) -> Any:
            return view(*args, service=service, game=queries.game(service.db, game_id), **kwargs)

        response = self.alt_response(304, description="The game is still at the version in `If-None-Match`.")
        return self.headers(["If-None-Match"], ["ETag"])(response(uses_database(wrapper)))

    def reject_undeclared_input(self, locations: list[str], method: str, has_query: bool) -> None:
        """Refuse unknown query parameters and body fields on a route that has no schema for them."""
        if has_query and "query" not in locations and method != "OPTIONS":
            self.ARGUMENTS_PARSER.parse(_ANY_QUERY, location="query")
        if method not in ("GET", "HEAD", "OPTIONS") and {"json", "form", "files"}.isdisjoint(locations):
            self.ARGUMENTS_PARSER.parse(_NO_BODY)


def uses_database(view: View) -> View:
    """Pass `service` to the view, document its 503, and run it in a thread pool that may block."""
    return declare(
        with_service(view), errors=[Code.UNAVAILABLE, RequestCode.TOKEN_EXPIRED], needs=["database"]
    )


def group_commit(view: View) -> View:
    """Let a short view that saves with `Database.write` share its commit with others."""
    return declare(view, needs=["group commit"])


def _as_schema(schema: Any) -> Any:
    return schema_of(schema) if is_typeddict(schema) else schema


def declare(view: View, **attributes: Sequence[object]) -> View:
    """Append to list attributes of a view. `functools.wraps` copies them to the decorators above."""
    for name, items in attributes.items():
        setattr(view, name, [*getattr(view, name, ()), *items])
    return view


def declared(app: Flask, endpoint: str | None, method: str, name: str) -> list[Any]:
    view = app.view_functions.get(endpoint or "")
    if view_class := getattr(view, "view_class", None):  # A MethodView's decorators are on its methods.
        view = getattr(view_class, "get" if method == "HEAD" else method.lower(), None)
    return getattr(view, name, [])


def inject_argument(view: View, name: str, get: Callable[[], object], **attributes: Sequence[object]) -> View:
    """Return the view with the keyword argument `name` supplied by `get`, and with `attributes` declared."""

    @wraps(view)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return view(*args, **kwargs, **{name: get()})

    return declare(wrapper, **attributes)
