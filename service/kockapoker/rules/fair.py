"""Provably fair dice, which anyone can verify once the seed is revealed."""

import hashlib
import hmac

from kockapoker.rules.dice import DICE, Dice, Hold

SEED_BYTES = 32


def commitment(seed: str) -> str:
    return hashlib.sha256(bytes.fromhex(seed)).hexdigest()


def roll(seed: str, turn: int, count: int, salt: str, current: Dice | None, hold: Hold) -> Dice:
    """Return the dice after roll number `count` of a turn. Held dice keep their faces and positions."""
    number = int.from_bytes(hmac.digest(bytes.fromhex(seed), f"{turn}:{count}:{salt}".encode(), "sha256"))
    return tuple(current[i] if current and hold[i] else number // 6**i % 6 + 1 for i in range(DICE))


def first_seat_index(key: bytes, seats: int) -> int:
    """Return the zero-based index of the seat that plays first."""
    return int.from_bytes(hmac.digest(key, b"first", "sha256")) % seats
