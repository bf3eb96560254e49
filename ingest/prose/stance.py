"""Whose figure it is: the offer's, or an echoed requirement, an option, a plan, another site's, withdrawn or denied."""

from ingest.prose.figures import Figure
from ingest.prose.lexicon import Cue
from ingest.prose.sentence import HARD_BREAKS, Sentence

ASIDE = ("option", "plan", "reference")
_COMPARISONS = {
    "than",
    "exceed",
    "exceeds",
    "beyond",
    "above",
    "below",
    "over",
    "under",
    "past",
    "longer",
    "more",
    "less",
    "mehr",
    "meer",
}
_CONDITIONS = {"if", "unless", "until", "should", "where", "failing", "falls", "indien", "si"}
_VERBS = {
    "is",
    "are",
    "can",
    "could",
    "may",
    "would",
    "will",
    "which",
    "not",
    "if",
    "should",
    "as",
    "at",
    "for",
    "on",
    "subject",
}
_CONCESSIONS = {
    "although",
    "though",
    "while",
    "whereas",
    "whilst",
    "unlike",
    "despite",
    "against",
    "since",
    "because",
    "as",
}
_INNER = {",", "and", "with", "(", ")", "-", "plus", "|"}
_SHORT_ANSWER = 7


def stance(sentence: Sentence, figure: Figure) -> str:
    """ "offer" where something shows that it is the bidder's, "" where nothing shows either way, else what it is."""
    if sentence.owner == "buyer":
        return "required"
    if _is_replaced(sentence, figure):
        return "old"
    before, after = _from_before(sentence, figure), _from_after(sentence, figure)
    if after and (after != "offer" or before in ("", "we")):
        return after
    if before not in ("", "we"):
        return before
    if around := from_surroundings(sentence):
        return around
    if not before and sentence.owner != "bidder" and is_assented_to(sentence):
        return "required"
    return "offer" if before or sentence.owner == "bidder" else ""


def _is_replaced(sentence: Sentence, figure: Figure) -> bool:
    """The first figure of "from 90 days to 150 days", or of "three years, upgraded to five"."""
    later = next((other for other in sentence.of_kind(figure.kind) if other.start >= figure.end), None)
    if not later or not sentence.has("change"):
        return False
    between = sentence.between(figure, later)
    if between[-1:] not in (["to"], ["auf"], ["naar"], ["a"], ["as"]) or "up" in between[-2:]:
        return between[-1:] == ["now"] or between[-2:] in (["should", "read"], ["replaced", "by"])
    return (
        len(between) <= 9 and _from_before(sentence, later) not in ASIDE and not _from_after(sentence, later) in ASIDE
    )


def _from_before(sentence: Sentence, figure: Figure) -> str:
    """The last cue before the figure that still has it in scope."""
    found = ""
    for cue in reversed([cue for cue in sentence.cues("stance") if cue.end <= figure.start]):
        between = sentence.between(cue, figure)
        if any(word in HARD_BREAKS for word in between) or _closed(sentence, cue, between):
            if (
                cue.name == "reference"
                and not found
                and "so" not in between
                and ";" not in between
                and "but" not in between
                and not _closed(sentence, cue, between)
            ):
                return cue.name
            continue
        if cue.name == "we":
            found = "we"
        elif cue.name == "offer":
            if _is_denied(sentence, cue) and sentence.same_phrase(cue, figure) and not _COMPARISONS & set(between):
                return "denied"
            # "We offer an optional..." is settled by the later cue; "If you want, we can offer..." by the earlier.
            earlier = [
                each
                for each in sentence.cues("stance", "option")
                if each.end <= cue.start and sentence.same_clause(each, cue)
            ]
            weak = sentence.words[cue.start] in ("we", "offered", "guaranteed", "quoted")
            return (
                "option"
                if weak
                and earlier
                and not sentence.rivals_between(earlier[-1], figure)
                and not any(f.end <= cue.start for f in sentence.of_kind(figure.kind))
                else "offer"
            )
        elif _holds(sentence, cue, figure, between, bool(found)):
            return cue.name
    return found


