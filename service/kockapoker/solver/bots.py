"""Choosing a bot's next move. A bot gets only its own sheet and the dice, so it cannot know the seed."""

from kockapoker.rules.dice import Dice
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.sheet import Sheet, highest_scoring, options
from kockapoker.solver import rolling
from kockapoker.solver.advice import Move, best_move, position_of
from kockapoker.solver.values import ValueTable


def choose(
    kind: str,
    rules: RuleSet,
    sheet: Sheet,
    dice: Dice,
    rolls_left: int,
    table: ValueTable | None,
    random_number: int,
) -> Move:
    """Return a legal move for this kind of bot. Only `optimal` needs the table.

    Test games promise the same moves in every release, so the order of the legal moves must never change.
    """
    match kind:
        case "random":
            legal = _legal_moves(rules, sheet, dice, rolls_left)
            return legal[random_number % len(legal)]
        case "greedy":
            return {"action": "score", "category": highest_scoring(options(rules, sheet, dice))}
        case "optimal":
            if table is None:
                raise ValueError("the optimal bot needs the table of its rules")
            move = best_move(table, position_of(rules, sheet, dice, rolls_left))
            return {field: move[field] for field in ("action", "keep", "category") if field in move}
    raise ValueError(f"no bot is called {kind!r}")


def _legal_moves(rules: RuleSet, sheet: Sheet, dice: Dice, rolls_left: int) -> list[Move]:
    moves: list[Move] = [
        {"action": "score", "category": category} for category in options(rules, sheet, dice)
    ]
    if rolls_left:
        keeps = rolling.KEEPS_OF[rolling.ROLL_INDEX[tuple(sorted(dice))]].tolist()
        moves += [{"action": "keep", "keep": list(rolling.KEEPS[keep])} for keep in keeps]
    return moves
