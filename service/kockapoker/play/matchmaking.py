"""Matchmaking: seating a caller in the waiting game with the same settings, or in a new one.

It needs no queue. Of two callers who take the same seat, or who both create the game, one gets a conflict and
tries again.
"""

from typing import NamedTuple

from kockapoker.play import callers, creating, idempotency, lobby, tokens
from kockapoker.play.callers import Caller
from kockapoker.play.commit import commit
from kockapoker.play.conflicts import retry_on_conflict
from kockapoker.play.idempotency import Retry
from kockapoker.play.lobby import Joined, JoinSpec
from kockapoker.play.service import Service, now
from kockapoker.rules import endings, history
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.events import Change
from kockapoker.rules.game import RANDOM, Setup
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.text import _
from kockapoker.store import apps, matches
from kockapoker.store.apps import AppFields
from kockapoker.store.db.database import Write
from kockapoker.store.documents import TokenHashes, dump
from kockapoker.store.games import StoredGame


class MatchSpec(NamedTuple):
    rules: RuleSet
    seats: int
    turn_seconds: int
    pool: str
    fill_with: str | None
    wait_seconds: int

    def key(self, app_id: str | None) -> str:
        """Return a hash that is equal for callers who may meet. The time to wait plays no part."""
        rules = [self.rules.id, self.rules.house_rules]
        return tokens.token_hash(
            dump([app_id, rules, self.seats, self.turn_seconds, self.pool, self.fill_with])
        )

    def setup(self) -> Setup:
        return Setup(
            self.rules,
            turn_seconds=self.turn_seconds,
            first_seat=RANDOM,
            rated=self.rules.is_standard,
            allow_rematch=False,
            win_by_forfeit=True,
            wait_seconds=self.wait_seconds,
            fill_with=self.fill_with,
        )


@retry_on_conflict
def find_match(service: Service, caller: Caller, spec: MatchSpec, who: JoinSpec, retry: Retry) -> Joined:
    callers.recheck_key(caller)
    if caller.token or who.player_id:
        caller.check_known()
    idempotency.check_no_token(caller, who.token)
    own_token = None if caller.token else who.token
    request = idempotency.identify_request(retry, idempotency.key_owner(caller), own_token)
    if replayed := lobby.replay(service, caller, who, request):
        return replayed
    joiner = lobby.identify_joiner(service, caller, who, request)._replace(may_number_name=True)
    if caller.app and not joiner.player:
        reason = _("With an app's key, send the user's 'external_id' or 'player_id'.")
        raise InvalidInput("external_id", reason)
    rules, recording = service.catalogue.for_new_game(spec.rules)
    spec = spec._replace(rules=rules)
    if spec.fill_with == "optimal":
        service.value_tables.get(spec.rules)  # Waiting for the table now is better than when the wait ends.
    waiting = _waiting_game(service, spec.key(caller.app_id))
    if waiting and joiner.player and (held := lobby.seat_of(joiner, waiting)):
        return lobby.keep_seat(service, waiting.game, held, joiner)
    if waiting:
        change, hashes, writes = Change(waiting.game, now()), waiting.hashes, recording
    else:
        change, hashes, writes = _new_game(service, spec, caller.app_id)
        writes += recording
    before = waiting.game if waiting else None
    return lobby.take_seat(service, before, change, hashes, joiner, spec.wait_seconds, writes)


def _waiting_game(service: Service, match_key: str) -> StoredGame | None:
    """Return the game that is waiting for players. One whose history is full is abandoned instead."""
    waiting = matches.find_waiting(service.db, match_key)
    if waiting and history.is_full_while_waiting(waiting.game):
        abandoned = endings.abandon(Change(waiting.game, now()), "history_full")
        commit(service, waiting.game, abandoned, waiting.hashes)
        return None
    return waiting


def _new_game(
    service: Service, spec: MatchSpec, app_id: str | None
) -> tuple[Change, TokenHashes, list[Write]]:
    """Return an empty game, its hashes, and the writes that go with it. Nobody is given its host token."""
    change = creating.begin(service, spec.setup(), [], spec.seats)
    hashes = TokenHashes(tokens.token_hash(tokens.new_token()), {}, [], None, app_id)
    writes = [matches.waiting_write(spec.key(app_id), change.game.id)]
    writes += [apps.app_fields_write(app_id, change.game, AppFields(spec.pool or None, {}))] if app_id else []
    return change, hashes, writes
