"""Add sessions, matchmaking's waiting games and retry records, and notifications for SQLite."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "sessions",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_sessions_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_sessions"),
        sa.UniqueConstraint("token_hash", name="uq_sessions_token_hash"),
    )
    op.create_index("ix_sessions_expires_at", "sessions", ["expires_at"])
    op.create_index("ix_sessions_player", "sessions", ["player_id", "expires_at"])
    op.create_table(
        "waiting_matches",
        sa.Column("match_key", sa.Text(), nullable=False),
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name="fk_waiting_matches_game_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("match_key", name="pk_waiting_matches"),
        sa.UniqueConstraint("game_id", name="uq_waiting_matches_game_id"),
    )
    op.create_table(
        "notifications",
        sa.Column("number", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("topics", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_notifications"),
        sqlite_with_rowid=False,
    )
    op.add_column("creations", sa.Column("seat", sa.Integer(), nullable=True))
    op.add_column("creations", sa.Column("took_seat", sa.Integer(), nullable=True))
