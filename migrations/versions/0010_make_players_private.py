"""Make every player private, and let an idempotency record expire."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("creations", sa.Column("expires_at", sa.Text()))
    op.add_column("players", sa.Column("public", sa.Integer(), server_default="0", nullable=False))
    op.drop_index("ix_bests_board", "bests")
    op.drop_index("ix_bests_recent", "bests")
    op.add_column("bests", sa.Column("shown", sa.Integer(), server_default="1", nullable=False))
    op.execute("UPDATE bests SET shown = 0 WHERE ruleset NOT LIKE '%/%'")  # An app's board has a prefix.
    op.create_index("ix_bests_board", "bests", ["ruleset", "shown", "total", "player_id", "finished_at"])
    op.create_index("ix_bests_recent", "bests", ["ruleset", "shown", "finished_at"])
