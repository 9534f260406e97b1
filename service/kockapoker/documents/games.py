"""A game. Only this module can reveal a seed."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NotRequired, TypedDict, cast

from kockapoker.rules import fair, sheet
from kockapoker.rules.game import Game, Status, Turn
from kockapoker.rules.json_types import Bonuses, Faces, OptionsJson, SeatJson, Timestamp, serialize_options

NextCursor = Annotated[str | None, "Send this as `cursor` to get the next page. It is null on the last page."]
Resigned = Annotated[bool, "Whether the seat resigned. A resigned seat is skipped, and cannot win."]
SheetJson = Annotated[
    Mapping[str, int | None], "The points of each box in sheet order, with null for an empty box."
]
SeatExternalId = Annotated[
    str | None, "The app's own id for this player, or null for anybody else. Only that app sees it."
]


class StandingJson(TypedDict):
    bonuses: Bonuses
    total: Annotated[int, "The sum of the boxes and the bonuses."]
    rank: Annotated[int | None, "The rank by total. Equal totals share a rank, and a resigned seat has none."]


class PlayerSummaryJson(SeatJson, StandingJson):
    resigned: Resigned
    external_id: NotRequired[SeatExternalId]


class GamePlayerJson(PlayerSummaryJson):
    sheet: SheetJson


class TurnSummaryJson(TypedDict):
    number: Annotated[int, "The turn's number, counted from 1 across all seats."]
    round: Annotated[int, "The round, counted from 1."]
    seat: Annotated[int, "The seat whose turn it is."]
    deadline: Annotated[
        Timestamp | None, "When the server will finish the turn for the player, or null without a clock."
    ]


class OfferJson(TypedDict):
    rolls_left: Annotated[int, "The number of throws left. It is 0 once the turn is over."]
    options: Annotated[
        Mapping[str, int],
        "Every box that may be written now, with its points. It is empty once the turn is over.",
    ]
    option_bonuses: Annotated[
        Mapping[str, int],
        "The bonus points that an entry of `options` would earn as well, for those that earn any.",
    ]
    joker: Annotated[bool, "Whether the dice are a joker, which may restrict `options`."]


class CurrentTurnJson(TurnSummaryJson, OfferJson):
    dice: Annotated[Faces | None, "The dice on the table, or null before the first throw."]


class FairnessJson(TypedDict):
    commitment: Annotated[str, "The SHA-256 of the seed's bytes, in hex."]
    seed: Annotated[str | None, "The seed in hex. It is null until the game is over."]


class LastTurnJson(TypedDict):
    number: Annotated[int, "The turn's number."]
    seat: Annotated[int, "The seat that played it."]
    dice: Annotated[Faces | None, "The dice, or null if only points were written."]
    category: Annotated[str, "The box."]
    points: Annotated[int, "The points."]
    timed_out: Annotated[bool, "Whether the clock finished this turn."]


class _GameBase(TypedDict):
    open_seats: Annotated[int, "The number of seats that are still free."]
    id: Annotated[str, "The game's id. Anyone who knows it can read the game."]
    version: Annotated[int, "The `seq` of the last event, which is also the `ETag`."]
    status: Annotated[Status, "The game's status."]
    forfeited: Annotated[bool, "Whether the game ended early, and its last person won."]
    wait_until: Annotated[Timestamp | None, "When the first of the waits for a match is over."]
    winners: Annotated[Sequence[int], "The seats ranked first, once the game is finished."]
    fairness: Annotated[FairnessJson | None, "The proof of fair dice, or null with physical dice."]
    rematch_id: Annotated[str | None, "The id of this game's rematch, if there is one."]
    created_at: Annotated[Timestamp, "When the game was created, in UTC."]
    updated_at: Annotated[Timestamp, "The time of the last event."]
    external_id: NotRequired[Annotated[str | None, "The app's own id for the game. Only that app sees it."]]
    metadata: NotRequired[
        Annotated[Mapping[str, str], "The app's own data for the game. Only that app sees it."]
    ]


class GameSummaryJson(OptionsJson, _GameBase):
    players: Annotated[Sequence[PlayerSummaryJson], "The players in seat order. Seat numbers may have gaps."]
    turn: Annotated[TurnSummaryJson | None, "The current turn, or null unless the game is `playing`."]


class GameJson(OptionsJson, _GameBase):
    players: Annotated[Sequence[GamePlayerJson], "The players in seat order. Seat numbers may have gaps."]
    turn: Annotated[CurrentTurnJson | None, "The current turn, or null unless the game is `playing`."]
    last_turn: Annotated[
        LastTurnJson | None, "The latest written turn. It is null before the first, and may be after an undo."
    ]


class GameListJson(TypedDict):
    games: Annotated[Sequence[GameSummaryJson], "The games, newest first."]
    next_cursor: NextCursor


class TokensJson(TypedDict):
    host: Annotated[
        str, "The host token. It moves for the seats created with the game, and can start and abandon it."
    ]
    seats: Annotated[
        Sequence[str | None], "A token for each of `players`, with null for a bot or a registered player."
    ]


class CreatedGameJson(GameJson):
    tokens: Annotated[TokensJson, "The game's tokens. They are shown only once."]
    invite_code: Annotated[
        str | None, "The code for joining, or null without open seats. It is shown only once."
    ]


def serialize_summary(game: Game) -> GameSummaryJson:
    """Return a game for a list, without its dice and sheets."""
    players, turn = _players(game), _turn(game.turn) if game.turn else None
    return {**_base(game, players), **serialize_options(game.setup), "players": players, "turn": turn}


def serialize_game(game: Game) -> GameJson:
    players, turn, empty = _players(game), game.turn, dict.fromkeys(game.rules.category_ids)
    return {
        **_base(game, players),
        **serialize_options(game.setup),
        "players": [
            {**player, "sheet": {**empty, **seat.sheet}}
            for player, seat in zip(players, game.seats, strict=True)
        ],
        "turn": {**_turn(turn), "dice": turn.dice, **serialize_offer(game, turn)} if turn else None,
        "last_turn": cast(LastTurnJson, game.last_turn and vars(game.last_turn)),
    }


def serialize_offer(game: Game, turn: Turn) -> OfferJson:
    return {
        "rolls_left": game.rules.rolls_per_turn - turn.rolls,
        "options": game.options(),
        "option_bonuses": game.option_bonuses(),
        "joker": game.has_joker(),
    }


def _base(game: Game, players: Sequence[PlayerSummaryJson]) -> _GameBase:
    seed, is_finished = game.seed, game.status == Status.FINISHED
    revealed = seed if game.is_over else None
    return {
        "id": game.id,
        "version": game.version,
        "status": game.status,
        "wait_until": game.wait_until,
        "open_seats": len(game.open_seats),
        "winners": [player["seat"] for player in players if player["rank"] == 1] if is_finished else [],
        "fairness": {"commitment": fair.commitment(seed), "seed": revealed} if seed else None,
        "forfeited": game.forfeited,
        "rematch_id": game.rematch_id,
        "created_at": game.created_at,
        "updated_at": game.updated_at,
    }


def _players(game: Game) -> list[PlayerSummaryJson]:
    rules = game.rules
    players: list[PlayerSummaryJson] = [
        {
            "seat": seat.number,
            "name": seat.name,
            "player_id": seat.player_id,
            "bot": seat.bot,
            "resigned": seat.resigned,
            "bonuses": (bonuses := sheet.bonuses(rules, seat.sheet, seat.joker_points)),
            "total": sheet.add_up(seat.sheet, bonuses),
            "rank": None,
        }
        for seat in game.seats
    ]
    ranks = sheet.ranks([None if player["resigned"] else player["total"] for player in players])
    for player, rank in zip(players, ranks, strict=True):
        player["rank"] = rank
    return players


def _turn(turn: Turn) -> TurnSummaryJson:
    return {"number": turn.number, "round": turn.round, "seat": turn.seat, "deadline": turn.deadline}
