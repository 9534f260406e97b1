"""Apps with their webhooks, retry records of creations, and whose turn it is."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _create_tables()
    _add_columns()
    _fill_columns()


def _create_tables() -> None:
    op.create_table(
        "apps",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("key_hash", sa.Text(), nullable=False),
        sa.Column("limit_factor", sa.Integer(), nullable=False),
        sa.Column("webhook_url", sa.Text(), nullable=True),
        sa.Column("webhook_secret", sa.Text(), nullable=False),
        sa.Column("failed_at", sa.Text(), nullable=True),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_apps")),
        sa.UniqueConstraint("key_hash", name=op.f("uq_apps_key_hash")),
    )
    op.create_table(
        "app_games",
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("app_id", sa.Text(), nullable=False),
        sa.Column("external_id", sa.Text(), nullable=True),
        sa.Column("metadata", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["app_id"], ["apps.id"], name=op.f("fk_app_games_app_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name=op.f("fk_app_games_game_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("game_id", name=op.f("pk_app_games")),
    )
    op.create_index("ix_app_games_by_status", "app_games", ["app_id", "status", "created_at", "game_id"])
    op.create_index("ix_app_games_external", "app_games", ["app_id", "external_id", "created_at", "game_id"])
    op.create_index(
        "ix_app_games_external_by_status",
        "app_games",
        ["app_id", "external_id", "status", "created_at", "game_id"],
    )
    op.create_index("ix_app_games_listed", "app_games", ["app_id", "created_at", "game_id"])

    op.create_table(
        "app_players",
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("app_id", sa.Text(), nullable=False),
        sa.Column("external_id", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["app_id"], ["apps.id"], name=op.f("fk_app_players_app_id")),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_app_players_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", name=op.f("pk_app_players")),
    )
    op.create_index("ix_app_players_external", "app_players", ["app_id", "external_id"], unique=True)
    op.create_index("ix_app_players_listed", "app_players", ["app_id", "created_at", "player_id"])

    op.create_table(
        "creations",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("nonce", sa.Text(), nullable=False),
        sa.Column("game_id", sa.Text(), nullable=True),
        sa.Column("version", sa.Integer(), nullable=True),
        sa.Column("player_id", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name=op.f("fk_creations_game_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_creations_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_creations")),
    )
    op.create_index("ix_creations_game_id", "creations", ["game_id"])
    op.create_index("ix_creations_player_id", "creations", ["player_id"])

    op.create_table(
        "outbox",
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("app_id", sa.Text(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("queued_at", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name=op.f("fk_outbox_game_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("game_id", "version", name=op.f("pk_outbox")),
    )
    op.create_index("ix_outbox_due", "outbox", ["app_id", "due_at"])


def _add_columns() -> None:
    """In place: a batch migration would copy every game on SQLite."""
    op.add_column("games", sa.Column("turn_player_id", sa.Text(), nullable=True))
    op.add_column("games", sa.Column("turn_listed_at", sa.Text(), nullable=True))
    op.create_index(
        "ix_games_turn",
        "games",
        ["turn_player_id", "turn_listed_at", "id"],
        sqlite_where=sa.text("turn_player_id IS NOT NULL"),
        postgresql_where=sa.text("turn_player_id IS NOT NULL"),
    )

    op.add_column("seats", sa.Column("status", sa.Text(), nullable=True))
    op.create_index("ix_seats_player_by_status", "seats", ["player_id", "status", "created_at", "game_id"])


def _fill_columns() -> None:
    op.execute("UPDATE seats SET status = (SELECT status FROM games WHERE games.id = seats.game_id)")
    connection = op.get_bind()
    playing = "SELECT id, state FROM games WHERE id IN (SELECT game_id FROM seats WHERE status = 'playing')"
    rows = [row for game in connection.execute(sa.text(playing)) if (row := _awaited(game.id, game.state))]
    if rows:
        fill = "UPDATE games SET turn_player_id = :player_id, turn_listed_at = :created_at WHERE id = :id"
        connection.execute(sa.text(fill), rows)


def _awaited(game_id: str, state: str) -> dict[str, str] | None:
    """If it is a registered player's turn. A damaged game must not keep the others from opening."""
    try:
        game = json.loads(state)
        player_id = {seat["number"]: seat["player_id"] for seat in game["seats"]}[game["turn"]["seat"]]
        return (
            {"id": game_id, "player_id": player_id, "created_at": game["created_at"]} if player_id else None
        )
    except (ValueError, LookupError, TypeError):
        return None
