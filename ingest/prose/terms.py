"""Cue rules for service and commercial terms: durations, places, prices and dates."""

from ingest.prose.figures import Figure
from ingest.prose.lexicon import Cue
from ingest.prose.sentence import EARLIER, HEADING, LEAD, WEAK_COST, Reading, Sentence
from ingest.prose.targets import value_for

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
