"""Response schemas. They only document: serializers build the responses, and tests compare the two."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from marshmallow import EXCLUDE, Schema, fields, validate

from kockapoker.api.errors import PROBLEM_TYPES
from kockapoker.rules.game import BOTS, PHYSICAL, PUBLIC, RANDOM, SERVER, UNLISTED, Status
from kockapoker.rules.rulesets import RULESETS

Field = fields.Field[Any]


class Base(Schema):
    class Meta:
        unknown = EXCLUDE  # or the document would forbid the fields that later releases add


def _field(
    kind: type[Field], *inner: Any, description: str, null: bool = False, required: bool = True, **schema: Any
) -> Field:
    return kind(*inner, required=required, allow_none=null, metadata={"description": description, **schema})


def _plain(kind: type[Field]) -> Callable[..., Field]:
    return lambda description, **options: _field(kind, description=description, **options)


text = _plain(fields.String)
integer = _plain(fields.Integer)
number = _plain(fields.Float)
boolean = _plain(fields.Boolean)
timestamp = _plain(fields.DateTime)


def choice(choices: Iterable[str], description: str, null: bool = False) -> Field:
    schema: dict[str, Any] = {"type": "string", "enum": list(map(str, choices))}
    # Client generators make three types of an enum that holds null, and one of this.
    schema = {"anyOf": [schema, {"type": "null"}]} if null else schema
    return _field(fields.Raw, description=description, **schema)


def nested(schema: type[Schema], description: str, **options: Any) -> Field:
    return _field(fields.Nested, schema, description=description, **options)


def list_of(item: type[Schema] | Field, description: str, **options: Any) -> Field:
    item = fields.Nested(item) if isinstance(item, type) else item
    return _field(fields.List, item, description=description, **options)


def mapping(value: Field, description: str, **options: Any) -> Field:
    return _field(fields.Dict, fields.String(), value, description=description, **options)


def dice(description: str, null: bool = False) -> Field:
    face = fields.Integer(validate=validate.Range(1, 6))
    return list_of(face, description, null=null, minItems=5, maxItems=5)


def first_seat(**options: Any) -> Field:
    kinds = [{"type": "integer"}, {"type": "string", "enum": [RANDOM]}, {"type": "null"}]
    return _field(
        fields.Raw, description="As it was asked for; null for the lowest seat.", anyOf=kinds, **options
    )


points = partial(mapping, fields.Integer())
seat_numbers = partial(list_of, fields.Integer())

# Fields that several schemas have. marshmallow copies a field for each.
_HELD = "Which dice stayed. Five times false on a first throw, and with physical dice."
HOLD = list_of(fields.Boolean(), _HELD, minItems=5, maxItems=5)
SHEET = mapping(fields.Integer(allow_none=True), "Each box's points in sheet order; null while it is empty.")
BONUSES = mapping(fields.Integer(), "Each bonus that the rule set has, and what it has earned.")
RESIGNED = boolean("A resigned seat is skipped, and cannot win.")
OPTION_BONUSES = points("Those of the `options` that would also earn a bonus, with its points.")
JOKER = boolean("The dice are a Yahtzee joker, which is why `options` may be few.")
NEXT_CURSOR = text("Send it as `cursor` for the next page. Null on the last.", null=True)


class Problem(Base):
    type = text("A URN for the code.")
    title = text("The kind of fault, for people.")
    status = integer("The HTTP status.")
    detail = text("What went wrong, and what to do instead.")
    code = choice(PROBLEM_TYPES, "What programs go by. It never changes with the language.")
    errors = mapping(
        fields.List(fields.String()), "With `invalid_input`: the faults, by field.", required=False
    )
    line = integer("With `malformed_json`.", required=False)
    column = integer("With `malformed_json`.", required=False)


class HouseRules(Base):
    rolls_per_turn = integer("Throws in a turn.")
    four_as_two_pairs = boolean("Four equal dice are also two pairs.")
    five_as_full_house = boolean("Five equal dice are also a full house.")


class Rules(Base):
    ruleset = choice(RULESETS, "The rule set.")
    house_rules = nested(HouseRules, "Null unless the rule set is `kockapoker`.", null=True)


class Setup(Rules):
    dice_source = choice([SERVER, PHYSICAL], "Who throws the dice.")
    turn_seconds = integer("The time for a turn; null without a clock.", null=True)
    visibility = choice([UNLISTED, PUBLIC], "Public games are listed, and need no invite code.")
    open_seats = integer("Seats that wait for somebody to join.")


class Seat(Base):
    seat = integer("The seat's number, from 1. It never changes.")
    name = text("The player's name.")
    player_id = text("Null unless a registered player sits here.", null=True)
    bot = choice(BOTS, "The kind of bot; null for a person.", null=True)


class Standing(Base):
    bonuses = BONUSES
    total = integer("Boxes and bonuses together.")
    rank = integer("Equal totals share a rank. Null after resigning.", null=True)


class PlayerSummary(Seat, Standing):
    resigned = RESIGNED


class GamePlayer(PlayerSummary):
    sheet = SHEET


class _TurnPlace(Base):
    number = integer("Counts the turns of all seats, from 1.")
    round = integer("From 1.")
    seat = integer("Whose turn it is.")


_DEADLINE = timestamp("When the server finishes the turn; null without a clock.", null=True)


class TurnSummary(_TurnPlace):
    deadline = _DEADLINE


class CurrentTurn(_TurnPlace):
    dice = dice("Null before the first throw.", null=True)
    rolls_left = integer("Throws that this turn still has.")
    options = points("Every box that may be written now, with its points.")
    option_bonuses = OPTION_BONUSES
    joker = JOKER
    deadline = _DEADLINE


class Fairness(Base):
    commitment = text("The SHA-256 of the seed's bytes, in hex.")
    seed = text("In hex. Null until the game is over.", null=True)


class GameSummary(Setup):
    id = text("Whoever knows it may read the game.")
    version = integer("The `seq` of the last event, and the `ETag`.")
    status = choice(Status, "Where the game stands.")
    adjustable_clock = boolean("The host may start, change and stop the clock.")
    first_seat = first_seat()
    players = list_of(PlayerSummary, "In seat order. The numbers may have gaps.")
    winners = seat_numbers("The seats ranked first, once the game is finished.")
    fairness = nested(Fairness, "Null with physical dice.", null=True)
    rematch_id = text("The game that follows this one.", null=True)
    created_at = timestamp("In UTC.")
    updated_at = timestamp("The time of the last event.")
    turn = nested(TurnSummary, "Null unless the game is `playing`.", null=True)
    external_id = text("Only for the game's own app.", null=True, required=False)
    metadata = mapping(fields.String(), "Only for the game's own app.", required=False)


class Game(GameSummary):
    players = list_of(GamePlayer, "In seat order. The numbers may have gaps.")
    turn = nested(CurrentTurn, "Null unless the game is `playing`.", null=True)


class GameList(Base):
    games = list_of(GameSummary, "Newest first.")
    next_cursor = NEXT_CURSOR
