"""Lines of running text joined into paragraphs and headings."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

from domain.base import knowledge
from ingest.pdf.marks import BULLET, ENUMERATOR, LABEL
from ingest.pdf.shapes import ASCENT, DESCENT, Layer, Line, Rect

_CLOSING = (".", ":", "!", "?", ";")


@dataclass(slots=True)
class Passage:
    """The lines of one paragraph or heading."""

    layer: Layer
    lines: list[Line]
    rect: Rect  # of the part on its first page, or in its first column
    is_item: bool
    runs_on: bool  # its last line is full and ends no sentence

    @property
    def text(self) -> str:
        return " ".join([line.text for line in self.lines])


def to_passages(layer: Layer, lines: list[Line], margin: float) -> list[Passage]:
    """`margin` is where a full line of this flow ends."""
    lines = [part for line in lines for part in _fields(line)]
    usual = _usual_pitch(lines)
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _continues(groups[-1], line, margin, usual):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_passage(layer, group, margin) for group in groups]


def _passage(layer: Layer, lines: list[Line], margin: float) -> Passage:
    first, last = lines[0], lines[-1]
    left, right = min([line.x0 for line in lines]), max([line.x1 for line in lines])
    rect = left, first.base - ASCENT * first.size, right, last.base + DESCENT * last.size
    runs_on = last.x1 > margin - 8 * last.size and len(last.text) > 25 and not last.text.endswith(_CLOSING)
    return Passage(layer, lines, rect, _opens_item(first), runs_on)


def _fields(line: Line) -> list[Line]:
    """A line cut at its wide gaps, except between a label or number and what it introduces."""
    if len(line.spans) == 1:
        return [line]
    fields = [[line.spans[0]]]
    for span in line.spans[1:]:
        before = fields[-1][-1]
        far = span.x0 - before.x1 > 3 * span.size
        introduced = before.text.endswith(":") or not any(map(str.islower, span.text)) or len(before.text) < 6
        if (far and (LABEL.match(span.text) or (not introduced and len(line.spans) > 2))) or span.text.endswith(":"):
            fields.append([])
        fields[-1].append(span)
    return [Line(spans) for spans in fields]


def _usual_pitch(lines: list[Line]) -> float:
    """The distance between the lines of a paragraph, in font sizes, as sentences that run on show it."""
    pitches = sorted(
        (line.base - above.base) / line.size
        for above, line in pairwise(lines)
        if line.spans[0].text[0].islower() and line.base > above.base + 0.8 * line.size
    )
    return min(pitches[len(pitches) // 2], 2.5) if pitches else 1.35


def _opens_item(line: Line) -> bool:
    first = line.spans[0].words[0]
    return bool(BULLET.match(first) or (ENUMERATOR.fullmatch(first) and len(line.text) > len(first)))


def _continues(group: list[Line], line: Line, margin: float, usual: float) -> bool:
    above, first = group[-1], line.spans[0]
    pitch = (line.base - above.base) / line.size
    if not 0.7 < pitch < max(1.13 * usual, 1.45 if line.size > 13 else 1.3) or line.x0 > above.x1 or line.x1 < above.x0:
        return False
    if abs(line.size - above.size) > 0.1 * line.size + (1.5 if not first.order else 0):
        return False
    before = above.spans[-1].text
    ended = before.endswith(_CLOSING)
    room = margin - above.x1 - (first.ends[0] - first.x0) - 0.3 * line.size
    full = room < line.size and len(above.text) > 20
    if _opens_item(line):
        # "10.2 kW" or a dash may well begin a wrapped line.
        wrapped = full and not ended and first.words[0][-1] not in ".)" and not BULLET.match(first.text)
        return wrapped and len(line.spans) == 1 and not (_opens_item(group[0]) and abs(group[0].x0 - line.x0) < 2)
    if len(line.spans) > 1 and line.spans[1].x0 - first.x1 > 2.5 * line.size:
        return False
    if first.text[0].islower() and (not ended or full):
        return full or len(above.text) > 25 or len(group) > 1 or above.bold
    if LABEL.match(first.text) and (ended or not full or LABEL.match(group[0].text)):
        return False
    if above.bold != line.bold and (not full or above.bold):
        return False
    if _opens_item(group[0]) and len(group) > 1 and line.x0 < above.x0 - line.size:
        return False
    if full:
        return not (ended and len(group) > 1 and line.x0 > above.x0 + line.size)
    long_enough = len(above.text) > 40 and above.x1 > max(other.x1 for other in [*group[-4:], line]) - 6 * line.size
    narrow_block = long_enough and len(group) > 1 and not ended
    return narrow_block or before.endswith((",", "-", "&")) or (line.size > 15 and not ended)


class Speller:
    """Joins wrapped lines, and knows from the document's own words which hyphens belong to a word."""

    def __init__(self, passages: list[Passage]) -> None:
        self.passages = passages

    @cached_property
    def _counts(self) -> Counter[str]:
        text = " ".join(line.text for passage in self.passages for line in passage.lines)
        return Counter(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", text.lower()))

    def text(self, lines: list[Line]) -> str:
        parts = [lines[0].text]
        for line in lines[1:]:
            before, text = parts[-1], line.text
            tail = line.spans[0].words[0]
            hyphenated = len(before) > 1 and before[-1] == "-" and before[-2].isalnum()
            if not hyphenated or tail in _hyphens()["conjunctions"]:
                parts.append(" ")
            elif self._is_broken(before[:-1].rpartition(" ")[2], tail):
                parts[-1] = before[:-1]
            parts.append(text)
        return "".join(parts)

    def _is_broken(self, head: str, tail: str) -> bool:
        """Whether the hyphen between two parts was put there only to break a word."""
        head, tail = head.lstrip("([\"'“‘"), tail.rstrip(".,;:!?)]\"'”’")
        if not (head.isalpha() and tail.isalpha() and tail.islower() and head[1:].islower()):
            return False
        head, counts, known = head.lower(), self._counts, _hyphens()
        if counts[head + tail] or counts[f"{head}-{tail}"]:
            return counts[head + tail] > counts[f"{head}-{tail}"]
        if tail in known["endings"]:
            return True
        is_word = (len(head) > 3 and counts[head] > 1) or (len(tail) > 3 and counts[tail] > 1)
        return not (is_word or head in known["heads"] or tail in known["tails"])


@cache
def _hyphens() -> dict[str, frozenset[str]]:
    return {key: frozenset(words.split()) for key, words in knowledge("ingest.pdf", "hyphens").items()}
