"""A cheap first look, so that pages of irrelevant prose cost almost nothing."""

import re
from functools import cache, lru_cache, reduce
from operator import or_

from domain.base import knowledge
from ingest.prose.lexicon import lexicon
from ingest.prose.words import folded, number_words

NUMBER, MEASURE, TIME, TERM, SUBJECT = 1, 2, 4, 8, 16
_PARTS = re.compile(r"[a-z][a-z0-9]*(?:/[sh])?|\d+|[$€£₹]")


@cache
def _gate() -> dict[str, tuple[str, ...]]:
    return {name: tuple(words.split()) for name, words in knowledge("ingest.prose", "gate").items()}


@lru_cache(maxsize=200_000)
def _signs(word: str) -> int:
    signs = 0
    for part in _PARTS.findall(folded(word[:60])):
        cues = lexicon().find([part])
        unit = cues["unit"][0].name if cues.get("unit") else ""
        timed = unit in ("minute", "hour", "day", "week", "fortnight", "month", "year")
        counted = any(cue.name != "other" for cue in cues.get("thing", ()))
        signs |= NUMBER * (part.isdigit() or part in number_words() or part in _gate()["numbers"])
        signs |= TIME * timed | MEASURE * (
            bool(unit and not timed and unit != "percent") or counted or part in _gate()["money"]
        )
        signs |= TERM * part.startswith(_gate()["terms"])
        signs |= SUBJECT * (part.startswith(_gate()["subjects"]) or bool(cues.get("model")))
    return signs


def signs(text: str) -> int:
    return reduce(or_, map(_signs, set(text.lower().split())), 0)


def may_matter(own: int, around: int = 0) -> bool:
    """Whether a text with these signs could state anything. `around` are those of its label and neighbours."""
    every = own | around
    timed = own & TIME and every & (TERM | SUBJECT)
    return bool(
        own & SUBJECT or timed or (own & NUMBER and every & (MEASURE | SUBJECT)) or (own & NUMBER and own & TERM)
    )
