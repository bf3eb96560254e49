"""The sign-in file: the OpenID Connect provider, and who has which role."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field, ValidationError

from bidproof.people import Person, Role
from domain.base import BidproofError, Model

SECONDS_AN_HOUR = 3600


class Provider(Model):
    redirect_uri: str = Field(pattern=r"^https?://[^/\s]+/oauth2callback$")
    cookie_secret: str = Field(min_length=32)
    client_id: str
    client_secret: str
    server_metadata_url: str = Field(pattern=r"^https?://")
    client_kwargs: dict[str, str] = {}


class SignIn(Model):
    auth: Provider
    roles: dict[Role, tuple[str, ...]] = Field(min_length=1)  # of addresses, "@domain" and "group:name"
    hours: float = Field(12, gt=0)  # until a person must sign in again

    @property
    def address(self) -> str:
        """Where people find the dashboard."""
        return self.auth.redirect_uri.rpartition("/")[0]

    @property
    def host(self) -> str:
        return urlsplit(self.address).hostname or ""

    def person(self, claims: Mapping[str, Any], now: float) -> Person | None:
        """Whom an identity token stands for; None once it is too old. Anyone who is not listed has no role."""
        if now - float(claims.get("iat") or 0) > self.hours * SECONDS_AN_HOUR:
            return None
        # Some providers send no `email_verified`; they vouch for the addresses of their own directory.
        is_vouched = str(claims.get("email_verified", True)).casefold() == "true"
        email = str(claims.get("email") or "").casefold() if is_vouched else ""
        groups = claims.get("groups") or ()
        known_as = {f"group:{group}".casefold() for group in ([groups] if isinstance(groups, str) else groups)}
        if "@" in email and not email.startswith("group:"):
            known_as |= {email, email[email.rindex("@") :]}
        roles = tuple(role for role, members in self.roles.items() if known_as & set(map(str.casefold, members)))
        # People can often choose their display name, so it never stands alone.
        identity = email or str(claims.get("sub", ""))
        return Person(f"{claims['name']} ({identity})" if claims.get("name") else identity, roles, verified=True)


def load_sign_in(path: Path) -> SignIn:
    try:
        return SignIn.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise BidproofError(f"{path} could not be opened: {error.strerror}.") from error
    except ValidationError as error:
        # Pydantic's own text would quote the secrets.
        mistakes = (f"{path}: {'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors())
        raise BidproofError("\n".join(mistakes)) from None
    except ValueError as error:
        raise BidproofError(f"{path} is not valid TOML: {error}.") from error
