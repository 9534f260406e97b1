"""The API's own parsers give a value or an error, whatever they are fed."""

import base64
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from kockapoker.api.errors import HttpCode
from kockapoker.api.json_reader import read_json
from kockapoker.api.schemas.pagination import read_cursor, write_cursor
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.text import InvalidValue

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)
places = st.tuples(st.integers(0, 10**9 - 1), st.from_regex(r"[0-9a-fTZ:.-]{1,40}", fullmatch=True))
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=12,
)


@seeded
@given(places)
def test_a_cursor_reads_back_as_it_was_written(place):
    assert read_cursor(write_cursor(place), (int, str)) == place


@seeded
@given(
    st.text()
    | st.text("0123 a\x00-٣").map(lambda text: base64.urlsafe_b64encode(text.encode()).decode().rstrip("="))
)
def test_any_other_cursor_is_refused_or_is_fit_for_the_database(cursor):
    try:
        number, text = read_cursor(cursor, (int, str))
    except InvalidValue:
        return
    assert 0 <= number < 2**31
    assert text.isascii()
    assert text.isprintable()
    assert write_cursor((number, text)) == cursor


@seeded
@given(st.dictionaries(st.text(), values), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.booleans())
def test_a_json_object_reads_back_in_every_encoding(document, encoding, escaped):
    assert read_json(json.dumps(document, ensure_ascii=escaped).encode(encoding)) == document


@seeded
@given(st.binary() | st.text('{}[]",:\\ 1eN-/\n').map(str.encode))
def test_any_bytes_give_an_object_or_an_error(body):
    try:
        outcome = type(read_json(body))
    except ApiError as error:
        outcome = error.code
    assert outcome in (dict, HttpCode.MALFORMED_JSON, Code.INVALID_INPUT)
