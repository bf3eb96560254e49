"""How bids are priced and ranked: the commercial sections of `tender.yaml`."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from domain.base import Model, setting
from domain.facts import fact_keys
from domain.statements import TestKind

Method = Literal["weighted", "lowest-price", "price-per-point"]
PriceSource = Literal["own-option", "average-of-others", "highest-of-others", "buyer"]


class Loading(Model):
    """How to price something that a bid leaves out."""

    priced_from: tuple[PriceSource, ...] = setting(
        ("own-option", "average-of-others", "buyer"),
        "Priced from",
        "The first of these that gives a figure is used.",
        min_length=1,
    )
    amount: Decimal | None = setting(
        None, "Buyer's figure", "In the tender's currency, before tax. For warranty and licences, one year's.", ge=0
    )

    @model_validator(mode="after")
    def _has_a_figure(self) -> Self:
        if self.priced_from == ("buyer",) and self.amount is None:
            raise ValueError("a loading priced from the buyer's figure needs an amount")
        return self


class Loadings(Model):
    """An item that is not set here is never added to a price; it is shown as a what-if."""

    warranty: Loading | None = setting(None, "Missing warranty years", "Up to the least warranty, or the lifetime.")
    licences: Loading | None = setting(None, "Missing licence years", "Up to the least warranty, or the lifetime.")
    optics: Loading | None = setting(None, "Missing optics and cables")
    power_distribution: Loading | None = setting(None, "Missing racks and power distribution")
    cooling: Loading | None = setting(None, "Missing cooling equipment")
    installation: Loading | None = setting(None, "Missing installation")


class Commercial(Model):
    budget: Decimal | None = setting(None, "Budget", "Before tax, in the tender's currency.", gt=0)
    max_delivery_weeks: float | None = setting(None, "Longest delivery", unit="weeks", gt=0)
    min_validity_days: float | None = setting(None, "Least validity of the offer", unit="days", gt=0)
    estimate: Decimal | None = setting(
        None, "Buyer's estimate", "The expected price before tax, for the abnormally low test.", gt=0
    )
    correct_arithmetic: bool = setting(
        True, "Correct arithmetic", "The unit price wins over an amount, and the lines over a total."
    )
    include_tax: bool = setting(False, "Compare prices with tax", "For a buyer who cannot recover it.")
    tax_rate: float | None = setting(
        None, "Tax rate", "Applied to every bid alike: 0.18 is 18%. Without it, each bid's own tax counts.", ge=0, le=1
    )
    loadings: Loadings = setting(Loadings(), "Loadings", "What is added to a bid's price for things it leaves out.")


class Lifetime(Model):
    years: int = setting(5, "Lifetime", unit="years", ge=1, le=15)
    tariff: Decimal | None = setting(None, "Electricity tariff", "Without it, energy is left out.", "per kWh", ge=0)
    load: float = setting(0.7, "Average load", "Average draw as a share of maximum draw.", gt=0, le=1)
    pue: float = setting(1.4, "Power usage effectiveness", "The site's draw over the equipment's.", ge=1, le=4)
    hosting: Decimal | None = setting(None, "Hosting", "Charged on maximum draw.", "per kW a month", ge=0)
    utilisation: float = setting(0.7, "Utilisation", "The share of GPU-hours that do useful work.", gt=0, le=1)
    rental: Decimal | None = setting(None, "Rental rate", "What renting would cost instead.", "per GPU-hour", gt=0)
    discount_rate: float = setting(0, "Discount rate", "0.08 is 8% a year. Year 1 is not discounted.", ge=0, le=1)


class Measure(Model):
    """One thing that earns points. With both a rule and a fact, the fact counts where the rule does not apply."""

    title: str = setting("", "Title")
    weight: float = setting(1, "Weight", "Within its criterion.", gt=0)
    rule: str = setting("", "Rule", "Its finding earns the points.")
    full_margin: float = setting(
        0.5, "Margin for full points", "0.5 is 50% better than required. With 0, a pass earns full points.", ge=0
    )
    fact: str = setting("", "Fact", "Its value earns the points.")
    worst: float | None = setting(None, "Value that earns nothing")
    best: float | None = setting(None, "Value that earns full points", "Without it, the highest offered does.")
    choices: dict[str, Annotated[float, Field(ge=0, le=100)]] = setting(
        {}, "Points by value", "Out of 100, for a fact that is a choice, or yes or no."
    )
    stated: bool = setting(False, "Giving the fact is enough", "Rewards evidence, whatever its value.")
    test: TestKind | None = setting(None, "Acceptance test", "Promising it, with a pass mark and remedy, earns points.")

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        if bool(self.rule or self.fact) == bool(self.test):
            raise ValueError("a measure needs a rule, a fact or both, or else a test")
        if (self.worst is None) != (self.best is None) or (self.best is not None and self.best == self.worst):
            raise ValueError("give both worst and best, with different values, or neither")
        if self.fact and self.fact not in fact_keys():
            raise ValueError(f"no fact is called {self.fact}")
        if self.fact and not (
            self.choices or self.stated or fact_keys()[self.fact].type in ("count", "number", "flag")
        ):
            raise ValueError(f"{self.fact} is not a number: give points under choices, or set stated")
        if self.fact == "commercial.total":
            raise ValueError("the price cannot be part of the technical score")
        return self


class Criterion(Model):
    title: str = setting("", "Title")
    weight: float = setting(..., "Weight", "Weights are scaled to add up to 100.", ge=0)
    marked: bool = setting(False, "Marked by people", "True of any criterion that has no measures.")
    measures: tuple[Measure, ...] = setting((), "Measures", "A default criterion keeps its own unless these are given.")

    @model_validator(mode="after")
    def _is_scored_one_way(self) -> Self:
        if self.marked and self.measures:
            raise ValueError("a criterion is either marked by people or computed from measures")
        return self


class Award(Model):
    method: Method = setting("weighted", "Award method")
    technical_weight: float = setting(0.7, "Technical weight", "The rest is the weight of price.", ge=0, le=1)
    rescale_technical: bool = setting(
        False, "Rescale technical scores", "The best technical score counts as 100, as the World Bank does."
    )
    cost: Literal["purchase", "lifetime"] = setting("purchase", "Cost compared", "Evaluated price or lifetime cost.")
    pass_mark: float | None = setting(None, "Technical pass mark", unit="of 100", ge=0, le=100)
    tie_break: Literal["lower-cost", "higher-technical", "none"] = setting("lower-cost", "Tie-break")
    criteria: dict[str, Criterion] = setting({}, "Technical criteria", "They replace the default criteria.")

    @model_validator(mode="after")
    def _has_weight(self) -> Self:
        if self.criteria and not any(criterion.weight for criterion in self.criteria.values()):
            raise ValueError("at least one criterion needs a weight above 0")
        return self
