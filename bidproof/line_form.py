"""From what a person types about a line to its changed fields."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, get_args

from bidproof.tender_form import amount
from domain.bid import Bid
from domain.lines import Line, LineKind, Network, Tier
from domain.source import Source


@dataclass(frozen=True)
class Field:
    label: str
    choices: tuple[str, ...] = ()


FIELDS = {
    "description": Field("Description"),
    "part": Field("Part number"),
    "kind": Field("Kind", get_args(LineKind)),
    "quantity": Field("Quantity"),
    "multiplier": Field("Times (systems)"),
    "unit_price": Field("Unit price"),
    "amount": Field("Amount"),
    "network": Field("Network", get_args(Network)),
    "tier": Field("Tier", get_args(Tier)),
    "optional": Field("Optional"),
    "spare": Field("Spare"),
}
PRICES = ("unit_price", "amount")
FIGURES = ("quantity", "multiplier", *PRICES)
BLANK = Line(id="", description="", source=Source(file=""))


def editable(bid: Bid) -> dict[str, Field]:
    return {name: field for name, field in FIELDS.items() if not (bid.sealed and name in PRICES)}


def as_typed(line: Line, bid: Bid) -> dict[str, Any]:
    """Figures are text, so that none is rounded on its way through a form."""
    values = {name: getattr(line, name) for name in editable(bid)}
    return {
        name: f"{value:,f}"
        if isinstance(value, Decimal)
        else value
        if FIELDS[name].choices or value is not None
        else ""
        for name, value in values.items()
    }


def changes(line: Line, entered: Mapping[str, Any]) -> dict[str, Any]:
    found = {}
    for name, typed in entered.items():
        value = amount(typed or "", FIELDS[name].label) if name in FIGURES else typed
        if (value := None if value == "" and name != "description" else value) != getattr(line, name):
            found[name] = value
    return found
