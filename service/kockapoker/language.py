"""Translation of texts, using the gettext catalogues in `locale/`."""

from functools import cache
from pathlib import Path

from babel.messages.pofile import read_po

from kockapoker.rules.text import LANGUAGES, InvalidValue, Label, LabelList, Text, _

LOCALE = Path(__file__).parent / "locale"


def read_language(tag: str) -> str:
    """Return the supported language for a tag such as "hu" or "hu-HU"."""
    language = tag.strip().lower().replace("_", "-").partition("-")[0]
    if language not in LANGUAGES:
        raise InvalidValue(_("Give one of: {choices}.", choices=", ".join(LANGUAGES)))
    return language


@cache
def catalogue(language: str) -> dict[str, str]:
    """Return a language's translations.

    They are read from the .po files, so no compiled copy can go stale.
    """
    translations = {}
    for path in sorted((LOCALE / language).glob("*.po")):
        with path.open("rb") as file:
            for message in read_po(file):
                if message.id and message.string and not message.fuzzy:
                    translations[str(message.id)] = str(message.string)
    return translations


def translate(text: str, language: str) -> str:
    """Translate one of our own texts. Never pass user input: a player called "Chance" would be renamed."""
    if isinstance(text, Label):
        return text.by_language.get(language) or (
            translate(text.fallback, language) if text.fallback else str(text)
        )
    if not isinstance(text, Text):
        return catalogue(language).get(text, text)
    template = catalogue(language).get(text.template, text.template)
    if not text.values:
        return template
    return template.format(**{name: _translated(value, language) for name, value in text.values.items()})


def _translated(value: object, language: str) -> object:
    if isinstance(value, LabelList) and language != LANGUAGES[0]:
        return ", ".join(translate(label, language) for label in value.labels)
    return translate(value, language) if isinstance(value, Text | Label) else value
