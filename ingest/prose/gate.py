"""A cheap first look, so that pages of irrelevant prose cost almost nothing."""

import re
from functools import cache, lru_cache, reduce
from operator import or_

from domain.base import knowledge
from ingest.prose.lexicon import lexicon
from ingest.prose.words import folded, number_words

NUMBER, MEASURE, TIME, TERM, SUBJECT, STORAGE, APART = (1 << bit for bit in range(7))
_BY_BEGINNING = {"terms": TERM, "subjects": SUBJECT, "storage": STORAGE, "apart": APART}
_PARTS = re.compile(r"[a-z][a-z0-9]*(?:/[sh])?|\d+|[$€£₹]")
_TIMES = ("minute", "hour", "day", "week", "fortnight", "month", "year")


@cache
def _gate() -> dict[str, tuple[str, ...]]:
    return {name: tuple(words.split()) for name, words in knowledge("ingest.prose", "gate").items()}


@lru_cache(maxsize=200_000)
def _signs(word: str) -> int:
    return reduce(or_, map(_signs_of_part, _PARTS.findall(folded(word[:60]))), 0)


def _signs_of_part(part: str) -> int:
    cues = lexicon().find([part])
    unit = cues["unit"][0].name if cues.get("unit") else ""
    counted = any(cue.name != "other" for cue in cues.get("thing", ()))
    found = sum(sign for name, sign in _BY_BEGINNING.items() if part.startswith(_gate()[name]))
    if part.isdigit() or part in number_words() or part in _gate()["numbers"]:
        found |= NUMBER
    if unit in _TIMES:
        found |= TIME
    elif counted or part in _gate()["money"] or unit not in ("", "percent"):
        found |= MEASURE
    return found | SUBJECT if cues.get("model") else found


def signs(text: str) -> int:
    return reduce(or_, map(_signs, set(text.lower().split())), 0)


def may_matter(own: int, around: int = 0) -> bool:
    """Whether a text with these signs could state anything. `around` are those of its label and neighbours."""
    every = own | around
    timed = own & TIME and every & (TERM | SUBJECT)
    measured = own & NUMBER and (every & (MEASURE | SUBJECT) or own & TERM)
    return bool(own & SUBJECT or timed or measured or (own & APART and every & STORAGE))
