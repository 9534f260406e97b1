"""What the operator can turn off with KOCKAPOKER_DISABLE."""

from functools import wraps
from typing import Any

from kockapoker.api.auth import calling_app
from kockapoker.api.blueprint import Decorator, View, declare
from kockapoker.api.errors import HttpCode
from kockapoker.api.state import state
from kockapoker.rules.errors import ApiError
from kockapoker.rules.text import _

_DETAILS = {
    "public_games": _("This server has no public games. Create an unlisted one, and share its invite code."),
    "leaderboard": _("This server shows no leaderboard."),
    "registration": _("This server registers no new players. Play as a guest."),
    "new_games": _("This server takes no new games just now. Games that have begun go on."),
}


def check_enabled(name: str) -> None:
    if name in state().settings.disable and not calling_app():
        raise ApiError(HttpCode.DISABLED, _DETAILS[name])


def feature(name: str) -> Decorator:
    """Goes above `rate_limit`, so that what is off spends nothing."""

    def decorator(view: View) -> View:
        @wraps(view)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            check_enabled(name)
            return view(*args, **kwargs)

        return declare(wrapper, errors=[HttpCode.DISABLED])

    return decorator
