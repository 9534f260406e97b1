"""Kockapóker. `create_app` and `score` are public; the rest of the package is internal."""

from collections.abc import Sequence

from kockapoker.rules.dice import read_throw
from kockapoker.rules.rulesets import rules_for
from kockapoker.rules.scoring import points

__all__ = ["score"]


def score(dice: Sequence[int] | str | int, ruleset: str = "kockapoker") -> dict[str, int]:
    """What five dice pay in each box, in sheet order.

    Takes dice in every spelling that the API takes. Raises ValueError, naming the cause, for anything else.
    """
    return dict(points(rules_for(ruleset), read_throw(dice)))
