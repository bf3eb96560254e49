"""A bid as it stood before and after each revision or clarification."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby, pairwise
from pathlib import Path

from bidproof import cache
from bidproof.evaluating import bid_paths, evaluate_folder
from bidproof.intake import Intake, Progress, Submission, originals
from bidproof.lifecycle.changes import Change, changes
from bidproof.lifecycle.lookup import bid_named, named
from bidproof.lifecycle.sections import Section
from bidproof.reports.sealed import without_sealed_prices
from bidproof.workers import Pool
from domain.decision import Decision
from domain.evaluation import EvaluatedBid, Evaluation
from ingest.reading import Reading
from ingest.revisions import amends, oldest_first, set_aside
from rules.words import counted, listed

_AT_ONCE = timedelta(seconds=30)
_HEADINGS = {"price": "Price", "line": "Lines", "fact": "Facts", "verdict": "Verdicts"}


@dataclass(frozen=True)
class Revision:
    earlier: tuple[str, ...]  # the files that it is compared with
    files: tuple[str, ...]
    set_aside: dict[str, str]  # files that no longer count once it has arrived, each with the reason
    dated: date | None
    changes: tuple[Change, ...]

    @property
    def of_substance(self) -> bool:
        return any(change.substance for change in self.changes)


def revisions(
    folder: Path, evaluation: Evaluation, vendor: str, files: Sequence[str] = (), progress: Progress | None = None
) -> list[Revision]:
    """Oldest first. `files` names one revision's files, for a bid whose own marks and dates do not tell them."""
    bid = bid_named(evaluation, vendor)
    names = [receipt.file for receipt in bid.files]
    chosen = [named(file, names, f"file of {bid.name}") for file in files]
    rounds = [list(dict.fromkeys(chosen))] if chosen else _rounds(folder, evaluation, bid)
    decisions = [each.decision for each in evaluation.decisions if each.bid == bid.name and each.state != "revoked"]
    for upload in () if chosen else _replacements(decisions):
        brought = [name for name in names if _came_with(name, upload)]
        if brought and not any(name in each for each in rounds for name in brought):
            rounds.append(brought)

    def standing(to_come: Sequence[list[str]]) -> EvaluatedBid:
        later = {(bid.name, file) for each in to_come for file in each}
        arrivals = [each.number for each in decisions if any(_came_with(file, each) for _, file in later)]
        undecided = {each.number for each in decisions if _withdraws(each) and arrivals and each.number > arrivals[0]}
        then = evaluate_folder(folder, progress, leaving_out=later, undecided=undecided) if later else evaluation
        return bid_named(without_sealed_prices(then), bid.name)

    states = [standing(rounds[index:]) for index in range(len(rounds) + 1)]
    return [_revision(new, before, after) for new, before, after in zip(rounds, states, states[1:], strict=False)]


def _withdraws(decision: Decision) -> bool:
    return decision.kind == "file" and decision.value == "withdrawn"


def _came_with(file: str, decision: Decision) -> bool:
    return decision.kind == "upload" and f"{file}/".startswith(f"{decision.value}/")


def _replacements(decisions: Sequence[Decision]) -> list[Decision]:
    """The uploads that took another file's place: replacing one is logged as an upload and, at once, a withdrawal."""
    return [
        first
        for first, second in pairwise(decisions)
        if first.kind == "upload"
        and _withdraws(second)
        and first.target != second.target
        and second.when - first.when < _AT_ONCE
    ]


def _rounds(folder: Path, evaluation: Evaluation, bid: EvaluatedBid) -> list[list[str]]:
    """The files that came after the bid itself. Those of one date and revision are one round."""
    closing = evaluation.tender.closing_date
    submission = Submission(originals(bid_paths(folder)[bid.name]), sealed=bid.sealed, column_roles={})
    with Pool() as pool:
        intake = Intake(pool, cache.Cache(folder / cache.FOLDER), evaluation.tender.parts)
        readings = intake.read({bid.name: submission})[bid.name]
    documents = oldest_first([each for each in readings if each.stamp.words], closing)

    def revises(later: Reading, earlier: Reading) -> bool:
        if later.receipt.sha256 == earlier.receipt.sha256:
            return False
        dates = later.stamp.dated(closing), earlier.stamp.dated(closing)
        is_late = bool(closing and dates[0] and dates[0] > closing >= (dates[1] or closing))
        # A "revision B" whose revision A was never sent is the bid itself.
        replaces = amends(later, earlier, closing) and bool(later.stamp.amends or (later.lines and earlier.lines))
        return is_late or replaces or earlier.file in set_aside([earlier, later], closing)

    later = [each for each in documents if any(revises(each, other) for other in documents)]
    rounds = groupby(later, lambda each: (each.stamp.dated(closing), each.stamp.revision))
    return [[each.file for each in alike] for _, alike in rounds]


def _revision(files: Sequence[str], before: EvaluatedBid, after: EvaluatedBid) -> Revision:
    earlier = tuple(each.file for each in before.files if each.status not in ("set-aside", "sealed"))
    aside = (each for each in after.files if each.status == "set-aside" and each.file in (*earlier, *files))
    return Revision(
        earlier=earlier,
        files=tuple(files),
        set_aside={each.file: each.reason for each in aside},
        dated=max((each.dated for each in after.files if each.file in files and each.dated), default=None),
        changes=tuple(changes(before, after)),
    )


def summary(revision: Revision) -> str:
    substantial = sum(change.substance for change in revision.changes)
    if not revision.changes:
        return "It changes no line, fact, price or verdict."
    return f"It makes {counted(len(revision.changes), 'change')}, {substantial or 'none'} of substance."


def sections(revision: Revision) -> list[Section]:
    dated = f", dated {revision.dated}" if revision.dated else ""
    said = [f"Compared with: {listed(revision.earlier, most=40) or 'no other file'}."]
    said += [f"{file} is set aside. {reason}" for file, reason in revision.set_aside.items()]
    found = [Section(f"{listed(revision.files, most=40)}{dated}", [*said, summary(revision)])]
    for kind, heading in _HEADINGS.items():
        headers = (heading, "Before", "After", "Of substance", *(() if kind == "verdict" else ("Where",)))
        if rows := [_row(each)[: len(headers)] for each in revision.changes if each.kind == kind]:
            found.append(Section("", (), headers, rows))
    return found


def _row(change: Change) -> tuple[str, ...]:
    where = change.source.where if change.source else ""
    return change.subject, change.before, change.after, "Yes" if change.substance else "No", where


def revision_json(revision: Revision) -> dict[str, object]:
    return {
        "files": revision.files,
        "compared_with": revision.earlier,
        "set_aside": list(revision.set_aside),
        "dated": revision.dated and str(revision.dated),
        "of_substance": revision.of_substance,
        "changes": [
            {name: getattr(each, name) for name in ("kind", "key", "subject", "before", "after", "substance")}
            | {"where": each.source and each.source.where}
            for each in revision.changes
        ],
    }
