"""Ids, tokens and invite codes. All come from the operating system's randomness."""

import hashlib
import re
import secrets

from kockapoker.rules.fair import SEED_BYTES

_ID = re.compile(r"[0-9a-f]{24}")
# Without I, L, O and U, which are misread when a code is copied from a screen.
_INVITE_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREADINGS = str.maketrans("OIL", "011", "- ")


def new_id() -> str:
    return secrets.token_hex(12)


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def new_seed() -> str:
    return secrets.token_hex(SEED_BYTES)


def new_token() -> str:
    return secrets.token_hex(20)


def token_hash(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


def new_invite_code() -> str:
    letters = "".join(secrets.choice(_INVITE_LETTERS) for _ in range(10))
    return f"{letters[:5]}-{letters[5:]}"


def invite_hash(game_id: str, code: str) -> str:
    return token_hash(f"{game_id}:{code.strip().upper().translate(_MISREADINGS)}")
