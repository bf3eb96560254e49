"""A document as a run of sentences, each knowing its heading, its neighbours and the question it answers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from domain.lines import Line
from ingest.document import Document, Heading, Paragraph, Place, Table
from ingest.prose.gate import may_matter, signs
from ingest.prose.sentence import Owner, Sentence
from ingest.prose.tables import Entry, entries, opening
from ingest.prose.words import sentences_of

_QUESTION = re.compile(
    r"(?:Q|Question|Query|Frage|Vraag|Requirement|Req|RFP requirement|Tender requirement)\b ?[\w.-]{0,8} ?[:.)]|Q\d"
    r"|(?:[A-Z]{0,3}[\d.]{1,8}\)? )?(?:Please |Kindly )?(?:State|Describe|Specify|Indicate|Explain|Confirm) (?:[a-z])"
)
_NUMBERED = re.compile(r"[A-Z]{1,3}-?\d{1,2}(?:\.\d{1,2})?[.:)] ")
_DEMAND = re.compile(r"\b(?:must|shall|requires?|required|Provide|Supply|Give|List|Attach|State|Describe)\b|\?")
_ANSWER = re.compile(
    r"(?:A\d{0,3}|Ans|Answer|Antwort|Antwoord|R[ée]ponse|(?:Our|Bidder|Vendor|Supplier|Tenderer)(?:['’]s)? "
    r"(?:[Rr]esponse|[Aa]nswer|[Rr]eply|[Rr]emarks?)) ?[:.] "
)
_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")
_TITLE_LENGTH = 70
_LONGEST_QUESTION = 400
_LONG_DOCUMENT = 60  # blocks; in a shorter one, every paragraph is split and read
_LINES_WITH_TERMS = ("support", "service", "storage", "licence", "gpu-server", "other")


@dataclass
class _Walk:
    """The state of a walk through a document's blocks."""

    hurried: bool
    sentences: list[Sentence] = field(default_factory=list)
    headings: list[tuple[int, Sentence]] = field(default_factory=list)
    title: Sentence | None = None  # a line that introduces a list
    question: Sentence | None = None
    previous: Sentence | None = None

    def add(self, sentence: Sentence) -> None:
        section = self.headings[-1][1] if self.headings else None
        sentence.heading = section if section and self.title and _sets_aside(section) else self.title or section
        if self.previous:
            sentence.previous, self.previous.following = self.previous, sentence
        self.previous = sentence
        self.sentences.append(sentence)

    def ask(self, text: str, place: Place) -> None:
        self.question, self.previous = Sentence(text[-_LONGEST_QUESTION:], place, owner="buyer"), None
        self.sentences.append(self.question)

    def heading(self, text: str, place: Place, level: int) -> None:
        self.headings = [each for each in self.headings if each[0] < level]
        self.title = self.question = self.previous = None
        if text.endswith("?") or _QUESTION.match(text) or (_NUMBERED.match(text) and text.endswith(".")):
            self.ask(text, place)
            return
        heading = Sentence(text[:_LONGEST_QUESTION], place, form="heading")
        self.add(heading)
        self.previous = None
        # Under "Case studies", a customer's name as a subheading must not hide what the section is.
        outer = heading.heading
        self.headings.append((level, outer if outer and _sets_aside(outer) else heading))

    def paragraph(self, text: str, place: Place, listed: bool = False) -> None:
        if not text:
            return
        dull = self.hurried and len(text) > _LONGEST_QUESTION and not may_matter(signs(text))
        pieces = [text[:_LONGEST_QUESTION]] if dull else sentences_of(text)
        asked = _asked(text, pieces)
        if asked:
            self.ask(" ".join(pieces[:asked]), place)
        is_title = len(pieces) == 1 and not asked and not listed and _is_title(text)
        if is_title or not (listed or _is_label_line(text) or self.previous is self.title):
            self.title = None
        for piece in pieces[asked:]:
            self._sentence(piece, place)
        if is_title:
            self.title = self.previous
        if asked < len(pieces) and not (listed or is_title or pieces[-1].endswith("?")):
            self.question = None

    def _sentence(self, piece: str, place: Place) -> None:
        if piece.endswith("?"):
            self.ask(piece, place)
            return
        answer = _ANSWER.match(piece)
        if answer and not self.question and self.previous and not self.previous.has("stance", "we"):
            self.question, self.previous.owner, self.previous = self.previous, "buyer", None
        owner: Owner = "bidder" if answer or self.question else ""
        self.add(Sentence(piece[answer.end() :] if answer else piece, place, piece, owner, lead=self.question))

    def entry(self, entry: Entry) -> None:
        if entry.lead is None:
            self.paragraph(" ".join(entry.text.split()), entry.place)
            return
        # A cell is no context for the next, but a note under the table may be for all of them.
        above, self.previous, self.question = self.previous, None, None
        first = len(self.sentences)
        for piece in sentences_of(entry.text):
            self.add(Sentence(piece, entry.place, entry.quote, entry.owner, entry.lead, entry.column, form="cell"))
        if above and above.form == "cell" and first < len(self.sentences):
            above.below = self.sentences[first]


