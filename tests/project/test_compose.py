import re

from tests.support.contract import ROOT


def test_no_setting_in_the_compose_file_overrides_the_operators():
    """Compose prefers `environment` to `env_file`, but fills in `${…}` from the same .env file."""
    settings = dict(
        re.findall(r"^ +(KOCKAPOKER_\w+): (.*)", (ROOT / "deploy/compose.yaml").read_text(), re.M)
    )
    assert settings["KOCKAPOKER_PROXIES"] == "${KOCKAPOKER_PROXIES:-1}"
    assert [name for name, value in settings.items() if not value.startswith(f"${{{name}:-")] == []
