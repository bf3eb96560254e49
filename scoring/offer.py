"""What one bid says about money, gathered once so that pricing it against the others is cheap."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from domain.base import knowledge
from domain.bid import Bid
from domain.finding import Finding
from domain.lines import Line
from domain.money import format_money
from domain.ranking import Price
from domain.source import Source
from domain.tender import Tender

ZERO = Decimal(0)
_PRICE_TO_COME = re.compile(knowledge("scoring", "prices")["price_to_come"], re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """A bid as it comes to be ranked. `marks` holds, for each criterion, each marker's mark out of 100."""

    bid: Bid
    findings: tuple[Finding, ...] = ()
    marks: Mapping[str, Mapping[str, float]] = field(default_factory=dict)


@dataclass(frozen=True)
class Priced:
    """A line with its whole amount in the tender's currency."""

    line: Line
    amount: Decimal


@dataclass(frozen=True)
class Offer:
    bid: Bid
    quote: Price  # the bridge as far as conversion
    base: tuple[Priced, ...]
    options: tuple[Priced, ...]

    def by_kind(self) -> dict[str, Decimal]:
        amounts: dict[str, Decimal] = defaultdict(Decimal)
        for each in self.base:
            amounts[each.line.kind] += each.amount
        return amounts


def cents(amount: Decimal) -> Decimal:
    """Round as a spreadsheet does, so that the workbook's formulas give the same figures."""
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def exact(number: float) -> Decimal:
    return Decimal(str(number))


def total(lines: Iterable[Priced]) -> Decimal:
    return sum((each.amount for each in lines), ZERO)


def number(bid: Bid, key: str) -> float | None:
    fact = bid.facts.get(key)
    return float(fact.value) if fact and isinstance(fact.value, int | float | Decimal) else None


def read_offer(tender: Tender, bid: Bid) -> Offer:
    quote = _convert(tender, _with_doubt(_with_charges(_quote(tender, bid), bid), bid))
    slips = {slip.source: slip.effect for slip in bid.pricing.slips if slip.kind == "line"}
    base = _priced(tender, quote, [line for line in bid.lines if not line.optional], slips)
    options = _priced(tender, quote, [line for line in bid.lines if line.optional], {})
    # A quote may price a server and its parts, or print amounts per system. The total shows which reading is right.
    priced = {each.line.id for each in base}
    outermost = tuple(each for each in base if each.line.parent not in priced)
    readings = [(_for_all_systems(lines), _for_all_systems(options)) for lines in (outermost, base)]
    readings += [(lines, options) for lines in (outermost, base)]
    return Offer(bid, quote, *min(readings, key=lambda each: abs(total(each[0]) - (quote.converted or ZERO))))


def _for_all_systems(lines: Iterable[Priced]) -> tuple[Priced, ...]:
    return tuple(
        each if each.line.multiplier == 1 else Priced(each.line, each.amount * each.line.multiplier) for each in lines
    )


def _priced(tender: Tender, quote: Price, lines: list[Line], slips: Mapping[Source, Decimal]) -> tuple[Priced, ...]:
    found = []
    for line in lines:
        amount = line.amount
        if amount is None and line.unit_price is not None and line.quantity is not None:
            amount = line.unit_price * line.quantity * line.price_factor
        elif quote.correction and amount is not None and line.source in slips:
            amount += slips[line.source]
        rate = tender.rate(line.currency or "") or (quote.rate if line.currency in (None, "$") else None)
        if amount and rate and line.price_state != "included":
            found.append(Priced(line, cents(amount * rate)))
    return tuple(found)


