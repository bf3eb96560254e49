"""The two readers' views of a figure, weighed into claims."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from domain.facts import SURE
from domain.money import SHARED_SIGNS
from ingest.prose import classifier
from ingest.prose.dates import valid_until
from ingest.prose.features import features
from ingest.prose.figures import Figure
from ingest.prose.rules import readings
from ingest.prose.sentence import Reading, Sentence
from ingest.prose.stance import OURS, from_structure, stance
from ingest.prose.targets import value_for

PLAIN, DOUBTFUL, ONE_READER = 0.85, 0.5, 0.72
WORTH_SUGGESTING = 0.25
# What the rules' view adds to the classifier's log-odds for a fact.
VOTES = {"sure": 2.5, "unsure": 0.5, "silent": -0.5, "against": -2.0}
# A long document has a hundred figures for each fact, so one reader alone must be much surer.
VOTES_AT_LENGTH = {"sure": 2.5, "unsure": -0.5, "silent": -3.0, "against": -5.0}
MOST_FIGURES = 40  # of one sentence; more is a table that was not recognised
_ORDERS = {"shall", "must", "should", "minimum", "least"}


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


def found_in(sentence: Sentence, short: bool, month_first: bool | None) -> Iterator[Found]:
    """`short` tells that the document is a note, where most figures are about the offer."""
    if sentence.owner == "buyer":
        return
    for figure in sentence.figures[:MOST_FIGURES]:
        for found in _weighed(sentence, figure, short):
            yield found
            if found.key == "commercial.total":
                # "$" could be one of several dollars, and the price table may say which.
                currency = SHARED_SIGNS.get(figure.unit, [figure.unit])[0]
                yield Found("commercial.currency", currency, min(found.confidence, ONE_READER), sentence)
    for reading in (*features(sentence), *valid_until(sentence, month_first)):
        yield Found(reading.key, reading.value, PLAIN if reading.sure else DOUBTFUL, sentence, note=reading.note)


def _weighed(sentence: Sentence, figure: Figure, short: bool) -> Iterator[Found]:
    read = readings(sentence, figure)
    ruled = read[0] if read else None
    # The classifier learnt from running text. It does not see columns, nor the working behind a derived value.
    tabular = sentence.form != "prose" and (sentence.column is not None or not ruled or ruled.sure)
    chances = {} if tabular or (ruled and ruled.note and ruled.sure) else classifier.probabilities(sentence, figure)
    if not read and not chances:
        return
    whose = stance(sentence, figure)
    may_echo = not whose and (bool(_ORDERS.intersection(sentence.words)) or sentence.form == "heading")
    for reading in read:
        if whose in OURS and reading.key not in chances:
            confidence = (PLAIN + 0.03 * bool(whose)) if reading.sure else DOUBTFUL
            yield Found(reading.key, reading.value, confidence, sentence, figure, reading.note, may_echo)
    if not chances or (whose not in OURS and from_structure(sentence, figure)):
        return
    key, confidence = _combined(chances, ruled, whose in OURS, VOTES if short else VOTES_AT_LENGTH)
    if confidence >= WORTH_SUGGESTING:
        agreed = ruled if ruled and ruled.key == key else Reading(key, value_for(key, figure))
        note = agreed.note or (
            "" if confidence >= SURE else "The wording leaves it open whether this is what is offered."
        )
        yield Found(key, agreed.value, confidence, sentence, figure, note, may_echo)


def _combined(
    chances: Mapping[str, float], ruled: Reading | None, ours: bool, votes: Mapping[str, float]
) -> tuple[str, float]:
    """The likeliest fact once the rules have voted, and the confidence in it."""

    def vote(key: str) -> str:
        if not ours or (ruled and ruled.sure and ruled.key != key):
            return "against"
        return "silent" if not ruled or ruled.key != key else "sure" if ruled.sure else "unsure"

    odds = {key: chance * math.exp(votes[vote(key)] if key else 0) for key, chance in chances.items()}
    key = max(filter(None, odds), key=odds.__getitem__)
    chance = odds[key] / sum(odds.values())
    if chance < SURE:
        return key, max(min(chance, SURE - 0.05), WORTH_SUGGESTING * (vote(key) == "sure"))
    return key, (0.8 + 0.1 * chance) if vote(key) == "sure" else 0.76 if vote(key) == "unsure" else ONE_READER
