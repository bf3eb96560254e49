"""Serving a team: real sign-in against a provider on loopback, and what each role then gets."""

from playwright.sync_api import expect

from bidproof import evaluate
from tests.ui.browsing import Visitor, chromium, dashboard, free_port, needs_chromium
from tests.ui.provider import CLIENT, SECRET, provider

pytestmark = needs_chromium

ACCOUNTS = {
    "architect": {"name": "The Architect", "email": "design@buyer.example", "groups": ["platform"]},
    "auditor": {"email": "audit@buyer.example", "email_verified": True},
    "vendor": {"email": "sales@vendor.example", "email_verified": True},
}
FILE = """
[auth]
redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
cookie_secret = "0123456789abcdef0123456789abcdef"
client_id = "{client}"
client_secret = "{secret}"
server_metadata_url = "{metadata}"

[roles]
architect = ["group:platform"]
viewer = ["@buyer.example"]
"""
WARRANTY = "/review?bid=Birch&finding=warranty"


def signed_in(browser, address, account):
    visitor = Visitor(browser)
    visitor.page.goto(address + WARRANTY)
    visitor.sees("Bids are confidential")
    assert "Birch" not in visitor.page.inner_text("body") and "Research" not in visitor.page.inner_text("body")
    visitor.press("Sign in")
    visitor.page.get_by_role("link", name=account).click()
    return visitor


def test_only_people_with_a_role_get_in_and_their_names_are_verified(small_tender, tmp_path):
    port, file = free_port(), tmp_path / "sign-in.toml"
    with provider(ACCOUNTS) as metadata, chromium() as browser:
        file.write_text(FILE.format(port=port, client=CLIENT, secret=SECRET, metadata=metadata))
        with dashboard(small_tender, port, "--sign-in", file) as address:
            vendor = signed_in(browser, address, "vendor")
            vendor.sees("sales@vendor.example has no role here")
            assert "Alder" not in vendor.page.inner_text("body")

            auditor = signed_in(browser, address, "auditor")
            auditor.sees_page("Compare")
            auditor.follow("Warranty")
            auditor.sees("needs the architect role")
            expect(auditor.main.get_by_role("button", name="Waive")).to_have_count(0)
            file.write_text(file.read_text().replace("@buyer.example", "chair@buyer.example"))
            auditor.follow("All findings")
            auditor.sees("has no role here")

            architect = signed_in(browser, address, "architect")
            architect.sees_page("Compare")
            architect.follow("Warranty")
            architect.sees_page("Warranty")
            architect.fill("Reason", "Covered by the framework contract")
            architect.press("Waive")
            architect.sees("Waived (was: fail)")
            architect.page.get_by_role("button", name="Sign out").click()
            architect.sees("Bids are confidential")
            assert architect.outside_requests() == []

    [decision] = [each.decision for each in evaluate(small_tender).decisions]
    assert (decision.who, decision.verified) == ("The Architect (design@buyer.example)", True)
