"""How bids are priced and ranked: the commercial sections of `tender.yaml`."""

from decimal import Decimal
from typing import Literal

from domain.base import Model, setting


class Commercial(Model):
    budget: Decimal | None = setting(None, "Budget", "Before tax, in the tender's currency.", gt=0)
    max_delivery_weeks: float | None = setting(None, "Longest delivery", unit="weeks", gt=0)
    min_validity_days: float | None = setting(None, "Least validity of the offer", unit="days", gt=0)


class Award(Model):
    method: Literal["weighted", "lowest-price", "price-per-point"] = setting("weighted", "Award method")
    technical_weight: float = setting(0.7, "Technical weight", "The rest is the weight of price.", ge=0, le=1)
