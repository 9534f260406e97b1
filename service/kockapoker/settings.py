"""The settings: environment variables that start with KOCKAPOKER_, or the keys of `create_app`'s config."""

import logging
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from limits import RateLimitItem, parse_many
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

log = logging.getLogger(__name__)

PREFIX = "KOCKAPOKER_"
DEFAULT_MAX_STREAMS = 10_000  # where they hold no threads

_ORIGIN = re.compile(r"https?://((\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*)(:([0-9]{1,5}|\*))?")


class SetupError(Exception):
    """An error that the operator has to mend. The message names it, and holds no secret."""


@dataclass(frozen=True)
class Settings:
    database_url: URL
    scoring_only: bool
    cache_dir: Path
    proxies: int
    request_log: bool
    metrics_token: str | None = field(repr=False)
    url_prefix: str  # empty, or like /dice
    frame_ancestors: list[str]
    max_streams: int | None
    max_streams_per_address: int
    rate_limits: bool
    redis_url: str | None = field(repr=False)
    limits: Mapping[str, list[RateLimitItem]]


def database_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise ValueError("give a URL such as sqlite:///games.db or postgresql://user@host/name") from None
    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        if "@" in f"{url.host}{url.database}":  # or later messages would show the password's end
            raise ValueError("write an @ in the password as %40")
        _check_extra("psycopg", "postgres")
        return url.set(drivername="postgresql+psycopg")
    if url.drivername not in ("sqlite", "sqlite+pysqlite"):
        raise ValueError(f"start the URL with sqlite:// or postgresql://, not {url.drivername}://")
    if url.database in (None, "", ":memory:") or url.host or url.query:
        raise ValueError("name a file, as in sqlite:///games.db or sqlite:////var/lib/games.db")
    return url.set(database=str(Path(url.database or "").expanduser().resolve()))


def _check_extra(module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise ValueError(f"install kockapoker with its {extra} extra; in a clone: pip install '.[{extra}]'")


def _switch(text: str) -> bool:
    if text.lower() not in ("on", "true", "yes", "1", "off", "false", "no", "0"):
        raise ValueError(f"give on or off, not {text!r}")
    return text.lower() in ("on", "true", "yes", "1")


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 6):
        raise ValueError(f"give a whole number from 0 to 999999, not {text!r}")
    return int(text)


def _rates(text: str) -> list[RateLimitItem]:
    try:
        return parse_many(text)
    except ValueError:
        raise ValueError(f"give a rate such as 60/minute or 60/minute;600/hour, not {text!r}") from None


def _redis_url(text: str) -> str | None:
    if not text:
        return None
    try:
        url = urlsplit(text)
        if url.scheme == "redis+unix":
            usable = bool(url.path)
        else:
            place = url.hostname and url.port != 0 and re.fullmatch("(/[0-9]*)?", url.path)
            usable = url.scheme in ("redis", "rediss") and bool(place)
    except ValueError:
        usable = False
    if not usable:
        raise ValueError("give a URL such as redis://localhost:6379/0")
    _check_extra("redis", "redis")
    from redis import ConnectionPool, RedisError

    try:  # this connects to nothing
        ConnectionPool.from_url(text.removeprefix("redis+")).make_connection()
    except (TypeError, ValueError, RedisError):
        raise ValueError("take out the options after the ? that redis-py cannot read") from None
    return text


def _cache_dir(text: str) -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "kockapoker"
    path = Path(os.path.expanduser(text or default)).absolute()
    if os.path.isfile(path):
        raise ValueError(f"give a folder: {path} is a file")
    return path


def _url_prefix(text: str) -> str:
    path = unquote(text).strip("/")
    if path and not all(re.fullmatch(r"[\w~-][\w.~-]*", segment) for segment in path.split("/")):
        raise ValueError(f"give a path such as /dice, not {text!r}")
    if path.partition("/")[0] in ("v1", "docs", "table"):  # a path could be with the prefix, or without it
        raise ValueError(
            f"the service's own routes start with /{path.partition('/')[0]}: choose another path"
        )
    return path and f"/{path}"


def _ancestor(word: str) -> str:
    if word.strip("'") in ("self", "none"):
        return "'{}'".format(word.strip("'"))
    if word != "*" and not _ORIGIN.fullmatch(word.lower().rstrip("/")):
        raise ValueError(f"give origins such as https://example.org, or self, not {word!r}")
    return word.lower().rstrip("/")


# Each setting's default, and what reads it.
KNOWN: dict[str, tuple[str, Callable[[str], Any]]] = {
    "DATABASE_URL": ("sqlite:///kockapoker.db", database_url),
    "SCORING_ONLY": ("off", _switch),
    "CACHE_DIR": ("", _cache_dir),
    "PROXIES": ("0", _count),
    "REQUEST_LOG": ("on", _switch),
    "METRICS_TOKEN": ("", lambda text: text or None),
    "URL_PREFIX": ("", _url_prefix),
    "FRAME_ANCESTORS": ("", lambda text: [_ancestor(word) for word in text.replace(",", " ").split()]),
    "MAX_STREAMS": ("", lambda text: _count(text) if text else None),
    "MAX_STREAMS_PER_ADDRESS": ("100", _count),
    "RATE_LIMITS": ("on", _switch),
    "REDIS_URL": ("", _redis_url),
    "LIMIT_REQUESTS": ("6000/minute", _rates),
    "LIMIT_GAMES": ("60/minute;600/hour", _rates),
    "LIMIT_REGISTRATIONS": ("60/hour", _rates),
    "LIMIT_WRONG_INVITES": ("20/10 minutes", _rates),
    "LIMIT_BATCHES": ("60/minute", _rates),
    "LIMIT_PDFS": ("30/minute", _rates),
    "LIMIT_QR_CODES": ("60/minute", _rates),
    "LIMIT_REVIEWS": ("120/minute", _rates),
}


def read_settings(environment: Mapping[str, object] = os.environ) -> Settings:
    """An empty value, or None, counts as unset."""
    _check_names(environment)
    values = {}
    for name, (default, read) in KNOWN.items():
        try:
            values[name.lower()] = read(_as_text(environment.get(PREFIX + name)) or default)
        except ValueError as error:
            raise SetupError(f"{PREFIX}{name}: {error}.") from None
    names = [name for name in values if name.startswith("limit_")]
    limits = {name.removeprefix("limit_"): values.pop(name) for name in names}
    return Settings(**values, limits=limits)


def _as_text(value: object) -> str:
    """A config may hold what an environment variable can only spell: a number, a switch, a path, a list."""
    if isinstance(value, URL):
        return value.render_as_string(hide_password=False)
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return "" if value is None else str(value).strip()


def _check_names(environment: Mapping[str, object]) -> None:
    """A near miss is a typo. Other names may be somebody else's: Kubernetes sets KOCKAPOKER_PORT."""
    for variable in environment:
        name = variable.removeprefix(PREFIX)
        if name == variable or name in KNOWN:
            continue
        if meant := get_close_matches(name.upper(), KNOWN, n=1, cutoff=0.75):
            raise SetupError(f"{variable} is no setting. Did you mean {PREFIX}{meant[0]}?")
        log.warning("Ignoring %s: it is no setting.", variable)
