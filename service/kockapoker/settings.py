"""The settings: environment variables that start with KOCKAPOKER_, or the keys of `create_app`'s config."""

import logging
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, get_args
from urllib.parse import unquote, urlencode, urlsplit

from limits import RateLimitItem, parse_many
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from kockapoker.ruleset_files import read_folder

log = logging.getLogger(__name__)

Rates = list[RateLimitItem]

PREFIX = "KOCKAPOKER_"
DEFAULT_MAX_STREAMS = 10_000  # This is the default for asynchronous servers.
FEATURES = ("public_games", "leaderboard", "registration", "new_games", "coach", "sheets")

_LIBPQ_URL = re.compile(
    r"(?P<start>postgres[^:]*://([^@]*@)?)(?P<hosts>[^@/?]*)(?P<path>/[^?]*)?(\?(?P<query>.*))?"
)
# Kubernetes injects these for each Service whose name starts with kockapoker.
_KUBERNETES_VARIABLE = re.compile(
    r"\w+_(SERVICE_HOST=.*|SERVICE_PORT(_\w+)?=[0-9]+|PORT=(tcp|udp|sctp)://.*"
    r"|PORT_[0-9]+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?=.*)"
)
_ANCESTOR = re.compile(r"self|none|\*|https?://((\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*)(:([0-9]{1,5}|\*))?")


class SetupError(Exception):
    """An error that the operator has to fix. The message names the cause, and contains no secret."""


def database_url(text: str) -> URL:
    try:
        url = make_url(_with_hosts_in_query(text))
    except (ArgumentError, ValueError):
        raise ValueError("give a URL such as sqlite:///games.db or postgresql://user@host/name") from None
    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        # An unescaped @ puts part of the password into the host, which error messages show.
        if "@" in f"{url.host}{url.database}":
            raise ValueError("write an @ in the password as %40")
        _check_extra("psycopg", "postgres")
        return url.set(drivername="postgresql+psycopg")
    if url.drivername not in ("sqlite", "sqlite+pysqlite"):
        raise ValueError(f"start the URL with sqlite:// or postgresql://, not {url.drivername}://")
    if url.database in (None, "", ":memory:") or url.host or url.query:
        raise ValueError("name a file, as in sqlite:///games.db or sqlite:////var/lib/games.db")
    return url.set(database=str(Path(url.database or "").expanduser().resolve()))


def _with_hosts_in_query(text: str) -> str:
    """Move a libpq URL's list of hosts or socket folder into the query, where SQLAlchemy expects it."""
    found = _LIBPQ_URL.fullmatch(text)
    if not (found and re.search("[,%]", found["hosts"])):
        return text
    addresses = [re.fullmatch(r"\[?(.*?)\]?(?::([0-9]+))?", address) for address in found["hosts"].split(",")]
    hosts = {"host": ",".join(unquote(address[1]) for address in addresses if address)}
    if any(address and address[2] for address in addresses):
        hosts["port"] = ",".join(address[2] or "5432" for address in addresses if address)
    return f"{found['start']}{found['path'] or '/'}?{urlencode(hosts)}&{found['query'] or ''}"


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


def _rates(text: str) -> Rates:
    try:
        return parse_many(text)
    except ValueError:
        raise ValueError(f"give a rate such as 60/minute or 60/minute;600/hour, not {text!r}") from None


def _redis_url(text: str) -> str:
    if not text:
        return text
    try:
        url = urlsplit(text)
        if url.scheme == "redis+unix":
            usable = bool(url.path)
        else:
            address = url.hostname and url.port != 0 and re.fullmatch("(/[0-9]*)?", url.path)
            usable = url.scheme in ("redis", "rediss") and bool(address)
    except ValueError:
        usable = False
    if not usable:
        raise ValueError("give a URL such as redis://localhost:6379/0")
    _check_extra("redis", "redis")
    from redis import ConnectionPool, RedisError

    try:  # This validates the options without connecting.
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


def _ruleset_definitions(text: str) -> dict[str, str]:
    return read_folder(Path(text).expanduser()) if text else {}


def _url_prefix(text: str) -> str:
    path = unquote(text).strip("/")
    if path and not all(re.fullmatch(r"[\w~-][\w.~-]*", segment) for segment in path.split("/")):
        raise ValueError(f"give a path such as /dice, not {text!r}")
    # Otherwise it would be unclear whether a path includes the prefix.
    if path.partition("/")[0] in ("v1", "docs", "table"):
        raise ValueError(
            f"the service's own routes start with /{path.partition('/')[0]}: choose another path"
        )
    return path and f"/{path}"


