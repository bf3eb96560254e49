"""Words that change what a printed total means: tax inside it, or a discount still to come off it."""

import re
from functools import cache

from domain.base import knowledge
from domain.statements import Topic
from ingest.prose.sentence import Sentence

_LONGEST = 400  # characters


@cache
def _terms() -> dict[Topic, tuple[list[re.Pattern[str]], re.Pattern[str]]]:
    data = knowledge("ingest.prose", "price_terms")
    topics: tuple[Topic, ...] = ("tax-in-price", "further-discount")
    return {
        topic: ([re.compile(each, re.I) for each in data[topic]["says"]], re.compile(data[topic]["unless"], re.I))
        for topic in topics
    }


def price_term(sentence: Sentence) -> Topic | None:
    if sentence.owner == "buyer" or len(sentence.text) > _LONGEST:
        return None
    for topic, (says, unless) in _terms().items():
        if all(each.search(sentence.text) for each in says) and not unless.search(sentence.text):
            return topic
    return None
