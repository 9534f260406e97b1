"""Reviewing a game: how much of a total was luck, and how much was lost to mistakes."""

from collections.abc import Sequence

from kockapoker.documents.coach import DecisionJson, SkillJson
from kockapoker.rules.dice import kept_faces
from kockapoker.rules.turns import TurnRecord
from kockapoker.solver.advice import DECIMALS, advise, position_of
from kockapoker.solver.values import ValueTable


def review(table: ValueTable, turns: Sequence[TurnRecord]) -> SkillJson:
    """Review one seat's scored turns. They must be in order, and rolled with the server's dice."""
    rules = table.rules
    sheet: dict[str, int] = {}
    par = advise(table, position_of(rules, sheet, None, 0))["expected_points"]
    luck = 0.0
    decisions: list[DecisionJson] = []
    for turn in turns:
        if turn.category is None or turn.points is None:
            raise ValueError(f"turn {turn.number} is not written yet")
        before = advise(table, position_of(rules, sheet, None, 0))["expected_points"]
        for rolled, roll in enumerate(turn.rolls, 1):
            advice = advise(table, position_of(rules, sheet, roll.dice, rules.rolls_per_turn - rolled))
            luck += advice["expected_points"] - before
            moves = advice["moves"]
            if rolled < len(turn.rolls):
                kept = list(kept_faces(roll.dice, turn.rolls[rolled].hold))
                played = next(move for move in moves if move.get("keep") == kept)
            else:
                played = next(move for move in moves if move.get("category") == turn.category)
            decisions.append(
                {
                    "turn": turn.number,
                    "dice": list(roll.dice),
                    "played": played,
                    "best": moves[0] if played["loss"] else played,
                    "loss": played["loss"],
                }
            )
            before = played["expected_points"]
        sheet[turn.category] = turn.points
    mistakes = sum((decision["loss"] for decision in decisions), 0.0)
    return {
        "par": par,
        "luck": round(luck, DECIMALS),
        "mistakes": round(mistakes, DECIMALS),
        "decisions": decisions,
    }
