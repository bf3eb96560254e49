"""Price and terms. None of these runs while a bid's commercial envelope is sealed."""

from datetime import date
from decimal import Decimal

from domain.money import format_money
from rules.case import Case, NotStatedError, Outcome, decided, fails, passes, unknown
from rules.rule import rule
from rules.span import Span
from rules.words import counted, figure

TOPIC = "Commercial"


def _currency(case: Case) -> str | None:
    return case.text("commercial.currency") or case.bid.pricing.currency


def _money(case: Case, amount: Decimal) -> str:
    currency = _currency(case)
    return format_money(amount, currency) if currency else f"{amount:,.2f}"


@rule(
    "exchange-rate",
    "Exchange rate",
    TOPIC,
    envelope="commercial",
    severity="blocking",
    settings=("currency", "fx"),
    fails_when="never: it is unknown while the tender has no rate for the bid's currency",
    why="bidproof never guesses a rate. Until the buyer fixes one, the price cannot be compared.",
    remedy="Add the rate under `fx` in the tender.",
    question="",
)
def exchange_rate(case: Case) -> Outcome | None:
    currency, ours = _currency(case), case.tender.currency
    if currency and case.tender.rate(currency) is None:
        case.required, case.offered = f"a rate from {currency} to {ours}", f"priced in {currency}"
        case.remedy = f"Add the rate for {currency} under `fx` in the tender."
        return unknown(
            f"The bid is priced in {currency}, and the tender has no exchange rate from {currency} to {ours}."
        )
    problems = [problem for problem in case.bid.problems if problem.kind == "exchange-rate"]
    case.cite(*(problem.source for problem in problems))
    return unknown(" ".join(problem.message for problem in problems)) if problems else None


@rule(
    "price-arithmetic",
    "Price arithmetic",
    TOPIC,
    core=True,
    envelope="commercial",
    severity="advisory",
    fails_when="quantity × unit price, or the sum of the lines, differs from what is stated by more than rounding",
    why="A slip can make a bid look cheapest. It does not disqualify: the price is corrected from the unit prices.",
    remedy="Confirm the corrected price.",
    question="Please provide an itemised price list whose lines add up to the total.",
)
def price_arithmetic(case: Case) -> Outcome:
    pricing = case.bid.pricing
    case.required = "lines and total agree"
    case.cite(*(slip.source for slip in pricing.slips), pricing.source)
    case.working += [*(slip.working for slip in pricing.slips), *pricing.working]
    if pricing.check == "agrees":
        case.offered = "they agree"
        return passes("Quantities, unit prices and the total agree.")
    if pricing.check == "unchecked":
        raise NotStatedError("priced lines and a total that can be checked against each other")
    if pricing.check == "unreadable":
        case.offered = "could not be checked"
        case.remedy = "Check the lines that were read against the vendor's document, and correct any that are wrong."
        return unknown(
            pricing.obstacle
            or "The lines that were read do not add up to the total. The cause may be a misread or missed line."
        )
    case.offered = counted(len(pricing.slips) or 1, "error")
    message = f"The price has {counted(len(pricing.slips) or 1, 'arithmetic error')}."
    if pricing.stated_total is not None and pricing.corrected_total not in (None, pricing.stated_total):
        stated, corrected = _money(case, pricing.stated_total), _money(case, pricing.corrected_total or Decimal(0))
        case.offered = f"{stated} stated, {corrected} corrected"
        case.question = f"Do you accept the correction of your price from {stated} to {corrected}?"
        return fails(f"{message} Corrected, the total is {corrected}, not {stated}.")
    case.question = "Please confirm the amounts that do not agree with their quantities and unit prices."
    return fails(message)


def _totals(case: Case) -> list[Decimal]:
    """The price before tax: one figure, or both where the stated total and the lines cannot be reconciled."""
    pricing, fact = case.bid.pricing, case.fact("commercial.total")
    stated = fact.value if fact and isinstance(fact.value, Decimal) else pricing.stated_total
    case.cite(pricing.source)
    if stated is not None and ((fact and fact.basis == "corrected") or not case.tender.commercial.correct_arithmetic):
        return [stated]
    if pricing.corrected_total is None:
        return [] if stated is None else [stated]
    if stated is None:
        return [pricing.corrected_total]
    if pricing.check == "miscalculated":
        case.show(
            f"Stated {_money(case, stated)}; with its arithmetic corrected, {_money(case, pricing.corrected_total)}."
        )
        return [stated + pricing.corrected_total - (pricing.stated_total or stated)]
    # Lines that fall short of the total were most likely not all read.
    return (
        [stated, pricing.corrected_total]
        if pricing.check == "unreadable" and pricing.corrected_total > stated
        else [stated]
    )


