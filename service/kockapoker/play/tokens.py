"""Ids, tokens and invite codes. Each is random, or an HMAC of a secret and a random nonce."""

import base64
import hashlib
import hmac
import re
import secrets
from typing import NamedTuple

from kockapoker.rules.fair import SEED_BYTES

_APP_KEY_PREFIX = "kpa_"
_SESSION_PREFIX = "kps_"
_CHECKSUM_LENGTH = 8
_ID = re.compile(r"[0-9a-f]{24}")
# I, L, O and U are left out, because people misread them when they copy a code from a screen.
_INVITE_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREADINGS = str.maketrans("OIL", "011", "- ")


class Token(NamedTuple):
    text: str
    hash: str

    @classmethod
    def of(cls, text: str) -> "Token":
        return cls(text, token_hash(text))


def new_id() -> str:
    return secrets.token_hex(12)


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def new_seed() -> str:
    return secrets.token_hex(SEED_BYTES)


def new_token() -> str:
    return secrets.token_hex(20)


def new_app_key() -> str:
    return _APP_KEY_PREFIX + new_token()


def is_app_key(token: str) -> bool:
    """Return whether the token has the format of an app's key, without checking that it is valid."""
    return token.startswith(_APP_KEY_PREFIX)


def new_session_token() -> str:
    return _with_checksum(_SESSION_PREFIX + new_token())


def is_session_token(token: str) -> bool:
    """Return whether the token has the format of a session's, without checking that it is valid.

    The checksum tells it from a token that somebody chose, and that happens to have the same prefix.
    """
    return token.startswith(_SESSION_PREFIX) and token == _with_checksum(token[:-_CHECKSUM_LENGTH])


def _with_checksum(text: str) -> str:
    return text + token_hash(text)[:_CHECKSUM_LENGTH]


def new_webhook_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def derive(secret: str, *labels: str) -> str:
    """Return a token that only the holder of `secret` can reproduce."""
    return hmac.digest(secret.encode(), "\n".join(labels).encode(), "sha256").hex()[:40]


def token_hash(token: str) -> str:
    """Hash a token for storage. Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


def as_invite_code(token: str) -> str:
    letters = "".join(_INVITE_LETTERS[byte % 32] for byte in bytes.fromhex(token)[:10])
    return f"{letters[:5]}-{letters[5:]}"


def invite_hash(game_id: str, code: str) -> str:
    """Hash a code in any of its spellings. With an empty `game_id`, this is the key to find its game by."""
    return token_hash(f"{game_id}:{code.strip().upper().translate(_MISREADINGS)}")
