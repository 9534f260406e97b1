"""The web UI in another site's frame, on a phone with a wrong clock, and with many players."""

import time

import pytest

from tests.support.api import Api
from tests.support.device import HOME_NETWORK, expect

pytestmark = pytest.mark.browser

NARROW = {"viewport": {"width": 320, "height": 568}}
IS_UNCOVERED = """(cell) => {
    const {x, y, width, height} = cell.getBoundingClientRect();
    const onTop = (part) => document.elementFromPoint(x + width * part, y + height / 2);
    return [0.1, 0.5, 0.9].every((part) => cell.contains(onTop(part)));
}"""


@pytest.fixture
def framed_server(make_server):
    with make_server(workers=1, FRAME_ANCESTORS="*") as server:
        yield server


def test_a_new_turn_does_not_scroll_the_page_around_the_frame_and_the_api_link_leaves_it(
    framed_server, device, other_origin, tmp_path
):
    with Api(framed_server.url) as api:
        table, page = api.new_game(), device(framed_server).page
        source = f"http://{HOME_NETWORK}:{framed_server.port}/#game={table.id}"
        frame = f'<iframe src="{source}" height="600"></iframe>'
        parent = f'<link rel="icon" href="data:,"><p style="height: 3000px"></p>{frame}'
        (tmp_path / "index.html").write_text(parent)
        page.goto(other_origin)
        frame = page.frame_locator("iframe")
        expect(frame.locator("h1")).to_have_text("Anna's turn")
        table.play_turn()
    expect(frame.locator("h1")).to_have_text("Béla's turn")
    assert page.evaluate("scrollY") == 0
    frame.get_by_role("link", name="start page").click()
    expect(frame.get_by_role("link", name="API for programmers")).to_have_attribute("target", "_blank")


def test_the_timer_is_right_on_a_phone_whose_clock_is_three_minutes_fast(device, webui_server):
    with Api(webui_server.url) as api:
        table = api.new_game(turn_seconds=120)
    phone = device()
    phone.page.clock.set_system_time(time.time() + 180)
    phone.open(f"/#game={table.id}")
    assert phone.page.get_by_role("timer").inner_text()[:2] in ("1:", "2:")


def test_every_score_and_the_total_row_are_in_sight_with_three_robots(device):
    phone = device(**NARROW).set_up("Play a robot", "Anna").choose("Number of robots", "3").start()
    expect(phone.totals().last).to_be_in_viewport(ratio=1)
    phone.inspect("three-robots")
    phone.tap("The whole sheet")
    expect(phone.page.locator("dialog tfoot td").first).to_be_in_viewport(ratio=1)
    phone.inspect("sheet-of-four")


def test_names_scroll_under_the_label_column(device, webui_server):
    with Api(webui_server.url) as api:
        table = api.new_game([f"Player {number}" for number in range(1, 10)])
    phone = device(**NARROW).open(f"/#game={table.id}")
    phone.tap("The whole sheet")
    phone.page.wait_for_function("() => !document.querySelector('.shielded')")
    phone.page.locator("dialog .sheet").evaluate("sheet => sheet.scrollLeft = 150")
    assert phone.page.locator("dialog thead th").first.evaluate(IS_UNCOVERED)
