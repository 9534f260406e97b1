"""One decorator that makes a route: it reads the input, and tells flask-smorest what to document."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from flask import Response, request
from flask_smorest.blueprint import Blueprint as SmorestBlueprint
from marshmallow import Schema

from kockapoker.api import documenting, inputs
from kockapoker.api.context import CLIENT, parts
from kockapoker.api.documenting import Answers, Token
from kockapoker.api.fields import Input, Query
from kockapoker.rules.errors import Code

View = Callable[..., Response]


@dataclass(frozen=True)
class Body:
    schema: type[Schema]
    examples: Mapping[str, Any] = field(default_factory=dict)
    required: bool = True


class Blueprint(SmorestBlueprint):
    def __init__(self, tag: str, module: str, description: str) -> None:
        super().__init__(tag, module, description=description)  # type: ignore[no-untyped-call]

    def operation(
        self,
        route: str,
        operation_id: str,
        answers: Answers,
        *,
        query: type[Query] | None = None,
        body: Body | None = None,
        refusals: Sequence[Code] = (),
        token: Token | None = None,
        allowance: str | None = None,
        headers: Sequence[str] = (),
    ) -> Callable[[View], View]:
        """`route` is like "GET /v1/games". The view gets `query` and `body` loaded, if it declares them.

        Its docstring's first line becomes the summary. `allowance` names a rate limit of its own.
        """
        method, rule = route.split()
        query_schema = (query or Query)()
        body_schema = body.schema() if body else Input()

        def register(view: View) -> View:
            # Read here and not by webargs, which takes a plain `curl -d` for an empty body.
            @wraps(view)
            def reading(**arguments: Any) -> Response:
                environ = request.environ
                if query or environ.get("QUERY_STRING"):
                    loaded = inputs.load(query_schema, inputs.query_values())
                    arguments |= {"query": loaded} if query else {}
                if method != "GET":
                    loaded = inputs.load(body_schema, inputs.json_body())
                    arguments |= {"body": loaded} if body else {}
                if allowance:
                    parts().limits.spend(allowance, environ[CLIENT])
                return view(**arguments)

            extra = documenting.operation(route, operation_id, answers, refusals, token, headers)
            setattr(reading, "_apidoc", self._documented(query_schema, body, extra))  # noqa: B010
            parameters = documenting.path_parameters(rule)
            self.add_url_rule(rule, view_func=reading, methods=[method], parameters=parameters)  # type: ignore[no-untyped-call]
            return reading

        return register

    def _documented(self, query: Schema, body: Body | None, extra: dict[str, Any]) -> Any:
        """flask-smorest's decorators leave their notes on a function. We take the notes, not the wrappers."""
        smorest: Any = self
        headers = extra.pop("parameters")  # or they would replace the query's
        noted = smorest.arguments(query, location="query")(smorest.doc(**extra)(lambda: None))
        if body:
            examples = {name: {"value": value} for name, value in body.examples.items()}
            noted = smorest.arguments(body.schema, required=body.required, examples=examples)(noted)
        del noted._apidoc["arguments"]["responses"]  # its own idea of an error
        noted._apidoc["arguments"]["parameters"] += headers
        return noted._apidoc
