"""Response schemas, for documentation only. Serializers build the responses, and tests compare the two."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from marshmallow import EXCLUDE, Schema, fields, validate

from kockapoker.http.errors import PROBLEM_TYPES
from kockapoker.rules.game import BOTS, PHYSICAL, PUBLIC, RANDOM, SERVER, UNLISTED, Status
from kockapoker.ruleset_files import SHIPPED

Field = fields.Field[Any]


class Base(Schema):
    class Meta:
        unknown = EXCLUDE  # Otherwise the document would forbid fields that later releases add.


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
    # Client generators make three types from an enum that contains null, but only one from this form.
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
        fields.Raw,
        description="The first seat as it was requested, or null for the lowest seat.",
        anyOf=kinds,
        **options,
    )


points = partial(mapping, fields.Integer())
seat_numbers = partial(list_of, fields.Integer())

# These fields appear in several schemas. marshmallow copies a field for each one.
_HELD = "Which dice were kept. All are false on a first throw, and with physical dice."
HOLD = list_of(fields.Boolean(), _HELD, minItems=5, maxItems=5)
SHEET = mapping(
    fields.Integer(allow_none=True), "The points of each box in sheet order, with null for an empty box."
)
BONUSES = mapping(fields.Integer(), "The points earned from each bonus of the rule set.")
RESIGNED = boolean("Whether the seat resigned. A resigned seat is skipped, and cannot win.")
OPTION_BONUSES = points(
    "The bonus points that an entry of `options` would earn as well, for those that earn any."
)
JOKER = boolean("Whether the dice are a joker, which may restrict `options`.")
SEAT_EXTERNAL_ID = text(
    "The app's own id for this player, or null for anybody else. Only that app sees it.",
    null=True,
    required=False,
)
NEXT_CURSOR = text("Send this as `cursor` to get the next page. It is null on the last page.", null=True)


class Problem(Base):
    type = text("A URN for the code.")
    title = text("A short summary of the kind of error.")
    status = integer("The HTTP status.")
    detail = text("What went wrong, and what to do instead.")
    code = choice(PROBLEM_TYPES, "The error's code, for programs. It is the same in every language.")
    errors = mapping(
        fields.List(fields.String()), "With `invalid_input`: the errors of each field.", required=False
    )
    line = integer("With `malformed_json`: the line of the error.", required=False)
    column = integer("With `malformed_json`: the column of the error.", required=False)


class HouseRules(Base):
    rolls_per_turn = integer("The number of throws in a turn.")
    four_as_two_pairs = boolean("Whether four equal dice also count as two pairs.")
    five_as_full_house = boolean("Whether five equal dice also count as a full house.")


class Rules(Base):
    ruleset = choice(SHIPPED, "The rule set.")
    house_rules = nested(HouseRules, "The house rules, or null if the rule set takes none.", null=True)


class Setup(Rules):
    dice_source = choice(
        [SERVER, PHYSICAL], "Whether the server throws the dice, or the players throw physical ones."
    )
    turn_seconds = integer("The seconds allowed for a turn, or null without a clock.", null=True)
    visibility = choice([UNLISTED, PUBLIC], "Public games are listed, and need no invite code.")
    open_seats = integer("The number of seats that are still free.")


class Seat(Base):
    seat = integer("The seat's number, from 1. It never changes.")
    name = text("The player's name.")
    player_id = text("The id of the registered player in this seat, or null.", null=True)
    bot = choice(BOTS, "The kind of bot, or null for a person.", null=True)


class Standing(Base):
    bonuses = BONUSES
    total = integer("The sum of the boxes and the bonuses.")
    rank = integer("The rank by total. Equal totals share a rank, and a resigned seat has none.", null=True)


class PlayerSummary(Seat, Standing):
    resigned = RESIGNED
    external_id = SEAT_EXTERNAL_ID


class GamePlayer(PlayerSummary):
    sheet = SHEET


class _TurnPosition(Base):
    number = integer("The turn's number, counted from 1 across all seats.")
    round = integer("The round, counted from 1.")
    seat = integer("The seat whose turn it is.")


_DEADLINE = timestamp(
    "When the server will finish the turn for the player, or null without a clock.", null=True
)


class TurnSummary(_TurnPosition):
    deadline = _DEADLINE


class CurrentTurn(_TurnPosition):
    dice = dice("The dice on the table, or null before the first throw.", null=True)
    rolls_left = integer("The number of throws left in this turn.")
    options = points("Every box that may be written now, with its points.")
    option_bonuses = OPTION_BONUSES
    joker = JOKER
    deadline = _DEADLINE


class Fairness(Base):
    commitment = text("The SHA-256 of the seed's bytes, in hex.")
    seed = text("The seed in hex. It is null until the game is over.", null=True)


class GameSummary(Setup):
    id = text("The game's id. Anyone who knows it can read the game.")
    version = integer("The `seq` of the last event, which is also the `ETag`.")
    status = choice(Status, "The game's status.")
    adjustable_clock = boolean("Whether the host may start, change and stop the clock.")
    first_seat = first_seat()
    test = boolean("Whether this is a test game, whose dice are predictable.")
    rated = boolean("Whether the game counts for statistics and leaderboards.")
    allow_rematch = boolean("If false, only the host may ask for a rematch.")
    win_by_forfeit = boolean("Whether the game ends at once when one person is left.")
    seat_recovery = boolean("Whether anybody in the game may get a new token for a guest's seat.")
    forfeited = boolean("Whether the game ended early, and its last person won.")
    wait_until = timestamp("When the first of the waits for a match is over.", null=True)
    rematch_of = text("The id of the game that this is a rematch of.", null=True)
    players = list_of(PlayerSummary, "The players in seat order. Seat numbers may have gaps.")
    winners = seat_numbers("The seats ranked first, once the game is finished.")
    fairness = nested(Fairness, "The proof of fair dice, or null with physical dice.", null=True)
    rematch_id = text("The id of this game's rematch, if there is one.", null=True)
    created_at = timestamp("When the game was created, in UTC.")
    updated_at = timestamp("The time of the last event.")
    turn = nested(TurnSummary, "The current turn, or null unless the game is `playing`.", null=True)
    external_id = text("The app's own id for the game. Only that app sees it.", null=True, required=False)
    metadata = mapping(
        fields.String(), "The app's own data for the game. Only that app sees it.", required=False
    )


class LastTurn(Base):
    number = integer("The turn's number.")
    seat = integer("The seat that played it.")
    dice = dice("The dice, or null if only points were written.", null=True)
    category = text("The box.")
    points = integer("The points.")
    timed_out = boolean("Whether the clock finished this turn.")


class Game(GameSummary):
    last_turn = nested(
        LastTurn, "The latest written turn. It is null before the first, and may be after an undo.", null=True
    )
    players = list_of(GamePlayer, "The players in seat order. Seat numbers may have gaps.")
    turn = nested(CurrentTurn, "The current turn, or null unless the game is `playing`.", null=True)


class GameList(Base):
    games = list_of(GameSummary, "The games, newest first.")
    next_cursor = NEXT_CURSOR
