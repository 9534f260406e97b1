"""What rolling and keeping dice does to an expectation.

Nothing here multiplies matrices: BLAS would set threads spinning in every worker.
"""

from collections import Counter
from itertools import combinations, combinations_with_replacement
from math import factorial, prod

import numpy as np
from numpy.typing import NDArray

from kockapoker.rules.dice import DICE, FACES, Dice
from kockapoker.rules.scoring import SORTED_ROLLS

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

_BY_SIZE = [tuple(combinations_with_replacement(FACES, size)) for size in range(DICE)] + [SORTED_ROLLS]
_PLACE = {faces: place for same_size in _BY_SIZE for place, faces in enumerate(same_size)}

ROLL_INDEX = {dice: place for place, dice in enumerate(SORTED_ROLLS)}
KEEPS = tuple(faces for same_size in _BY_SIZE[:DICE] for faces in same_size)  # keeping all five is no move
_KEEP_INDEX = {faces: place for place, faces in enumerate(KEEPS)}


def _chance_of(faces: Dice) -> float:
    orders = factorial(len(faces)) // prod(map(factorial, Counter(faces).values()))
    return orders / int(len(FACES) ** len(faces))


def _keeps_of(dice: Dice) -> Indexes:
    return np.array(sorted({_KEEP_INDEX[kept] for size in range(DICE) for kept in combinations(dice, size)}))


def _starts(lengths: list[int]) -> Indexes:
    return np.cumsum([0, *lengths[:-1]])


# For each roll, the places in KEEPS of what may be kept of it: fewest dice first, then lowest faces.
KEEPS_OF = tuple(map(_keeps_of, SORTED_ROLLS))
_CHANCES = [[_chance_of(faces) for faces in same_size] for same_size in _BY_SIZE]
FIRST_ROLL = np.array(_CHANCES[DICE])


# One position: every pair of a keep and a roll that holds it, in a few long runs.

_OUTCOMES = np.array([_PLACE[tuple(sorted(k + new))] for k in KEEPS for new in _BY_SIZE[DICE - len(k)]])
_OUTCOME_CHANCES = np.array([chance for kept in KEEPS for chance in _CHANCES[DICE - len(kept)]])
_OUTCOME_STARTS = _starts([len(_BY_SIZE[DICE - len(kept)]) for kept in KEEPS])
_CHOICES = np.concatenate(KEEPS_OF)
_CHOICE_STARTS = _starts([len(keeps) for keeps in KEEPS_OF])

# By keep and roll: the chance that the one leads to the other.
FALLS = np.zeros((len(KEEPS), len(SORTED_ROLLS)))
_OUTCOME_KEEPS = np.repeat(range(len(KEEPS)), np.diff([*_OUTCOME_STARTS, len(_OUTCOMES)]))
FALLS[_OUTCOME_KEEPS, _OUTCOMES] = _OUTCOME_CHANCES


def worth_of_keeps(rolls: Floats) -> Floats:
    """From the worth of each roll, that of keeping each of KEEPS and rolling the rest."""
    return np.add.reduceat(rolls.take(_OUTCOMES) * _OUTCOME_CHANCES, _OUTCOME_STARTS)


def best_keeps(keeps: Floats) -> Floats:
    """From the worth of each of KEEPS, that of the best one for each roll."""
    return np.maximum.reduceat(keeps.take(_CHOICES), _CHOICE_STARTS)


# Many positions side by side, a column each: one die at a time, which is far less arithmetic.

_WITH_ONE_MORE = [
    np.array([[_PLACE[tuple(sorted((*faces, face)))] for faces in same_size] for face in FACES])
    for same_size in _BY_SIZE[:DICE]
]
_WITH_ONE_LESS = [
    np.array([[_PLACE[faces[:die] + faces[die + 1 :]] for faces in _BY_SIZE[size]] for die in range(size)])
    for size in range(1, DICE + 1)
]


def allow_a_reroll(rolls: Floats) -> None:
    """Raises the worth of each roll, in place, to what it is with one more reroll in hand."""
    by_size = [rolls]
    for places in reversed(_WITH_ONE_MORE):
        mean = by_size[0].take(places[0], axis=0)
        for row in places[1:]:
            mean += by_size[0].take(row, axis=0)
        mean *= 1 / len(FACES)
        by_size.insert(0, mean)
    for fewer, best, places in zip(by_size, by_size[1:], _WITH_ONE_LESS, strict=False):
        for row in places:
            np.maximum(best, fewer.take(row, axis=0), out=best)


def before_rolling(rolls: Floats) -> Floats:
    """From the worth of each roll, that of rolling all five dice."""
    mean: Floats = np.einsum("t,tp->p", FIRST_ROLL, rolls)
    return mean
