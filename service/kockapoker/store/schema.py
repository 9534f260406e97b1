"""The database schema. Only Alembic creates it, and a test fails if the migrations differ from this file.

Times are fixed-width RFC 3339 text and documents are JSON text, so both databases hold the same values.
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
    Column("listed_at", Text),  # This is the creation time of a public game, and null otherwise.
    Column("updated_at", Text, nullable=False),
    Column("deadline", Text),
    Column("tick", BigInteger),  # On SQLite, this gives the order in which games last changed.
    Column("state", Text, nullable=False),
    Column("locks", Text, nullable=False),
    # During a registered player's turn, these hold the player's id and the game's creation time.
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
    # A move's idempotency record is on its last event. Replaying up to that event rebuilds its response.
    Column("retry_key", LargeBinary),
    Column("retry_request", LargeBinary),
    Column("body", Text, nullable=False),
    sqlite_with_rowid=False,  # This keeps a game's events on neighbouring pages.
)

players = Table(
    "players",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("token_hash", Text, nullable=False, unique=True),
    Column("created_at", Text, nullable=False),
    Column("unfinished", Integer, nullable=False, server_default="0"),
    Column("public", Integer, nullable=False, server_default="0"),
)

# These are the ids of erased players, by which `restore` repeats the erasures. A row is never deleted, since
# a backup may be of any age.
erasures = Table("erasures", metadata, Column("player_id", Text, primary_key=True))

# This lists every game that contains a player's name. A row stays after leaving, so that erasure finds it.
seats = Table(
    "seats",
    metadata,
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("player_id", Text, ForeignKey("players.id"), primary_key=True),
    Column("created_at", Text, nullable=False),  # This is copied from the game.
    Column("seated", Boolean, nullable=False),
    Column("status", Text),  # This is copied from the game.
    Index("ix_seats_player", "player_id", "created_at", "game_id"),
    Index("ix_seats_player_by_status", "player_id", "status", "created_at", "game_id"),
)

# `stats` and `bests` do not refer to games, so purging games leaves them unchanged.
stats = Table(
    "stats",
    metadata,
    Column("player_id", Text, ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("ruleset", Text, primary_key=True),
    Column("games", Integer, nullable=False),
    Column("wins", Integer, nullable=False),
    Column("best", Integer, nullable=False),  # This and `points` cover the full sheets.
    Column("points", BigInteger, nullable=False),
    Column("full_sheets", Integer, nullable=False, server_default="0"),
)

# This keeps only the totals that a player has not equalled since. No other can be their best in any period.
bests = Table(
    "bests",
    metadata,
    Column("player_id", Text, ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("ruleset", Text, primary_key=True),  # This names the leaderboard. See `standings.leaderboard_key`.
    Column("total", Integer, primary_key=True, autoincrement=False),
    Column("finished_at", Text, nullable=False),
    Column("shown", Integer, nullable=False, server_default="1"),  # 0 for a private player outside an app
    Index("ix_bests_board", "ruleset", "shown", "total", "player_id", "finished_at"),
    Index("ix_bests_recent", "ruleset", "shown", "finished_at"),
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
    Column("webhook_secret", Text, nullable=False),  # It is not hashed, because signing needs it.
    Column("failed_at", Text),  # This and `failure` describe the last failed delivery.
    Column("failure", Text),
    Column("created_at", Text, nullable=False),
    Column("paused_until", Text),  # The receiver asked for this with Retry-After.
    Column("expired", Integer, nullable=False, server_default="0"),  # This counts the messages given up.
    Column("events", Text, nullable=False, server_default="game.turn,game.finished,game.abandoned"),
    # After a rotation with an overlap, the previous key or secret works until the given time.
    Column("old_key_hash", Text),
    Column("old_key_until", Text),
    Column("old_webhook_secret", Text),
    Column("old_webhook_secret_until", Text),
    Index("ix_apps_old_key", "old_key_hash"),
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

# This is separate from `games`, so that a move does not have to update these indexes.
app_games = Table(
    "app_games",
    metadata,
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("app_id", Text, ForeignKey("apps.id", ondelete="CASCADE"), nullable=False),
    Column("external_id", Text),
    Column("metadata", Text, nullable=False),
    Column("status", Text, nullable=False),  # This is copied from the game.
    Column("created_at", Text, nullable=False),
    # This is the game's version in its last delivered webhook message. The next lists the turns after it.
    Column("delivered_version", Integer, nullable=False, server_default="0"),
    Index("ix_app_games_listed", "app_id", "created_at", "game_id"),
    Index("ix_app_games_by_status", "app_id", "status", "created_at", "game_id"),
    Index("ix_app_games_external", "app_id", "external_id", "created_at", "game_id"),
    Index("ix_app_games_external_by_status", "app_id", "external_id", "status", "created_at", "game_id"),
)

# These are the idempotency records of the requests that issue tokens. Each goes with its game or player.
creations = Table(
    "creations",
    metadata,
    Column("id", Text, primary_key=True),  # This and `request` are HMACs keyed by the caller's secret.
    Column("request", Text, nullable=False),
    Column("nonce", Text, nullable=False),
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), index=True),
    Column("version", Integer),  # This is the game's version in the original response.
    Column("player_id", Text, ForeignKey("players.id", ondelete="CASCADE"), index=True),
    Column("seat", Integer),  # This is the seat that joining or matchmaking responded with.
    Column("took_seat", Integer),  # This is 0 if the caller had that seat already, and otherwise 1.
    Column("expires_at", Text),  # Only the key of a caller without a token expires.
)

sessions = Table(
    "sessions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("player_id", Text, ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
    Column("token_hash", Text, nullable=False, unique=True),
    Column("created_at", Text, nullable=False),
    Column("expires_at", Text, nullable=False, index=True),
    Index("ix_sessions_player", "player_id", "expires_at"),
)

# These are the games that matchmaking is filling. The primary key allows one for each pool and settings.
waiting_matches = Table(
    "waiting_matches",
    metadata,
    Column("match_key", Text, primary_key=True),
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), nullable=False, unique=True),
)

invites = Table(
    "invites",
    metadata,
    Column("code_hash", Text, primary_key=True),
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), nullable=False, unique=True),
)

# These are the operator's rule sets with which a game has been created. A row is never deleted.
rulesets = Table(
    "rulesets",
    metadata,
    Column("id", Text, primary_key=True),
    Column("definition", Text, nullable=False),
)

# On SQLite, the latest rows here tell other processes of changes that leave no mark in `games`.
notifications = Table(
    "notifications",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("topics", Text, nullable=False),
    sqlite_with_rowid=False,
)

# These are the queued webhook messages. `app_id` is not a foreign key, because on PostgreSQL all of an app's
# moves would then lock the app's row.
outbox = Table(
    "outbox",
    metadata,
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False),
    Column("app_id", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("state", Text, nullable=False),  # This is the game at that version, without its seed and names.
    Column("queued_at", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    # This is the next attempt or the end of a lease. It is null while an earlier message of the game is
    # queued.
    Column("due_at", Text),
    Column("is_resent", Integer, nullable=False, server_default="0"),  # If this is 1, it lists every turn.
    Index("ix_outbox_due", "app_id", "due_at"),
)
