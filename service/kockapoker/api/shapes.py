"""The schemas of answers. They only document: views build the answers, and tests compare the two."""

from collections.abc import Iterable
from typing import Any

from marshmallow import EXCLUDE, Schema, fields, validate

from kockapoker.rules.errors import Code
from kockapoker.rules.game import BOTS, PHYSICAL, PUBLIC, SERVER, UNLISTED, Status
from kockapoker.rules.rulesets import RULESETS

Field = fields.Field[Any]


class Shape(Schema):
    class Meta:
        unknown = EXCLUDE  # or the document would forbid the fields that later releases add


def _options(description: str, null: bool, required: bool = True, **shape: Any) -> dict[str, Any]:
    return {"required": required, "allow_none": null, "metadata": {"description": description, **shape}}


def text(description: str, null: bool = False) -> Field:
    return fields.String(**_options(description, null))


def one_of(choices: Iterable[str], description: str, null: bool = False) -> Field:
    shape: dict[str, Any] = {"type": "string", "enum": list(map(str, choices))}
    # Client generators make three types of an enum that holds null, and one of this.
    return fields.Raw(
        **_options(description, False, **({"anyOf": [shape, {"type": "null"}]} if null else shape))
    )


def moment(description: str, null: bool = False) -> Field:
    return fields.DateTime(**_options(description, null))


def whole(description: str, null: bool = False, required: bool = True) -> Field:
    return fields.Integer(**_options(description, null, required))


def number(description: str) -> Field:
    return fields.Float(**_options(description, False))


def flag(description: str) -> Field:
    return fields.Boolean(**_options(description, False))


def part(shape: type[Schema], description: str, null: bool = False) -> Field:
    return fields.Nested(shape, **_options(description, null))


def many(item: type[Schema] | Field, description: str) -> Field:
    return fields.List(
        fields.Nested(item) if isinstance(item, type) else item, **_options(description, False)
    )


def by_name(value: Field, description: str, required: bool = True) -> Field:
    return fields.Dict(fields.String(), value, **_options(description, False, required))


def dice(description: str, null: bool = False) -> Field:
    face = fields.Integer(validate=validate.Range(1, 6))
    return fields.List(face, **_options(description, null, minItems=5, maxItems=5))


def hold() -> Field:
    description = "Which dice stayed. Five times false on a first throw, and with physical dice."
    return fields.List(fields.Boolean(), **_options(description, False, minItems=5, maxItems=5))


def points(description: str = "Each box's points, in sheet order.") -> Field:
    return by_name(fields.Integer(), description)


def sheet() -> Field:
    return by_name(
        fields.Integer(allow_none=True), "Each box's points in sheet order; null while it is empty."
    )


def bonuses() -> Field:
    return by_name(fields.Integer(), "Each bonus that the rule set has, and what it has earned.")


def seat_numbers(description: str) -> Field:
    return many(fields.Integer(), description)


def next_cursor() -> Field:
    return text("Send it as `cursor` for the next page. Null on the last.", null=True)


class Problem(Shape):
    type = text("A URN for the code.")
    title = text("The kind of fault, for people.")
    status = whole("The HTTP status.")
    detail = text("What went wrong, and what to do instead.")
    code = one_of(Code, "What programs go by. It never changes with the language.")
    errors = by_name(
        fields.List(fields.String()), "With `invalid_input`: the faults, by field.", required=False
    )
    line = whole("With `malformed_json`.", required=False)
    column = whole("With `malformed_json`.", required=False)


class HouseRules(Shape):
    rolls_per_turn = whole("Throws in a turn.")
    four_as_two_pairs = flag("Four equal dice are also two pairs.")
    five_as_full_house = flag("Five equal dice are also a full house.")


class Setup(Shape):
    ruleset = one_of(RULESETS, "The rule set.")
    house_rules = part(HouseRules, "Null unless the rule set is `kockapoker`.", null=True)
    dice_source = one_of([SERVER, PHYSICAL], "Who throws the dice.")
    turn_seconds = whole("The time for a turn; null without a clock.", null=True)
    visibility = one_of([UNLISTED, PUBLIC], "Public games are listed, and need no invite code.")
    open_seats = whole("Seats that wait for somebody to join.")


class Seat(Shape):
    seat = whole("The seat's number, from 1. It never changes.")
    name = text("The player's name.")
    player_id = text("Null unless a registered player sits here.", null=True)
    bot = one_of(BOTS, "The kind of bot; null for a person.", null=True)


class Standing(Shape):
    bonuses = bonuses()
    total = whole("Boxes and bonuses together.")
    rank = whole("Equal totals share a rank. Null after resigning.", null=True)


class PlayerSummary(Seat, Standing):
    resigned = flag("A resigned seat is skipped, and cannot win.")


class GamePlayer(PlayerSummary):
    sheet = sheet()


class CurrentTurn(Shape):
    number = whole("Counts the turns of all seats, from 1.")
    round = whole("From 1.")
    seat = whole("Whose turn it is.")
    dice = dice("Null before the first throw.", null=True)
    rolls_left = whole("Throws that this turn still has.")
    options = points("Every box that may be written now, with its points.")
    deadline = moment("When the server finishes the turn; null without a clock.", null=True)


class Fairness(Shape):
    commitment = text("The SHA-256 of the seed's bytes, in hex.")
    seed = text("In hex. Null until the game is over.", null=True)


class GameSummary(Setup):
    id = text("Whoever knows it may read the game.")
    version = whole("The `seq` of the last event, and the `ETag`.")
    status = one_of(Status, "Where the game stands.")
    players = many(PlayerSummary, "In seat order. The numbers may have gaps.")
    winners = seat_numbers("The seats ranked first, once the game is finished.")
    fairness = part(Fairness, "Null with physical dice.", null=True)
    rematch_id = text("The game that follows this one.", null=True)
    created_at = moment("In UTC.")
    updated_at = moment("The time of the last event.")


class Game(GameSummary):
    players = many(GamePlayer, "In seat order. The numbers may have gaps.")
    turn = part(CurrentTurn, "Null unless the game is `playing`.", null=True)


class GameList(Shape):
    games = many(GameSummary, "Newest first.")
    next_cursor = next_cursor()
