"""Paper: the sheet to print, a game's sheet as a file, and adding up a sheet filled by hand."""

from typing import Any

from flask import Response
from marshmallow import ValidationError

from kockapoker.api import examples, fields, shapes
from kockapoker.api.answers import CACHEABLE, PRIVATE, Headers, respond, translated
from kockapoker.api.context import service
from kockapoker.api.documenting import Answer
from kockapoker.api.fields import Input, Read, Several
from kockapoker.api.inputs import language
from kockapoker.api.operation import Blueprint, Body
from kockapoker.api.ruleset_choice import RulesInput, RulesQuery, chosen_rules
from kockapoker.api.shapes import Shape
from kockapoker.play import queries
from kockapoker.rules.categories import read_category
from kockapoker.rules.game import MOST_SEATS
from kockapoker.rules.paper import add_up
from kockapoker.rules.rulesets import KOCKAPOKER, RULESETS
from kockapoker.rules.sheet import JOKER_BONUS, UPPER_BONUS
from kockapoker.rules.text import InvalidValue, _
from kockapoker.sheets.csv import to_csv
from kockapoker.sheets.grid import blank_grid, game_grid
from kockapoker.sheets.pdf import to_pdf

blueprint = Blueprint("Paper", __name__, "For a table that plays on paper. These need no game.")
game_blueprint = Blueprint("Sheet files", __name__, "A game's sheet, to print or to open in a spreadsheet.")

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


PaperBonuses = Input.from_dict(
    {
        UPPER_BONUS: fields.whole(0, _MOST_POINTS, "Worked out by the service; if given, it is checked."),
        JOKER_BONUS: fields.whole(0, _MOST_POINTS, "For `yahtzee`: 100 for each further five of a kind."),
    },
    name="PaperBonuses",
)


class PaperColumn(Input):
    name = fields.name("The player's name.", required=True)
    sheet = Read(
        _read_column,
        {"type": "object", "additionalProperties": {"type": ["integer", "null"]}},
        "The points by box, under any of its names. Leave out the empty ones.",
        load_default=dict,
    )
    bonuses = fields.nested(PaperBonuses, "Bonuses that the boxes alone don't show.", load_default=dict)


class PaperSheet(RulesInput):
    players = Several(fields.nested(PaperColumn, "One column."), 1, MOST_SEATS, "The columns.", required=True)


class BlankQuery(RulesQuery):
    players = Several(fields.name("A name."), 0, MOST_SEATS, "Names for the columns.", load_default=list)


class AddedColumn(shapes.Standing):
    name = shapes.text("The player's name.")
    sheet = shapes.sheet()


class AddedSheet(Shape):
    ruleset = shapes.one_of(RULESETS, "The rule set.")
    players = shapes.many(AddedColumn, "In the order given.")
    winners = shapes.seat_numbers("The columns ranked first, counted from 1, once every box is filled.")


_SHEET: Any = {"players": [{"name": "Anna", "sheet": {"twos": 4, "full_house": 25}, "bonuses": {}}]}
_FILE = {"type": "string", "format": "binary"}
_PDF = {200: Answer("A4 pages.", _FILE, content_type="application/pdf")}


def _file(content: bytes, content_type: str, disposition: str, caching: Headers) -> Response:
    headers = caching | translated() | {"Content-Disposition": disposition}
    return Response(content, 200, headers, content_type=content_type)


@blueprint.operation(
    "POST /v1/sheets",
    "addUpSheet",
    {200: Answer("The totals and ranks.", AddedSheet, examples.plain(add_up(KOCKAPOKER, _SHEET["players"])))},
    body=Body(PaperSheet, {"two boxes": _SHEET}),
)
def add_up_sheet(body: dict[str, Any]) -> Response:
    """Add up and check a paper sheet

    Points that no throw can give, such as 7 in twos, are `invalid_input`.
    """
    fields.check_names_differ([player["name"] for player in body["players"]])
    return respond(add_up(chosen_rules(body), body["players"]))


@blueprint.operation("GET /v1/sheets/blank.pdf", "getBlankSheet", _PDF, query=BlankQuery, allowance="pdfs")
def get_blank_sheet(query: dict[str, Any]) -> Response:
    """Get an empty sheet to print"""
    pdf = to_pdf(blank_grid(chosen_rules(query), query["players"], language()))
    return _file(pdf, "application/pdf", 'inline; filename="kockapoker.pdf"', CACHEABLE)


@game_blueprint.operation("GET /v1/games/<game_id>/sheet.pdf", "getSheetPdf", _PDF, allowance="pdfs")
def get_sheet_pdf(game_id: str) -> Response:
    """Get a game's sheet as PDF"""
    pdf = to_pdf(game_grid(queries.game(service().db, game_id), language()))
    return _file(pdf, "application/pdf", 'inline; filename="kockapoker.pdf"', PRIVATE)


@game_blueprint.operation(
    "GET /v1/games/<game_id>/sheet.csv",
    "getSheetCsv",
    {
        200: Answer(
            "A row for each box, a column for each player.",
            {"type": "string"},
            "Box,Anna\r\nOnes,3\r\n",
            "text/csv",
        )
    },
)
def get_sheet_csv(game_id: str) -> Response:
    """Get a game's sheet as CSV"""
    content, content_type = to_csv(game_grid(queries.game(service().db, game_id), language()))
    return _file(content, content_type, 'attachment; filename="kockapoker.csv"', PRIVATE)
