"""The moves of a turn. Each returns a new `Change` or raises an `ApiError`."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace

from kockapoker.rules import endings, entries, fair, sheet
from kockapoker.rules.dice import HOLD_NONE, Dice, Hold, format_dice
from kockapoker.rules.entries import Entry
from kockapoker.rules.errors import ApiError, Code, InvalidInput, errors_in
from kockapoker.rules.event_types import Rolled, Scored, TimedOut
from kockapoker.rules.events import Change
from kockapoker.rules.game import PHYSICAL, Game, Turn, WrittenTurn
from kockapoker.rules.rulesets import label_list, read_category
from kockapoker.rules.text import _

TIMEOUTS_TO_RESIGN = 3


@dataclass(frozen=True)
class RollSpec:
    """The arguments of a roll."""

    keep: Dice | None = None
    hold: Hold | None = None
    salt: str = ""
    dice: Dice | None = None

    def __post_init__(self) -> None:
        if self.keep is not None and self.hold is not None:
            raise InvalidInput("hold", _("Give either 'keep' or 'hold', not both."))


def roll(change: Change, seats: Collection[int], spec: RollSpec) -> Change:
    """Roll the dice in the current turn. `seats` are the seats that the caller may move for."""
    game = change.game
    turn = _own_turn(game, seats)
    if turn.rolls >= game.rules.rolls_per_turn:
        raise ApiError(Code.NO_ROLLS_LEFT, _("This turn has no throw left. Write the dice into a box."))
    if game.seed is None:  # A game with real dice has no seed.
        dice, hold = _real_dice(spec), HOLD_NONE
    else:
        if not game.setup.test:
            _check_no_dice(spec.dice)
        hold = _hold(turn.dice, spec)
        dice = spec.dice or fair.roll(game.seed, turn.number, turn.rolls + 1, spec.salt, turn.dice, hold)
    rolled = Rolled(type="rolled", turn=turn.number, seat=turn.seat, dice=dice, hold=hold, salt=spec.salt)
    if game.setup.test and spec.dice:
        _check_held_dice_stay(turn.dice, hold, spec.dice)
        rolled["forced"] = True
    return change.then(rolled)


def score(
    change: Change, seats: Collection[int], category: str, dice: Dice | None = None, points: int | None = None
) -> Change:
    """Score the current turn. With real dice, `dice` replaces the current dice without using a roll."""
    game, rules = change.game, change.game.rules
    if category not in rules.category_ids:
        with errors_in("category"):
            category = read_category(rules, category, game.open_categories())
    turn = _own_turn(game, seats)
    if game.setup.dice_source != PHYSICAL:
        _check_no_dice(dice)
        if points is not None:
            game.check_real_dice()
    entry = Entry(category, dice or turn.dice, points)
    if entry.dice is None and points is None:
        if game.setup.dice_source == PHYSICAL:
            detail = _("No dice are on the table. Send the five faces in 'dice', or the box's 'points'.")
            raise ApiError(Code.NOT_ROLLED, detail)
        raise ApiError(Code.NOT_ROLLED, _("No dice are on the table. Throw first, then write."))
    seat = game.seat(turn.seat)
    paid = _points(game, seat.sheet, entry)
    entries.check_points(rules, entry, paid)
    joker_points = seat.joker_points + sheet.joker_bonus(rules, seat.sheet, entry.dice)
    scored = Scored(
        type="scored",
        turn=turn.number,
        seat=turn.seat,
        dice=entry.dice,
        category=category,
        points=paid,
        bonuses=sheet.bonuses(rules, {**seat.sheet, category: paid}, joker_points),
    )
    return endings.finish_if_done(change.then(scored))


def check_not_repeated(game: Game, seats: Collection[int], written: WrittenTurn | None) -> None:
    """Refuse an entry that repeats the turn before, if one caller writes for both seats."""
    last = game.last_turn
    if not (last and written and last.seat in seats):
        return
    # The first of two equal requests with only points may have taken its dice from the table.
    is_alike = last.dice == written.dice if written.dice else last.points == written.points
    if is_alike and last.category == written.category:
        detail = _(
            "The turn before had the same entry, so this may be a request that was sent twice. If it is "
            "meant for the next player, add 'seat' with the value {seat}.",
            seat=written.seat,
        )
        raise ApiError(Code.REPEATED_MOVE, detail)


def time_out(change: Change) -> Change:
    """Act for a player whose time has run out: decline their rematch, or else finish their turn."""
    number = change.game.current_turn().seat
    if not endings.would_decline(change.game, number):
        change = finish_overdue_turn(change)
        if not has_too_many_timeouts(change.game, number):
            return change
    return endings.resign(change, number, "timed_out")


def finish_overdue_turn(change: Change) -> Change:
    turn = change.game.current_turn()
    change = change.then(TimedOut(type="timed_out", turn=turn.number, seat=turn.seat))
    if turn.dice is None:
        change = roll(change, [turn.seat], RollSpec())
    return score(change, [turn.seat], sheet.highest_scoring(change.game.options()))


def has_too_many_timeouts(game: Game, number: int) -> bool:
    seat = game.seat(number)
    return seat.timeouts >= TIMEOUTS_TO_RESIGN and not game.is_full(seat)


def preview_dice(game: Game, dice: Dice | None, rolls_left: int | None = None) -> Game:
    """Return the game as it would be if real dice showed these faces. The result must not be saved."""
    if dice is None and rolls_left is None:
        return game
    turn, maximum = game.current_turn(), game.rules.rolls_per_turn
    game.check_real_dice()
    if dice is None:
        raise InvalidInput(
            "rolls_left", _("This can only be used together with 'dice'. Send 'dice' too, or leave this out.")
        )
    if rolls_left is not None and rolls_left >= maximum:
        reason = _("Give a whole number from {minimum} to {maximum}.", minimum=0, maximum=maximum - 1)
        raise InvalidInput("rolls_left", reason)
    rolls = max(turn.rolls, 1) if rolls_left is None else maximum - rolls_left
    return replace(game, turn=replace(turn, dice=dice, rolls=rolls))


def _own_turn(game: Game, seats: Collection[int]) -> Turn:
    turn = game.current_turn()
    if turn.seat not in seats:
        detail = _("It is seat {seat}'s turn. Wait for your turn, or use that seat's token.", seat=turn.seat)
        raise ApiError(Code.NOT_YOUR_TURN, detail)
    return turn


def _check_no_dice(dice: Dice | None) -> None:
    if dice is not None:
        raise ApiError(
            Code.WRONG_DICE_SOURCE, _("The server throws the dice in this game. Leave out the dice field.")
        )


def _check_held_dice_stay(current: Dice | None, hold: Hold, forced: Dice) -> None:
    if current and any(held and old != new for held, old, new in zip(hold, current, forced, strict=True)):
        pattern = " ".join(str(face) if held else "_" for face, held in zip(current, hold, strict=True))
        reason = _("The kept dice must stay in their positions. Give dice that match {dice}.", dice=pattern)
        raise InvalidInput("dice", reason)


def _real_dice(spec: RollSpec) -> Dice:
    if spec.dice is None or spec != RollSpec(dice=spec.dice):
        raise ApiError(
            Code.WRONG_DICE_SOURCE,
            _("This game uses real dice. Send the five faces on the table in 'dice', and nothing else."),
        )
    return spec.dice


def _hold(current: Dice | None, spec: RollSpec) -> Hold:
    if current is None:
        if spec.keep or any(spec.hold or ()):
            raise ApiError(Code.NOT_ROLLED, _("There is nothing to keep yet. Throw all five dice first."))
        return HOLD_NONE
    hold = spec.hold if spec.keep is None else _hold_for_faces(current, spec.keep)
    if hold is None:
        detail = _(
            "The dice show {dice}. To reroll, say which dice stay in 'keep' or 'hold'. Keeping [] rerolls "
            "all five.",
            dice=format_dice(current),
        )
        raise ApiError(Code.KEEP_REQUIRED, detail)
    if all(hold):
        raise ApiError(
            Code.NOTHING_TO_ROLL, _("All five dice are kept. Keep fewer, or write them into a box.")
        )
    return hold


def _hold_for_faces(current: Dice, keep: Dice) -> Hold:
    """Convert the faces to keep into positions to hold. Among equal faces, the leftmost are held."""
    wanted = Counter(keep)
    hold = []
    for face in current:
        hold.append(wanted[face] > 0)
        wanted[face] -= 1
    if sum(hold) < len(keep):
        detail = _(
            "The dice show {dice}, so {keep} cannot be kept. Keep only dice that are on the table.",
            dice=format_dice(current),
            keep=format_dice(keep),
        )
        raise ApiError(Code.DICE_NOT_ON_TABLE, detail)
    return tuple(hold)


def _points(game: Game, score_sheet: sheet.Sheet, entry: Entry) -> int:
    offered, category = entries.options(game.rules, score_sheet, entry), entry.category
    if category in offered:
        return offered[category]
    listed = label_list(game.rules, offered)
    if category in score_sheet:
        detail = _(
            "The {box} box is filled. Choose one of: {boxes}.",
            box=label_list(game.rules, [category]),
            boxes=listed,
        )
        raise ApiError(Code.BOX_FILLED, detail)
    if game.rules.in_order:
        detail = _("The boxes are filled from top to bottom. This turn must go into: {boxes}.", boxes=listed)
        raise ApiError(Code.BOX_NOT_ALLOWED, detail)
    raise ApiError(Code.BOX_NOT_ALLOWED, _("These dice are a joker. It must go into: {boxes}.", boxes=listed))
