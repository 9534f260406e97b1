"""Games, their events, and registered players with their standings."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _sparse_index(name: str, columns: list[str], only_with: str) -> None:
    condition = sa.text(f"{only_with} IS NOT NULL")
    op.create_index(name, "games", columns, sqlite_where=condition, postgresql_where=condition)


def upgrade() -> None:
    op.create_table(
        "games",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("listed_at", sa.Text),
        sa.Column("updated_at", sa.Text, nullable=False),
        sa.Column("deadline", sa.Text),
        sa.Column("tick", sa.BigInteger),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("locks", sa.Text, nullable=False),
    )
    _sparse_index("ix_games_listed", ["listed_at", "id"], "listed_at")
    _sparse_index("ix_games_listed_by_status", ["status", "listed_at", "id"], "listed_at")
    _sparse_index("ix_games_deadline", ["deadline"], "deadline")
    _sparse_index("ix_games_tick", ["tick"], "tick")
    op.create_table(
        "events",
        sa.Column("game_id", sa.Text, sa.ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("retry_key", sa.LargeBinary),
        sa.Column("retry_request", sa.LargeBinary),
        sa.Column("body", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "players",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("token_hash", sa.Text, nullable=False, unique=True),
        sa.Column("created_at", sa.Text, nullable=False),
    )
    op.create_table(
        "seats",
        sa.Column("game_id", sa.Text, sa.ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("player_id", sa.Text, sa.ForeignKey("players.id"), primary_key=True),
        sa.Column("created_at", sa.Text, nullable=False),
        sa.Column("seated", sa.Boolean, nullable=False),
    )
    op.create_index("ix_seats_player", "seats", ["player_id", "created_at", "game_id"])
    op.create_table(
        "stats",
        sa.Column("player_id", sa.Text, sa.ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("ruleset", sa.Text, primary_key=True),
        sa.Column("games", sa.Integer, nullable=False),
        sa.Column("wins", sa.Integer, nullable=False),
        sa.Column("best", sa.Integer, nullable=False),
        sa.Column("points", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "bests",
        sa.Column("player_id", sa.Text, sa.ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("ruleset", sa.Text, primary_key=True),
        sa.Column("total", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("finished_at", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_bests_board", "bests", ["ruleset", "total", "player_id", "finished_at"])
    op.create_index("ix_bests_recent", "bests", ["ruleset", "finished_at"])
