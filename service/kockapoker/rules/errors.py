"""The errors of the rules. The codes are part of the API."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum, auto

from kockapoker.rules.text import InvalidValue, _


class Code(StrEnum):
    NOT_ALLOWED = auto()
    NOT_FOUND = auto()
    GAME_NOT_STARTED = auto()
    GAME_OVER = auto()
    NOT_YOUR_TURN = auto()
    NO_ROLLS_LEFT = auto()
    NOT_ROLLED = auto()
    KEEP_REQUIRED = auto()
    DICE_NOT_ON_TABLE = auto()
    NOTHING_TO_ROLL = auto()
    BOX_FILLED = auto()
    BOX_NOT_ALLOWED = auto()
    GAME_FULL = auto()
    NAME_TAKEN = auto()
    WRONG_DICE_SOURCE = auto()
    REPEATED_MOVE = auto()
    CANNOT_UNDO = auto()
    GAME_NOT_FINISHED = auto()
    GAME_ALREADY_STARTED = auto()
    NO_PLAYERS = auto()
    CANNOT_RESIGN = auto()
    HISTORY_FULL = auto()
    INVALID_INPUT = auto()
    UNAVAILABLE = auto()


class ApiError(Exception):
    """A refused request, which changes nothing. `detail` says what was wrong and what to do."""

    def __init__(self, code: StrEnum, detail: str, *, retry_after: int | None = None) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.retry_after = retry_after


class NotAllowed(ApiError):
    def __init__(self, detail: str) -> None:
        super().__init__(Code.NOT_ALLOWED, detail)


class InvalidInput(ApiError):
    """A validation error. `field` is a dotted path."""

    def __init__(self, field: str, reason: str) -> None:
        super().__init__(Code.INVALID_INPUT, _("Check {field}: {reason}", field=field, reason=reason))
        self.errors: Mapping[str, Sequence[str]] = {field: [reason]}


class InvalidFields(InvalidInput):
    """Several validation errors. The first one is the `detail`."""

    def __init__(self, errors: Mapping[str, Sequence[str]]) -> None:
        field, reasons = next(iter(errors.items()))
        super().__init__(field, reasons[0])
        self.errors = errors


class Unavailable(ApiError):
    """A temporary failure. The request is valid, and should succeed when it is retried."""

    def __init__(self, detail: str, retry_after: int = 2) -> None:
        super().__init__(Code.UNAVAILABLE, detail, retry_after=retry_after)


@contextmanager
def errors_in(field: str) -> Iterator[None]:
    """Report an `InvalidValue` as an error in this field of the request."""
    try:
        yield
    except InvalidValue as error:
        raise InvalidInput(field, error.reason) from None
