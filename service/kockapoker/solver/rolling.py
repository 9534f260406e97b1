"""Expected values of rolling and keeping dice.

This module avoids matrix multiplication, because BLAS would start busy-waiting threads in every worker.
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
_INDEX_IN_SIZE = {faces: index for same_size in _BY_SIZE for index, faces in enumerate(same_size)}

ROLL_INDEX = {dice: index for index, dice in enumerate(SORTED_ROLLS)}
# Keeping all five is not a move.
KEEPS = tuple(faces for same_size in _BY_SIZE[:DICE] for faces in same_size)
_KEEP_INDEX = {faces: index for index, faces in enumerate(KEEPS)}


def _chance_of(faces: Dice) -> float:
    orders = factorial(len(faces)) // prod(map(factorial, Counter(faces).values()))
    return orders / int(len(FACES) ** len(faces))


def _keeps_of(dice: Dice) -> Indexes:
    return np.array(sorted({_KEEP_INDEX[kept] for size in range(DICE) for kept in combinations(dice, size)}))


def _starts(lengths: list[int]) -> Indexes:
    return np.cumsum([0, *lengths[:-1]])


# For each roll, these are the indexes in KEEPS of its subsets: fewest dice first, then lowest faces.
KEEPS_OF = tuple(map(_keeps_of, SORTED_ROLLS))
_CHANCES = [[_chance_of(faces) for faces in same_size] for same_size in _BY_SIZE]
FIRST_ROLL = np.array(_CHANCES[DICE])


# These arrays serve a single position. They list every keep with each roll that it can lead to.

_OUTCOMES = np.array(
    [_INDEX_IN_SIZE[tuple(sorted(k + new))] for k in KEEPS for new in _BY_SIZE[DICE - len(k)]]
)
_OUTCOME_CHANCES = np.array([chance for kept in KEEPS for chance in _CHANCES[DICE - len(kept)]])
_OUTCOME_STARTS = _starts([len(_BY_SIZE[DICE - len(kept)]) for kept in KEEPS])
_CHOICES = np.concatenate(KEEPS_OF)
_CHOICE_STARTS = _starts([len(keeps) for keeps in KEEPS_OF])

# This is the probability that each keep leads to each roll.
TRANSITIONS = np.zeros((len(KEEPS), len(SORTED_ROLLS)))
_OUTCOME_KEEPS = np.repeat(range(len(KEEPS)), np.diff([*_OUTCOME_STARTS, len(_OUTCOMES)]))
TRANSITIONS[_OUTCOME_KEEPS, _OUTCOMES] = _OUTCOME_CHANCES


def keep_values(rolls: Floats) -> Floats:
    """Return the expected value of each of KEEPS, given the value of each roll."""
    return np.add.reduceat(rolls.take(_OUTCOMES) * _OUTCOME_CHANCES, _OUTCOME_STARTS)


def best_keeps(keeps: Floats) -> Floats:
    """Return the value of each roll's best keep, given the value of each of KEEPS."""
    return np.maximum.reduceat(keeps.take(_CHOICES), _CHOICE_STARTS)


# These arrays serve many positions at once, one in each column. Adding or removing one die at a time needs
# far less arithmetic.

_WITH_ONE_MORE = [
    np.array([[_INDEX_IN_SIZE[tuple(sorted((*faces, face)))] for faces in same_size] for face in FACES])
    for same_size in _BY_SIZE[:DICE]
]
_WITH_ONE_LESS = [
    np.array(
        [[_INDEX_IN_SIZE[faces[:die] + faces[die + 1 :]] for faces in _BY_SIZE[size]] for die in range(size)]
    )
    for size in range(1, DICE + 1)
]


def allow_a_reroll(rolls: Floats) -> None:
    """Update the value of each roll in place, to its value with one more reroll available."""
    by_size = [rolls]
    for indexes in reversed(_WITH_ONE_MORE):
        mean = by_size[0].take(indexes[0], axis=0)
        for row in indexes[1:]:
            mean += by_size[0].take(row, axis=0)
        mean *= 1 / len(FACES)
        by_size.insert(0, mean)
    for fewer, best, indexes in zip(by_size, by_size[1:], _WITH_ONE_LESS, strict=False):
        for row in indexes:
            np.maximum(best, fewer.take(row, axis=0), out=best)


def before_rolling(rolls: Floats) -> Floats:
    """Return the expected value of rolling all five dice, given the value of each roll."""
    mean: Floats = np.einsum("t,tp->p", FIRST_ROLL, rolls)
    return mean
