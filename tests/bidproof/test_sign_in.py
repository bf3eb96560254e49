"""Who a provider's token stands for."""

import pytest

from bidproof import BidproofError
from bidproof.sign_in import load_sign_in

FILE = """
[auth]
redirect_uri = "https://bids.buyer.example/oauth2callback"
cookie_secret = "0123456789abcdef0123456789abcdef"
client_id = "bidproof"
client_secret = "hush"
server_metadata_url = "https://login.buyer.example/.well-known/openid-configuration"

[roles]
procurement = ["Buying@buyer.example"]
architect = ["group:platform"]
viewer = ["@buyer.example"]
"""
NOW = 1_800_000_000


def loaded(tmp_path, text=FILE):
    (tmp_path / "sign-in.toml").write_text(text)
    return load_sign_in(tmp_path / "sign-in.toml")


@pytest.mark.parametrize(
    ("claims", "roles"),
    [
        ({"email": "buying@BUYER.example"}, ("procurement", "viewer")),
        ({"email": "buying@buyer.example", "email_verified": False}, ()),
        ({"email": "buying@buyer.example", "email_verified": "false"}, ()),
        ({"email": "buying@buyer.example.vendor.example"}, ()),
        ({"email": "x@notbuyer.example"}, ()),
        ({"email": "group:platform"}, ()),
        ({"name": "buying@buyer.example"}, ()),
        ({"groups": ["staff", "platform"]}, ("architect",)),
        ({"groups": "platform"}, ("architect",)),
        ({"groups": ["@buyer.example"]}, ()),
    ],
)
def test_roles_come_only_from_a_vouched_address_or_a_group(tmp_path, claims, roles):
    assert loaded(tmp_path).person({"iat": NOW, "sub": "1", **claims}, NOW).roles == roles


def test_a_sign_in_lasts_twelve_hours(tmp_path):
    team, claims = loaded(tmp_path), {"iat": NOW, "email": "buying@buyer.example"}
    assert team.person(claims, NOW + 11 * 3600).verified
    assert team.person(claims, NOW + 13 * 3600) is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0123456789abcdef0123456789abcdef", "hush", "auth.cookie_secret"),
        ("/oauth2callback", "/", "auth.redirect_uri"),
        ("viewer", "admin", "roles.admin"),
        ("[roles]", "[roles", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_without_quoting_a_secret(tmp_path, old, new, message):
    with pytest.raises(BidproofError, match=message) as raised:
        loaded(tmp_path, FILE.replace(old, new))
    assert "hush" not in str(raised.value)
