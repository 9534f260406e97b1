"""A game's stream of server-sent events."""

import time
from typing import NamedTuple

import orjson

from kockapoker.api.live.watch import Watch
from kockapoker.documents.games import serialize_game
from kockapoker.http.context import State
from kockapoker.play import queries

HEARTBEAT_SECONDS = 15
_MAX_EVENTS_PER_READ = 200


class _Chunk(NamedTuple):
    data: bytes
    last_seq: int
    is_complete: bool  # The chunk brings its client up to the game's current version.
    is_over: bool


class Stream(Watch):
    def __init__(self, state: State, game_id: str, after: int | None) -> None:
        """Stream the events after `after`, or only future events if it is None."""
        super().__init__(state, [game_id], HEARTBEAT_SECONDS)
        self._after = after
        self._sent_version: int | None = None  # This is the version of the last full game that was sent.

    def _on_deadline(self) -> bytes:
        self._deadline = time.monotonic() + HEARTBEAT_SECONDS
        return b": still here\n\n"

    def end(self) -> bytes:
        self.done = True
        return b""

    def _read_changes(self) -> bytes:
        # A game's streams are usually at the same version, so the first to read a change does so for all.
        shared, self._shared = self._shared, {}
        if self._after is not None and self._after == self._sent_version:
            chunk = shared[self._after] = shared.get(self._after) or self._read_chunk()
        else:
            chunk = self._read_chunk()
        self._after = chunk.last_seq
        if chunk.is_complete:
            self._sent_version, self.done = chunk.last_seq, chunk.is_over
        else:
            self._next_read_at = 0.0
        return chunk.data

    def _read_chunk(self) -> _Chunk:
        db, limit = self._state.service.db, 0 if self._after is None else _MAX_EVENTS_PER_READ
        game, events = queries.game_and_events(db, self._topics[0], self._after or 0, limit)
        # A client may be ahead of a database that was restored from a backup.
        after = game.version if self._after is None else min(self._after, game.version)
        messages = [_message(event["seq"], event["type"], event) for event in events]
        is_complete = after + len(events) == game.version
        if is_complete and self._sent_version != game.version:
            messages.append(_message(f"{game.version}-game", "game", serialize_game(game)))
        return _Chunk(b"".join(messages), after + len(events), is_complete, game.is_over)


def _message(message_id: object, name: str, data: object) -> bytes:
    return f"id: {message_id}\nevent: {name}\ndata: ".encode() + orjson.dumps(data) + b"\n\n"
