"""The coach's advice, odds and reviews. `solver/` builds them."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NotRequired, TypedDict

from kockapoker.rules.json_types import Faces


class MoveJson(TypedDict):
    action: Annotated[Literal["keep", "score"], "`keep` rerolls some dice, and `score` writes a box."]
    keep: NotRequired[Annotated[Sequence[int], "With `keep`: the faces to keep, sorted."]]
    category: NotRequired[Annotated[str, "With `score`: the box."]]
    points: NotRequired[Annotated[int, "With `score`: the points for the box."]]
    expected_points: Annotated[
        float, "The expected points from here to the end, after this move and with best play."
    ]
    loss: Annotated[float, "The expected points lost compared with the best move."]


class AdviceJson(TypedDict):
    expected_points: Annotated[
        float, "The expected points from here to the end with best play, including future bonuses."
    ]
    moves: Annotated[Sequence[MoveJson], "Every legal move, best first. It is empty before the first throw."]


class DecisionJson(TypedDict):
    turn: Annotated[int, "The turn's number."]
    dice: Annotated[Faces, "The dice on the table."]
    played: Annotated[MoveJson, "What the player did."]
    best: Annotated[MoveJson, "What the coach would have done."]
    loss: Annotated[float, "The expected points that the decision lost."]


class SkillJson(TypedDict):
    par: Annotated[float, "The expected total at the start."]
    luck: Annotated[float, "The sum of the changes that the throws made to the expected total."]
    mistakes: Annotated[float, "The sum of the losses of all decisions."]
    decisions: Annotated[Sequence[DecisionJson], "The player's decisions, in order."]


class PlayerReviewJson(SkillJson):
    seat: Annotated[int, "The seat's number."]
    total: Annotated[int, "Equals `par + luck - mistakes`."]
    percentile: Annotated[
        float | None,
        "The percentage of the coach's own games that end below this total. It is null if `odds` is null.",
    ]


class TurnOddsJson(TypedDict):
    turn: Annotated[int, "The turn just written, or 0 for the start of the game."]
    win: Annotated[
        Mapping[str, Annotated[float, "From 0 to 1."]], "The chance of first place, by seat number."
    ]


class ReviewJson(TypedDict):
    players: Annotated[Sequence[PlayerReviewJson], "The players whose sheets are full."]
    odds: Annotated[
        Sequence[TurnOddsJson] | None,
        "The odds after each turn. It is null with a bonus or a joker, and while their table is being built.",
    ]


class PlayerOddsJson(TypedDict):
    seat: Annotated[int, "The seat's number."]
    expected_total: Annotated[
        float, "The expected final total. After a resignation or a forfeit it is the current total."
    ]
    win: Annotated[float, "The chance of first place, alone or shared, from 0 to 1."]


class OddsJson(TypedDict):
    players: Annotated[Sequence[PlayerOddsJson], "The players, in seat order."]
