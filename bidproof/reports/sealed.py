"""A sealed bid shows no price in any report, even one that strayed into its technical files."""

from domain.decision import DecisionRecord
from domain.evaluation import EvaluatedBid, Evaluation
from domain.lines import Pricing
from domain.source import Source

_PRICE_FACTS = ("commercial.total", "commercial.payment_terms")
_HARMLESS_PROBLEMS = ("unread", "partly-read")


def without_sealed_prices(evaluation: Evaluation) -> Evaluation:
    sealed = {bid.name for bid in evaluation.bids if bid.sealed}
    bids = tuple(_unpriced(bid) if bid.sealed else bid for bid in evaluation.bids)
    decisions = tuple(_withheld(each) if each.bid in sealed else each for each in evaluation.decisions)
    return evaluation.model_copy(update={"bids": bids, "decisions": decisions})


def _place(source: Source | None) -> Source | None:
    """The vendor's words may be a whole priced row, so only their place is kept."""
    return source and source.model_copy(update={"text": ""})


def _unpriced(bid: EvaluatedBid) -> EvaluatedBid:
    blank = {"unit_price": None, "amount": None, "currency": None, "price_state": "blank"}
    update = {
        "pricing": Pricing(),
        "lines": tuple(line.model_copy(update={**blank, "source": _place(line.source)}) for line in bid.lines),
        "facts": {
            key: fact.model_copy(update={"source": _place(fact.source)})
            for key, fact in bid.facts.items()
            if key not in _PRICE_FACTS
        },
        "findings": tuple(
            finding.model_copy(update={"sources": tuple(map(_place, finding.sources))})
            for finding in bid.findings
            if finding.envelope == "technical"
        ),
        "problems": tuple(problem for problem in bid.problems if problem.kind in _HARMLESS_PROBLEMS),
    }
    return bid.model_copy(update=update)


def _withheld(record: DecisionRecord) -> DecisionRecord:
    decision = record.decision
    if decision.kind not in ("line", "new-line") and decision.target not in _PRICE_FACTS:
        return record
    summary = "A correction, withheld while the bid's prices are sealed"
    return record.model_copy(update={"summary": summary, "decision": decision.model_copy(update={"reason": ""})})
