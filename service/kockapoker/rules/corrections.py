"""Fixing a mistake in a game with real dice, by undoing the latest turn or correcting any turn."""

from collections.abc import Sequence
from dataclasses import replace

from kockapoker.rules import entries, sheet
from kockapoker.rules.entries import Entry
from kockapoker.rules.errors import ApiError, Code, errors_in
from kockapoker.rules.event_types import Corrected, Undone
from kockapoker.rules.events import Change
from kockapoker.rules.game import PHYSICAL, Game, Seat
from kockapoker.rules.rulesets import RuleSet, label_list, read_category
from kockapoker.rules.sheet import Sheet
from kockapoker.rules.text import _
from kockapoker.rules.turns import TurnRecord, turn_of


def undo(change: Change, number: int, turns: Sequence[TurnRecord]) -> Change:
    game = change.game
    game.check_playing_or_finished()
    if game.setup.dice_source != PHYSICAL:
        raise ApiError(
            Code.CANNOT_UNDO,
            _("Only a game with real dice can take a turn back. This turn cannot be changed."),
        )
    if game.forfeited:
        raise ApiError(
            Code.CANNOT_UNDO, _("This game was won by forfeit, so it cannot go on. Start a new one.")
        )
    latest = next((turn for turn in reversed(turns) if turn.category), None)
    if not (latest and latest.category):
        raise ApiError(Code.CANNOT_UNDO, _("No turn is written, so there is nothing to take back."))
    if latest.number != number:
        detail = _("Only the latest written turn can be taken back: turn {turn}.", turn=latest.number)
        raise ApiError(Code.CANNOT_UNDO, detail)
    seat = _unerased_seat(game, latest.seat)
    if seat.resigned:
        raise ApiError(Code.CANNOT_UNDO, _("That player has resigned. Correct their turn instead."))
    before = {category: value for category, value in seat.sheet.items() if category != latest.category}
    joker_points = seat.joker_points - sheet.joker_bonus(game.rules, before, latest.dice)
    bonuses = sheet.bonuses(game.rules, before, joker_points)
    undone = Undone(type="undone", turn=number, seat=seat.number, category=latest.category, bonuses=bonuses)
    return change.then(undone)


def correct(change: Change, number: int, entry: Entry, turns: Sequence[TurnRecord]) -> Change:
    """Replace a written turn's entry.

    Later turns keep their dice and categories, but are scored again, because a joker depends on earlier
    turns.
    """
    game, rules = change.game, change.game.rules
    game.check_playing_or_finished()
    game.check_real_dice()
    mistaken = turn_of(turns, number)
    if not mistaken.category:
        raise ApiError(
            Code.CANNOT_UNDO, _("Turn {turn} is not written, so there is nothing to correct.", turn=number)
        )
    seat = _unerased_seat(game, mistaken.seat)
    free = [each for each in rules.category_ids if each not in seat.sheet or each == mistaken.category]
    with errors_in("category"):
        category = read_category(rules, entry.category, [mistaken.category] if rules.in_order else free)
    if rules.in_order and category != mistaken.category:
        box = label_list(rules, [mistaken.category], shows_ids=False)
        detail = _("The boxes are filled from top to bottom. This turn must go into: {boxes}.", boxes=box)
        raise ApiError(Code.BOX_NOT_ALLOWED, detail)
    own = [turn for turn in turns if turn.seat == seat.number and turn.category]
    if category not in free:
        detail = _(
            "In round {round}, {name} filled the {box} box. Choose one of: {boxes}.",
            round=next(turn.round for turn in own if turn.category == category),
            name=seat.name,
            box=label_list(rules, [category], shows_ids=False),
            boxes=label_list(rules, free, shows_ids=False),
        )
        raise ApiError(Code.BOX_FILLED, detail)
    corrected_turns = [
        replace(turn, dice=entry.dice, category=category, points=entry.points) if turn is mistaken else turn
        for turn in own
    ]
    score_sheet, joker_points = _rescore(rules, seat.name, corrected_turns)
    entries.check_points(rules, entry._replace(category=category), score_sheet[category])
    seats = tuple(
        replace(seat, sheet=score_sheet, joker_points=joker_points) if s is seat else s for s in game.seats
    )
    corrected = Corrected(
        type="corrected",
        turn=number,
        seat=seat.number,
        dice=entry.dice,
        category=category,
        points=score_sheet[category],
        sheet=dict(score_sheet),
        bonuses=sheet.bonuses(rules, score_sheet, joker_points),
        winners=replace(game, seats=seats).winners(),
        previous={
            "dice": mistaken.dice,
            "category": mistaken.category,
            "points": seat.sheet[mistaken.category],
        },
    )
    return change.then(corrected)


def _rescore(rules: RuleSet, name: str, turns: Sequence[TurnRecord]) -> tuple[Sheet, int]:
    score_sheet: dict[str, int] = {}
    joker_points = 0
    for turn in turns:
        assert turn.category
        offered = entries.options(rules, score_sheet, Entry(turn.category, turn.dice, turn.points))
        if turn.category not in offered:
            detail = _(
                "In round {round}, {name} wrote {box}. Those dice would now be a joker, which must go into: "
                "{boxes}.",
                round=turn.round,
                name=name,
                box=label_list(rules, [turn.category], shows_ids=False),
                boxes=label_list(rules, offered, shows_ids=False),
            )
            raise ApiError(Code.BOX_NOT_ALLOWED, detail)
        joker_points += sheet.joker_bonus(rules, score_sheet, turn.dice)
        score_sheet[turn.category] = offered[turn.category]
    return score_sheet, joker_points


def _unerased_seat(game: Game, number: int) -> Seat:
    seat = game.seat(number)
    if seat.erased:
        raise ApiError(Code.CANNOT_UNDO, _("That player has left the game, so their turn cannot be changed."))
    return seat
