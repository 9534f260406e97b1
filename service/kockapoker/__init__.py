"""Kockapóker. `create_app` and `score` are public, and the rest of the package is internal."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, SupportsIndex

from kockapoker import ruleset_files
from kockapoker.rules.dice import read_roll
from kockapoker.rules.rulesets import read_house_rules
from kockapoker.rules.scoring import points

if TYPE_CHECKING:
    from flask import Flask

__all__ = ["create_app", "score"]


def create_app(config: Mapping[str, object] | None = None) -> "Flask":
    """Create the service as a WSGI application, configured by the KOCKAPOKER_ environment variables.

    `config` holds settings under the same names, and overrides the environment. Its other keys go to Flask's
    own config. This call migrates the database and starts the background jobs.
    """
    # These imports are local so that using `score` doesn't load Flask, SQLAlchemy or numpy.
    from kockapoker.app import App
    from kockapoker.settings import read_settings

    app = App(read_settings({**os.environ, **(config or {})}))
    app.config.update(config or {})
    app.open()
    return app


def score(
    dice: Collection[SupportsIndex] | str | int,
    ruleset: str | Path = ruleset_files.DEFAULT.id,
    house_rules: Mapping[str, object] | None = None,
) -> dict[str, int]:
    """Return the points that five dice score in each category, in sheet order.

    `dice` may be any sequence of integers, or any format that the API accepts. `ruleset` is the id of a
    shipped rule set, or the `Path` of a rule set's file. Anything else raises a ValueError that names the
    cause.
    """
    shipped = ruleset_files.SHIPPED
    rules = (
        ruleset_files.read_file(ruleset)
        if isinstance(ruleset, Path)
        else ruleset_files.find_in(shipped, str(ruleset))
    )
    if rules is None:
        raise ruleset_files.unknown_ruleset(shipped, str(ruleset))
    return dict(points(read_house_rules(rules, house_rules), read_roll(dice)))
