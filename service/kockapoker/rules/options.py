"""A game's options: their defaults, which ones go together, and what a rematch inherits."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.game import PHYSICAL, PUBLIC, SETUP_OPTIONS, Game, Setup
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.text import _

MAX_TURN_SECONDS = 604_800
MIN_FAIR_TURN_SECONDS = 10  # With less, a host could take a guest's turn away.
PUBLIC_TURN_SECONDS = 86_400
MAX_GRACE_SECONDS = 3600
REMATCH_GRACE_SECONDS = 120


def new_setup(rules: RuleSet, requested: Mapping[str, Any], may_rate_tests: bool = False) -> Setup:
    """Validate the options among a request's fields, and fill in the defaults."""
    given = {name: requested[name] for name in SETUP_OPTIONS if name in requested}
    setup = Setup(rules, **given, test="seed" in requested)
    _check_dice_source(setup)
    if setup.is_among_strangers:
        _check_fair_clock(setup)
    if setup.seat_recovery and setup.visibility == PUBLIC:
        reason = _("In a public game, strangers could take each other's seats. Leave this out.")
        raise InvalidInput("seat_recovery", reason)
    if setup.rated and not (setup.is_standard and (may_rate_tests or not setup.test)):
        reason = _("A game with real dice, house rules or a seed cannot be rated. Leave this out.")
        raise InvalidInput("rated", reason)
    return _with_fair_clock(replace(setup, rated=given.get("rated", setup.is_standard and not setup.test)))


def rematch_setup(game: Game, first_seat: int | str | None, grace_seconds: int) -> Setup:
    setup = replace(game.setup, first_seat=first_seat, grace_seconds=grace_seconds, rematch_of=game.id)
    return _with_fair_clock(replace(setup, clock_waits=False))


def _with_fair_clock(setup: Setup) -> Setup:
    """Give a game among strangers a fixed clock, so that it always ends."""
    if not setup.is_among_strangers:
        return setup
    seconds = max(setup.turn_seconds or PUBLIC_TURN_SECONDS, MIN_FAIR_TURN_SECONDS)
    return replace(setup, turn_seconds=seconds, adjustable_clock=False)


def _check_fair_clock(setup: Setup) -> None:
    if setup.adjustable_clock:
        reason = _("A public game's clock cannot be changed. Leave this out, or make the game unlisted.")
        raise InvalidInput("adjustable_clock", reason)
    if setup.turn_seconds and setup.turn_seconds < MIN_FAIR_TURN_SECONDS:
        reason = _("In a public game, give at least {minimum} seconds.", minimum=MIN_FAIR_TURN_SECONDS)
        raise InvalidInput("turn_seconds", reason)


def _check_dice_source(setup: Setup) -> None:
    for name in ("turn_seconds", "adjustable_clock", "grace_seconds"):
        if getattr(setup, name) and setup.dice_source == PHYSICAL:
            raise InvalidInput(name, _("A game with real dice has no clock. Leave it out."))
    if setup.test and setup.dice_source == PHYSICAL:
        raise InvalidInput("seed", _("A game with real dice has no seed. Leave it out."))
    if setup.test and setup.visibility == PUBLIC:
        raise InvalidInput("seed", _("A test game cannot be public. Leave out the seed or the visibility."))
