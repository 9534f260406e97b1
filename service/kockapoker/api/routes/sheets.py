"""Routes for paper sheets: printing a blank one, and adding up one that was filled by hand."""

from flask import Response, request

from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.features import feature
from kockapoker.api.limits import rate_limit
from kockapoker.api.schemas import fields
from kockapoker.api.schemas.paper import PaperQuery, PaperSheet, column_of, rules_of
from kockapoker.api.schemas.ruleset_fields import RulesQuery, chosen_rules
from kockapoker.documents.sheets import AddedSheetJson
from kockapoker.http.parsers.schemas import FILE, BoundedList
from kockapoker.http.responses import BINARY, CACHEABLE, file_response, json_response, request_language
from kockapoker.rules.game import MAX_SEATS
from kockapoker.sheets.csv_reader import from_csv
from kockapoker.sheets.grid import blank_grid
from kockapoker.sheets.paper import add_up
from kockapoker.sheets.pdf import to_pdf
from kockapoker.sheets.printable_rules import printable_rules

blp = Blueprint("Paper", __name__, description="For people who play on paper. These routes need no game.")


class BlankQuery(RulesQuery):
    players = BoundedList(fields.name("A name."), 0, MAX_SEATS, "Names for the columns.", load_default=list)


@blp.route("/v1/sheets", methods=["POST"])
@blp.arguments(PaperQuery, location="query")
@blp.arguments(PaperSheet)
@blp.response(200, AddedSheetJson, description="The totals and ranks.")
@feature("sheets")
def add_up_sheet(query: Args, body: Args) -> Response:
    """Add up and check a paper sheet

    The body may also be CSV, with a row for each box and a column for each player. Its rules then go in the
    query. Points that no throw can score, such as 7 in twos, get `invalid_input`.
    """
    rules = rules_of(body, query)
    if FILE in body:
        columns = from_csv(rules, body[FILE], request.mimetype_params.get("charset"))
    else:
        columns = [column_of(rules, index, player) for index, player in enumerate(body["players"])]
    return json_response(add_up(rules, columns))


@blp.route("/v1/sheets/blank.pdf")
@blp.arguments(BlankQuery, location="query")
@blp.response(200, BINARY, content_type="application/pdf", description="A4 pages.")
@feature("sheets")
@rate_limit("pdfs")
def get_blank_sheet(query: Args) -> Response:
    """Get a blank sheet to print

    Returns a PDF for playing on paper, with the players' names if you give them.
    """
    pdf = to_pdf(blank_grid(printable_rules(chosen_rules(query)), query["players"], request_language()))
    return file_response(pdf, "application/pdf", 'inline; filename="kockapoker.pdf"', CACHEABLE)
