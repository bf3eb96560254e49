"""Two envelopes: until a bid's commercial one is opened, it shows no price."""

from domain.bid import Bid, FileReceipt
from domain.lines import Line, Pricing
from domain.money import without_amounts
from domain.source import Problem

PRICE_FACTS = ("commercial.total", "commercial.currency")
PRICE_PROBLEMS = ("totals", "data-quality", "exchange-rate", "alternative-offer")
WORDING = ("text", "note", "message", "description", "value")  # the fields that can hold a vendor's words
WITHHELD = "[withheld]"
SHOWS_PRICES = "It is in the technical envelope but shows prices. They are withheld here; the file itself holds them."


def is_withheld(bid: Bid, receipt: FileReceipt) -> bool:
    """Whether no one may look at a file yet. One that was set aside has not been searched for prices."""
    shows_prices = any(each.file == receipt.file and each.message == SHOWS_PRICES for each in bid.problems)
    return bid.sealed and (receipt.status in ("sealed", "set-aside") or shows_prices)


def without_prices(bid: Bid) -> Bid:
    """A vendor may print prices in the technical envelope too. They are withheld, and the slip is reported."""
    sources = [line.source for line in bid.lines if line.amount or line.unit_price]
    claims = (*bid.facts.values(), *bid.suggestions)
    totals = [claim.source for claim in claims if claim.key == "commercial.total" and claim.source]
    priced = sorted({source.file for source in (*sources, *totals)})
    # A total in words, or with no currency beside it, cannot be cut out of its sentence.
    rows = {each.text: WITHHELD for each in totals if each.text and without_amounts(each.text, "") == each.text}
    rows |= {line.source.text: line.description for line in bid.lines if line.amount or line.unit_price}
    withheld = bid.model_copy(
        update={
            "sealed": True,
            "lines": tuple(map(_unpriced, bid.lines)),
            "tables": tuple(table for table in bid.tables if table.source.file not in priced),
            "pricing": Pricing(),
            "facts": {key: fact for key, fact in bid.facts.items() if key not in PRICE_FACTS},
            "suggestions": tuple(each for each in bid.suggestions if each.key not in PRICE_FACTS),
            "contradictions": tuple(each for each in bid.contradictions if each.kept.key not in PRICE_FACTS),
            "problems": (
                *(each for each in bid.problems if each.kind not in PRICE_PROBLEMS),
                *(Problem(file=file, message=SHOWS_PRICES) for file in priced),
            ),
        }
    )
    return Bid.model_validate(_requoted(withheld.model_dump(), rows))


def _unpriced(line: Line) -> Line:
    return line.model_copy(update={"unit_price": None, "amount": None, "price_state": "blank"})


def _requoted(data: object, rows: dict[str, str], field: object = "") -> object:
    """A source quotes a whole row or sentence, prices and all, wherever in the bid it is cited."""
    if isinstance(data, dict):
        return {key: _requoted(item, rows, key) for key, item in data.items()}
    if isinstance(data, tuple):
        return tuple(_requoted(item, rows, field) for item in data)
    if isinstance(data, str) and field in WORDING:
        return without_amounts(rows.get(data, data) if field == "text" else data, WITHHELD)
    return data
