"""Keeps prices out of technical findings while a bid's commercial envelope is sealed.

Sealed files are never read, but a vendor may print prices in a technical file too, and findings quote those files.
"""

import re

from domain.bid import Bid
from domain.finding import Finding
from domain.source import Source

_CURRENCY = (
    r"(?:[$€£₹¥₩]|\b(?:Rs\.?|Dhs?\.?|USD|EUR|GBP|INR|AED|SAR|QAR|CAD|AUD|SGD|CHF|JPY|CNY|SEK|NOK|DKK|PLN|ZAR|BRL|KRW"
    r"|(?i:euros?|dollars?|rupees?|dirhams?|lakhs?|crores?))(?![A-Za-z]))"
)
_AMOUNT = r"\d(?:[\d.,'\u00a0\u202f]|\s(?=\d{3}\b)){0,24}"
_MONEY = re.compile(
    rf"{_CURRENCY}\s?{_AMOUNT}(?:\s?(?:million|lakhs?|crores?|[kKM])\b)?|{_AMOUNT}\s?(?:million\s)?{_CURRENCY}"
)
_NUMBER = re.compile(_AMOUNT)
_HIDDEN = "[sealed]"


def without_prices(finding: Finding, bid: Bid) -> Finding:
    priced = [line for line in bid.lines if line.unit_price is not None or line.amount is not None]
    descriptions = {line.source.text: line.description for line in priced}
    total = bid.facts.get("commercial.total")
    totals = (bid.pricing.stated_total, bid.pricing.corrected_total, total.value if total else None)
    known = {_digits(str(amount)) for amount in totals if amount}

    def masked(text: str) -> str:
        text = _MONEY.sub(_HIDDEN, text)
        return _NUMBER.sub(lambda match: _HIDDEN if _digits(match[0]) in known else match[0], text)

    def quoted(source: Source) -> Source:
        return source.model_copy(update={"text": masked(descriptions.get(source.text, source.text))})

    suggestions = tuple(
        claim.model_copy(update={"source": claim.source and quoted(claim.source), "note": masked(claim.note)})
        for claim in finding.suggestions
        if not claim.key.startswith("commercial.")
    )
    return finding.model_copy(
        update={
            **{name: masked(getattr(finding, name)) for name in ("message", "offered", "question")},
            **{name: tuple(map(masked, getattr(finding, name))) for name in ("working", "assumptions")},
            "sources": tuple(map(quoted, finding.sources)),
            "suggestions": suggestions,
        }
    )


def _digits(amount: str) -> str:
    """The whole units of an amount, however it is grouped."""
    return re.sub(r"\D", "", re.sub(r"[.,]\d{1,2}$", "", amount.rstrip(".,")))
