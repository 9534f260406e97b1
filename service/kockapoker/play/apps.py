"""The operator's commands for apps: create, update, rotate and remove."""

from typing import Any

from sqlalchemy import Row

from kockapoker.play import players, tokens, webhooks
from kockapoker.play.service import Service, now, retry_on_conflict
from kockapoker.play.tokens import token_hash
from kockapoker.rules.times import add_seconds
from kockapoker.settings import SetupError
from kockapoker.store import apps, outbox
from kockapoker.store.db.database import Database
from kockapoker.store.games import FIRST_PAGE

_PLAYERS_PER_PAGE = 500


def create(db: Database, name: str, webhook_url: str | None, limit_factor: int) -> dict[str, str]:
    key, shown = tokens.new_app_key(), {"id": tokens.new_id(), "name": name}
    secret = {"webhook_secret": tokens.new_webhook_secret()}
    settings = {"webhook_url": webhook_url, "limit_factor": limit_factor}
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
        outbox.retry_now(
            db, app_id, now(), add_seconds(now(), webhooks.LEASE_SECONDS)
        )  # The receiver may have been fixed.


def rotate_key(db: Database, app_id: str) -> str:
    key = tokens.new_app_key()
    update(db, app_id, key_hash=token_hash(key))
    return key


def rotate_webhook_secret(db: Database, app_id: str) -> str:
    secret = tokens.new_webhook_secret()
    update(db, app_id, webhook_secret=secret)
    return secret


@retry_on_conflict
def remove(service: Service, app_id: str) -> None:
    """Remove an app and its players.

    The key is revoked first and the app is deleted last, so running the command again finishes an interrupted
    removal.
    """
    update(service.db, app_id, key_hash=token_hash(tokens.new_token()), webhook_url=None)
    while page := apps.player_page(service.db, app_id, FIRST_PAGE, _PLAYERS_PER_PAGE):
        for player in page:
            players.erase(service, player.id)
    apps.remove(service.db, app_id)
