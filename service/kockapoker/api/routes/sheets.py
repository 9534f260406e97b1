"""Paper: the sheet to print, and adding up a sheet filled by hand."""

from flask import Response
from marshmallow import ValidationError

from kockapoker.api.blueprint import Args, Blueprint, rate_limit
from kockapoker.api.responses import CACHEABLE, Headers, json_response, request_language, translated
from kockapoker.api.schemas import fields, responses
from kockapoker.api.schemas.rulesets import RulesInput, RulesQuery, chosen_rules
from kockapoker.rules.categories import read_category
from kockapoker.rules.game import MOST_SEATS
from kockapoker.rules.paper import add_up
from kockapoker.rules.rulesets import RULESETS
from kockapoker.rules.sheet import JOKER_BONUS, UPPER_BONUS
from kockapoker.rules.text import InvalidValue, _
from kockapoker.sheets.grid import blank_grid
from kockapoker.sheets.pdf import to_pdf

blp = Blueprint("Paper", __name__, description="For a table that plays on paper. These need no game.")

_MOST_POINTS = 10_000  # the rules judge the points; this only keeps them a sane number


def _read_column(typed: object) -> dict[str, int | None]:
    if not isinstance(typed, dict):
        raise InvalidValue(_("Send a JSON object, in curly brackets."))
    column: dict[str, int | None] = {}
    for name, points in typed.items():
        try:
            category = read_category(name)
            if category in column:
                raise InvalidValue(_("This is given more than once. Give it once."))
            if points is not None and type(points) is not int:
                raise InvalidValue(fields.NOT_WHOLE)
            column[category] = points
        except InvalidValue as error:
            raise ValidationError({name: [error.reason]}) from None
    return column


PaperBonuses = fields.Body.from_dict(
    {
        UPPER_BONUS: fields.integer(0, _MOST_POINTS, "Worked out by the service; if given, it is checked."),
        JOKER_BONUS: fields.integer(0, _MOST_POINTS, "For `yahtzee`: 100 for each further five of a kind."),
    },
    name="PaperBonuses",
)


class PaperColumn(fields.Body):
    name = fields.name("The player's name.", required=True)
    sheet = fields.Parsed(
        _read_column,
        {"type": "object", "additionalProperties": {"type": ["integer", "null"]}},
        "The points by box, under any of its names. Leave out the empty ones.",
        load_default=dict,
    )
    bonuses = fields.nested(PaperBonuses, "Bonuses that the boxes alone don't show.", load_default=dict)


class PaperSheet(RulesInput):
    players = fields.BoundedList(
        fields.nested(PaperColumn, "One column."), 1, MOST_SEATS, "The columns.", required=True
    )


class BlankQuery(RulesQuery):
    players = fields.BoundedList(
        fields.name("A name."), 0, MOST_SEATS, "Names for the columns.", load_default=list
    )


class AddedColumn(responses.Standing):
    name = responses.text("The player's name.")
    sheet = responses.SHEET


class AddedSheet(responses.Base):
    ruleset = responses.choice(RULESETS, "The rule set.")
    players = responses.list_of(AddedColumn, "In the order given.")
    winners = responses.seat_numbers("The columns ranked first, counted from 1, once every box is filled.")


BINARY = {"type": "string", "format": "binary"}


def file_response(content: bytes, content_type: str, disposition: str, caching: Headers) -> Response:
    described = translated(request_language()) | {"Content-Disposition": disposition}
    return Response(content, 200, caching | described, content_type=content_type)


@blp.route("/v1/sheets", methods=["POST"])
@blp.arguments(PaperSheet)
@blp.response(200, AddedSheet, description="The totals and ranks.")
def add_up_sheet(body: Args) -> Response:
    """Add up and check a paper sheet

    Points that no throw can give, such as 7 in twos, are `invalid_input`.
    """
    return json_response(add_up(chosen_rules(body), body["players"]))


@blp.route("/v1/sheets/blank.pdf")
@blp.arguments(BlankQuery, location="query")
@blp.response(200, BINARY, content_type="application/pdf", description="A4 pages.")
@rate_limit("pdfs")
def get_blank_sheet(query: Args) -> Response:
    """Get an empty sheet to print"""
    pdf = to_pdf(blank_grid(chosen_rules(query), query["players"], request_language()))
    return file_response(pdf, "application/pdf", 'inline; filename="kockapoker.pdf"', CACHEABLE)
