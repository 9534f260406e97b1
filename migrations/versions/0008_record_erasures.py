"""Add the ids of erased players."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "erasures",
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", name="pk_erasures"),
    )
