"""/docs in Chromium, tried from the top with nothing typed."""

import pytest

from tests.support.api import Api, code, ok
from tests.support.contract import OPERATIONS
from tests.support.device import expect


@pytest.fixture(scope="module")
def service(make_server):
    with make_server(workers=1) as running:
        yield running


def open_docs(page, url):
    """Return the ids of the page's operations, from the top."""
    page.goto(f"{url}/docs")
    page.locator(".opblock").first.wait_for()
    ids = page.locator(".opblock").evaluate_all("blocks => blocks.map(block => block.id)")
    return [name for name in (each.rpartition("-")[2] for each in ids) if name in OPERATIONS]


def block_of(page, name):
    return page.locator(f".opblock[id$='-{name}']")


def toggle(page, name):
    block_of(page, name).locator(".opblock-summary-control").click()


def try_out(page, name):
    toggle(page, name)
    block_of(page, name).get_by_role("button", name="Try it out").click()


def execute(page, name):
    with page.expect_response(lambda response: response.request.resource_type == "fetch") as caught:
        block_of(page, name).get_by_role("button", name="Execute").click()
    assert "idempotency-key" not in caught.value.request.headers
    expect(block_of(page, name).locator(".live-responses-table")).to_be_visible()
    expect(block_of(page, name).locator(".loading-container")).to_have_count(0)
    return caught.value


@pytest.mark.browser
def test_the_first_operations_play_a_turn_and_the_destructive_ones_come_last(service, in_browser):
    def steps(page):
        names = open_docs(page, service.url)
        assert sorted(names) == sorted(OPERATIONS)
        expect(page.locator(".info")).to_contain_text("Authorize")
        last = page.locator(".opblock-tag-section", has=block_of(page, names[-1]))
        assert last.locator(".opblock-delete").count() == page.locator(".opblock-delete").count() > 0

        create, throw, write = names[:3]
        try_out(page, create)
        first = execute(page, create).json()
        try_out(page, throw)
        assert execute(page, throw).json()["id"] == first["id"]
        # Another game replaces the first, in the operations that are open and in those that are not.
        second = execute(page, create).json()
        assert [execute(page, throw).json()["turn"]["rolls_left"] for _roll in range(2)] == [1, 0]
        try_out(page, write)
        written = execute(page, write).json()
        assert (written["id"], written["last_turn"]["number"]) == (second["id"], 1)

        toggle(page, "streamEvents")
        expect(block_of(page, "streamEvents")).to_contain_text("This page cannot show a stream.")
        expect(block_of(page, "streamEvents").get_by_role("button", name="Try it out")).to_have_count(0)

    in_browser(steps)


@pytest.mark.browser
@pytest.mark.release
def test_a_game_and_a_player_each_keep_their_token_to_the_end_of_the_page(service, in_browser):
    expected = {"createGame": 201, "changeClock": 200, "findMatch": 201, "registerPlayer": 201}
    expected |= {"getOwnPlayer": 200, "abandonGame": 200, "erasePlayer": 204}

    def steps(page):
        statuses = {}
        for name in open_docs(page, service.url):
            if name in expected:
                try_out(page, name)
                statuses[name] = execute(page, name).status
                toggle(page, name)
        assert statuses == expected

    in_browser(steps)


@pytest.mark.slow
def test_every_prefilled_reroll_works_whatever_was_thrown(service):
    examples = OPERATIONS["throwDice"]["requestBody"]["content"]["application/json"]["examples"].values()
    rerolls = [example["value"] for example in examples if "dice" not in example["value"]]
    assert len(rerolls) > 1
    with Api(service.url) as api:
        for body in rerolls:
            for face in range(1, 7):
                table = api.new_game(seed="any")
                ok(table.roll({"dice": [face] * 5}))
                ok(table.roll(body))


@pytest.mark.slow
def test_a_guest_who_looks_for_a_match_with_a_host_token_is_told_the_cause(service):
    with Api(service.url) as api:
        refused = api.post("/v1/matchmaking", {"name": "Anna"}, token=api.new_game().host)
    assert code(refused) == "token_invalid"
    assert "A host or seat token works only in its own game" in refused.json()["detail"]
    assert "none to act as a guest" in refused.json()["detail"]
