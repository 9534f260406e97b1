"""Routes that export a game's score sheet as a file."""

from datetime import timedelta, timezone

from flask import Response

from kockapoker.api.blueprint import Args, Blueprint, uses_database
from kockapoker.api.features import feature
from kockapoker.api.limits import rate_limit
from kockapoker.api.schemas import fields
from kockapoker.http.responses import BINARY, file_response, request_language
from kockapoker.play import queries
from kockapoker.play.service import Service
from kockapoker.sheets.csv import to_csv
from kockapoker.sheets.grid import game_grid
from kockapoker.sheets.pdf import to_pdf
from kockapoker.sheets.printable_rules import printable_rules
from kockapoker.sheets.terminal import to_text

blp = Blueprint(
    "Sheet files", __name__, description="A game's sheet, for a printer, a spreadsheet or a terminal."
)


class PdfQuery(fields.Query):
    utc_offset = fields.integer(
        -720, 840, "The minutes by which local time is ahead of UTC, for the game's date. The default is 0."
    )


@blp.route("/v1/games/<game_id>/sheet.pdf")
@blp.arguments(PdfQuery, location="query")
@blp.response(200, BINARY, content_type="application/pdf", description="A4 pages.")
@feature("sheets")
@rate_limit("pdfs")
@uses_database
def get_sheet_pdf(query: Args, service: Service, game_id: str) -> Response:
    """Get a game's sheet as PDF

    Returns the sheet with the points so far, for printing.
    """
    game = queries.game(service.db, game_id)
    zone = timezone(timedelta(minutes=query.get("utc_offset", 0)))
    pdf = to_pdf(game_grid(game, request_language(), printable_rules(game.rules), zone))
    return file_response(pdf, "application/pdf", 'inline; filename="kockapoker.pdf"')


@blp.route("/v1/games/<game_id>/sheet.csv")
@blp.response(
    200,
    {"type": "string"},
    description="A row for each box, a column for each player.",
    content_type="text/csv",
)
@uses_database
def get_sheet_csv(service: Service, game_id: str) -> Response:
    """Get a game's sheet as CSV

    Returns the sheet with the points so far, for a spreadsheet.
    """
    content, content_type = to_csv(game_grid(queries.game(service.db, game_id), request_language()))
    return file_response(content, content_type, 'attachment; filename="kockapoker.csv"')


@blp.route("/v1/games/<game_id>/sheet.txt")
@blp.response(200, {"type": "string"}, description="A table in UTF-8.", content_type="text/plain")
@uses_database
def get_sheet_text(service: Service, game_id: str) -> Response:
    """Get a game's sheet as text

    Returns a table for a terminal or a chat. It shows the dice on the table, and in brackets what each box
    would score.
    """
    text = to_text(queries.game(service.db, game_id), request_language())
    return file_response(text.encode(), "text/plain; charset=utf-8", 'inline; filename="kockapoker.txt"')
