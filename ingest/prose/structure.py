"""A document as a run of sentences, each knowing its heading, its neighbours and the question it answers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from domain.lines import Line
from ingest.document import Document, Heading, Paragraph, Place, Table
from ingest.prose.sentence import Owner, Sentence
from ingest.prose.tables import Entry, entries
from ingest.prose.words import sentences_of

_QUESTION = re.compile(
    r"(?:Q|Question|Query|Frage|Vraag|Requirement|Req|RFP requirement|Tender requirement)\b ?[\w.-]{0,8} ?[:.)]|Q\d"
    r"|(?:[A-Z]{0,3}[\d.]{1,8}\)? )?(?:Please |Kindly )?(?:State|Describe|Specify|Indicate|Explain|Confirm) "
)
_NUMBERED_QUESTION = re.compile(r"[A-Z]{1,3}-?\d{1,2}(?:\.\d{1,2})?[.:)]? ")
_ANSWER = re.compile(
    r"(?:A\d{0,3}|Ans|Answer|Antwort|Antwoord|R[ée]ponse|(?:(?:Our|Bidder|Vendor|Supplier|Tenderer)(?:'s|’s)? )"
    r"(?:[Rr]esponse|[Aa]nswer|[Rr]eply|[Rr]emarks?)) ?[:.] "
)
_TITLE_LENGTH = 70
_LONGEST_QUESTION = 400


@dataclass
class _Walk:
    """The state of a walk through a document's blocks."""

    sentences: list[Sentence] = field(default_factory=list)
    headings: list[tuple[int, Sentence]] = field(default_factory=list)
    title: Sentence | None = None  # a line that introduces a list
    question: Sentence | None = None
    previous: Sentence | None = None

    def add(self, sentence: Sentence) -> None:
        sentence.heading = self.title or (self.headings[-1][1] if self.headings else None)
        if self.previous:
            sentence.previous, self.previous.following = self.previous, sentence
        self.previous = sentence
        self.sentences.append(sentence)

    def heading(self, text: str, place: Place, level: int) -> None:
        self.headings = [each for each in self.headings if each[0] < level]
        self.title = self.question = self.previous = None
        if _is_question(text) or (_NUMBERED_QUESTION.match(text) and text.endswith(".")):
            self.question = Sentence(text[:_LONGEST_QUESTION], place, owner="buyer")
            return
        heading = Sentence(text[:_LONGEST_QUESTION], place, form="heading")
        self.add(heading)
        self.previous = None
        # Under "Case studies", a customer's name as a subheading must not hide what the section is.
        outer = heading.heading
        aside = outer and level > 1 and (outer.has("heading", "elsewhere") or outer.has("heading", "optional"))
        self.headings.append((level, outer if outer and aside else heading))

    def paragraph(self, text: str, place: Place, listed: bool) -> None:
        pieces = sentences_of(text)
        if not pieces:
            return
        asked = _asked(text, pieces)
        if asked:
            self.question = Sentence(" ".join(pieces[:asked])[-_LONGEST_QUESTION:], place, owner="buyer")
            self.previous = None
        is_title = len(pieces) == 1 and not asked and not listed and _is_title(text)
        if is_title or not (listed or _is_label_line(text) or (self.previous is self.title)):
            self.title = None
        owner: Owner = "bidder" if self.question else ""
        for piece in pieces[asked:]:
            answer = _ANSWER.match(piece)
            if answer and not self.question and self.previous and not self.previous.has("stance", "we"):
                self.question, self.previous.owner, self.previous = self.previous, "buyer", None
            if answer:
                owner = "bidder"
            if piece.endswith("?"):
                self.question = Sentence(piece, place, owner="buyer")
                continue
            self.add(Sentence(piece[answer.end() :] if answer else piece, place, piece, owner, lead=self.question))
        if is_title:
            self.title = self.previous
        if asked < len(pieces) and not (listed or is_title or pieces[-1].endswith("?")):
            self.question = None

    def entry(self, entry: Entry) -> None:
        if entry.lead is None:
            for line in entry.text.split("\n\n"):
                self.paragraph(line.replace("\n", " "), entry.place, listed=False)
            return
        self.previous = None
        for piece in sentences_of(entry.text):
            self.add(Sentence(piece, entry.place, entry.quote, entry.owner, lead=entry.lead, form="cell"))
        self.previous = None


def _is_question(text: str) -> bool:
    return text.endswith("?") or bool(_QUESTION.match(text))


def _asked(text: str, pieces: list[str]) -> int:
    """How many of a paragraph's first sentences are the buyer's question."""
    answers = [
        index for index, piece in enumerate(pieces) if index and (_ANSWER.match(piece) or piece.startswith("Response:"))
    ]
    marks = [index + 1 for index, piece in enumerate(pieces[:3]) if piece.endswith("?")]
    if _QUESTION.match(text):
        return answers[0] if answers else marks[-1] if marks else len(pieces) if text[0] == "Q" else 1
    if _NUMBERED_QUESTION.match(text) and len(pieces) <= 3 and (marks or _QUESTION.match(pieces[-1])):
        return marks[-1] if marks else len(pieces)
    return 0


def _is_title(text: str) -> bool:
    if text.endswith(":"):
        return len(text) <= 3 * _TITLE_LENGTH
    return len(text) <= _TITLE_LENGTH and text[-1] not in ".!?;" and not _is_label_line(text)


def _is_label_line(text: str) -> bool:
    return len(text) <= 3 * _TITLE_LENGTH and (": " in text[:_TITLE_LENGTH] or "..." in text or " | " in text)


def sentences_in(document: Document, lines: Sequence[Line]) -> list[Sentence]:
    """Running headers, the quoted part of an e-mail and the rows of price tables are left out."""
    walk = _Walk()
    for block in document.blocks:
        match block:
            case Heading():
                walk.heading(block.text, block.place, block.level)
            case Paragraph() if block.role in ("body", "item"):
                walk.paragraph(block.text.strip(), block.place, listed=block.role == "item")
            case Table():
                for entry in entries(block, lines):
                    walk.entry(entry)
                walk.title = None
    return walk.sentences


def sentences_of_lines(lines: Sequence[Line]) -> Iterator[Sentence]:
    """The text of the base offer's BOM lines, each wording once."""
    seen: set[str] = set()
    for line in lines:
        if (
            line.optional
            or line.spare
            or line.kind not in ("support", "service", "storage", "licence", "gpu-server", "other")
        ):
            continue
        source = line.source
        for text in (line.description, *line.details):
            if text not in seen:
                seen.add(text)
                place = Place(source.page, source.sheet, source.cell, source.line, source.box, source.ocr)
                lead = None if text is line.description else Sentence(line.description[:200], place)
                for piece in sentences_of(text.replace("\n", " ")):
                    yield Sentence(piece, place, owner="bidder", lead=lead, form="line")
