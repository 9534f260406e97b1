"""The error codes of the use cases, which the rules know nothing about. They are part of the API."""

from enum import StrEnum, auto

from kockapoker.rules.text import _

ONLY_FOR_APPS = _("Only an app may do this. Send an app's key as the token.")


class RequestCode(StrEnum):
    TOKEN_REQUIRED = auto()
    TOKEN_INVALID = auto()
    TOKEN_EXPIRED = auto()
    WRONG_INVITE_CODE = auto()
    NOT_AVAILABLE = auto()
    STALE_VERSION = auto()
    IDEMPOTENCY_KEY_REUSED = auto()
