"""What every model of the schema shares."""

import hashlib
import tomllib
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Model(BaseModel):
    """Immutable, and strict about unknown keys so that a misspelling is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class BidproofError(Exception):
    """A failure whose message names the cause and is fit to show to a user."""


def setting(default: Any, title: str, help: str = "", unit: str = "", **limits: Any) -> Any:
    """Declare a key of `tender.yaml`. Forms, the starter file and the reference page are made from these."""
    return Field(default, title=title, description=help, json_schema_extra={"unit": unit}, **limits)


def knowledge(package: str, name: str) -> dict[str, Any]:
    """Load `data/<name>.toml` from a package."""
    return tomllib.loads((files(package) / "data" / f"{name}.toml").read_text(encoding="utf-8"))


def digest(*parts: object) -> str:
    """A stable identity for the given values."""
    return hashlib.sha256("\x1f".join(map(str, parts)).encode("utf-8", "replace")).hexdigest()[:32]
