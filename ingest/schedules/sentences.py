"""Rack layouts and devices' draws that are written as sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

from domain.source import Source
from domain.statements import RackPlan, Rating
from ingest.document import Document, Heading, Paragraph, Place, Table
from ingest.parts.figures import COUNT, count_of
from ingest.parts.vocabulary import plain
from ingest.schedules import words
from ingest.schedules.contents import RACK_WORD, device_role, how_many, is_device, listed_in
from ingest.schedules.racks import ratings_beside
from ingest.schedules.words import says

_WORTH_READING = re.compile(r"\d ?(?:k?W|kVA|[Ww]att)|[Rr]ack|RACK|[Cc]abinet|[Ss]chr[aä]nk|[Kk]ast|[Bb]aie")
_SENTENCE_END = re.compile(r"(?<!\b(?:ax|ca|No|no|os|ox|cl|kl))\.\s+(?=[A-Z0-9])")
_ID = r"[a-z]{0,3}-?\d{1,3}"
_NAMED_RACKS = re.compile(
    rf"\b{RACK_WORD}[ -]#?(?:{_ID}|[a-f]\b(?=:))(?:(?: ?[-,&] ?| (?:and|to|through|und|bis|en|t/m|et|a) ){_ID}(?! ?x\b))*(?![\w.,]\d| ?(?:k?w|r?u|he|kg)\b)"
)
_COUNTED_RACKS = re.compile(
    rf"{COUNT} (?:[a-z-]+ ){{0,2}}{RACK_WORD}(?=,? (?:each|(?:mit|met) (?:je|elk)|\w+ [^.]{{1,80}} each\b))"
)
_EVERY_RACK = re.compile(rf"\b(?:each|every|jede[rs]|elke|iedere|chaque) (?:of the {COUNT} )?(?:[a-z-]+ )?{RACK_WORD}")
_PER_RACK = re.compile(
    rf"{COUNT} ((?:[a-z0-9-]+ ){{0,2}}(?:servers?|nodes?|systems?|knoten|serveurs?|noeuds?)) (?:per|to a|in each|in every|share a|pro|je|par) {RACK_WORD}\b"
)
_LOAD = re.compile(
    rf"(?:[(:=;,]| - | (?:for|at|totall?ing|drawing|and draws?)\b)[a-z .~]{{0,40}}?({words.NUMBER}) ?({words.UNIT})\b[^()\d]{{0,40}}\)?[ .,]*(?:and|und|en|et)?$"
)
_LONGEST_SENTENCE = 700


def sentences_of(document: Document) -> Iterator[tuple[str, Source]]:
    """The plain sentences that mention a rack or a power, with their sources."""
    for text, place in _texts(document):
        if len(text) > 15 and _WORTH_READING.search(text):
            for sentence in _SENTENCE_END.split(text):
                if len(sentence) < _LONGEST_SENTENCE and _WORTH_READING.search(sentence):
                    yield plain(sentence).rstrip("."), document.source(place, " ".join(sentence.split()))


def _texts(document: Document) -> Iterator[tuple[str, Place]]:
    for block in document.blocks:
        if isinstance(block, Table):
            yield from (
                (cell.text, cell.place) for row in block.rows for cell in row if len(cell.text) > 70 and not cell.merged
            )
        elif isinstance(block, Heading) or (isinstance(block, Paragraph) and block.role in ("body", "item")):
            yield block.text, block.place


def racks_in(sentence: str, source: Source) -> Iterator[tuple[RackPlan, list[Rating]]]:
    """ "Cabinets 1 and 2 take two servers each (23 kW), and cabinet 3 the storage"."""
    if says("not_the_offer", sentence):
        return
    subjects = list(_NAMED_RACKS.finditer(sentence))
    for subject, following in pairwise([*subjects, None]):
        assert subject is not None
        rest = sentence[subject.end() : following.start() if following else None]
        yield from _plan(subject[0], how_many(subject[0]), rest, source)
    if subjects:
        return
    if match := _COUNTED_RACKS.search(sentence) or _EVERY_RACK.search(sentence):
        yield from _plan(match[0], count_of(match[1]) if match[1] else None, sentence[match.end() :], source)
    elif (match := _PER_RACK.search(sentence)) and not re.search(
        r"up to|max|at most|only|limit", sentence[: match.start()][-20:]
    ):
        yield from _plan("each rack", None, f"{match[1]} {match[2]}", source)


def _plan(label: str, count: int | None, rest: str, source: Source) -> Iterator[tuple[RackPlan, list[Rating]]]:
    rest = re.sub(r"^ ?\([^()]{0,40}\)", "", rest).strip(" :,-")
    while verb := words.pattern("holds").match(rest):
        rest = rest[verb.end() :].strip(" :,")
    rest = rest if count else rest.split(";")[0]
    loads = [match for at in range(len(rest)) if rest[at] in "(:=;, " and (match := _LOAD.match(rest, at))]
    load = loads[-1] if loads else None
    if (
        load
        and load[0][0] == "("
        and "each" in load[0]
        and not re.search(RACK_WORD, load[0])
        and " each" not in rest[: load.start()]
    ):
        load = None  # the last device's own draw
    listed = [each for each in listed_in(rest[: load.start()] if load else rest) if is_device(each.item.name)]
    if not listed or (count is None and listed[0].item.rest):
        return
    level = words.level_of(rest)
    plan = RackPlan(
        name=label.capitalize(),
        count=count or 1,
        repeats=count is None,
        items=tuple(each.item for each in listed),
        stated_kw=words.kilowatts(load[1], load[2]) if load else None,
        stated_is_maximum=bool(load) and level == "maximum",
        source=source,
    )
    yield plan, list(ratings_beside(listed, plan, level)) if count else []


def ratings_in_sentence(sentence: str, source: Source) -> list[Rating]:
    """ "At full load: GPU server 14,400 W; CDU 3,300 W", or "Each leaf switch draws at most 1.7 kW"."""
    if says("not_the_offer", sentence) or says("not_a_draw", sentence) or re.search(RACK_WORD, sentence):
        return []
    lead, _, body = (
        sentence.rpartition(":")
        if sentence.count(":") == 1 and not words.POWER.search(sentence.split(":")[0])
        else ("", "", sentence)
    )
    found: list[Rating] = []
    for clause in re.split(r"; |, (?:and )?| and (?=the|each|every|an? )", body):
        figures = list(words.POWER.finditer(clause))
        level = words.level_of(clause) or words.level_of(lead) or words.level_of(sentence)
        if len(figures) != 1 or level is None or says("in_total", clause):
            continue
        name = _subject(clause.replace(figures[0][0], " "))
        several = re.match(COUNT + " ", name) or re.search(r"[a-z]{3}s\b", name.split(" with ")[0])
        if name and len(name) < 60 and (not several or says("per_unit", clause + lead)):
            field = "max_kw" if level == "maximum" else "typical_kw"
            found.append(
                Rating.model_validate({"name": name, "source": source, field: words.kilowatts(*figures[0].groups())})
            )
    roles_found = [device_role(rating.name) for rating in found]
    if len(found) > 2 and sum(role is not None for role in roles_found) > 1:
        return found
    # A lone figure for the GPU server is a fact, which is read with more care for its context elsewhere.
    drawn = says("power", sentence) or re.search(r"\b(draw|pull|use|take)", sentence)
    return [
        rating
        for rating, role in zip(found, roles_found, strict=True)
        if drawn and role in ("switch", "storage", "management", "cdu")
    ]


def _subject(clause: str) -> str:
    for name in ("maximum", "typical", "power", "drawing"):
        clause = words.pattern(name).sub(" ", clause)
    return " ".join(re.sub(r"[():=~]", " ", clause).split())
