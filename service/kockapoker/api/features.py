"""The features that the operator can turn off with KOCKAPOKER_DISABLE."""

from functools import partial

from kockapoker.api.blueprint import Decorator, declare
from kockapoker.api.limits import with_check
from kockapoker.http.context import current_caller, state
from kockapoker.http.errors import HttpCode
from kockapoker.rules.errors import ApiError
from kockapoker.rules.text import _

_DETAILS = {
    "public_games": _("This server has no public games. Create an unlisted one, and share its invite code."),
    "leaderboard": _("The leaderboard is turned off on this server."),
    "registration": _("Registration is turned off on this server. Play as a guest."),
    "coach": _("The coach and the optimal bot are turned off on this server."),
    "sheets": _("PDF sheets and adding up paper sheets are turned off on this server."),
    "new_games": _(
        "This server does not accept new games at the moment. Existing games can still be played."
    ),
}


def check_enabled(name: str, app_players_too: bool = False) -> None:
    """Refuse a request while the feature is off. Apps are exempt, and their players if that is asked for."""
    caller = current_caller()
    if name in state().settings.disable and not (caller.app_id if app_players_too else caller.app):
        raise ApiError(HttpCode.DISABLED, _DETAILS[name])


def feature(name: str, app_players_too: bool = False) -> Decorator:
    """Refuse a request while the feature is off. Put this above `rate_limit`, so refusals use no quota."""
    check = partial(check_enabled, name, app_players_too)
    return lambda view: declare(with_check(view, check), errors=[HttpCode.DISABLED])
