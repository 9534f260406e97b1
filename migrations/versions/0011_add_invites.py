"""Let a game be found by its invite code."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "invites",
        sa.Column("code_hash", sa.Text(), nullable=False),
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_invites_game_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("code_hash", name="pk_invites"),
        sa.UniqueConstraint("game_id", name="uq_invites_game_id"),
    )
