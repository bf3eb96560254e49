"""An evaluation or a bid, as text for a terminal."""

from domain.bid import Bid
from domain.evaluation import EvaluatedBid, Evaluation
from domain.facts import fact_keys, shown
from domain.finding import Finding
from domain.lines import Line
from domain.money import format_money
from ui.terminal import heading, print_table, say

MOST_PROBLEMS = 5
MARKS = {"fail": ("FAIL", "red"), "unknown": ("OPEN", "yellow")}


def print_evaluation(evaluation: Evaluation) -> None:
    tender, ranking = evaluation.tender, evaluation.ranking
    heading(f"{tender.name} ({'final' if evaluation.final else 'draft'})")
    if not evaluation.bids:
        say("There are no bids yet. Put each vendor's files in a folder of its own under bids/.")
        return
    say(ranking.method)
    print_table(
        ("Rank", "Bidder", "Status", "Evaluated price", "Technical", "Score", "Failed", "Open"),
        (_standing_row(bid, tender.currency) for bid in evaluation.bids),
        right=("Rank", "Evaluated price", "Technical", "Score", "Failed", "Open"),
    )
    say(ranking.recommendation, "bold")
    if ranking.gap:
        say(ranking.gap)
    for change in evaluation.changes_since_freeze:
        say(f"Changed since the criteria were frozen: {change}", "yellow")
    for record in evaluation.decisions:
        if record.state == "reopened":
            say(f"Reopened, since what it rested on has changed: {record.bid} {record.summary}", "yellow")
    for bid in evaluation.bids:
        _print_findings(bid)


def _standing_row(bid: EvaluatedBid, currency: str) -> tuple[object, ...]:
    standing = bid.standing
    price = standing.price.evaluated if standing.price else None
    return (
        standing.rank,
        bid.name,
        standing.status,
        "sealed" if bid.sealed else "unknown" if price is None else format_money(price, currency),
        None if standing.technical is None else f"{standing.technical:.1f}",
        None if standing.score is None else f"{standing.score:.1f}",
        standing.failures,
        standing.unknowns,
    )


def _print_findings(bid: EvaluatedBid) -> None:
    heading(f"{bid.name}: {bid.standing.status}")
    raised = [each for each in bid.findings if each.outcome in MARKS and not each.caused_by]
    for finding in sorted((each for each in raised if each.severity == "blocking"), key=lambda each: each.outcome):
        _print_blocker(finding)
    passed = sum(each.severity == "blocking" and each.outcome == "pass" for each in bid.findings)
    advice = dict.fromkeys(each.title for each in raised if each.severity == "advisory" and each.outcome == "fail")
    say(f"{passed} requirements met." + (f" Advice on: {'; '.join(advice)}." if advice else ""), indent=2)
    _print_problems(bid, MOST_PROBLEMS)


def _print_blocker(finding: Finding) -> None:
    mark, colour = MARKS[finding.outcome]
    clause = f", clause {finding.clause}" if finding.clause else ""
    say(f"{mark}  {finding.title} ({finding.rule}{clause})", colour, indent=2)
    say(finding.message, indent=8)
    if places := list(dict.fromkeys(source.where for source in finding.sources))[:2]:
        say("; ".join(places), "dim", indent=8)


def _print_problems(bid: Bid, most: int | None = None) -> None:
    problems = sorted(bid.problems, key=lambda each: each.kind != "unread")
    for problem in problems[:most]:
        where = problem.source.where if problem.source else problem.file
        say(": ".join(filter(None, [where, problem.message])), "dim" if problem.kind == "note" else "yellow", indent=2)
    if most and len(problems) > most:
        say(f"{len(problems) - most} more notes on its files are in the dashboard and in --format json.", indent=2)


def print_bid(bid: Bid) -> None:
    heading("Files")
    totals = {True: "agree", False: "differ", None: ""}
    print_table(
        ("File", "Format", "Status", "Lines", "Totals"),
        ((each.file, each.format, each.status, each.lines or None, totals[each.reconciles]) for each in bid.files),
        right=("Lines",),
    )
    if bid.lines:
        heading("Lines")
        print_table(
            ("Part", "Description", "Kind", "Quantity", "Unit price", "Amount"),
            map(_line_row, bid.lines),
            right=("Quantity", "Unit price", "Amount"),
        )
    if bid.facts:
        heading("Facts")
        print_table(
            ("Fact", "Value", "Basis", "Source"),
            (
                (fact_keys()[key].label, shown(key, fact.value), fact.basis, fact.source and fact.source.where)
                for key, fact in bid.facts.items()
            ),
        )
    if bid.measurements:
        heading("Measurements")
        print_table(
            ("Tool", "Results", "Source"),
            (
                (run.tool, ", ".join(f"{name} {value}" for name, value in run.metrics.items()), run.source.where)
                for run in bid.measurements
            ),
        )
    if bid.problems:
        heading("Problems")
        _print_problems(bid)


def _line_row(line: Line) -> tuple[object, ...]:
    figures = (None if figure is None else f"{figure:,f}" for figure in (line.quantity, line.unit_price, line.amount))
    return line.part, line.title[:70], line.kind + (", optional" if line.optional else ""), *figures
