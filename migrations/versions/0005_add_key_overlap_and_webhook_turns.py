"""Add the overlap of an app's keys, its choice of webhook types, and what its receiver already knows."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    default_events = "game.turn,game.finished,game.abandoned"
    op.add_column("apps", sa.Column("events", sa.Text(), server_default=default_events, nullable=False))
    for name in ("old_key_hash", "old_key_until", "old_webhook_secret", "old_webhook_secret_until"):
        op.add_column("apps", sa.Column(name, sa.Text(), nullable=True))
    op.create_index("ix_apps_old_key", "apps", ["old_key_hash"])
    op.add_column("outbox", sa.Column("is_resent", sa.Integer(), server_default="0", nullable=False))
    op.add_column(
        "app_games", sa.Column("delivered_version", sa.Integer(), server_default="0", nullable=False)
    )
    # Messages that are already queued then list no turns, and new ones only the turns from now on.
    op.execute("UPDATE app_games SET delivered_version = (SELECT version FROM games WHERE id = game_id)")
