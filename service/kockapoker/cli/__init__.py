"""The `kockapoker` command."""

import argparse
import gc
import logging
import os
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

from kockapoker import verify
from kockapoker.api.openapi.subsets import SUBSETS
from kockapoker.app import App
from kockapoker.cli import apps, moderation, rulesets
from kockapoker.cli.arguments import Arguments, add_command, add_status_option, between
from kockapoker.cli.common import is_database_url_set
from kockapoker.play.restoring import restore
from kockapoker.play.service import now
from kockapoker.rules.errors import Unavailable
from kockapoker.rules.times import add_seconds
from kockapoker.server.run import serve
from kockapoker.settings import SetupError, database_url, read_settings
from kockapoker.solver.value_tables import ValueTables
from kockapoker.store import maintenance
from kockapoker.store.db.engines import describe
from kockapoker.store.migrate import migrate

log = logging.getLogger(__name__)

_DEFAULT_PORT = 8000


def _serve(arguments: Arguments) -> None:
    """migrate the database, then serve the API and the web UI"""
    settings = read_settings()
    # Platforms set these two for whatever they host. DATABASE_URL may be another application's database.
    if arguments.port is None and os.environ.get("PORT"):
        log.warning('PORT is set, but is not used. To listen on it, run serve --port "$PORT".')
    if os.environ.get("DATABASE_URL") and not is_database_url_set():
        log.warning(
            "DATABASE_URL is set, but is not used. To use that database, set KOCKAPOKER_DATABASE_URL."
        )
    serve(
        settings,
        arguments.host,
        _DEFAULT_PORT if arguments.port is None else arguments.port,
        arguments.workers,
    )


def _migrate(arguments: Arguments) -> None:
    """bring the database's tables up to date"""
    url = read_settings().database_url
    print(f"{describe(url)} is at revision {migrate(url)}.")


def _openapi(arguments: Arguments) -> None:
    """print the OpenAPI document"""
    sys.stdout.buffer.write(App(read_settings({})).extensions["openapi"].document("", arguments.subset))


def _verify(arguments: Arguments) -> None:
    """check a finished game's commitment, rolls and scores"""
    print(verify.verify(arguments.url, arguments.commitment))


def _backup(arguments: Arguments) -> None:
    """copy the SQLite database into a file, even while it is in use"""
    url = read_settings().database_url
    maintenance.backup(url, arguments.file)
    print(f"Backed up {describe(url)} to {arguments.file}.")


def _restore(arguments: Arguments) -> None:
    """replace the SQLite database with a backup; the service must be stopped"""
    settings = read_settings()
    restored = restore(settings.database_url, arguments.file, ValueTables(settings.cache_dir))
    print(f"Restored {arguments.file} to {describe(settings.database_url)}.")
    if restored.kept_in:
        print(f"The replaced files are in {restored.kept_in}. Delete it when you no longer need them.")
    print(
        f"Erased {_count(restored.erased_players, 'player')} again, abandoned "
        f"{_count(restored.abandoned_games, 'game')} that had ended since, and ended all sessions."
    )
    if restored.was_damaged or not restored.kept_in:
        cause = "could not be read in full" if restored.was_damaged else "was missing or empty"
        print(f"The replaced database {cause}, so erased or private players and ended games may be back.")
    print(
        "Players who have become private stay so. All other changes since the backup are undone, including "
        "revocations: replaced tokens and keys work again, so replace them once more."
    )


def _copy_database(arguments: Arguments) -> None:
    """copy everything into an empty database, such as PostgreSQL; the service must be stopped"""
    try:
        target = database_url(arguments.url)
    except ValueError as error:
        raise SetupError(f"The target's URL: {error}.") from None
    copied = maintenance.copy(read_settings().database_url, target)
    counts = ", ".join(_count(copied[f"{noun}s"], noun) for noun in ("game", "event", "player"))
    print(f"Copied {counts} to {describe(target)}.")


def _purge(arguments: Arguments) -> None:
    """delete old games, keeping statistics and the leaderboard"""
    since = add_seconds(now(), -arguments.older_than * 86400)
    removed = maintenance.purge(read_settings().database_url, since, arguments.dry_run, arguments.status)
    print(
        f"{'Would remove' if arguments.dry_run else 'Removed'} {_count(removed['games'], 'game')}, "
        f"with {_count(removed['events'], 'event')} and {_count(removed['retries'], 'retry record')}."
    )


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="kockapoker",
        description="A REST service for the Hungarian five-dice game.",
        epilog="Settings come from the environment, such as KOCKAPOKER_DATABASE_URL.",
    )
    parser.add_argument("--version", action="version", version=f"kockapoker {version('kockapoker')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    add = partial(add_command, commands)
    command = add("serve", _serve)
    command.add_argument(
        "--host",
        default="127.0.0.1",
        help="0.0.0.0 accepts connections from other devices (default: %(default)s)",
    )
    command.add_argument("--port", type=between(0, 65535), help=f"default: {_DEFAULT_PORT}")
    command.add_argument(
        "--workers", type=between(1, 256), default=1, help="processes (default: %(default)s)"
    )
    add("migrate", _migrate)
    add("openapi", _openapi).add_argument(
        "--subset", choices=SUBSETS, help="print only some of the operations"
    )
    command = add("verify", _verify)
    command.add_argument("url", metavar="URL", help="such as http://localhost:8000/v1/games/ID")
    command.add_argument("--commitment", metavar="HEX", help="the commitment that you noted before playing")
    add("backup", _backup).add_argument("file", metavar="FILE", type=Path)
    add("restore", _restore).add_argument("file", metavar="FILE", type=Path)
    add("copy-database", _copy_database).add_argument(
        "url", metavar="URL", help="the URL of the empty target database"
    )
    command = add("purge", _purge)
    command.add_argument(
        "--older-than",
        metavar="DAYS",
        type=between(0, 36500),
        required=True,
        help="delete games that have not changed for this many days",
    )
    add_status_option(command)
    command.add_argument("--dry-run", action="store_true", help="only report what would be deleted")
    rulesets.add_commands(commands)
    apps.add_commands(commands)
    moderation.add_commands(commands)
    return parser


def main() -> None:
    gc.freeze()  # Otherwise garbage collection would scan every imported module, and slow each command.
    arguments = _parser().parse_args()
    try:
        arguments.run(arguments)
    except (SetupError, Unavailable, verify.VerificationError) as error:
        sys.exit(f"kockapoker: {error}")
    except BrokenPipeError:  # The reader has closed the pipe, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
