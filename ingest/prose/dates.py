"""The date on which an offer ends."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache

from ingest.prose.figures import Figure
from ingest.prose.sentence import Reading, Sentence
from ingest.prose.stance import OURS, stance
from ingest.prose.words import folded, vocabulary

_ISO = re.compile(r"\b(?P<year>20\d\d)-(?P<month>\d\d)-(?P<day>\d\d)")
_NUMERIC = re.compile(r"\b(?P<day>\d\d?)(?P<mark>[./-])(?P<month>\d\d?)[./-](?P<year>20\d\d)")
_DAY_FIRST = re.compile(
    r"\b(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:of )?(?P<month>[^\W\d]{3,9})\.?,?(?: (?=20)|-)(?P<year>(?:20)?\d\d)\b"
)
_MONTH_FIRST = re.compile(r"\b(?P<month>[^\W\d]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>20\d\d)")
_SUBJECT_REACH = 5  # words from "until" to the date


@cache
def _months() -> dict[str, int]:
    return {name: month for month, names in enumerate(vocabulary()["dates"]["months"], 1) for name in names.split()}


def writes_month_first(text: str) -> bool | None:
    """The order of the text's numeric dates, where one of them shows it."""
    for found in _NUMERIC.finditer(text):
        if (int(found["day"]) > 12) != (int(found["month"]) > 12):
            return int(found["month"]) > 12
    return None


def _dates(text: str, month_first: bool | None) -> Iterator[tuple[int, date, bool]]:
    """Where each date starts, the date, and whether the order of its day and month is certain."""
    for pattern in (_ISO, _NUMERIC, _DAY_FIRST, _MONTH_FIRST):
        for found in pattern.finditer(text):
            day, year, name = int(found["day"]), 2000 + int(found["year"][-2:]), folded(found["month"]).lower()
            month, certain = int(name) if name.isdigit() else _months().get(name, 0), True
            if pattern is _NUMERIC and found["mark"] != ".":
                certain = max(day, month) > 12 or day == month or month_first is not None
                if month > 12 or (day <= 12 and month_first):
                    day, month = month, day
            try:
                yield found.start(), date(year, month, day), certain
            except ValueError:
                continue


def valid_until(sentence: Sentence, month_first: bool | None) -> Iterator[Reading]:
    if not sentence.about("duration", "validity", back=0):
        return
    label = sentence.lead.text if sentence.lead else ""
    for start, day, certain in sorted(_dates(sentence.text, month_first), reverse=True):
        before = Sentence(f"{label} {sentence.text[:start]}", sentence.place)
        ends = any(len(before.words) - cue.end <= _SUBJECT_REACH for cue in before.cues("ending"))
        subjects = [
            cue.name
            for cue in before.cues("duration")
            if cue.pull < 0 or (not cue.pull and cue.name in ("validity", "warranty"))
        ]
        at = len(Sentence(sentence.text[:start], sentence.place).words)
        if ends and set(subjects[-2:]) == {"validity"} and stance(sentence, Figure("mention", 0, "", at, at)) in OURS:
            yield Reading(
                "commercial.valid_until",
                day,
                certain,
                "" if certain else "The day and the month could be the other way round.",
            )
            return
