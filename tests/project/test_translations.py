import ast
from collections import Counter
from string import Formatter

from babel.messages.pofile import read_po

from kockapoker.language import LOCALE, catalogue
from kockapoker.webui.routes import TEXTS as WEB_UI_TEXTS

# The texts come from the syntax tree, since gettext's tools overlook a text inside an f-string.
TEXTS = {
    node.args[0].value
    for path in LOCALE.parent.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
    if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "_"
} | set(WEB_UI_TEXTS.values())
HUNGARIAN = catalogue("hu")


def placeholders(text):
    return {name for _literal, name, _spec, _conversion in Formatter().parse(text) if name}


def test_every_text_has_its_hungarian():
    assert len(TEXTS) > 200
    assert TEXTS - set(HUNGARIAN) == set()


def test_no_translation_is_left_over():
    assert set(HUNGARIAN) - TEXTS == set()


def test_a_text_is_translated_in_one_catalogue_only():
    counts = Counter()
    for path in (LOCALE / "hu").glob("*.po"):
        with path.open("rb") as file:
            counts.update(message.id for message in read_po(file) if message.id)
    assert [text for text, count in counts.items() if count > 1] == []


def test_a_translation_keeps_its_placeholders():
    assert [text for text in HUNGARIAN if placeholders(text) != placeholders(HUNGARIAN[text])] == []
