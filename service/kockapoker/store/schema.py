"""The schema. Only Alembic creates it; a test fails when the two differ.

Times are RFC 3339 text of one width, and documents are JSON text, so both databases hold the same values.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
    }
)


def _sparse_index(name: str, *columns: str, only_with: str) -> Index:
    condition = text(f"{only_with} IS NOT NULL")
    return Index(name, *columns, sqlite_where=condition, postgresql_where=condition)


games = Table(
    "games",
    metadata,
    Column("id", Text, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("listed_at", Text),  # the time of creation, for public games alone
    Column("updated_at", Text, nullable=False),
    Column("deadline", Text),
    Column("tick", BigInteger),  # on SQLite, the order in which games last changed
    Column("state", Text, nullable=False),
    Column("locks", Text, nullable=False),
    _sparse_index("ix_games_listed", "listed_at", "id", only_with="listed_at"),
    _sparse_index("ix_games_listed_by_status", "status", "listed_at", "id", only_with="listed_at"),
    _sparse_index("ix_games_deadline", "deadline", only_with="deadline"),
    _sparse_index("ix_games_tick", "tick", only_with="tick"),
)

events = Table(
    "events",
    metadata,
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    # A move's retry record sits on its last event: its response is the game replayed up to there.
    Column("retry_key", LargeBinary),
    Column("retry_request", LargeBinary),
    Column("body", Text, nullable=False),
    sqlite_with_rowid=False,  # keeps a game's events on neighbouring pages
)

players = Table(
    "players",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("token_hash", Text, nullable=False, unique=True),
    Column("created_at", Text, nullable=False),
)

# Every game that holds a player's name. A row outlives leaving, so that erasure finds the game.
seats = Table(
    "seats",
    metadata,
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("player_id", Text, ForeignKey("players.id"), primary_key=True),
    Column("created_at", Text, nullable=False),  # the game's
    Column("seated", Boolean, nullable=False),
    Index("ix_seats_player", "player_id", "created_at", "game_id"),
)

# These two name no game, so purging games leaves them as they are.
stats = Table(
    "stats",
    metadata,
    Column("player_id", Text, ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("ruleset", Text, primary_key=True),
    Column("games", Integer, nullable=False),
    Column("wins", Integer, nullable=False),
    Column("best", Integer, nullable=False),
    Column("points", BigInteger, nullable=False),
)

# Only the totals that a player has not matched since: no other can be their best of any period.
bests = Table(
    "bests",
    metadata,
    Column("player_id", Text, ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("ruleset", Text, primary_key=True),
    Column("total", Integer, primary_key=True, autoincrement=False),
    Column("finished_at", Text, nullable=False),
    Index("ix_bests_board", "ruleset", "total", "player_id", "finished_at"),
    Index("ix_bests_recent", "ruleset", "finished_at"),
    sqlite_with_rowid=False,
)
