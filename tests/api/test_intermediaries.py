"""Requests work with what browsers, proxies and link trackers add to them."""

import pytest

from tests.support.api import code, ok

pytestmark = pytest.mark.sqlite_only


@pytest.mark.parametrize("suffix", ["-gzip", "--gzip", "-zstd", "-br"])
def test_an_etag_with_a_compressing_proxys_suffix_is_the_same_etag(api, suffix):
    table = api.new_game()
    assert api.get(table.path, headers={"If-None-Match": f'W/"2{suffix}"'}).status_code == 304
    assert code(table.roll(headers={"If-Match": f'"1{suffix}"'})) == "stale_version"
    ok(table.roll(headers={"If-Match": f'"2{suffix}"'}))
    assert api.get(table.path, headers={"If-None-Match": f'"2{suffix}"'}).status_code == 200


@pytest.mark.parametrize("added", ["_=1767225600", "utm_source=mail&utm_medium=%FF", "fbclid=x&gclid=y"])
def test_cache_busters_and_trackers_are_ignored(api, added):
    table = api.new_game()
    assert ok(api.get(f"{table.path}?{added}")) == table.read()
    assert ok(api.get(f"/v1/scores?dice=22316&{added}")) == ok(api.get("/v1/scores?dice=22316"))
    assert list(ok(api.get(f"/v1/scores?dice=22316&{added}&utm=1"), 422)["errors"]) == ["utm"]
    assert code(api.post("/v1/scores", f"dice=22316&{added}".encode())) in ("invalid_input", "malformed_json")
