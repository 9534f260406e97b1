"""The `kockapoker apps` commands that send webhook messages."""

import argparse
import sys
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Row

from kockapoker.cli.arguments import Arguments, add_command
from kockapoker.cli.common import open_service, print_json
from kockapoker.jobs.webhook_bodies import ping_body
from kockapoker.play import apps, webhooks
from kockapoker.rules.times import format_timestamp
from kockapoker.settings import SetupError
from kockapoker.store.db.database import Database


def _test(arguments: Arguments) -> None:
    """send a signed ping to an app's webhook, and print the receiver's status or the error"""
    # aiohttp is slow to import, and no other command needs it.
    from kockapoker.jobs.webhook_requests import post, run_with_client, signing_secrets

    with open_service() as service:
        app = _app_with_webhook(service.db, arguments.id)
    secrets, message_id = signing_secrets(app), webhooks.new_message_id()
    result = run_with_client(lambda client: post(client, app.webhook_url, secrets, message_id, ping_body()))
    error = f"{result.failure} ({result.exact_error})" if result.exact_error else result.failure
    print_json({"id": app.id, "status": result.status, "error": error})
    if result.failure:
        sys.exit(1)


def _resend(arguments: Arguments) -> None:
    """queue a webhook message with every turn, for each of an app's games that changed since a time"""
    with open_service() as service:
        app = _app_with_webhook(service.db, arguments.id)
        queued = webhooks.resend(service.db, app.id, arguments.since)
    print_json({"id": app.id, "since": arguments.since, "queued": queued})


def _app_with_webhook(db: Database, app_id: str) -> Row[Any]:
    app = apps.find(db, app_id)
    if not app.webhook_url:
        raise SetupError(
            f"{app.name!r} has no webhook. Set one with `kockapoker apps update ID --webhook URL`."
        )
    return app


def _time(text: str) -> str:
    try:
        moment = datetime.fromisoformat(text.strip().upper())
        return format_timestamp(moment.replace(tzinfo=moment.tzinfo or UTC))
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError("give a time such as 2026-01-31 or 2026-01-31T14:00+01:00") from None


def add_commands(commands: Any) -> None:
    test, resend = add_command(commands, "test", _test), add_command(commands, "resend", _resend)
    for command in (test, resend):
        command.add_argument("id", metavar="ID")
    about = "a date or a time in ISO 8601, which is in UTC unless it has an offset"
    resend.add_argument("--since", metavar="TIME", type=_time, required=True, help=about)
