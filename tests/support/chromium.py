"""Starts a real Chromium that can reach only this machine."""

import shutil

# The headless shell is Playwright's own default, and takes far less CPU than the desktop browser.
CHROMIUM = (
    shutil.which("chromium-headless-shell") or shutil.which("chromium") or shutil.which("chromium-browser")
)


def launch_chromium(playwright, local_names=()):
    """Launch the browser. It resolves each of `local_names` to 127.0.0.1, and no other name."""
    rules = [*(f"MAP {name} 127.0.0.1" for name in local_names), "MAP * ~NOTFOUND", "EXCLUDE 127.0.0.1"]
    return playwright.chromium.launch(
        executable_path=CHROMIUM, args=[f"--host-resolver-rules={', '.join(rules)}", "--no-proxy-server"]
    )
