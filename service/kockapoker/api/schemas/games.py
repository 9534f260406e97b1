"""The request schemas for creating and changing a game."""

from kockapoker.api.schemas import fields
from kockapoker.api.schemas.ruleset_fields import RulesInput
from kockapoker.http.parsers.schemas import Body, BoundedList, Parsed
from kockapoker.play.players import ONE_ID_ONLY
from kockapoker.rules import options
from kockapoker.rules.game import BOTS, MAX_SEATS, PHYSICAL, PUBLIC, RANDOM, SERVER, UNLISTED
from kockapoker.rules.options import MAX_GRACE_SECONDS, MAX_TURN_SECONDS, MIN_FAIR_TURN_SECONDS
from kockapoker.rules.seating import SeatSpec
from kockapoker.rules.spelling import normalize, whole_number
from kockapoker.rules.text import InvalidValue, _

_SEAT_FIELDS = {
    "name": fields.name("A person's name."),
    "bot": fields.choice(BOTS, "A kind of bot."),
    "player_id": fields.player_id("A registered player's id."),
    "external_id": fields.external_id("An app's own id for a user."),
}
_SEAT = Body.from_dict({**_SEAT_FIELDS})()


def _seat_schema(title: str, *names: str) -> dict[str, object]:
    properties = {name: _SEAT_FIELDS[name].json_schema for name in names}
    return {"title": title, "type": "object", "properties": properties, "minProperties": 1}


# openapi-generator's Python client keeps only the fields of the first alternative, so that one has them
# all. Its TypeScript client merges the alternatives into one interface, so no field may be `required`.
_SEAT_OBJECTS = [
    _seat_schema("AnySeat", *_SEAT_FIELDS),
    _seat_schema("Person", "name"),
    _seat_schema("Bot", "bot"),
    _seat_schema("RegisteredPlayer", "player_id", "name"),
    _seat_schema("AppUser", "external_id", "name"),
]


def _read_seat(typed: object) -> SeatSpec:
    seat = _SEAT.load(typed if isinstance(typed, dict) else {"name": typed})
    if not seat or ("bot" in seat and len(seat) > 1):
        raise InvalidValue(_("Give a seat either a 'name' or a 'bot'. The server names the bots."))
    if "player_id" in seat and "external_id" in seat:
        raise InvalidValue(ONE_ID_ONLY)
    return SeatSpec(**seat)


def _read_first_seat(typed: object) -> int | str:
    if (number := whole_number(typed)) and 1 <= number <= MAX_SEATS:
        return number
    if isinstance(typed, str) and normalize(typed) == RANDOM:
        return RANDOM
    raise InvalidValue(_('Give a seat from 1 to {maximum}, or "random".', maximum=MAX_SEATS))


def _read_clock(typed: object) -> int:
    seconds = whole_number(typed)
    if seconds is None or not (seconds == 0 or MIN_FAIR_TURN_SECONDS <= seconds <= MAX_TURN_SECONDS):
        reason = _(
            "Give {minimum} to {maximum} seconds, or 0 to stop the clock.",
            minimum=MIN_FAIR_TURN_SECONDS,
            maximum=MAX_TURN_SECONDS,
        )
        raise InvalidValue(reason)
    return seconds


_FIRST_SEAT = Parsed(
    _read_first_seat,
    {
        "anyOf": [
            {"type": "integer", "minimum": 1, "maximum": MAX_SEATS},
            {"type": "string", "enum": [RANDOM]},
        ]
    },
    "The seat that plays first, or `random`. If it is empty, the next filled seat begins. The default is "
    "the lowest seat.",
)


_GRACE = "With a clock: the extra seconds for each seat's first turn, so that its player has time to arrive."


class GameChange(Body):
    turn_seconds = Parsed(
        _read_clock,
        {"type": "integer", "minimum": 0, "maximum": MAX_TURN_SECONDS},
        f"The seconds allowed for a turn, from {MIN_FAIR_TURN_SECONDS} up. 0 stops the clock.",
    )
    external_id = fields.text(0, 255, "With an app's key: the game's new `external_id`. `\"\"` clears it.")
    metadata = fields.metadata("With an app's key: all of the game's new `metadata`. `{}` clears it.")


class RematchInput(Body):
    first_seat = _FIRST_SEAT
    grace_seconds = fields.integer(0, MAX_GRACE_SECONDS, _GRACE, load_default=options.REMATCH_GRACE_SECONDS)


class NewGame(RulesInput):
    players = BoundedList(
        Parsed(
            _read_seat,
            {"oneOf": [fields.NAME_SCHEMA, {"anyOf": _SEAT_OBJECTS}]},
            "A guest's name, a `bot`, or a `player_id`: one of the app's players, or the token's owner. "
            "With an app's key, an `external_id` registers that user if necessary, and a name that is taken "
            "becomes `Anna (2)`. A player's `name` defaults to their own.",
        ),
        0,
        MAX_SEATS,
        "The seats, in playing order. The host token can move for all except registered players.",
        load_default=list,
    )
    open_seats = fields.integer(
        0, MAX_SEATS, "The number of seats that others can fill by joining.", load_default=0
    )
    dice_source = fields.choice(
        [SERVER, PHYSICAL],
        "With `physical`, the players throw real dice and the service keeps the score.",
        load_default=SERVER,
    )
    turn_seconds = fields.integer(
        1,
        MAX_TURN_SECONDS,
        "The seconds allowed for a turn, after which the server finishes it for the player. In a public game "
        f"it is at least {MIN_FAIR_TURN_SECONDS}, and defaults to a day.",
    )
    grace_seconds = fields.integer(0, MAX_GRACE_SECONDS, _GRACE, load_default=0)
    adjustable_clock = fields.boolean(
        "Whether the host may start, change and stop the clock. Not in a public game.", load_default=False
    )
    first_seat = _FIRST_SEAT
    visibility = fields.choice(
        [UNLISTED, PUBLIC],
        "A `public` game is listed, and can be joined without an invite code.",
        load_default=UNLISTED,
    )
    seed = fields.text(1, 100, "Makes a test game, whose dice follow from this text and can be forced.")
    rated = fields.boolean(
        "Whether the game counts for statistics and leaderboards. It does by default, and cannot with real "
        "dice, house rules or a `seed`. An app may rate a test game for its own players."
    )
    allow_rematch = fields.boolean("If false, only the host may ask for a rematch.", load_default=True)
    win_by_forfeit = fields.boolean(
        "Whether the game ends at once when one person is left, who otherwise may play on.",
        load_default=False,
    )
    seat_recovery = fields.boolean(
        "Whether anybody in the game may get a new token for a guest's seat. Not in a public game.",
        load_default=False,
    )
    token = fields.OWN_TOKEN
    external_id = fields.external_id(
        "With an app's key: the app's own id for the game, such as a chat channel's id."
    )
    metadata = fields.metadata(
        "With an app's key: up to 20 strings of the app's own, with keys of up to 40 characters."
    )
