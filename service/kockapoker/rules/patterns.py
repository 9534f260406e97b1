"""A category of a rule set: which dice fit it, and what they score."""

from dataclasses import dataclass

from kockapoker.rules.categories import GROUP_SIZES, UPPER
from kockapoker.rules.dice import DICE, Dice


@dataclass(frozen=True)
class Category:
    """Every method takes sorted dice."""

    id: str
    label: str
    aliases: tuple[str, ...] = ()
    fixed_points: int | None = None  # If this is None, the category scores the sum of the dice that count.
    counts_all: bool = False  # If true, all five dice count once they fit.
    plus: int = 0
    runs: tuple[Dice, ...] = ()  # A straight's runs are ordered from the highest to the lowest.
    same_face: bool = False
    triple_label: str = ""  # The label of three_of_a_kind, by which a full house is described

    def matched(self, dice: Dice) -> Dice:
        """Return the dice that make the pattern, which is none if they don't fit."""
        if self.id in UPPER:
            face = UPPER.index(self.id) + 1
            return (face,) * dice.count(face)
        if self.id in GROUP_SIZES:
            return _of_a_kind(dice, GROUP_SIZES[self.id])
        if self.runs:
            return next((run for run in self.runs if set(run) <= set(dice)), ())
        if self.id == "two_pairs":
            return _two_pairs(dice) or (_of_a_kind(dice, 4) if self.same_face else ())
        if self.id == "full_house":
            groups = sorted(map(dice.count, set(dice)))
            return dice if groups == [2, 3] or (self.same_face and groups == [DICE]) else ()
        return dice

    def counted(self, dice: Dice, as_joker: bool = False) -> Dice:
        """Return the dice that count for points. A joker that doesn't fit counts with all five."""
        matched = self.matched(dice)
        return dice if (self.counts_all if matched else as_joker) else matched

    def points(self, dice: Dice, as_joker: bool = False) -> int:
        counted = self.counted(dice, as_joker)
        return (self.fixed_points or sum(counted)) + self.plus if counted else 0


def _faces_with(dice: Dice, at_least: int) -> list[int]:
    """Return the faces that occur at least this many times, highest first."""
    return sorted({face for face in dice if dice.count(face) >= at_least}, reverse=True)


def _of_a_kind(dice: Dice, size: int) -> Dice:
    return tuple(_faces_with(dice, size)[:1]) * size


def _two_pairs(dice: Dice) -> Dice:
    faces = _faces_with(dice, 2)
    return tuple(sorted(faces * 2)) if len(faces) == 2 else ()
