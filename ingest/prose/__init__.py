"""Reads what a proposal says in words: claims, promised tests and passages."""

from collections import Counter
from collections.abc import Iterator, Sequence

from domain.facts import SURE, Claim
from domain.lines import Line
from domain.source import Source
from domain.statements import Passage, PromisedTest, Statements
from ingest.document import Document
from ingest.prose.claims import Found, found_in
from ingest.prose.dates import writes_month_first
from ingest.prose.gate import may_matter, signs
from ingest.prose.passages import passages, promised_tests
from ingest.prose.sentence import Sentence
from ingest.prose.settle import settled
from ingest.prose.structure import sentences_in, sentences_of_lines
from ingest.prose.voice import is_an_offer

SHORT = 15  # sentences; in a note this short, a figure is likely to be there for a reason
MOST_ALIKE = 40  # passages of one topic, or tests of one kind
# A BOM line's hardware is counted from the BOM; only its terms are read as prose.
_FROM_LINES = (
    "support.",
    "acceptance.",
    "storage.usable",
    "storage.raw",
    "storage.effective",
    "storage.read",
    "storage.write",
    "compute.node_max",
    "software.support",
    "software.licence",
)


def read_statements(document: Document, lines: Sequence[Line]) -> Statements:
    """`lines` are the document's own classified BOM lines."""
    sentences = sentences_in(document, lines)
    if not is_an_offer(sentences, priced=any(line.amount for line in lines)):
        return Statements()
    short = len(sentences) <= SHORT and not lines
    month_first = writes_month_first(" ".join(sentence.text for sentence in sentences[:200]))
    sentences = sentences if short else list(_worth_reading(sentences))
    found = [each for sentence in sentences for each in found_in(sentence, short, month_first)]
    of_lines = list(sentences_of_lines(lines))
    found += [
        each for sentence in of_lines for each in found_in(sentence, False, None) if each.key.startswith(_FROM_LINES)
    ]
    claims: dict[Sentence, list[Claim]] = {}
    for each in settled(found):
        claims.setdefault(each.sentence, []).append(_claim(document, each))
    noted: list[Passage] = []
    tests: list[PromisedTest] = []
    alike: Counter[str] = Counter()
    for sentence in (*sentences, *(each for each in of_lines if each in claims)):
        source = _source(document, sentence)
        sure = [claim for claim in claims.get(sentence, ()) if claim.confidence >= SURE]
        noted += [each for each in passages(sentence, source) if _is_room(alike, each.topic + each.key)]
        tests += [each for each in promised_tests(sentence, source, sure) if _is_room(alike, each.kind)]
    return Statements(
        claims=tuple(claim for each in claims.values() for claim in each), tests=tuple(tests), passages=tuple(noted)
    )


def _worth_reading(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """Those that may state something; a repeated one only once."""
    seen: set[tuple[str, ...]] = set()
    for sentence in sentences:
        labels = [holder.text for holder in (sentence.lead, sentence.column) if holder]
        near = [holder.text for holder in (sentence.heading, sentence.previous) if holder]
        identity = (sentence.text, *labels, *near[:1])
        if identity in seen:
            continue
        seen.add(identity)
        # The places under "Spares are held in:" have no sign of their own.
        own = signs(" ".join([sentence.text, *labels, *(near if len(sentence.text) < 50 else ())]))
        if may_matter(own) or (own and may_matter(own, signs(" ".join(near)))):
            yield sentence


def _is_room(counts: Counter[str], kind: str) -> bool:
    counts[kind] += 1
    return counts[kind] <= MOST_ALIKE


def _source(document: Document, sentence: Sentence) -> Source:
    return document.source(sentence.place, sentence.quote or sentence.text)


def _claim(document: Document, found: Found) -> Claim:
    return Claim(
        key=found.key,
        value=found.value,
        source=_source(document, found.sentence),
        basis="derived" if found.derived else "measured" if "_measured_" in found.key else "stated",
        confidence=round(found.confidence, 2),
        note=found.note,
        may_echo=found.may_echo,
    )
