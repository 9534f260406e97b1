"""The API's parsers return a value or raise a client error, whatever their input."""

import base64
import json
import sys
from contextlib import suppress
from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kockapoker.api.routes.games import NewGame
from kockapoker.api.schemas.pagination import decode_cursor, encode_cursor
from kockapoker.http.errors import HttpCode
from kockapoker.http.parsers.form_reader import read_form
from kockapoker.http.parsers.json_reader import read_json
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.text import InvalidValue
from kockapoker.ruleset_files import SHIPPED
from kockapoker.sheets.csv_reader import from_csv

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
    assert decode_cursor(encode_cursor(place), (int, str)) == place


@seeded
@given(
    st.text()
    | st.text("0123 a\x00-٣").map(lambda text: base64.urlsafe_b64encode(text.encode()).decode().rstrip("="))
)
def test_any_other_cursor_is_refused_or_is_safe_for_the_database(cursor):
    try:
        number, text = decode_cursor(cursor, (int, str))
    except InvalidValue:
        return
    assert 0 <= number < 2**31
    assert text.isascii()
    assert text.isprintable()
    assert encode_cursor((number, text)) == cursor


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


def made_of(*pieces):
    return st.binary() | st.lists(st.sampled_from(pieces), max_size=30).map(
        lambda parts: "".join(parts).encode()
    )


FORMS = made_of(
    *'&=&=.[]{}",+', "players", "players=", "house_rules", "metadata", "rolls_per_turn", "3", "%FF", "%00"
)
SHEETS = made_of(
    *',,;\n\n\n"|\t', "Ones", "Sum", "Összeg", "Total", "Bonus", "Yahtzee", "Anna", "3", "x", "\0", ",3\n"
)


@seeded
@given(st.lists(st.from_regex(r"[^{\[\s].*", fullmatch=True), min_size=1))
def test_a_form_reads_back_as_it_was_written(names):
    form = urlencode({"players": names}, doseq=True).encode()
    assert read_form(form, NewGame(), "body") == {"players": names}


@pytest.mark.sqlite_only
@seeded
@given(form=FORMS, sheet=SHEETS, ruleset=st.sampled_from(list(SHIPPED)))
def test_any_bytes_give_a_result_or_a_4xx(api, form, sheet, ruleset):
    assert api.post("/v1/games", b"players=" + form).status_code in (201, 400, 422)
    for body in (sheet, b",Anna\nTwos,4\n" + sheet):
        assert api.post(f"/v1/sheets?ruleset={ruleset}", body).status_code in (200, 400, 422)


def steps(read, content):
    """Count the function calls, which unlike time are the same in every run."""
    calls = 0

    def count(*event):
        nonlocal calls
        calls += 1

    with suppress(ApiError):
        read(content)  # This keeps loading a codec or filling a cache out of the count.
    sys.setprofile(count)
    try:
        with suppress(ApiError):
            read(content)
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize(
    ("read", "pieces"),
    [
        (lambda content: read_form(b"players=" + content, NewGame(), "body"), FORMS),
        (lambda content: from_csv(SHIPPED["yatzy"], b",Anna\nTwos,4\n" + content), SHEETS),
    ],
    ids=["form", "CSV"],
)
def test_the_work_grows_no_faster_than_the_length(read, pieces):
    @settings(seeded, max_examples=40)
    @given(pieces, st.sampled_from([1, 20, 400]))
    def check(piece, times):
        assert (
            steps(read, piece * times) <= 5000 + 1000 * len(piece) * min(times, 20) + 100 * len(piece) * times
        )

    check()
