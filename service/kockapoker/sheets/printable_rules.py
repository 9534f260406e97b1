"""Replacing a rule set's own texts where the PDF's font cannot print them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from kockapoker.language import translate
from kockapoker.rules.categories import LABELS
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.text import LANGUAGES, Label
from kockapoker.sheets import fonts


@cache
def printable_rules(rules: RuleSet) -> RuleSet:
    """Return the rule set with the usual label in place of an unprintable one, and its id for such a name."""
    with fonts.LOCK:
        categories = tuple(
            replace(
                each,
                label=_printable(each.label, LABELS[each.id]),
                triple_label=_printable(each.triple_label, LABELS["three_of_a_kind"]),
            )
            for each in rules.categories
        )
        return replace(rules, name=_printable(rules.name, rules.id), categories=categories)


def unprintable_texts(rules: RuleSet) -> dict[str, str]:
    """Return the name and labels that a PDF does not show as they are, with what it shows instead."""

    def texts(source: RuleSet) -> Iterator[str]:
        for text in (source.name, *(category.label for category in source.categories)):
            yield from (translate(text, language) for language in LANGUAGES)

    printed = map(fonts.printable, texts(printable_rules(rules)))
    changed: dict[str, str] = {}
    for text, shown in zip(texts(rules), printed, strict=True):
        if shown != text:
            changed.setdefault(text, shown)
    return changed


def _printable(label: str, usual: str) -> str:
    if not isinstance(label, Label):
        return label
    by_language = {
        language: text if _is_legible(text) else translate(usual, language)
        for language, text in label.by_language.items()
    }
    return Label(by_language, label.fallback)


def _is_legible(text: str) -> bool:
    shown = fonts.printable(text)
    return shown == text or any(map(str.isalpha, shown))
