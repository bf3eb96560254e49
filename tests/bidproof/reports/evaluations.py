"""Hand-built evaluations that between them use every part of the reports."""

from datetime import UTC, datetime
from decimal import Decimal

from domain.bid import FileReceipt
from domain.decision import Decision, DecisionRecord
from domain.evaluation import EvaluatedBid, Evaluation
from domain.finding import Ruling
from domain.lines import Adjustment
from scoring import Entry, rank
from tests.scoring.bids import SOURCE, entry, finding, line, tender

SETTINGS = {
    "name": "AI platform, phase 1",
    "country": "IN",
    "currency": "INR",
    "fx": {"USD": 88},
    "closing_date": "2026-11-30",
    "support": {"min_warranty_years": 5},
    "commercial": {"budget": 200_000_000, "include_tax": True, "tax_rate": 0.18, "loadings": {"warranty": {}}},
    "lifetime": {"tariff": 9, "hosting": 4000, "rental": 300, "discount_rate": 0.08},
}
CRITERIA = {"compute": {"weight": 40}, "support": {"weight": 30}, "references": {"weight": 30}}


def evaluate(entries, decisions=(), changes=(), **settings):
    built = tender(**{**SETTINGS, **settings})
    ranking = rank(built, entries)
    by_name = {each.bid.name: each for each in entries}
    bids = [
        EvaluatedBid(**dict(by_name[each.bid].bid), findings=by_name[each.bid].findings, standing=each)
        for each in ranking.standings
    ]
    return Evaluation(tender=built, bids=bids, ranking=ranking, decisions=decisions, changes_since_freeze=changes)


def offer(name, price, gpus=32, warranty=5, findings=(), marks=None, extra=(), **fields):
    share = Decimal(price) / 100
    lines = [
        line("gpu-server", 70 * share, "GPU server with 8 × H200", part="SRV-8", quantity=gpus // 8),
        line("switch", 8 * share, "64-port 400G switch"),
        line("storage", 15 * share, "Parallel storage, 600 TB"),
        line("support", 7 * share, f"On-site warranty, {warranty} years"),
        *extra,
    ]
    facts = {
        "compute.gpu_count": gpus,
        "compute.gpu_model": "H200",
        "compute.node_count": gpus // 8,
        "compute.node_max_kw": 10.2,
        "support.warranty_years": warranty,
        "commercial.total": price,
    }
    count = finding("gpu-count", headroom=gpus / 32 - 1, offered=f"{gpus} GPUs", required="At least 32", clause="3.1")
    files = [FileReceipt(file="quote.pdf", sha256="9f86d081" * 8, status="read", reconciles=True)]
    fields = {"currency": "INR", "lines": lines, "files": files, **fields}
    built = entry(name, price, findings=[count, *findings], facts=facts, **fields)
    return Entry(built.bid, built.findings, {"references": marks} if marks else {})


def five_bids():
    waiver = Ruling(verdict="waived", who="Asha", reason="Years 4 and 5 are priced as a loading.")
    short = finding("warranty", "fail", headroom=-0.4, message="3 years, against 5 required.", ruling=waiver)
    hot = finding("rack-power", "fail", clause="5.1", message="Rack 2 draws 30.6 kW of 25.", sources=[SOURCE])
    silent = finding("burn-in", "unknown", message="No burn-in is stated.", question="How long is the burn-in?")
    met = finding("warranty", headroom=0)
    extension = line("support", 90_000, "Warranty extension, years 4 and 5", optional=True)
    freight = Adjustment(label="Freight", amount=250_000, source=SOURCE)
    slip = {"corrected_total": Decimal("171000000.50"), "on_top": [freight]}
    return [
        offer("Alpha", 185_000_000, 40, findings=[met], marks={"Asha": 80, "Ben": 90}),
        offer("Beta", 1_650_000, 32, 3, [short], {"Asha": 75}, [extension], currency="USD"),
        offer("Gamma", 172_500_000, findings=[met, silent], marks={"Ben": 60}, pricing=slip),
        offer("Delta", 120_000_000, findings=[met, hot]),
        offer("Epsilon", 1_400_000, findings=[met], currency="EUR"),
    ]


def record(kind="sign-off", summary="Signed off", state="in-force", bid="", **fields):
    fields = {"number": 1, "who": "Asha", "when": datetime(2026, 12, 5, 9, 30, tzinfo=UTC), **fields}
    return DecisionRecord(decision=Decision(kind=kind, **fields), summary=summary, state=state, bid=bid)
