"""A new token for a guest's seat, for people who trust each other."""

from dataclasses import replace

from kockapoker.play import access, commands, tokens
from kockapoker.play.commands import Command
from kockapoker.play.commit import Outcome, commit
from kockapoker.play.conflicts import retry_on_conflict
from kockapoker.play.service import Service, now
from kockapoker.rules import history, seating
from kockapoker.rules.events import Change


@retry_on_conflict
def recover_seat(service: Service, command: Command, seat: int) -> tuple[Outcome, str]:
    """Return the seat's new token. It replaces any that was recovered before, but not the seat's first."""
    stored = commands.read(service, command)
    game, hashes = stored.game, stored.hashes
    if outcome := commands.replayed_outcome(service, command, stored):
        token = _token(command, outcome.game.version)
        if hashes.recovered.get(tokens.token_hash(token)) != seat:  # A later recovery has replaced it.
            raise commands.key_reused()
        return outcome, token
    rights = commands.check_preconditions(command, stored, access.check_seated)
    by_seat = None if rights.is_host else min(rights.seats)
    change = seating.recover(Change(game, now()), seat, by_seat, rights.is_host)
    history.check_may_revise(game)
    token = _token(command, change.game.version)
    others = {hashed: number for hashed, number in hashes.recovered.items() if number != seat}
    hashes = replace(hashes, recovered=others | {tokens.token_hash(token): seat})
    return commit(service, game, change, hashes, command.idempotency), token


def _token(command: Command, version: int) -> str:
    """Return a token that a retry with the same Idempotency-Key gets again."""
    if command.idempotency and command.caller.token:
        return tokens.derive(
            command.caller.token.text, "recovered", command.idempotency.key.hex(), str(version)
        )
    return tokens.new_token()
