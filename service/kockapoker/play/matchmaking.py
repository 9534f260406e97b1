"""Matchmaking: seating a caller in the waiting game with the same settings, or in a new one.

It needs no queue. Of two callers who take the same seat, or who both create the game, one gets a conflict and
tries again.
"""

from typing import NamedTuple

from kockapoker.play import callers, creating, idempotency, lobby, queries, tokens
from kockapoker.play.callers import Caller
from kockapoker.play.commit import Outcome, commit
from kockapoker.play.idempotency import IdempotentRequest
from kockapoker.play.lobby import Joined, Joiner, JoinSpec
from kockapoker.play.service import Service, now, retry_on_conflict
from kockapoker.rules import endings, history
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.events import Change
from kockapoker.rules.game import RANDOM, Game, Setup
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.text import _
from kockapoker.store import apps, matches
from kockapoker.store.apps import AppFields
from kockapoker.store.db.database import Write
from kockapoker.store.documents import TokenHashes, dump
from kockapoker.store.games import StoredGame
from kockapoker.store.idempotency_records import IdempotencyRecord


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
def find_match(
    service: Service, bearer: str | None, spec: MatchSpec, who: JoinSpec, request: IdempotentRequest | None
) -> Joined:
    callers.app_for_creation(service, bearer)
    caller = callers.authenticate(service, bearer) if bearer or who.player_id else Caller()
    if request and (record := idempotency.find_record(service, request)):
        return _replay(service, request, record)
    joiner = lobby.identify_joiner(service, caller, who)._replace(may_number_name=True)
    if caller.app and not joiner.player:
        reason = _("With an app's key, send the user's 'external_id' or 'player_id'.")
        raise InvalidInput({"external_id": [reason]})
    rules, recording = service.catalogue.for_new_game(spec.rules)
    spec = spec._replace(rules=rules)
    if spec.fill_with == "optimal":
        service.value_tables.get(spec.rules)  # Waiting for the table now is better than when the wait ends.
    waiting = _waiting_game(service, spec.key(caller.app_id))
    if waiting and joiner.player and (held := lobby.seat_of(joiner, waiting)):
        if request:  # A retry must get this seat too, even if the game has started by then.
            service.db.write([_record(request, waiting.game, held, took_seat=False)])
        return Joined(Outcome(waiting.game), held, None, is_new=False)
    before = waiting.game if waiting else None
    change, hashes, writes = (
        (Change(waiting.game, now()), waiting.hashes, [])
        if waiting
        else _new_game(service, spec, caller.app_id)
    )
    seat = change.game.open_seats[0]
    change, hashes = lobby.take_seat(change, hashes, joiner, spec.wait_seconds)
    writes += [_record(request, change.game, seat, took_seat=True)] if request else []
    outcome = commit(
        service, before, change, hashes, first_writes=joiner.registration, extra_writes=recording + writes
    )
    return Joined(outcome, seat, joiner.token, is_new=True)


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


def _record(request: IdempotentRequest, game: Game, seat: int, took_seat: bool) -> Write:
    return request.build_insert(
        "", game_id=game.id, version=game.version, seat=seat, took_seat=int(took_seat)
    )


def _replay(service: Service, request: IdempotentRequest, record: IdempotencyRecord) -> Joined:
    """Return the first response for an Idempotency-Key, or a guest's seat in the game as it is now."""
    assert record.game_id
    assert record.seat
    stored = queries.for_change(service.db, record.game_id)
    if request.key:
        game = queries.game_at_version(service.db, stored.game, record.version or stored.game.version)
        return Joined(Outcome(game, replayed=True), record.seat, None, bool(record.took_seat))
    if lobby.seat_of(Joiner(None, token=request.secret), stored) != record.seat:  # The guest has left.
        raise callers.token_in_use()
    return Joined(Outcome(stored.game), record.seat, request.secret, is_new=False)
