"""Provably fair dice, which anyone can verify once the seed is revealed."""

import hashlib
import hmac

from kockapoker.rules.dice import DICE, Dice, Hold

SEED_BYTES = 32


def commitment(seed: str) -> str:
    return hashlib.sha256(bytes.fromhex(seed)).hexdigest()


def roll(seed: str, turn: int, count: int, salt: str, current: Dice | None, hold: Hold) -> Dice:
    """Return the dice after roll number `count` of a turn. Held dice keep their faces and positions."""
    number = _number(bytes.fromhex(seed), f"{turn}:{count}:{salt}")
    return tuple(current[i] if current and hold[i] else number // 6**i % 6 + 1 for i in range(DICE))


def seed_from(content: bytes) -> str:
    """Return a test game's seed, from the text that was given for it or from the previous game's seed."""
    return hashlib.sha256(content).hexdigest()


def bot_number(seed: str, turn: int, rolls: int) -> int:
    """Return the number from which the `random` bot picks its move. It reveals nothing about the dice."""
    return _number(bytes.fromhex(seed), f"bot:{turn}:{rolls}")


def first_seat_index(key: bytes, seats: int) -> int:
    """Return the zero-based index of the seat that plays first."""
    return _number(key, "first") % seats


def _number(key: bytes, message: str) -> int:
    return int.from_bytes(hmac.digest(key, message.encode(), "sha256"))
