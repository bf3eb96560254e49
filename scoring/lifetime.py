"""What owning a bid's system costs, year by year."""

from collections.abc import Sequence
from decimal import Decimal

from domain.award import Lifetime
from domain.bid import Bid
from domain.ranking import LifetimeCost, Price, YearCost
from domain.tender import Tender
from scoring.loadings import TERMS, Scope, describe_renewals, renewals
from scoring.offer import ZERO, cents, exact, number

HOURS_A_YEAR = 8760


def max_draw(bid: Bid, all_bids: Sequence[Bid]) -> tuple[float | None, str]:
    """The whole system's maximum draw in kW, and where the figure comes from."""
    devices = bid.system.devices
    stated = number(bid, "facility.total_max_kw")
    servers = [device for device in devices if device.kind == "gpu-server"]
    if servers and all(device.max_kw and device.power_basis != "planning" for device in servers):
        drawn = sum(device.max_kw * device.quantity for device in devices if device.max_kw)
        if stated and stated >= drawn:
            return stated, "as the bid states it"
        silent = [device for device in devices if not device.max_kw]
        # A device with no figure takes the highest of its kind in any bid, so that silence saves nothing.
        rated = [device for each in all_bids for device in each.system.devices if device.max_kw] if silent else []
        highest = {device.kind: device.max_kw for device in sorted(rated, key=lambda device: device.max_kw or 0)}
        drawn += sum(device.quantity * (highest.get(device.kind) or 0) for device in silent)
        note = "; those with no figure take the highest of their kind in any bid" if silent else ""
        return round(drawn, 3), f"the sum of its devices{note}"
    if stated:
        return stated, "as the bid states it"
    count, each_kw = number(bid, "compute.node_count"), number(bid, "compute.node_max_kw")
    return (round(count * each_kw, 3), "its GPU servers alone") if count and each_kw else (None, "")


def lifetime_cost(
    tender: Tender, bid: Bid, price: Price, draw: tuple[float | None, str], scope: Scope, others: Sequence[Scope]
) -> LifetimeCost | None:
    if price.evaluated is None:
        return None
    life, (max_kw, basis), with_tax = tender.lifetime, draw, 1 + price.tax_rate
    renewed = {item: renewals(tender, item, scope, others, life.years) for item in TERMS}
    notes = [describe_renewals(tender, item, scope, prices) for item, prices in renewed.items() if prices]
    missing = [note.working for note in notes if note.amount is None]
    if max_kw is None and (life.tariff or life.hosting):
        missing.append("The bid gives no maximum draw, so energy and hosting cannot be priced.")
    # Warranty and licence loadings are left out of the purchase here: they fall in their own years.
    purchase = price.evaluated - cents(
        sum((each.amount or ZERO for each in price.loadings if each.item in TERMS), ZERO) * with_tax
    )
    kw = exact(max_kw or 0)

    def renewal(item: str, year: int) -> Decimal:
        return cents((renewed[item].get(year, (None, None))[0] or ZERO) * with_tax)

    years = tuple(
        YearCost(
            year=year,
            purchase=purchase if year == 1 else ZERO,
            support=renewal("warranty", year),
            licences=renewal("licences", year),
            energy=cents(kw * exact(life.load) * exact(life.pue) * HOURS_A_YEAR * (life.tariff or ZERO)),
            hosting=cents(kw * 12 * (life.hosting or ZERO)),
        )
        for year in range(1, life.years + 1)
    )
    working = [note.working for note in notes if note.amount is not None]
    working += [f"Maximum draw is {max_kw:,.1f} kW: {basis}."] if max_kw else []
    gpus = int(number(bid, "compute.gpu_count") or 0) or None
    cost = LifetimeCost(years=years, missing=" ".join(missing), gpus=gpus, max_kw=max_kw, working=tuple(working))
    return cost if missing else _totalled(life, cost)


def _totalled(life: Lifetime, cost: LifetimeCost) -> LifetimeCost:
    factors = [1 / (1 + exact(life.discount_rate)) ** index for index in range(life.years)]
    total = cents(sum((year.total * factor for year, factor in zip(cost.years, factors, strict=True)), ZERO))
    if not cost.gpus:
        return cost.model_copy(update={"total": total})
    # Hours are discounted like money, as rent for them would be.
    per_hour = float(total / (cost.gpus * HOURS_A_YEAR * sum(factors)))
    break_even = per_hour / float(life.rental) if life.rental else None
    return cost.model_copy(
        update={"total": total, "per_gpu_hour": per_hour / life.utilisation, "break_even": break_even}
    )