@rule(
    "budget",
    "Budget",
    TOPIC,
    core=True,
    envelope="commercial",
    requirement=("commercial.budget",),
    settings=("fx", "commercial.correct_arithmetic"),
    fails_when="the price before tax, with its arithmetic corrected, exceeds the budget in the tender's currency",
    why="The comparison uses the buyer's fixed exchange rates, so every bid is treated alike.",
    remedy="Offer a price within the budget.",
    question="What is the total price of the base offer, after discounts and before tax, and in which currency?",
)
def budget(case: Case) -> Outcome:
    limit, ours = case.tender.commercial.budget or Decimal(1), case.tender.currency
    case.required = f"at most {format_money(limit, ours)}"
    totals, currency = _totals(case), _currency(case)
    if not totals and case.bid.pricing.obstacle:
        return unknown(f"{case.bid.pricing.obstacle} So there is no total before tax to set against the budget.")
    if not totals:
        raise NotStatedError("a total price", "commercial.total")
    for charge in case.bid.pricing.on_top:
        case.cite(charge.source)
        case.show(f"Charged on top of the total: {charge.label}, {_money(case, charge.amount)}.")
        totals = [total + charge.amount for total in totals]
    if currency is None:
        raise NotStatedError("the currency of its price", "commercial.currency")
    rate = case.tender.rate(currency)
    if rate is None:
        case.offered, case.caused_by = format_money(totals[0], currency), "exchange-rate"
        case.remedy = f"Add the rate for {currency} under `fx` in the tender."
        return unknown(f"The price is in {currency}, and the tender has no exchange rate from {currency} to {ours}.")
    low, high = min(totals) * rate, max(totals) * rate
    case.offered = " to ".join(dict.fromkeys(format_money(price, ours) for price in (low, high)))
    case.headroom = float(1 - high / limit)
    converted = f" × {rate} {ours} per {currency} = {format_money(low, ours)}" if currency != ours else ""
    case.show(f"Price before tax: {format_money(min(totals), currency)}{converted}.")
    verdict = decided(high <= limit, low <= limit)
    if verdict == "unknown":
        return unknown(f"The stated total and the sum of the lines ({case.offered}) lie either side of the budget.")
    if verdict == "fail" and (terms := case.bid.open_price_terms()):
        case.cite(*(source for _, source in terms))
        return unknown(f"The printed price, {case.offered}, is over the budget, but may not be final. {terms[0][0]}")
    if verdict == "fail":
        case.question = "Can the offer be brought within the budget?"
        return fails(f"The price is {case.offered}, which is {format_money(low - limit, ours)} over the budget.")
    return passes(f"The price is {case.offered}, within the budget of {format_money(limit, ours)}.")


@rule(
    "delivery",
    "Delivery time",
    TOPIC,
    core=True,
    envelope="commercial",
    requirement=("commercial.max_delivery_weeks",),
    fails_when="delivery takes longer than the limit",
    why="The cluster is of no use until its last part arrives, so the longer end of a range counts.",
    remedy="Commit to delivery within the limit.",
    question="Within how many weeks of the order will the last hardware arrive?",
)
def delivery(case: Case) -> Outcome:
    most = case.tender.commercial.max_delivery_weeks or 0
    case.required = f"at most {figure(most, 'weeks')}"
    return case.at_most(case.need("commercial.delivery_weeks", "a delivery time"), most, "weeks", "Delivery takes {}")


@rule(
    "validity",
    "Validity of the offer",
    TOPIC,
    core=True,
    envelope="commercial",
    requirement=("commercial.min_validity_days",),
    settings=("closing_date",),
    fails_when="the offer is valid for less than the minimum; an end date is counted from the closing date",
    why="An offer that lapses before the award can be withdrawn or repriced.",
    remedy="Extend the validity of the offer.",
    question="For how many days from the closing date is the offer valid?",
)
def validity(case: Case) -> Outcome:
    least, closing = case.tender.commercial.min_validity_days or 0, case.tender.closing_date
    case.required = f"at least {figure(least, 'days')}"
    days, until = case.number("commercial.validity_days"), case.fact("commercial.valid_until")
    if days is None and until and isinstance(until.value, date):
        if closing is None:
            case.offered, case.remedy = f"until {until.value}", "Add `closing_date` to the tender."
            return unknown(f"The offer is valid until {until.value}, and the tender has no closing date to count from.")
        days = max((until.value - closing).days, 0)
        case.show(f"From the closing date, {closing}, to {until.value}.")
    if days is None:
        raise NotStatedError("how long the offer is valid", "commercial.validity_days", "commercial.valid_until")
    return case.at_least(Span.of(days), least, "days", "The offer is valid for {}")
