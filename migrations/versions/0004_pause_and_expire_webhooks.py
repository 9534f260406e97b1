"""Add an app's webhook pause and its count of expired messages, and recompute the copied columns.

Version 1.0.0 could go on writing to a database that 1.1.0 had migrated, and did not update those columns.
"""

import json

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_PLAYING = """
SELECT id, state FROM games WHERE status = 'playing' AND EXISTS (SELECT 1 FROM seats WHERE game_id = games.id)
"""


def upgrade() -> None:
    op.add_column("apps", sa.Column("paused_until", sa.Text(), nullable=True))
    op.add_column("apps", sa.Column("expired", sa.Integer(), server_default="0", nullable=False))
    for table in ("seats", "app_games"):
        status = f"(SELECT status FROM games WHERE games.id = {table}.game_id)"
        op.execute(f"UPDATE {table} SET status = {status} WHERE status IS NULL OR status <> {status}")
    op.execute(
        "UPDATE games SET turn_player_id = NULL, turn_listed_at = NULL WHERE turn_player_id IS NOT NULL"
    )
    connection = op.get_bind()
    playing = connection.execute(sa.text(_PLAYING).execution_options(yield_per=1000))
    if rows := [row for game in playing if (row := _turn_columns(game.id, game.state))]:
        fill = "UPDATE games SET turn_player_id = :player_id, turn_listed_at = :created_at WHERE id = :id"
        connection.execute(sa.text(fill), rows)


def _turn_columns(game_id: str, state: str) -> dict[str, str] | None:
    """Return the columns if it is a registered player's turn. Skip a damaged game, so that others open."""
    try:
        game = json.loads(state)
        player_id = {seat["number"]: seat["player_id"] for seat in game["seats"]}[game["turn"]["seat"]]
        return (
            {"id": game_id, "player_id": player_id, "created_at": game["created_at"]} if player_id else None
        )
    except (ValueError, LookupError, TypeError):
        return None
