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
    # While it is a registered player's turn: the player, and the game's time of creation.
    Column("turn_player_id", Text),
    Column("turn_listed_at", Text),
    _sparse_index("ix_games_turn", "turn_player_id", "turn_listed_at", "id", only_with="turn_player_id"),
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
    Column("unfinished", Integer, nullable=False, server_default="0"),
)

# Every game that holds a player's name. A row outlives leaving, so that erasure finds the game.
seats = Table(
    "seats",
    metadata,
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("player_id", Text, ForeignKey("players.id"), primary_key=True),
    Column("created_at", Text, nullable=False),  # the game's
    Column("seated", Boolean, nullable=False),
    Column("status", Text),  # the game's
    Index("ix_seats_player", "player_id", "created_at", "game_id"),
    Index("ix_seats_player_by_status", "player_id", "status", "created_at", "game_id"),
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
    Column("ruleset", Text, primary_key=True),  # the leaderboard: see `standings.leaderboard_key`
    Column("total", Integer, primary_key=True, autoincrement=False),
    Column("finished_at", Text, nullable=False),
    Index("ix_bests_board", "ruleset", "total", "player_id", "finished_at"),
    Index("ix_bests_recent", "ruleset", "finished_at"),
    sqlite_with_rowid=False,
)

apps = Table(
    "apps",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("key_hash", Text, nullable=False, unique=True),
    Column("limit_factor", Integer, nullable=False),
    Column("webhook_url", Text),
    Column("webhook_secret", Text, nullable=False),  # in the clear, since it signs
    Column("failed_at", Text),  # of the last delivery that failed
    Column("failure", Text),
    Column("created_at", Text, nullable=False),
)

app_players = Table(
    "app_players",
    metadata,
    Column("player_id", Text, ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("app_id", Text, ForeignKey("apps.id"), nullable=False),
    Column("external_id", Text, nullable=False),
    Column("created_at", Text, nullable=False),
    Index("ix_app_players_external", "app_id", "external_id", unique=True),
    Index("ix_app_players_listed", "app_id", "created_at", "player_id"),
)

# Apart from `games`, so that a move has none of these indexes to keep up.
app_games = Table(
    "app_games",
    metadata,
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("app_id", Text, ForeignKey("apps.id", ondelete="CASCADE"), nullable=False),
    Column("external_id", Text),
    Column("metadata", Text, nullable=False),
    Column("status", Text, nullable=False),  # the game's
    Column("created_at", Text, nullable=False),
    Index("ix_app_games_listed", "app_id", "created_at", "game_id"),
    Index("ix_app_games_by_status", "app_id", "status", "created_at", "game_id"),
    Index("ix_app_games_external", "app_id", "external_id", "created_at", "game_id"),
    Index("ix_app_games_external_by_status", "app_id", "external_id", "status", "created_at", "game_id"),
)

# The retry record of creating a game or a player. It goes when they go.
creations = Table(
    "creations",
    metadata,
    Column("id", Text, primary_key=True),  # this and `request` are HMACs of the caller's secret
    Column("request", Text, nullable=False),
    Column("nonce", Text, nullable=False),
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), index=True),
    Column("version", Integer),  # of the game in the first response
    Column("player_id", Text, ForeignKey("players.id", ondelete="CASCADE"), index=True),
)

# Webhooks that wait. `app_id` is no foreign key, or on PostgreSQL all of an app's moves would lock its row.
outbox = Table(
    "outbox",
    metadata,
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False),
    Column("app_id", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("state", Text, nullable=False),  # the game at that version, without its seed and its names
    Column("queued_at", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("due_at", Text),  # the next attempt, or the end of a lease; null behind an earlier one of its game
    Index("ix_outbox_due", "app_id", "due_at"),
)
