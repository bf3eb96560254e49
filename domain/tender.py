"""The buyer's envelope: the whole of `tender.yaml`."""

from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from domain.award import Award, Commercial
from domain.base import Model, setting
from domain.catalogue import Catalogue, built_in
from domain.requirements import Acceptance, Fabric, Facility, Storage, Support, Workload

CountryCode = Annotated[str, StringConstraints(to_upper=True, strip_whitespace=True, pattern=r"^[A-Za-z]{2}$")]
CurrencyCode = Annotated[str, StringConstraints(to_upper=True, strip_whitespace=True, pattern=r"^[A-Za-z]{3}$")]


class Tender(Model):
    format: Literal[1] = setting(1, "Format version", "The version of this file's format.")
    name: str = setting(..., "Name", min_length=1)
    country: CountryCode = setting(..., "Delivery country", "ISO 3166 code, such as IN.")
    currency: CurrencyCode = setting(..., "Currency", "Bids are compared in this currency. ISO 4217 code.")
    fx: dict[CurrencyCode, Annotated[Decimal, Field(gt=0)]] = setting(
        {}, "Exchange rates", "Tender currency per one unit of each other currency, fixed by the buyer."
    )
    closing_date: date | None = setting(None, "Closing date")
    two_envelopes: bool = setting(
        False, "Two envelopes", "Files in a bid's `commercial` folder are not read until someone opens them."
    )
    workload: Workload = setting(Workload(), "Workload")
    fabric: Fabric = setting(Fabric(), "Fabric")
    storage: Storage = setting(Storage(), "Storage")
    facility: Facility = setting(Facility(), "Facility")
    support: Support = setting(Support(), "Support")
    acceptance: Acceptance = setting(Acceptance(), "Acceptance")
    commercial: Commercial = setting(Commercial(), "Commercial terms")
    award: Award = setting(Award(), "Award")
    clauses: dict[str, str] = setting({}, "Clauses", "The request's own numbering for each rule, for reports.")
    catalogue: dict[str, dict[str, dict[str, Any]]] = setting(
        {}, "Catalogue additions", "Hardware and model shapes to add or override."
    )

    @cached_property
    def parts(self) -> Catalogue:
        """The built-in catalogue with this tender's additions."""
        return built_in().extended(self.catalogue) if self.catalogue else built_in()

    def rate(self, currency: str) -> Decimal | None:
        """Tender currency per one unit of `currency`; None where the buyer has fixed no rate."""
        return Decimal(1) if currency == self.currency else self.fx.get(currency)
