"""Plays docs/examples/play.html at the given address, and prints its last line."""

import sys

from playwright.sync_api import expect, sync_playwright

from tests.support.chromium import launch_chromium

expect.set_options(timeout=20_000)  # This only keeps a broken test from hanging.

with sync_playwright() as playwright:
    browser = launch_chromium(playwright)
    page = browser.new_page()
    page.on("pageerror", lambda error: print(error, file=sys.stderr))
    # The first stream is refused as by a proxy, after which the page has to open another.
    page.route(
        "**/stream",
        lambda route: route.fulfill(status=502, headers={"Access-Control-Allow-Origin": "*"}),
        times=1,
    )
    page.goto(sys.argv[1])
    buttons, throw = page.get_by_role("button"), page.get_by_role("button", name="Throw all five")
    with page.expect_response(
        lambda response: response.url.endswith("/stream") and response.status == 204, timeout=90_000
    ):
        for boxes_left in range(15, 0, -1):
            throw.click()
            expect(buttons).to_have_count(boxes_left + 1)
            throw.click()
            expect(throw).to_have_count(0)
            buttons.first.click()
    expect(page.get_by_role("alert")).to_be_empty()
    print(page.locator("#state").inner_text())
