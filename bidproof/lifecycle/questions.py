"""What to ask one vendor. Only the tender and that vendor's own bid go in, so nothing of a rival can come out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from bidproof.lifecycle import fields
from bidproof.lifecycle.fields import Field
from domain.base import knowledge
from domain.evaluation import EvaluatedBid
from domain.facts import fact_keys
from domain.finding import Finding
from domain.source import Source
from domain.tender import Tender
from ingest.forms.layout import asked_facts
from ingest.resolve import requirement

MOST_CITATIONS = 3
# A failure is no matter for a clarification, which may not improve a bid. These two only ask which figure stands.
_ASKED_WHEN_FAILED = ("contradictions", "price-arithmetic")
_FOLDED = "not-stated"


@dataclass(frozen=True)
class Question:
    finding: str  # its key
    title: str
    text: str
    mandatory: bool = False  # the bid cannot qualify while it is open
    clause: str = ""
    required: str = ""
    sources: tuple[Source, ...] = ()
    fields: tuple[Field, ...] = ()
    sheets: tuple[str, ...] = ()

    @property
    def heading(self) -> str:
        return f"{self.title} (clause {self.clause})" if self.clause else self.title


@cache
def _needs() -> dict[str, Any]:
    return knowledge("bidproof.lifecycle", "questions")


def questions_for(tender: Tender, bid: EvaluatedBid) -> list[Question]:
    """Mandatory ones first. No field is asked for twice."""
    answered = {passage.key for passage in bid.passages if passage.topic == "answer"}
    raised = [each for each in bid.findings if _is_for_the_vendor(each) and each.key not in answered]
    roots = sorted((each for each in raised if not each.caused_by), key=lambda each: each.severity != "blocking")
    drafts = [
        _question(tender, bid, root, [each for each in raised if each.caused_by == root.rule])
        for root in roots
        if root.rule != _FOLDED
    ]
    drafts += _bare_answers(tender, bid)
    drafts += [_not_stated(tender, bid, root) for root in roots if root.rule == _FOLDED]
    questions: list[Question] = []
    for draft in drafts:
        asked = {field.code for each in questions for field in each.fields}
        fresh = tuple(field for field in draft.fields if field.code not in asked)
        if fresh or draft.sheets:
            questions.append(replace(draft, fields=fresh))
        elif draft.mandatory or not draft.fields:
            questions.append(replace(draft, fields=(fields.explanation(draft.finding, "Your answer"),)))
    return questions


def _is_for_the_vendor(finding: Finding) -> bool:
    if finding.ruling or not finding.question or (finding.manual and finding.sources):
        return False
    return finding.verdict == "unknown" or (finding.verdict == "fail" and finding.rule in _ASKED_WHEN_FAILED)


def _question(tender: Tender, bid: EvaluatedBid, root: Finding, followers: Sequence[Finding]) -> Question:
    group = (root, *followers)
    keys = [key for finding in group for key in _keys_to_ask(bid, finding)]
    sheets = [name for name, served in _needs()["sheets"].items() if any(each.rule in served for each in group)]
    described = fields.descriptions(tender).get(root.rule)
    return Question(
        finding=root.key,
        title=fact_keys()[root.subject].label if root.subject in fact_keys() else root.title,
        text=root.question,
        mandatory=root.severity == "blocking",
        clause=root.clause,
        # The budget is the buyer's own affair.
        required=root.required if root.severity == "blocking" and root.rule != "budget" else "",
        sources=_citable(bid, root.sources),
        fields=(*fields.fact_fields([key for key in asked_facts() if key in keys]), *filter(None, [described])),
        sheets=tuple(sheets),
    )


def _keys_to_ask(bid: EvaluatedBid, finding: Finding) -> list[str]:
    disputed = {each.kept.key for each in bid.contradictions}
    lacking = [key for key in finding.facts if key not in bid.facts or bid.facts[key].grade == "planning"]
    return [*lacking, *disputed.intersection(finding.facts), *_needs()["confirm"].get(finding.rule, ())]


def _bare_answers(tender: Tender, bid: EvaluatedBid) -> Iterator[Question]:
    """A mere "Complied" to a clause for which the tender has no figure. Where it has one, a rule does the asking."""
    bare = [each for each in bid.passages if each.topic == "bare-compliance" and each.key in asked_facts()]
    for key in dict.fromkeys(each.key for each in bare):
        if key in bid.facts or requirement(tender, key) or (bid.sealed and key.startswith("commercial.")):
            continue
        yield Question(
            finding=key,
            title=fact_keys()[key].label,
            text="Your bid accepts this clause without saying what you offer. Please state it.",
            sources=_citable(bid, [each.source for each in bare if each.key == key]),
            fields=tuple(fields.fact_fields([key])),
        )


def _not_stated(tender: Tender, bid: EvaluatedBid, finding: Finding) -> Question:
    """The advisory checks that had nothing to go on share one finding, which names only the facts that they lack."""
    question = _question(tender, bid, finding, ())
    topics, decided = {each.topic for each in bid.passages}, {each.rule for each in bid.findings}
    silent = [field for topic, field in fields.descriptions(tender).items() if topic not in topics | decided]
    has_no_plan = "acceptance-tests" not in decided and tender.severity.get("acceptance-tests") != "off"
    sheets = ("Acceptance",) if has_no_plan and tender.assumptions.expected_tests else ()
    return replace(question, title="Further details", fields=(*question.fields, *silent), sheets=sheets)


def _citable(bid: EvaluatedBid, sources: Sequence[Source]) -> tuple[Source, ...]:
    """Places in the vendor's own files: never a reviewer's note, and without the words while prices are sealed."""
    files = {receipt.file for receipt in bid.files}
    distinct = {(source.file, source.page, source.text): source for source in sources if source.file in files}
    own = list(distinct.values())[:MOST_CITATIONS]
    return tuple(source.model_copy(update={"text": ""}) if bid.sealed else source for source in own)
