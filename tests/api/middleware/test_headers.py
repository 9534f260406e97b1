import pytest
from pypdf import PdfReader

from tests.support.contract import DOCUMENT, OPERATIONS, resolved
from tests.support.hosting import KIB, SCORE


def names(header):
    return {name.strip().lower() for name in header.split(",")}


def test_every_kind_of_response_has_cors_and_security_headers(visitor):
    table, http = visitor.new_game(), visitor.http
    http.headers["Origin"] = "https://front-end.example"
    with http.stream("GET", f"{table.path}/stream") as stream:
        responses = [(200, stream)]
    responses += [
        (200, http.get(path))
        for path in (SCORE, SCORE, "/", "/docs", "/openapi.json", "/healthz", f"{table.path}/sheet.csv")
    ]
    for _guess in range(20):
        visitor.new_game(open_seats=1).join("Cili", invite_code="WRONG")
    responses += [
        (200, http.get(f"{table.path}/events?after=99&wait=1")),
        (201, http.post("/v1/players", json={"name": "Anna"})),
        (304, http.get(table.path, headers={"If-None-Match": "*"})),
        (400, http.post("/v1/games", content="{")),
        (401, http.delete(table.path)),
        (404, http.get("/nowhere")),
        (405, http.put("/v1/games")),
        (413, http.post("/v1/games", content=b" " * 257 * KIB)),
        (414, http.get("/" + "x" * 17 * KIB)),
        (422, http.get("/v1/scores")),
        (429, visitor.new_game(open_seats=1).join("Cili", invite_code="WRONG")),
    ]
    for status, response in responses:
        headers = response.headers
        assert response.status_code == status
        assert headers["Access-Control-Allow-Origin"] == "*"
        exposed = {"etag", "location", "retry-after", "content-disposition", "allow", "www-authenticate"}
        assert exposed <= names(headers["Access-Control-Expose-Headers"])
        assert headers["X-Content-Type-Options"] == "nosniff"
        assert headers["Referrer-Policy"] == "no-referrer"
        [policy] = headers.get_list("Content-Security-Policy")
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert not {"set-cookie", "access-control-allow-credentials"} & set(headers)


def test_a_preflight_allows_every_method_and_header_of_the_document(visitor):
    asked = {"Origin": "https://front-end.example", "Access-Control-Request-Method": "DELETE"}
    response = visitor.http.options("/v1/games/unknown", headers=asked)
    assert (response.status_code, response.headers["Access-Control-Allow-Origin"]) == (204, "*")
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    methods = {method for item in DOCUMENT["paths"].values() for method in item} - {"parameters"}
    assert names(response.headers["Access-Control-Allow-Methods"]) == methods
    parameters = [resolved(each) for operation in OPERATIONS.values() for each in operation["parameters"]]
    headers = {parameter["name"].lower() for parameter in parameters if parameter["in"] == "header"}
    assert "if-match" in headers
    needed = {"authorization", "content-type", *headers}
    assert needed <= names(response.headers["Access-Control-Allow-Headers"])


@pytest.mark.browser
@pytest.mark.release
def test_docs_shows_every_operation_and_tries_some_with_nothing_from_other_hosts(public, in_browser):
    def steps(page):
        errors, asked = [], []
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{public.url}/docs/")
        scoring = page.locator("#operations-Scoring-scoreDice")
        scoring.wait_for()
        operations = sum(len(item.keys() - {"parameters"}) for item in DOCUMENT["paths"].values())
        assert page.locator(".opblock").count() == operations + len(DOCUMENT["webhooks"])
        scoring.locator(".opblock-summary-control").click()
        scoring.get_by_role("button", name="Try it out").click()
        scoring.get_by_role("button", name="Execute").click()
        assert '"twos": 4' in scoring.locator(".live-responses-table").inner_text()
        paper = page.locator("#operations-Paper-getBlankSheet")
        paper.locator(".opblock-summary-control").click()
        paper.get_by_role("button", name="Try it out").click()
        paper.get_by_role("button", name="Execute").click()
        with page.expect_download() as download:
            paper.get_by_role("link", name="Download file").click()
        assert download.value.suggested_filename == "kockapoker.pdf"
        assert len(PdfReader(download.value.path(), strict=True).pages) == 1
        page.get_by_role("button", name="Authorize", exact=True).click()
        assert "without the word Bearer" in page.locator(".modal-ux").inner_text()
        assert page.locator(".errors-wrapper").count() == 0
        assert errors == []
        assert [url for url in asked if not url.startswith((f"{public.url}/", "data:"))] == []

    in_browser(steps)