def _quote(tender: Tender, bid: Bid) -> Price:
    """The quoted price and its correction, in the bid's own currency."""
    pricing, fact, named = bid.pricing, bid.facts.get("commercial.total"), bid.facts.get("commercial.currency")
    currency = str(named.value) if named and (named.basis == "corrected" or not pricing.currency) else pricing.currency
    price = Price(currency=currency, quoted=pricing.stated_total, source=pricing.source)
    if fact and isinstance(fact.value, Decimal) and fact.value != pricing.stated_total:
        in_prose = pricing.stated_total is None and fact.basis == "stated" and fact.origin != "bom"
        if fact.basis == "corrected" or in_prose:
            how = "is stated outside the BOM" if in_prose else "was entered by a person"
            working = (f"The total {how}, and is used as it stands.",)
            return Price(currency=currency, quoted=fact.value, source=fact.source, working=working)
    if pricing.stated_total is None:
        return price.model_copy(update=_without_a_total(bid))
    if pricing.check == "unreadable":
        note = "The lines as read do not add up to the stated total, so the total is used as it stands."
        return price.model_copy(update={"working": (note,)})
    if pricing.corrected_total is None or pricing.corrected_total == pricing.stated_total:
        return price
    correction, slips = pricing.corrected_total - pricing.stated_total, tuple(slip.working for slip in pricing.slips)
    if tender.commercial.correct_arithmetic:
        return price.model_copy(update={"correction": correction, "working": slips})
    note = f"The tender allows no correction; correcting would add {format_money(correction, currency)}."
    return price.model_copy(update={"working": (*slips, note)})


def _without_a_total(bid: Bid) -> dict[str, object]:
    if bid.pricing.obstacle:
        return {"missing": f"{bid.pricing.obstacle} Enter the total before tax, in one currency."}
    if bid.pricing.corrected_total is None:
        return {"missing": "No price was found in the bid."}
    if bid.pricing.check == "unreadable" or any(file.status in ("unread", "partly-read") for file in bid.files):
        return {"missing": "No total was found, and some of the bid could not be read. Enter the total."}
    return {
        "quoted": bid.pricing.corrected_total,
        "doubt": "No total was found, so the price is the sum of the lines. Confirm it.",
    }


def _with_charges(price: Price, bid: Bid) -> Price:
    """One bid's total includes freight and another's is followed by it; the buyer pays both."""
    on_top = bid.pricing.on_top
    working = (f"{each.label} of {format_money(each.amount, price.currency)} comes on top." for each in on_top)
    charges = sum((each.amount for each in on_top), ZERO)
    return price.model_copy(update={"charges": charges, "working": (*price.working, *working)})


def _with_doubt(price: Price, bid: Bid) -> Price:
    total = bid.facts.get("commercial.total")
    if price.doubt or price.quoted is None or (total and total.basis == "corrected"):
        return price
    doubts = [
        f"It also gives a total of {format_money(Decimal(str(each.other.value)), price.currency)}."
        for each in bid.contradictions
        if each.kept.key == "commercial.total"
    ]
    doubts += [
        f'"{line.title[:60]}" is yet to be priced.'
        for line in bid.lines
        if line.price_state == "blank" and not line.optional and _PRICE_TO_COME.search(line.source.text)
    ]
    doubts += [term for term, _ in bid.open_price_terms()]
    doubts += ["The lines as read do not add up to it."] * (bid.pricing.check == "unreadable")
    doubts += [f"{file.file} could not be read, and may hold prices." for file in bid.files if file.status == "unread"]
    return (
        price.model_copy(update={"doubt": f"The price is in doubt. {doubts[0]} Confirm the total."})
        if doubts
        else price
    )


def _convert(tender: Tender, price: Price) -> Price:
    if price.quoted is None:
        return price
    corrected, rate = price.quoted + price.correction + price.charges, tender.rate(price.currency or "")
    if not price.currency:
        return price.model_copy(update={"missing": "The bid's currency is not known. Enter it."})
    if rate is None:
        return price.model_copy(update={"missing": f"The tender fixes no exchange rate for {price.currency}."})
    if cents(corrected * rate) <= 0:
        return price.model_copy(update={"missing": "The price as read is not above zero. Enter the total."})
    return price.model_copy(update={"rate": rate, "converted": cents(corrected * rate)})
