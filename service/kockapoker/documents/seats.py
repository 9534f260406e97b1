"""A game's seats, and the tokens for them."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from kockapoker.documents.games import GameJson, GamePlayerJson


class GamePlayerListJson(TypedDict):
    players: Annotated[Sequence[GamePlayerJson], "The players, in seat order."]


class JoinedSeatJson(TypedDict):
    seat: Annotated[int, "Your seat's number."]
    token: Annotated[
        str | None, "The seat's token. It is null for a registered player, who moves with their own token."
    ]
    game: Annotated[GameJson, "The game, including your seat."]


class RecoveredSeatJson(TypedDict):
    seat: Annotated[int, "The seat's number."]
    token: Annotated[str, "A new token for the seat. It is shown only once."]


class InviteJson(TypedDict):
    game_id: Annotated[str, "The id of the game to join with this code."]


class RightsJson(TypedDict):
    seats: Annotated[Sequence[int], "The seats that the token can move for."]
    is_host: Annotated[bool, "Whether it may start and abandon the game, and set its clock."]
