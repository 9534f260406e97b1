"""Dice patterns.

A pattern takes sorted dice and returns those that count, which is none if it doesn't match.
"""

from collections.abc import Callable

from kockapoker.rules.dice import Dice

Pattern = Callable[[Dice], Dice]


def _faces_with(dice: Dice, at_least: int) -> list[int]:
    """Return the faces that occur at least this many times, highest first."""
    return sorted({face for face in dice if dice.count(face) >= at_least}, reverse=True)


def showing(face: int) -> Pattern:
    return lambda dice: (face,) * dice.count(face)


def of_a_kind(size: int) -> Pattern:
    return lambda dice: tuple(_faces_with(dice, size)[:1]) * size


def run(*runs: Dice) -> Pattern:
    return lambda dice: next((faces for faces in runs if set(faces) <= set(dice)), ())


def all_dice_if(pattern: Pattern) -> Pattern:
    return lambda dice: dice if pattern(dice) else ()


def either(first: Pattern, second: Pattern) -> Pattern:
    return lambda dice: first(dice) or second(dice)


def two_pairs(dice: Dice) -> Dice:
    faces = _faces_with(dice, 2)
    return tuple(sorted(faces * 2)) if len(faces) == 2 else ()


def full_house(dice: Dice) -> Dice:
    return dice if sorted(map(dice.count, set(dice))) == [2, 3] else ()


def anything(dice: Dice) -> Dice:
    return dice