def _ancestors(text: str) -> list[str]:
    words = [word.strip("'").rstrip("/") for word in text.lower().replace(",", " ").split()]
    for word in words:
        if not _ANCESTOR.fullmatch(word):
            raise ValueError(f"give origins such as https://example.org, or self, not {word!r}")
    return [f"'{word}'" if word in ("self", "none") else word for word in words]


def _features(text: str) -> frozenset[str]:
    words = text.lower().replace(",", " ").split()
    for word in words:
        if word not in FEATURES:
            raise ValueError(f"give some of {', '.join(FEATURES)}, not {word!r}")
    return frozenset(words)


def _listen_url(text: str) -> URL | None:
    if text and not text.startswith("postgres"):
        raise ValueError("give a URL such as postgresql://user@host/name")
    return database_url(text) if text else None


@dataclass(frozen=True, repr=False)  # There is no repr because some settings are secret.
class Settings:
    """The settings. Each annotation holds the type, the default and the parser."""

    database_url: Annotated[URL, "sqlite:///kockapoker.db", database_url]
    listen_url: Annotated[URL | None, "", _listen_url]
    disable: Annotated[frozenset[str], "", _features]
    scoring_only: Annotated[bool, "off", _switch]
    cache_dir: Annotated[Path, "", _cache_dir]
    rulesets_dir: Annotated[dict[str, str], "", _ruleset_definitions]  # This has each file's content as JSON.
    proxies: Annotated[int, "0", _count]
    request_log: Annotated[bool, "on", _switch]
    metrics_token: Annotated[str, "", str]
    url_prefix: Annotated[str, "", _url_prefix]  # This is empty, or a path such as /dice.
    frame_ancestors: Annotated[list[str], "", _ancestors]
    max_streams: Annotated[int | None, "", lambda text: _count(text) if text else None]
    max_streams_per_address: Annotated[int, "100", _count]
    rate_limits: Annotated[bool, "on", _switch]
    redis_url: Annotated[str, "", _redis_url]
    limit_requests: Annotated[Rates, "6000/minute", _rates]
    limit_storage_mb: Annotated[Rates, "140/day", _rates]
    limit_games: Annotated[Rates, "60/minute;600/hour", _rates]
    limit_registrations: Annotated[Rates, "60/hour", _rates]
    limit_wrong_invites: Annotated[Rates, "20/10 minutes", _rates]
    limit_batches: Annotated[Rates, "60/minute", _rates]
    limit_pdfs: Annotated[Rates, "30/minute", _rates]
    limit_qr_codes: Annotated[Rates, "60/minute", _rates]
    limit_reviews: Annotated[Rates, "120/minute", _rates]


KNOWN = {name.upper(): get_args(hint)[1:] for name, hint in Settings.__annotations__.items()}


def read_settings(environment: Mapping[str, object] = os.environ) -> Settings:
    """Parse and validate the settings. An empty value or None counts as unset."""
    _check_names(environment)
    values = {}
    for name, (default, read) in KNOWN.items():
        try:
            values[name.lower()] = read(_as_text(environment.get(PREFIX + name)) or default)
        except ValueError as error:
            raise SetupError(f"{PREFIX}{name}: {error}.") from None
    return Settings(**values)


def _as_text(value: object) -> str:
    """Convert a config value, such as a number, boolean, path or list, to an environment variable's form."""
    if isinstance(value, URL):
        return value.render_as_string(hide_password=False)
    if isinstance(value, list | tuple | set):
        return ",".join(map(str, value))
    return "" if value is None else str(value).strip()


def _check_names(environment: Mapping[str, object]) -> None:
    """Refuse a likely typo. Only warn about other names, since they may belong to another program."""
    for variable, value in environment.items():
        name = variable.removeprefix(PREFIX)
        if name == variable or name in KNOWN or _KUBERNETES_VARIABLE.fullmatch(f"{variable}={value}"):
            continue
        if meant := get_close_matches(name.upper(), KNOWN, n=1, cutoff=0.75):
            raise SetupError(f"{variable} is not a setting. Did you mean {PREFIX}{meant[0]}?")
        option = f" Use serve --{name.lower()}." if name in ("HOST", "PORT", "WORKERS") else ""
        log.warning("Ignoring %s: it is not a setting.%s", variable, option)
