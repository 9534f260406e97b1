import pytest

from kockapoker.server import run

resource = pytest.importorskip("resource")


def test_the_open_file_limit_is_raised_where_the_hard_one_is_refused_as_on_macos(monkeypatch):
    granted = []

    def set_limit(kind, limits):
        if not 0 <= limits[0] <= 24576:
            raise ValueError("current limit exceeds maximum limit")
        granted.append(limits[0])

    monkeypatch.setattr(resource, "getrlimit", lambda kind: (256, resource.RLIM_INFINITY))
    monkeypatch.setattr(resource, "setrlimit", set_limit)
    run._raise_open_file_limit()
    assert granted == [24576]
