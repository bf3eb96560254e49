"""Cue rules for service and commercial terms: durations, places, prices and dates."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache

from ingest.prose.figures import Figure
from ingest.prose.lexicon import Cue
from ingest.prose.sentence import EARLIER, HEADING, LEAD, WEAK_COST, Reading, Sentence
from ingest.prose.stance import stance
from ingest.prose.targets import value_for
from ingest.prose.words import vocabulary

_DURATIONS = {
    "warranty": "support.warranty_years",
    "replacement": "support.replacement_hours",
    "response": "support.response_hours",
    "burn_in": "acceptance.burn_in_hours",
    "delivery": "commercial.delivery_weeks",
    "validity": "commercial.validity_days",
    "licence": "software.licence_years",
    "software": "software.support_years",
}
_STARTS_CLOCK = {
    "from",
    "after",
    "before",
    "upon",
    "following",
    "prior",
    "post",
    "ab",
    "nach",
    "na",
    "apres",
    "vanaf",
    "compter",
}
_FILLERS = {
    "the",
    "date",
    "of",
    "to",
    "final",
    "successful",
    "site",
    "hardware",
    "your",
    "der",
    "de",
    "la",
    "a",
    "remote",
}
_SURE_WITHIN = HEADING + 2


def duration(sentence: Sentence, figure: Figure) -> Reading | None:
    names = ["other", *(name for name, key in _DURATIONS.items() if value_for(key, figure) is not None)]
    own = [cue for cue in sentence.cues("duration", *names) if not _starts_the_clock(sentence, cue, figure)]
    pick = sentence.closest(figure, own, "duration", names, EARLIER + WEAK_COST)
    key = _DURATIONS.get(pick.name)
    if key is None:
        return None
    if pick.name in ("replacement", "burn_in", "delivery") and is_hedged(
        sentence, figure, usual=pick.name == "replacement"
    ):
        return Reading(key, value_for(key, figure), sure=False, note="The wording stops short of a commitment.")
    return Reading(key, value_for(key, figure), sure=pick.distance <= _SURE_WITHIN)


def _starts_the_clock(sentence: Sentence, cue: Cue, figure: Figure) -> bool:
    """In "three years from delivery", delivery only says when the time begins."""
    at = cue.start - 1
    while at > 0 and sentence.words[at] in _FILLERS and at >= cue.start - 4:
        at -= 1
    if at >= 0 and sentence.words[at] in _STARTS_CLOCK:
        return True
    within = "within" in sentence.words[max(figure.start - 2, 0) : figure.start]
    return (
        within
        and at == figure.end - 1
        and sentence.words[figure.end] == "of"
        and cue.start > figure.end
        and cue.pull <= 0
    )


def is_hedged(sentence: Sentence, figure: Figure, usual: bool) -> bool:
    cues = (
        sentence.cues("hedge") if usual else [cue for cue in sentence.cues("hedge", "hedge") if cue.end - cue.start > 1]
    )
    if any(
        not sentence.rivals_between(cue, figure)
        and (cue.start > figure.start and cue.end - cue.start > 1 or sentence.same_phrase(cue, figure))
        for cue in cues
    ):
        return True
    following = sentence.following
    return bool(
        following
        and not following.of_kind(figure.kind)
        and any(cue.end - cue.start > 1 for cue in following.cues("hedge", "hedge"))
    )


def place(sentence: Sentence, figure: Figure) -> Reading | None:
    if not sentence.about("spares"):
        return None
    # The places of a list share the fate of its first.
    first = figure
    for other in reversed([each for each in sentence.of_kind("place") if each.start < figure.start]):
        if set(sentence.between(other, first)) - {
            ",",
            "and",
            "(",
            ")",
            "in",
            "at",
            "the",
            "or",
            "und",
            "en",
            "et",
            "/",
            "near",
            "+",
        }:
            break
        first = other
    attributive = [
        cue for cue in sentence.cues("place") if 0 <= cue.start - figure.end <= 1 and sentence.same_phrase(cue, figure)
    ]
    before = [cue for cue in sentence.cues("place") if cue.end <= first.start and sentence.same_clause(cue, first)]
    pick = sentence.closest(first, attributive or before or sentence.cues("place"), "place", (), EARLIER)
    if pick.name != "spares":
        return None
    return Reading("support.spares_countries", (figure.unit,), sure=pick.distance <= _SURE_WITHIN + LEAD)


def price(sentence: Sentence, figure: Figure) -> Reading | None:
    if sentence.form != "prose" or value_for("commercial.total", figure) is None:
        return None
    taxed = sentence.nearest(
        figure, [cue for cue in sentence.cues("price", "gross", "net") if not sentence.rivals_between(cue, figure)]
    )
    before = [
        cue
        for cue in sentence.cues("price", "total", "other", "tax")
        if cue.start < figure.start or cue.start == figure.end
    ]
    pick = sentence.closest(figure, before, "price", ("total", "other"), LEAD + WEAK_COST)
    strong = any(
        cue.pull < 0
        and sentence.same_clause(cue, figure)
        and not sentence.rivals_between(cue, figure)
        and cue.start < figure.end + 3
        for cue in sentence.cues("price")
    )
    if taxed.name == "gross" or strong or not (pick.name == "total" or (taxed.name == "net" and not pick.name)):
        return None
    return Reading(
        "commercial.total", value_for("commercial.total", figure), sure=pick.distance <= LEAD + 3 or taxed.name == "net"
    )


@cache
def _months() -> dict[str, int]:
    return {name: month for month, names in enumerate(vocabulary()["dates"]["months"], 1) for name in names.split()}


_DATES = re.compile(
    r"(?P<y1>20\d\d)-(?P<m1>\d\d)-(?P<d1>\d\d)"
    r"|\b(?P<a>\d\d?)(?P<mark>[./-])(?P<b>\d\d?)[./-](?P<y2>20\d\d)"
    r"|\b(?P<d3>\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:of )?(?P<m3>[^\W\d]{3,9})\.?,?[ -](?P<y3>20\d\d)"
    r"|\b(?P<m4>[^\W\d]{3,9})\.? (?P<d4>\d\d?)(?:st|nd|rd|th)?,? (?P<y4>20\d\d)"
)


def dates_in(text: str, month_first: bool | None) -> Iterator[tuple[date, int, bool]]:
    """Each date, where it starts, and whether the order of its day and month is certain."""
    for found in _DATES.finditer(text):
        certain = True
        if found["y1"]:
            year, month, day = int(found["y1"]), int(found["m1"]), int(found["d1"])
        elif found["y2"]:
            year, day, month = int(found["y2"]), int(found["a"]), int(found["b"])
            certain = day > 12 or month > 12 or day == month or found["mark"] == "." or month_first is not None
            if month > 12 or (day <= 12 and month_first and found["mark"] != "."):
                day, month = month, day
        else:
            name = Sentence(found["m3"] or found["m4"], None).words  # type: ignore[arg-type]
            year, day = int(found["y3"] or found["y4"]), int(found["d3"] or found["d4"])
            month = _months().get("".join(name), 0)
        try:
            yield date(year, month, day), found.start(), certain
        except ValueError:
            continue


def valid_until(sentence: Sentence, month_first: bool | None) -> Iterator[Reading]:
    if "20" not in sentence.text or not sentence.about("duration", "validity", back=0):
        return
    found = []
    for day, start, certain in dates_in(sentence.text, month_first):
        before = Sentence(f"{sentence.lead.text if sentence.lead else ''} : {sentence.text[:start]}", sentence.place)
        ends = [cue for cue in before.cues("ending") if len(before.words) - cue.end <= 5]
        subjects = [
            cue
            for cue in before.cues("duration", "validity", "other", "licence", "warranty")
            if cue.pull < 0 or (cue.name != "other" and cue.pull == 0)
        ]
        if ends and subjects and all(cue.name == "validity" for cue in subjects[-2:]):
            where = Figure("date", 0, "", *[len(Sentence(sentence.text[:start], sentence.place).words)] * 2)
            if stance(sentence, where) in ("", "offer"):
                found.append(
                    Reading(
                        "commercial.valid_until",
                        day,
                        certain,
                        "" if certain else "The day and the month could be the other way round.",
                    )
                )
    yield from found[-1:]
