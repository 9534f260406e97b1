"""Which language a request asks for."""

from contextlib import suppress

from flask import Request

from kockapoker.language import LANGUAGES
from kockapoker.rules.text import InvalidValue, _


def read_language(tag: str) -> str:
    """ "hu-HU" is Hungarian too."""
    language = tag.lower().replace("_", "-").partition("-")[0]
    if language not in LANGUAGES:
        raise InvalidValue(_("Give one of: {choices}.", choices=", ".join(LANGUAGES)))
    return language


def request_language(request: Request) -> str:
    """By ?lang=, else Accept-Language, else English."""
    try:
        chosen = [request.args.get("lang", "")]
    except UnicodeError:
        chosen = []
    # By hand, since werkzeug would prefer an exact "en" to a "hu-HU" of higher quality.
    accepted = sorted(request.accept_languages, key=lambda pair: -pair[1])
    for tag in chosen + [tag for tag, quality in accepted if quality > 0]:
        with suppress(InvalidValue):
            return read_language(tag)
    return LANGUAGES[0]
