"""Dice that anyone can check once the seed is revealed."""

import hashlib
import hmac

from kockapoker.rules.dice import DICE, Dice, Hold

SEED_BYTES = 32


def commitment(seed: str) -> str:
    return hashlib.sha256(bytes.fromhex(seed)).hexdigest()


def roll(seed: str, turn: int, count: int, salt: str, current: Dice | None, hold: Hold) -> Dice:
    """Roll number `count` of a turn. Held dice stay as they lie on the table."""
    number = int.from_bytes(hmac.digest(bytes.fromhex(seed), f"{turn}:{count}:{salt}".encode(), "sha256"))
    return tuple(current[i] if current and hold[i] else number // 6**i % 6 + 1 for i in range(DICE))


def first_seat_index(key: bytes, seats: int) -> int:
    """Which of so many seats begins, from 0."""
    return int.from_bytes(hmac.digest(key, b"first", "sha256")) % seats
