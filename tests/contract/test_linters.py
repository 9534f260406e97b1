"""The document passes Redocly and Spectral, apart from the licence and contact that the owner may add."""

import json

import pytest

from tests.support.generators import run

pytestmark = [pytest.mark.tools, pytest.mark.release]


@pytest.fixture
def documents(tmp_path):
    run(tmp_path, "kockapoker openapi > whole.json; kockapoker openapi --subset play > play.json")
    return ["whole.json", "play.json"]


def test_redocly_misses_only_the_licence(documents, tmp_path):
    for name in documents:
        report = json.loads(run(tmp_path, f"redocly lint --format json {name}"))
        assert [problem["ruleId"] for problem in report["problems"]] == ["info-license"]


def test_spectral_misses_only_the_contact(documents, tmp_path):
    (tmp_path / ".spectral.yaml").write_text('extends: ["spectral:oas"]')
    report = json.loads(run(tmp_path, f"spectral lint --quiet --format json {' '.join(documents)}"))
    assert [problem["code"] for problem in report] == ["info-contact"] * len(documents)
