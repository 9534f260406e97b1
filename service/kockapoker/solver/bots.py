"""Choosing a bot's next move. A bot gets only its own sheet and the dice, so it cannot know the seed."""

from kockapoker.rules.dice import Dice
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.sheet import Sheet, highest_scoring, options
from kockapoker.solver import rolling
from kockapoker.solver.advice import advise, position_of
from kockapoker.solver.values import ValueTable


def choose(
    kind: str,
    rules: RuleSet,
    sheet: Sheet,
    dice: Dice,
    rolls_left: int,
    table: ValueTable | None,
    random_number: int,
) -> str | Dice:
    """Return the category to score, or the faces to keep. Only `optimal` needs the table.

    Test games promise the same moves in every release, so the order of the legal moves must never change.
    """
    match kind:
        case "random":
            keeps = rolling.KEEPS_OF[rolling.ROLL_INDEX[tuple(sorted(dice))]].tolist() if rolls_left else []
            legal: list[str | Dice] = [*options(rules, sheet, dice), *(rolling.KEEPS[keep] for keep in keeps)]
            return legal[random_number % len(legal)]
        case "greedy":
            return highest_scoring(options(rules, sheet, dice))
        case "optimal":
            if table is None:
                raise ValueError("the optimal bot needs the table of its rules")
            [move] = advise(table, position_of(rules, sheet, dice, rolls_left), limit=1)["moves"]
            return move.get("category") or tuple(move["keep"])
    raise ValueError(f"no bot is called {kind!r}")
