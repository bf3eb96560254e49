"""Two envelopes: until a bid's commercial one is opened, it shows no price."""

from domain.bid import Bid, FileReceipt
from domain.lines import Line, Pricing
from domain.source import Problem

PRICE_FACTS = ("commercial.total", "commercial.currency")
PRICE_PROBLEMS = ("totals", "data-quality", "exchange-rate", "alternative-offer")
SHOWS_PRICES = "It is in the technical envelope but shows prices. They are withheld here; the file itself holds them."


def is_withheld(bid: Bid, receipt: FileReceipt) -> bool:
    """Whether no one may look at a file yet. One that was set aside has not been searched for prices."""
    shows_prices = any(each.file == receipt.file and each.message == SHOWS_PRICES for each in bid.problems)
    return bid.sealed and (receipt.status in ("sealed", "set-aside") or shows_prices)


def without_prices(bid: Bid) -> Bid:
    """A vendor may print prices in the technical envelope too. They are withheld, and the slip is reported."""
    sources = [line.source for line in bid.lines if line.amount or line.unit_price]
    sources += [fact.source for key, fact in bid.facts.items() if key == "commercial.total" and fact.source]
    priced = sorted({source.file for source in sources})
    rows = {line.source.text: line.description for line in bid.lines if line.amount or line.unit_price}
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
    return Bid.model_validate(_requoted(withheld.model_dump(), rows)) if rows else withheld


def _unpriced(line: Line) -> Line:
    return line.model_copy(update={"unit_price": None, "amount": None, "price_state": "blank"})


def _requoted(data: object, rows: dict[str, str]) -> object:
    """A source quotes a whole row, prices and all, wherever in the bid it is cited."""
    if isinstance(data, dict):
        return {key: rows.get(item, item) if key == "text" else _requoted(item, rows) for key, item in data.items()}
    return tuple(_requoted(item, rows) for item in data) if isinstance(data, tuple) else data
