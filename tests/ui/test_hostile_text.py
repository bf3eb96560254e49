"""Whatever a vendor or a person writes is shown as they wrote it, and makes the browser do nothing."""

import re
from urllib.parse import quote_plus, urlsplit

import pytest
from playwright.sync_api import expect

from bidproof import evaluate
from tests.bidproof.tenders import TENDER, desk, proposal, quote, write
from tests.ui.browsing import Visitor, chromium, dashboard, free_port, needs_chromium
from tests.ui.drawing import crawl, html
from ui.dashboard.menu import MENU

# Each would ask the dashboard's own server for "leak". A name must also be fit for a folder.
NAME = "![](leak) [leak](leak) __leak__ &lt;leak"
TEXT = f"{NAME} <img src=leak onerror=fetch('leak')> <a href=leak>x</a> :red[leak] $leak$"
# Of each kind of element, the fields that Streamlit shows as they are.
SHOWN_AS_TEXT = {
    "html": {"body"},
    "text": {"body"},
    "code": {"code_text"},
    "selectbox": {"options", "raw_value"},
    "multiselect": {"options", "raw_values"},
    "text_input": {"default", "value"},
    "text_area": {"default", "value"},
    "dataframe": {"arrow_data", "columns"},
    "vega_lite_chart": {"spec", "data", "datasets"},
}


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    tender = TENDER.replace("Research cluster", f'"{TEXT}"').replace("{weight: 20}", f'{{weight: 20, title: "{TEXT}"}}')
    files = {
        "tender.yaml": f'{tender}custom_rules: [{{name: own, title: "{TEXT}"}}]\nclauses: {{warranty: "{TEXT}"}}\n',
        f"bids/{NAME}/{NAME}.csv": quote(300_000).replace("Installation service", TEXT).replace("INST", NAME),
        f"bids/{NAME}/{NAME}.txt": f"{TEXT}\n\n" + proposal(3, 10).replace("years.", f"years {TEXT}."),
        f"bids/{NAME}/{NAME}.pdf": f"%PDF-1.7 {TEXT}",
        "bids/Plain/quote.csv": quote(310_000),
    }
    folder = write(tmp_path_factory.mktemp("hostile"), files)
    desk(folder, TEXT).freeze()
    desk(folder, TEXT).correct_fact(NAME, "compute.server_model", TEXT, TEXT)
    desk(folder, TEXT).mark(NAME, "references", 50, TEXT)
    desk(folder, TEXT).rule_on(NAME, "warranty", "waived", TEXT)
    desk(folder, TEXT).sign_off(TEXT)
    assert NAME in [bid.name for bid in evaluate(folder).bids]
    return folder


def test_no_label_option_or_message_holds_it_as_markdown_or_html(hostile):
    showing = 0
    for address, page in crawl(hostile):
        showing += "&lt;img src=leak" in html(page)
        assert not re.search("<(img src|a href)=leak|&lt;leak", html(page)), address
        for element in (each for each in (*page.main, *page.get("toast")) if getattr(each, "proto", None)):
            fields = {field.name: value for field, value in element.proto.ListFields() if field.name != "id"}
            marked_up = [value for name, value in fields.items() if name not in SHOWN_AS_TEXT.get(element.type, ())]
            assert "](leak)" not in str(marked_up), (address, element.type)
    assert showing > 30


@needs_chromium
def test_the_browser_shows_it_as_text_and_fetches_nothing(hostile):
    with chromium() as browser, dashboard(hostile, free_port()) as address:
        # Without the page's policy, which would stop a request that bad escaping let through.
        visitor = Visitor(browser, bypass_csp=True)
        planted = visitor.page.locator("img[src=leak], a[href=leak], strong:text-is('leak')")
        visitor.page.goto(address)
        visitor.sees("Signed off")
        for title in ("Tenders", *(page.title for group in MENU.values() for page in group)):
            visitor.page.get_by_label("Pages").get_by_role("link", name=title).click()
            expect(visitor.page.get_by_label("Pages").locator("[aria-current=true]")).to_contain_text(title)
            visitor.sees(TEXT)
            assert planted.count() == 0 and visitor.main.locator(".failure").count() == 0, title

        visitor.open("Compare")
        visitor.choose("Charts")
        expect(visitor.main.locator("svg text", has_text="![](leak)").first).to_be_visible()
        visitor.main.locator("svg .mark-rect path").first.hover()
        expect(visitor.page.locator("#vg-tooltip-element")).to_contain_text(NAME)

        visitor.page.goto(f"{address}/correct?bid={quote_plus(NAME)}&fact=commercial.total")
        visitor.sees("In use")
        visitor.fill("Quoted price", TEXT)
        visitor.press("Save")
        expect(visitor.main.get_by_role("alert")).to_contain_text(NAME)
        assert planted.count() == 0
        assert [url for url in visitor.requests if urlsplit(url).path.endswith("/leak")] == []
        assert visitor.outside_requests() == []
