"""The `kockapoker apps` commands. Each prints one JSON object per line."""

import argparse
import sys
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Row

from kockapoker.cli import webhooks
from kockapoker.cli.arguments import Arguments, add_command, add_group, between, name_argument
from kockapoker.cli.common import is_database_url_set, open_service, print_json
from kockapoker.documents.webhooks import DEFAULT_TYPES, TYPES
from kockapoker.play import apps
from kockapoker.play.service import now
from kockapoker.settings import SetupError, read_settings
from kockapoker.store import maintenance
from kockapoker.store.apps import list_apps
from kockapoker.store.db.engines import describe

_DEFAULT_FACTOR = 100
_MAX_OVERLAP_HOURS = 720


def _create(arguments: Arguments) -> None:
    """create an app, and print its key, which is shown only once"""
    url = read_settings().database_url
    # The default file is in the current folder, which may be the wrong one.
    if is_database_url_set() and maintenance.create_if_new(url):
        print(f"Made a new database, {describe(url)}.", file=sys.stderr)
    with open_service() as service:
        factor = arguments.limit_factor or _DEFAULT_FACTOR
        print_json(
            apps.create(
                service.db, arguments.name, arguments.webhook, factor, arguments.events or DEFAULT_TYPES
            )
        )


def _list(arguments: Arguments) -> None:
    """list the apps, with their queued webhook messages and their last failure"""
    with open_service() as service:
        for app in list_apps(service.db):
            print_json(_described(app))


def _update(arguments: Arguments) -> None:
    """change an app's name, webhook or limits"""
    given = {"name": arguments.name, "webhook_url": arguments.webhook, "limit_factor": arguments.limit_factor}
    given["events"] = arguments.events and ",".join(arguments.events)
    values = {name: value for name, value in given.items() if value is not None}
    values |= {"webhook_url": None} if arguments.no_webhook else {}
    if not values:
        raise SetupError("Give --name, --webhook, --no-webhook, --events or --limit-factor.")
    with open_service() as service:
        apps.update(service.db, arguments.id, **values)
        print_json(_described(apps.find(service.db, arguments.id)))


def _rotate(arguments: Arguments) -> None:
    """replace an app's key, or its webhook secret"""
    with open_service() as service:
        app = apps.find(service.db, arguments.id)
        seconds = arguments.overlap * 3600
        if arguments.webhook_secret:
            new = {"webhook_secret": apps.rotate_webhook_secret(service.db, app.id, seconds)}
        else:
            new = {"key": apps.rotate_key(service.db, app.id, seconds)}
        if arguments.revoke_tokens:
            apps.revoke_tokens(service.db, app.id)
        print_json({"id": app.id, "name": app.name, **new})


def _remove(arguments: Arguments) -> None:
    """revoke an app's key, erase its players, and delete the data that it attached to its games"""
    with open_service() as service:
        app = apps.find(service.db, arguments.id)
        if not arguments.yes:
            raise SetupError(f"This erases all players of {app.name!r} for good. Add --yes to go ahead.")
        apps.remove(service, app.id)
        print_json({"id": app.id, "name": app.name, "removed": True})


def _described(app: Row[Any]) -> dict[str, object]:
    return {
        "id": app.id,
        "name": app.name,
        "webhook": app.webhook_url,
        "events": app.events.split(","),
        "limit_factor": app.limit_factor,
        "waiting": app.waiting,
        "expired": app.expired,
        "paused_until": _if_future(app.paused_until),
        "old_key_until": _if_future(app.old_key_until),
        "old_webhook_secret_until": _if_future(app.old_webhook_secret_until),
        "last_failure": app.failure and {"at": app.failed_at, "reason": app.failure},
    }


def _if_future(moment: str | None) -> str | None:
    return moment if moment and moment > now() else None


def _event_types(text: str) -> list[str]:
    given = {name.strip().lower() for name in text.split(",")} - {""}
    if not given or given - set(TYPES):
        raise argparse.ArgumentTypeError(f"give some of {','.join(TYPES)}")
    return [name for name in TYPES if name in given]


def _hours(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (hours := float(text)) <= _MAX_OVERLAP_HOURS:
            return hours
    raise argparse.ArgumentTypeError(
        f"give a number of hours from 0 to {_MAX_OVERLAP_HOURS}, such as 24 or 0.5"
    )


def _url(text: str) -> str:
    with suppress(ValueError):
        url, is_one_word = urlsplit(text), text.isprintable() and " " not in text
        if is_one_word and url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return text
    raise argparse.ArgumentTypeError("give an http or https URL, such as https://example.org/webhook")


def add_commands(parent: Any) -> None:
    commands = add_group(parent, "apps", "manage apps, which are back ends that play for their own users")
    create = add_command(commands, "create", _create)
    create.add_argument("name", metavar="NAME", type=name_argument)
    add_command(commands, "list", _list)
    update, rotate, remove = (
        add_command(commands, name, run)
        for name, run in [("update", _update), ("rotate", _rotate), ("remove", _remove)]
    )
    for command in (update, rotate, remove):
        command.add_argument("id", metavar="ID")
    update.add_argument("--name", type=name_argument)
    either = update.add_mutually_exclusive_group()
    for holder in (create, either):
        holder.add_argument(
            "--webhook", metavar="URL", type=_url, help="the URL that is notified of turns and finished games"
        )
    either.add_argument(
        "--no-webhook", action="store_true", help="turn the webhook off, and delete its queued messages"
    )
    for command in (create, update):
        about = f"multiply the rate limits of an address by N (default for a new app: {_DEFAULT_FACTOR})"
        command.add_argument("--limit-factor", metavar="N", type=between(1, 1_000_000), help=about)
        about = f"the types of webhook message to send, from {','.join(TYPES)} (default: the first three)"
        command.add_argument("--events", metavar="TYPES", type=_event_types, help=about)
    planned_or_leaked = rotate.add_mutually_exclusive_group()
    about = (
        "keep the old key or secret working for this long (default: 0, which also ends an earlier overlap)"
    )
    planned_or_leaked.add_argument("--overlap", metavar="HOURS", type=_hours, default=0, help=about)
    about = "after a leak: also revoke every token, session and invite code of the app's games and players"
    planned_or_leaked.add_argument("--revoke-tokens", action="store_true", help=about)
    rotate.add_argument(
        "--webhook-secret", action="store_true", help="replace the webhook secret instead of the key"
    )
    remove.add_argument("--yes", action="store_true", help="confirm the removal, which cannot be undone")
    webhooks.add_commands(commands)
