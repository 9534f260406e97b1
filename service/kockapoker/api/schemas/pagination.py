"""Paging through a list with `limit` and an opaque `cursor`."""

import base64
import logging
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from kockapoker.api.app_fields import with_app_fields
from kockapoker.api.schemas import fields
from kockapoker.api.schemas.fields import Parsed, Query
from kockapoker.api.serializers import Json, serialize_summary
from kockapoker.rules.game import Status
from kockapoker.rules.text import InvalidValue, _
from kockapoker.store.apps import AppRecord
from kockapoker.store.db.database import Database
from kockapoker.store.documents import load_game
from kockapoker.store.games import Cursor, Page

log = logging.getLogger(__name__)

_PART = {int: re.compile(r"[0-9]{1,9}"), str: re.compile(r"[0-9A-Za-z:.-]{1,40}")}


class PageQuery(Query):
    limit = fields.integer(1, 500, "The most items to give.", load_default=50)


def encode_cursor(place: Sequence[int | str] | None) -> str | None:
    if place is None:
        return None
    return base64.urlsafe_b64encode(" ".join(map(str, place)).encode()).decode().rstrip("=")


def decode_cursor(cursor: str, kinds: Sequence[type]) -> tuple[Any, ...]:
    """Only what `encode_cursor` gives for values of these kinds, so nothing odd reaches the database."""
    try:
        parts = base64.urlsafe_b64decode(cursor + "==").decode().split(" ")
        pairs = list(zip(kinds, parts, strict=True))
    except ValueError:
        pairs = []
    if pairs and all(_PART[kind].fullmatch(part) for kind, part in pairs):
        place = tuple(kind(part) for kind, part in pairs)
        if encode_cursor(place) == cursor:
            return place
    raise InvalidValue(_("Give the next_cursor of this list's previous page, or leave it out."))


def cursor(*kinds: type) -> Parsed:
    return Parsed(
        lambda text: decode_cursor(text, kinds), {"type": "string"}, "The previous page's `next_cursor`."
    )


class GamesQuery(PageQuery):
    status = fields.choice([status.value for status in Status], "Only games that stand so.")
    cursor = cursor(str, str)


def serialize_page(db: Database, app: AppRecord | None, rows: Page, place: Cursor | None) -> Json:
    summaries = [summary for _at, game_id, state in rows if (summary := _summary(game_id, state))]
    return {"games": with_app_fields(db, app, summaries), "next_cursor": encode_cursor(place)}


@lru_cache(maxsize=1000)
def _summary(game_id: str, state: str) -> Json | None:
    """Lists are read again and again while few of their games change. Its key is the whole stored state,
    so it is never stale. Callers share the result, and must not change it.
    """
    try:
        return serialize_summary(load_game(state))
    except (ValueError, LookupError, TypeError, AttributeError):
        log.error("Game %s is damaged, so lists leave it out", game_id)
        return None
