"""Reads what a proposal says in words: claims, promised tests and passages."""

from collections.abc import Sequence

from domain.facts import SURE, Claim
from domain.lines import Line
from domain.source import Source
from domain.statements import Passage, PromisedTest, Statements
from ingest.document import Document
from ingest.prose.claims import Found, found_in
from ingest.prose.passages import passages, promised_tests
from ingest.prose.sentence import Sentence
from ingest.prose.settle import settled
from ingest.prose.structure import sentences_in, sentences_of_lines
from ingest.prose.voice import is_an_offer

# A BOM line's hardware is counted from the BOM; only its terms are read as prose.
_FROM_LINES = (
    "support.",
    "acceptance.",
    "storage.usable",
    "storage.raw",
    "storage.effective",
    "storage.read_q",
    "storage.write_q",
    "compute.node_max",
    "software.support",
    "software.licence",
)


def read_statements(document: Document, lines: Sequence[Line]) -> Statements:
    """`lines` are the document's own classified BOM lines."""
    sentences = sentences_in(document, lines)
    if not is_an_offer(sentences):
        return Statements()
    found = [each for sentence in sentences for each in found_in(sentence, None)]
    found += [
        each
        for sentence in sentences_of_lines(lines)
        for each in found_in(sentence, None)
        if each.key.startswith(_FROM_LINES)
    ]
    claims: dict[Sentence, list[Claim]] = {}
    for each in settled(found):
        claims.setdefault(each.sentence, []).append(_claim(document, each))
    noted: list[Passage] = []
    tests: list[PromisedTest] = []
    for sentence in sentences:
        source = _source(document, sentence)
        noted += passages(sentence, source)
        tests += promised_tests(
            sentence, source, [claim for claim in claims.get(sentence, ()) if claim.confidence >= SURE]
        )
    return Statements(
        claims=tuple(claim for each in claims.values() for claim in each), tests=tuple(tests), passages=tuple(noted)
    )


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
