"""The operator's commands for apps: creating, updating, rotating secrets and removing."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row

from kockapoker.documents.webhooks import DEFAULT_TYPES
from kockapoker.play import players, tokens, webhooks
from kockapoker.play.app_keys import CACHE_SECONDS
from kockapoker.play.conflicts import retry_on_conflict
from kockapoker.play.service import Service, now
from kockapoker.play.tokens import token_hash
from kockapoker.rules.times import add_seconds
from kockapoker.settings import SetupError
from kockapoker.store import apps, outbox, revocation
from kockapoker.store.db.database import Database

_REQUEST_SECONDS = 1  # This allows for the requests that are under way when a key leaves the caches.


def create(
    db: Database,
    name: str,
    webhook_url: str | None,
    limit_factor: int,
    events: Sequence[str] = DEFAULT_TYPES,
) -> dict[str, str]:
    key, shown = tokens.new_app_key(), {"id": tokens.new_id(), "name": name}
    secret = {"webhook_secret": tokens.new_webhook_secret()}
    settings = {"webhook_url": webhook_url, "limit_factor": limit_factor, "events": ",".join(events)}
    apps.add(db, **shown, **secret, **settings, key_hash=token_hash(key), created_at=now())
    return {**shown, "key": key, **secret}


def find(db: Database, app_id: str) -> Row[Any]:
    found = apps.list_apps(db, app_id) if tokens.is_id(app_id) else []
    if not found:
        raise SetupError(f"No app has the id {app_id!r}. `kockapoker apps list` shows them.")
    return found[0]


@retry_on_conflict
def update(db: Database, app_id: str, **values: object) -> None:
    apps.change(db, find(db, app_id).id, **values)
    if values.get("webhook_url"):
        # The receiver may have been fixed.
        outbox.retry_now(db, app_id, now(), add_seconds(now(), webhooks.LEASE_SECONDS))


def rotate_key(db: Database, app_id: str, overlap_seconds: float = 0) -> str:
    """Replace the key. The key that it replaces works for the overlap, and any older one stops at once."""
    key, old = tokens.new_app_key(), find(db, app_id).key_hash if overlap_seconds else None
    until = old and add_seconds(now(), overlap_seconds)
    update(db, app_id, key_hash=token_hash(key), old_key_hash=old, old_key_until=until)
    return key


def rotate_webhook_secret(db: Database, app_id: str, overlap_seconds: float = 0) -> str:
    secret, old = tokens.new_webhook_secret(), find(db, app_id).webhook_secret if overlap_seconds else None
    until = old and add_seconds(now(), overlap_seconds)
    update(db, app_id, webhook_secret=secret, old_webhook_secret=old, old_webhook_secret_until=until)
    return secret


def revoke_tokens(db: Database, app_id: str) -> None:
    """Revoke every token and invite code of the app's games and players. Rotate its key first."""
    time.sleep(CACHE_SECONDS + _REQUEST_SECONDS)  # Until then, the old key could obtain new tokens.
    marker = token_hash(tokens.new_token())
    for player_ids in apps.player_id_pages(db, app_id):
        retry_on_conflict(revocation.revoke_player_tokens)(db, player_ids, marker)
    revoke = retry_on_conflict(revocation.revoke_game_tokens)
    # A rematch that is created during a pass copies its tokens, so the last pass has to find nothing.
    while sum(revoke(db, game_ids, marker) for game_ids in apps.game_id_pages(db, app_id)):
        pass


@retry_on_conflict
def remove(service: Service, app_id: str) -> None:
    """Remove an app and its players.

    The key is revoked first and the app is deleted last, so running the command again finishes an interrupted
    removal.
    """
    update(service.db, app_id, key_hash=token_hash(tokens.new_token()), old_key_hash=None, webhook_url=None)
    for page in apps.player_id_pages(service.db, app_id):
        for player_id in page:
            players.erase(service, player_id)
    apps.remove(service.db, app_id)
