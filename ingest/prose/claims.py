"""The two readers' views of a figure, weighed into claims."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from domain.facts import SURE, fact_keys
from domain.money import SHARED_SIGNS
from ingest.prose import classifier
from ingest.prose.features import features
from ingest.prose.figures import Figure
from ingest.prose.rules import readings
from ingest.prose.sentence import Reading, Sentence
from ingest.prose.stance import from_surroundings, stance
from ingest.prose.targets import value_for
from ingest.prose.terms import valid_until

PLAIN, DOUBTFUL, ONE_READER = 0.85, 0.5, 0.72
WORTH_SUGGESTING = 0.25
# What the rules' view adds to the classifier's log-odds for a fact.
VOTES = {"sure": 2.5, "unsure": 0.5, "silent": -0.5, "against": -2.0}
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


def found_in(sentence: Sentence, month_first: bool | None) -> Iterator[Found]:
    if sentence.owner == "buyer":
        return
    for figure in sentence.figures:
        for found in _weighed(sentence, figure):
            yield found
            if found.key == "commercial.total":
                # "$" could be one of several dollars, and the price table may say which.
                currency = SHARED_SIGNS.get(figure.unit, [figure.unit])[0]
                yield Found("commercial.currency", currency, min(found.confidence, ONE_READER), sentence)
    for reading in (*features(sentence), *valid_until(sentence, month_first)):
        yield Found(reading.key, reading.value, PLAIN if reading.sure else DOUBTFUL, sentence, note=reading.note)


def _weighed(sentence: Sentence, figure: Figure) -> Iterator[Found]:
    read = readings(sentence, figure)
    chances = classifier.probabilities(sentence, figure)
    if not read and not chances:
        return
    whose = stance(sentence, figure)
    ours = whose in ("", "offer")
    may_echo = not whose and (bool(_ORDERS & set(sentence.words)) or sentence.form == "heading")
    for reading in read:
        if ours and reading.key not in chances:
            confidence = (PLAIN + 0.03 * bool(whose)) if reading.sure else DOUBTFUL
            yield Found(reading.key, reading.value, confidence, sentence, figure, reading.note, may_echo)
    # The classifier sees one sentence and its neighbours; a heading or a column that disowns it is final.
    if not chances or (not ours and from_surroundings(sentence, nearby=False)):
        return
    ruled = read[0] if read else None
    key, confidence = _combined(chances, ruled, ours)
    if confidence >= WORTH_SUGGESTING:
        agreed = ruled if ruled and ruled.key == key else Reading(key, value_for(key, figure))
        note = agreed.note or (
            ""
            if confidence >= SURE
            else f"The wording leaves it open whether this is the offer's {fact_keys()[key].label.lower()}."
        )
        yield Found(key, agreed.value, confidence, sentence, figure, note, may_echo)


def _combined(chances: Mapping[str, float], ruled: Reading | None, ours: bool) -> tuple[str, float]:
    """The likeliest fact once the rules have voted, and the confidence in it."""

    def vote(key: str) -> str:
        if not ours or (ruled and ruled.sure and ruled.key != key):
            return "against"
        return "silent" if not ruled or ruled.key != key else "sure" if ruled.sure else "unsure"

    odds = {key: chance * math.exp(VOTES[vote(key)] if key else 0) for key, chance in chances.items()}
    key = max(filter(None, odds), key=odds.__getitem__)
    chance = odds[key] / sum(odds.values())
    if chance < SURE:
        return key, max(min(chance, SURE - 0.05), WORTH_SUGGESTING * (vote(key) == "sure"))
    return key, (0.8 + 0.1 * chance) if vote(key) == "sure" else 0.76 if vote(key) == "unsure" else ONE_READER