def _sets_aside(heading: Sentence) -> bool:
    return heading.has("heading", "elsewhere", "optional") and not {"and", ","}.intersection(heading.words)


def _asked(text: str, pieces: list[str]) -> int:
    """How many of a paragraph's first sentences are the buyer's question."""
    numbered = _NUMBERED.match(text) and not _ANSWER.match(text[:2]) and len(pieces) <= 3
    if not (
        _QUESTION.match(text)
        or (numbered and _DEMAND.search(text) and not _WE.search(text) and "pass" not in text.lower())
    ):
        return 0
    answers = [at for at, piece in enumerate(pieces) if at and (_ANSWER.match(piece) or piece.startswith("Response:"))]
    marks = [at + 1 for at, piece in enumerate(pieces[:3]) if piece.endswith("?")]
    if answers or marks:
        return answers[0] if answers else marks[-1]
    return len(pieces) if numbered or text[0] == "Q" else 1


def _is_title(text: str) -> bool:
    if text.endswith(":"):
        return len(text) <= 3 * _TITLE_LENGTH
    return len(text) <= _TITLE_LENGTH and text[-1] not in ".!?;" and not _is_label_line(text)


def _is_label_line(text: str) -> bool:
    return len(text) <= 3 * _TITLE_LENGTH and (": " in text[:_TITLE_LENGTH] or "..." in text or " | " in text)


def sentences_in(document: Document, lines: Sequence[Line]) -> list[Sentence]:
    """Running headers, the quoted part of an e-mail and the rows of price tables are left out."""
    walk = _Walk(hurried=len(document.blocks) > _LONG_DOCUMENT)
    bom_openings = frozenset(opening(text) for line in lines for text in (line.description, *line.details))
    for block in document.blocks:
        match block:
            case Heading():
                walk.heading(block.text, block.place, block.level)
            case Paragraph() if block.role in ("body", "item"):
                walk.paragraph(block.text.strip(), block.place, listed=block.role == "item")
            case Table():
                for entry in entries(block, bom_openings):
                    walk.entry(entry)
                walk.title = None
    return walk.sentences


def sentences_of_lines(lines: Sequence[Line]) -> Iterator[Sentence]:
    """The text of the base offer's BOM lines that may state a term, each wording once."""
    seen: set[str] = set()
    for line in lines:
        if line.optional or line.spare or line.kind not in _LINES_WITH_TERMS:
            continue
        for text in (line.description, *line.details):
            if text in seen or not _TERMS_OF_A_LINE.search(text):
                continue
            seen.add(text)
            source = line.source
            place = Place(source.page, source.sheet, source.cell, source.line, source.box, source.ocr)
            lead = None if text is line.description else Sentence(line.description[:_LONGEST_QUESTION], place)
            for piece in sentences_of(" ".join(text.split())):
                yield Sentence(piece, place, owner="bidder", lead=lead, form="line")


_TERMS_OF_A_LINE = re.compile(
    r"(?i)year|yr|month|jahr|monat|jaar|maand|\bans\b|mois|usable|raw|net|nutzbar|utile|b/s|burn|soak|stress|replac|nbd|spare|max|peak"
)
