"""Registered players, their sessions and the leaderboard."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NotRequired, TypedDict

from kockapoker.documents.games import NextCursor
from kockapoker.rules.json_types import Timestamp


class _PlayerBase(TypedDict):
    id: Annotated[str, "The player's id. It is public, and appears in games and on the leaderboard."]
    name: Annotated[str, "The player's name."]
    public: Annotated[
        bool, "Whether strangers may see the player's name and statistics, also on the public leaderboard."
    ]


class NamedJson(_PlayerBase):
    external_id: NotRequired[Annotated[str, "The app's own id for this player. Only that app sees it."]]


class AppPlayerJson(_PlayerBase):
    external_id: Annotated[str, "The app's own id for this player."]


class AppPlayerListJson(TypedDict):
    players: Annotated[Sequence[AppPlayerJson], "The players, newest first."]
    next_cursor: NextCursor


class PlayerWithTokenJson(NamedJson):
    token: Annotated[str, "The player's token. It is shown only once."]


class StatsJson(TypedDict):
    games: Annotated[int, "The number of finished games, including those that the player resigned."]
    wins: Annotated[int, "How many of those games were won against at least one opponent."]
    full_sheets: Annotated[int, "The number of sheets that the player filled."]
    best: Annotated[int | None, "The highest total of a full sheet, or null without one."]
    mean: Annotated[float | None, "The mean total of the full sheets, to two decimals, or null."]


class PlayerJson(NamedJson):
    stats: Annotated[
        Mapping[str, StatsJson],
        "The statistics by rule set. They cover the rated games in which the player wrote a box.",
    ]
    unfinished: Annotated[int, "The number of such games in which the player's seat was resigned."]


class LeaderboardEntryJson(TypedDict):
    rank: Annotated[int, "The rank. Equal totals share a rank."]
    player_id: Annotated[str, "The player's id."]
    name: Annotated[str, "The player's name."]
    total: Annotated[int, "The player's best total in the period."]


class LeaderboardJson(TypedDict):
    entries: Annotated[Sequence[LeaderboardEntryJson], "The entries, best first."]
    next_cursor: NextCursor


class _SessionBase(TypedDict):
    id: Annotated[str, "The session's id."]
    expires_at: Annotated[Timestamp, "When it expires."]


class SessionJson(_SessionBase):
    created_at: Annotated[Timestamp, "When it was created."]


class SessionWithTokenJson(_SessionBase):
    token: Annotated[str, "The session's token. It is shown only once."]
    player_id: Annotated[str, "The player's id."]


class SessionListJson(TypedDict):
    sessions: Annotated[Sequence[SessionJson], "The live sessions, newest first."]
