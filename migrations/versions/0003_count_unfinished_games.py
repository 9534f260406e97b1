"""How many games each player has left unfinished."""

import json
from collections import Counter

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_CATEGORIES = {"kockapoker": 15, "yatzy": 15, "yahtzee": 13}
_NO_HOUSE_RULES = (None, {"rolls_per_turn": 2, "four_as_two_pairs": False, "five_as_full_house": False})
_ENDED = """
SELECT state FROM games
WHERE id IN (SELECT game_id FROM seats WHERE status IN ('finished', 'abandoned'))
AND (status = 'finished' OR EXISTS (SELECT 1 FROM events WHERE game_id = games.id AND body LIKE :started))
"""


def upgrade() -> None:
    op.add_column("players", sa.Column("unfinished", sa.Integer(), server_default="0", nullable=False))
    connection = op.get_bind()
    ended = sa.text(_ENDED).execution_options(yield_per=1000)
    states = connection.scalars(ended, {"started": '%"type":"started"%'})
    counts = Counter(player_id for state in states for player_id in _unfinished(state))
    if counts:
        fill = sa.text("UPDATE players SET unfinished = :count WHERE id = :id")
        connection.execute(fill, [{"id": player_id, "count": count} for player_id, count in counts.items()])


def _unfinished(state: str) -> list[str]:
    """A damaged game must not keep the others from opening."""
    try:
        game = json.loads(state)
        ruleset, house_rules = game["setup"]["rules"]
        if game["setup"]["dice_source"] != "server" or house_rules not in _NO_HOUSE_RULES:
            return []
        short = [seat for seat in game["seats"] if len(seat["sheet"]) < _CATEGORIES[ruleset]]
        return [seat["player_id"] for seat in short if seat["player_id"]]
    except (ValueError, LookupError, TypeError):
        return []
