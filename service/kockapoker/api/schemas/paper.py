"""The request schemas for a paper score sheet, sent as JSON or as CSV."""

import json
import re
from collections.abc import Mapping
from typing import Any

from marshmallow import ValidationError

from kockapoker.api.schemas import fields
from kockapoker.api.schemas.ruleset_fields import HouseRulesQuery, RulesInput, chosen_rules, ruleset_field
from kockapoker.http.parsers.form_reader import is_form
from kockapoker.http.parsers.schemas import Body, BodyOrFile, BoundedList, Parsed, nested
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.game import MAX_SEATS
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.sheet import JOKER_BONUS, UPPER_BONUS
from kockapoker.rules.text import InvalidValue, _, printable
from kockapoker.ruleset_files import DEFAULT
from kockapoker.sheets.paper import Column
from kockapoker.sheets.paper_rows import TOTAL, Row, as_column, read_points, read_rows

_MAX_ROWS = 50
_POINTS = {"type": "integer", "minimum": 0, "maximum": 10_000}
_IGNORED = "Ignored. It is accepted so that a response can be sent back as a request."


def _read_rows(typed: object) -> list[Row]:
    if not (isinstance(typed, dict) and len(typed) <= _MAX_ROWS):
        raise InvalidValue(_("Give an object with the points of each box."))
    rows = []
    for label, written in typed.items():
        try:
            rows.append(Row(printable(label), label, [read_points(written)]))
        except InvalidValue as error:
            raise ValidationError({label: [error.reason]}) from None
    return rows


def _points(description: str) -> Parsed:
    return Parsed(read_points, _POINTS, description)


PaperBonuses = Body.from_dict(
    {
        UPPER_BONUS: _points("The service calculates this. If you give it, it is checked."),
        JOKER_BONUS: _points("With a joker: the points for all extra fives of a kind."),
    },
    name="PaperBonuses",
)


class PaperColumn(Body):
    name = fields.name("The player's name.", required=True)
    sheet = Parsed(
        _read_rows,
        {"type": "object", "additionalProperties": {"type": ["integer", "null"]}},
        f"The points of each filled box, by its id or any of its names. {fields.CATEGORY_IDS}",
        load_default=dict,
    )
    bonuses = nested(PaperBonuses, "Bonuses that cannot be derived from the boxes.", load_default=dict)
    total = _points("The total on the paper, which is checked.")
    written_total = _points("An alternative name for `total`.")
    resigned = fields.boolean("Whether the player resigned, and so has no rank.")
    seat = fields.integer(1, MAX_SEATS, _IGNORED)
    rank = fields.integer(1, MAX_SEATS, _IGNORED)
    external_id = fields.external_id(_IGNORED)
    total_is_right = fields.boolean(_IGNORED)


class PaperSheet(RulesInput, BodyOrFile):
    players = BoundedList(
        nested(PaperColumn, "One player's column."),
        1,
        MAX_SEATS,
        "The players' columns.",
        required=True,
    )
    winners = BoundedList(fields.integer(1, MAX_SEATS, "A seat."), 0, MAX_SEATS, _IGNORED)

    def is_file(self, body: bytes) -> bool:
        """Return whether the body is meant as neither JSON nor a form, whatever its Content-Type."""
        start = body[:4096].decode(json.detect_encoding(body), "replace").strip()
        is_json = re.match(r'[{\[]\s*(["\'‘“„{}\[\]/]|\w+\s*:|$)|null$', start) or re.search(
            r'"players"\s*:', start
        )
        return bool(start) and not is_json and not (is_form(body) and not start.lower().startswith("sep="))

    def load(self, data: Any, **options: Any) -> Any:
        loaded = super().load(data, **options)
        if data.get("ruleset") is None:
            loaded.pop("ruleset", None)  # The query may give it instead.
        return loaded


class PaperQuery(HouseRulesQuery):
    ruleset = ruleset_field(f"The rule set of a CSV sheet. The default is `{DEFAULT.id}`.")


def rules_of(body: Mapping[str, Any], query: Mapping[str, Any]) -> RuleSet:
    in_body = {**body.get("house_rules", {}), **({"ruleset": body["ruleset"]} if "ruleset" in body else {})}
    for name in in_body.keys() & query.keys():
        if in_body[name] != query[name]:
            raise InvalidInput(name, _("This is given more than once. Give it once."))
    return chosen_rules({"ruleset": DEFAULT.id, **query, **body})


def column_of(rules: RuleSet, index: int, player: Mapping[str, Any]) -> Column:
    rows = [row._replace(place=f"players.{index}.sheet.{row.place}") for row in player["sheet"]]
    written = as_column(read_rows(rules, rows, is_table=False), [row.cells[0] for row in rows])
    extra_rows = {**player["bonuses"], TOTAL: player.get("total", player.get("written_total"))}
    for name, points in extra_rows.items():
        if points is not None and written.setdefault(name, points) != points:
            path = name if name == TOTAL else f"bonuses.{name}"
            raise InvalidInput(f"players.{index}.{path}", _("This is given more than once. Give it once."))
    return Column.of(player["name"], written, player.get("resigned", False))