def _closed(sentence: Sentence, cue: Cue, between: list[str]) -> bool:
    """Whether the cue stands in brackets, or in an opening "Although ...," that has ended."""
    if ")" in between and "(" not in between[: between.index(")")] and "(" in sentence.words[: cue.start]:
        return between[between.index(")") + 1 :][:1] != [":"] or cue.name not in (*ASIDE, "required")
    return (
        sentence.words[0] in _CONCESSIONS
        and "," in between
        and "," not in sentence.words[: cue.start]
        and sentence.words[1] != "per"
    )


def _is_denied(sentence: Sentence, cue: Cue) -> bool:
    return any(
        0 <= cue.start - each.end <= 3 and sentence.same_phrase(each, cue) for each in sentence.cues("stance", "denied")
    )


def _holds(sentence: Sentence, cue: Cue, figure: Figure, between: list[str], after_we: bool) -> bool:
    rivals = sentence.rivals_between(cue, figure)
    if cue.name == "denied":
        conditional = _CONDITIONS & set(sentence.words[max(cue.start - 12, 0) : cue.start])
        near = len(between) <= 9 and sentence.same_phrase(cue, figure) and ":" not in between
        return (
            near
            and not rivals
            and not conditional
            and not _COMPARISONS & set(between)
            and not (sentence.words[cue.start] == "without" and len(between) > 1)
        )
    if cue.name == "old":
        return not rivals and not (after_we and "," in between) and len(between) <= 14
    if cue.name == "required":
        own_label = ":" in between and sentence.owner == "bidder"
        return (
            not after_we
            and not own_label
            and not (
                rivals and {"is", "gives", "has", "will", "delivers", "provides"} & set(between[-6:]) and "," in between
            )
        )
    if cue.name in ("option", "plan") and rivals and {",", "and"} & set(between) and after_we:
        return False
    return True


def _from_after(sentence: Sentence, figure: Figure) -> str:
    """A cue in what is said of the figure afterwards: "five years can be quoted", "the 120 days requested"."""
    for cue in sentence.cues("stance"):
        if cue.start < figure.end or cue.name == "we":
            continue
        between = sentence.between(cue, figure)
        if any(word in HARD_BREAKS for word in between):
            break
        inner = [index for index, word in enumerate(between) if word in _INNER]
        rest = [*between[inner[-1] + 1 :], sentence.words[cue.start]] if inner else []
        opens_clause = (
            bool(rest)
            and (rest[0] in _VERBS or between[inner[-1]] in "(-|")
            and between[inner[-1]] not in ("and", "with", "plus")
        )
        leads_on = any(
            0 <= other.start - cue.end <= 4 and sentence.same_phrase(cue, other)
            for other in sentence.figures
            if other.kind in (figure.kind, "count")
        ) and sentence.words[cue.end : cue.end + 1] not in (["at"], ["for"])
        if sentence.rivals_between(cue, figure) and (inner and "and" not in between or cue.name != "required"):
            if not (
                cue.name in ASIDE
                and between[:1] in (["and"], ["or"], ["/"])
                and len(inner) <= 1
                and figure.kind == "place"
                and False
            ):
                break
        if cue.name == "offer" and not inner:
            return "denied" if _is_denied(sentence, cue) else "offer"
        if cue.name in ASIDE and not leads_on and (not inner or (opens_clause and not _only_widens(sentence, cue))):
            if not _only_widens(sentence, cue) and (cue.name != "reference" or len(between) <= 12):
                return cue.name
        if (
            cue.name in ("required", "old")
            and not inner
            and len(between) <= (6 if cue.name == "required" else 4)
            and not leads_on
        ):
            if not {
                "than",
                "above",
                "exceeds",
                "exceeding",
                "meets",
                "meeting",
                "against",
                "over",
                "beats",
                "as",
                "satisfies",
                "from",
                "after",
                "per",
                "to",
                "within",
            } & set(between) and sentence.words[cue.start] not in (
                "instead",
                "rather",
                "in",
                "as",
                "versus",
                "vs",
                "compared",
                "up",
                "down",
                "statt",
                "anstatt",
                "au",
                "earlier",
            ):
                return cue.name
        if (
            cue.name == "required"
            and between == ["("]
            and sentence.words[cue.start] in ("rfp", "tender", "clause", "requirement", "required")
            and sentence.owner != "bidder"
            and not leads_on
        ):
            return cue.name
        if (
            cue.name == "denied"
            and not inner
            and between[-1:] in (["is"], ["are"], [])
            and sentence.words[cue.start] in ("not", "cannot", "impossible", "unrealistic")
            and len(between) <= 4
        ):
            return "denied"
    return ""


