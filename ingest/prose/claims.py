"""The two readers' views of a figure, weighed into claims."""

from collections.abc import Iterator
from typing import NamedTuple

from domain.money import SHARED_SIGNS
from ingest.prose.features import features
from ingest.prose.figures import Figure
from ingest.prose.rules import readings
from ingest.prose.sentence import Reading, Sentence
from ingest.prose.stance import stance
from ingest.prose.terms import valid_until

PLAIN, DOUBTFUL = 0.85, 0.5
_ORDERS = {"shall", "must", "should", "minimum", "least", "maximum", "max", "min"}


class Found(NamedTuple):
    """A claim in the making, with what the rest of the document needs to know of it."""

    key: str
    value: object
    confidence: float
    sentence: Sentence
    figure: Figure | None = None
    note: str = ""
    may_echo: bool = False
    derived: bool = False


def found_in(sentence: Sentence, month_first: bool | None) -> Iterator[Found]:
    for figure in sentence.figures:
        yield from _weighed(sentence, figure)
    for reading in (*features(sentence), *valid_until(sentence, month_first)):
        yield Found(reading.key, reading.value, PLAIN if reading.sure else DOUBTFUL, sentence, note=reading.note)


def _weighed(sentence: Sentence, figure: Figure) -> Iterator[Found]:
    read = readings(sentence, figure)
    whose = stance(sentence, figure) if read else ""
    for reading in read if whose in ("", "offer") else ():
        confidence = (PLAIN if reading.sure else DOUBTFUL) + 0.03 * (whose == "offer")
        may_echo = not whose and (bool(_ORDERS & set(sentence.words)) or sentence.form == "heading")
        yield Found(reading.key, reading.value, confidence, sentence, figure, reading.note, may_echo)
        if reading.key == "commercial.total":
            yield Found(
                "commercial.currency", SHARED_SIGNS.get(figure.unit, [figure.unit])[0], min(confidence, 0.72), sentence
            )
