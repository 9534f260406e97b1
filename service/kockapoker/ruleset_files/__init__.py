"""Reading rule sets from TOML files: the shipped ones in this folder, and an operator's own."""

import json
import logging
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from kockapoker.rules import definitions
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.spelling import normalize
from kockapoker.rules.text import InvalidValue, _, quoted

log = logging.getLogger(__name__)

_LISTED_FIRST = ("kockapoker", "yatzy", "yahtzee")
_FOLDER = Path(__file__).parent
_MAX_FILE_BYTES = 64 * 1024
_NAME_ADVICE = "name the file ID.toml, with up to 40 unaccented letters, digits and underscores"
_ERROR_POSITION = re.compile(r"at line (\d+), column (\d+)")


def read_file(path: Path) -> RuleSet:
    """Return a file's rule set. A ValueError names the file, the key, and what is allowed there."""
    try:
        if not (ruleset_id := _id_of(path)):
            raise ValueError(_NAME_ADVICE)
        if path.stat().st_size > _MAX_FILE_BYTES:
            raise ValueError(f"a rule set's file has at most {_MAX_FILE_BYTES // 1024} KiB")
        definition = _parse(path.read_text("utf-8-sig"))
        if path.parent == _FOLDER:
            return definitions.build(ruleset_id, definition, is_shipped=True)
        definitions.build(ruleset_id, definition)  # After this check, it has only values that JSON can hold.
        return from_json(ruleset_id, json.dumps(definition))
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise ValueError(f"{path}: save the file as UTF-8") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _id_of(path: Path) -> str | None:
    ruleset_id = path.stem.lower()
    return ruleset_id if path.suffix.lower() == ".toml" and definitions.ID.fullmatch(ruleset_id) else None


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"this is not valid TOML: {error}{_name_the_character(text, str(error))}") from None


def _name_the_character(text: str, message: str) -> str:
    """Return advice about a character that a word processor may have put at or before a syntax error."""
    lines = text.split("\n")
    found = _ERROR_POSITION.search(message)
    line, column = (lines[int(found[1]) - 1], int(found[2])) if found else (lines[-1], len(lines[-1]))
    # A curly closing quote is legal inside a text, so its error comes later in the line.
    quotes = [letter for letter in line[:column] if unicodedata.category(letter) in ("Pi", "Pf")]
    for letter in (*line[column - 1 : column], *reversed(quotes)):
        if not letter.isascii():
            name = unicodedata.name(letter, "unnamed").lower()
            return (
                f". That line has the character U+{ord(letter):04X}, {name}. "
                'Use straight quotes ("), ordinary spaces and plain punctuation'
            )
    return ""


def read_own_file(path: Path) -> RuleSet:
    """Return the rule set of a file that is meant to be served beside the shipped ones."""
    rules = read_file(path)
    if rules.id in SHIPPED and not rules.is_shipped:
        raise ValueError(
            f"{path}: the id {rules.id} belongs to a shipped rule set. Give the file another name"
        )
    return rules


def read_folder(folder: Path) -> dict[str, str]:
    """Check every file in an operator's folder, and return the definitions as JSON, by id."""
    try:
        paths = sorted(path for path in folder.iterdir() if not (path.name.startswith(".") or path.is_dir()))
    except OSError as error:
        raise ValueError(f"{folder}: {error.strerror}") from None
    by_id: dict[str, Path] = {}
    for path in paths:
        if not (ruleset_id := _id_of(path)):
            log.warning("Ignoring %s: to serve it, %s.", path, _NAME_ADVICE)
        elif by_id.setdefault(ruleset_id, path) != path:
            raise ValueError(
                f"{path}: {by_id[ruleset_id].name} has the same id. Remove or rename one of them"
            )
    return {ruleset_id: to_json(read_own_file(path)) for ruleset_id, path in by_id.items()}


@lru_cache(maxsize=1000)
def from_json(ruleset_id: str, definition: str) -> RuleSet:
    """Return an operator's rule set. Equal definitions give the same object, which shares its tables."""
    return definitions.build(ruleset_id, json.loads(definition))


def to_json(rules: RuleSet) -> str:
    return json.dumps(rules.definition)


def find_in(known: Mapping[str, RuleSet], typed: str) -> RuleSet | None:
    """Return the rule set with this id, ignoring case, accents and punctuation unless that is ambiguous."""
    if typed in known:
        return known[typed]
    alike = [rules for ruleset_id, rules in known.items() if normalize(ruleset_id) == normalize(typed)]
    return alike[0] if len(alike) == 1 else None


def unknown_ruleset(known: Mapping[str, RuleSet], typed: str) -> InvalidValue:
    listed = ", ".join(known)
    return InvalidValue(
        _("No rule set is called {name}. Use one of: {known}.", name=quoted(typed), known=listed)
    )


_SHIPPED_IDS = dict.fromkeys([*_LISTED_FIRST, *sorted(path.stem for path in _FOLDER.glob("*.toml"))])
SHIPPED = {ruleset_id: read_file(_FOLDER / f"{ruleset_id}.toml") for ruleset_id in _SHIPPED_IDS}
DEFAULT = SHIPPED["kockapoker"]