def _only_widens(sentence: Sentence, cue: Cue) -> bool:
    """ "Three years, extendable on request" leaves the three years standing."""
    return any(
        word.startswith(
            (
                "extend",
                "extensi",
                "expan",
                "upgrad",
                "scal",
                "renew",
                "grow",
                "room",
                "headroom",
                "increas",
                "erweit",
                "verlang",
                "uitbreid",
            )
        )
        for word in sentence.words[max(cue.start - 3, 0) : cue.end]
    )


def from_surroundings(sentence: Sentence, nearby: bool = True) -> str:
    """What the label, the heading or a neighbour says of the whole sentence."""
    for holder in (sentence.lead if sentence.lead and sentence.lead.owner != "buyer" else None, sentence.heading):
        if (
            holder
            and (aside := holder.cues("stance", *ASIDE))
            and not holder.has("stance", "offer")
            and not (holder is sentence.heading and {"and", ","} & set(holder.words))
        ):
            return aside[0].name
    if (
        sentence.heading
        and sentence.owner != "bidder"
        and sentence.heading.has("heading", "buyer")
        and not sentence.has("stance", "we")
    ):
        return "required"
    if (
        sentence.heading
        and sentence.heading.has("heading", "elsewhere")
        and not (sentence.has("stance", "offer") or sentence.owner == "bidder")
    ):
        return "reference"
    if not nearby:
        return ""
    previous, following = sentence.previous, sentence.following
    if previous and sentence.has("pronoun", "back") and (cues := previous.cues("stance", *ASIDE, "required", "offer")):
        if cues[-1].name != "offer" and not (cues[-1].name == "required" and sentence.has("stance", "we")):
            return cues[-1].name
    if (
        following
        and following.has("pronoun", "back")
        and not following.figures
        and (cues := following.cues("stance", *ASIDE))
    ):
        if not _only_widens(following, cues[0]) and following.words[1:2] in (
            ["is"],
            ["was"],
            ["are"],
            ["figure"],
            ["service"],
            ["option"],
        ):
            return cues[0].name
    return ""


def is_assent(sentence: Sentence) -> bool:
    """ "Complied", "Bidder's response: Noted" and the like, with no figure."""
    words = sentence.words[sentence.words.index(":") + 1 :] if ":" in sentence.words else sentence.words
    start = len(sentence.words) - len(words)
    cues = [cue for cue in sentence.cues("assent") if cue.start >= start]
    return bool(cues) and len(words) <= _SHORT_ANSWER and cues[0].start - start <= 2 and not sentence.figures


def is_assented_to(sentence: Sentence) -> bool:
    """Whether the sentence is a requirement, going by the answer that ends or follows it."""
    last = [cue for cue in sentence.cues("assent") if cue.end >= len(sentence.words) - 1 and cue.start > 2]
    if last and sentence.words[last[0].start - 1] in ("-", ":", "|", "(", ";"):
        return True
    following = sentence.following
    if not following or len(following.text) > 400:
        return False
    return following.has("answer") or (is_assent(following) and ":" not in following.words)
