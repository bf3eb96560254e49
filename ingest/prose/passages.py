"""Passages on topics that have no figure, and the acceptance tests that a bid promises."""

from collections.abc import Iterator, Sequence
from typing import get_args

from domain.facts import Claim
from domain.source import Source
from domain.statements import Passage, PromisedTest, TestKind, Topic
from ingest.prose.sentence import Sentence
from ingest.prose.stance import is_assent, is_assented_to, mention, offered, stance

# What a requirement is about, by a cue in it.
_SUBJECTS = (
    ("rate", "nccl", "acceptance.nccl_busbw_gb_s"),
    ("duration", "burn_in", "acceptance.burn_in_hours"),
    ("duration", "warranty", "support.warranty_years"),
    ("duration", "replacement", "support.replacement_hours"),
    ("spares", "spares", "support.spares_countries"),
    ("duration", "delivery", "commercial.delivery_weeks"),
    ("duration", "validity", "commercial.validity_days"),
    ("capacity", "usable", "storage.usable_tb"),
    ("rate", "read", "storage.read_measured_gb_s"),
    ("rate", "write", "storage.write_measured_gb_s"),
    ("topology", "non-blocking", "fabric.claimed_oversubscription"),
    ("separation", "own", "fabric.separate_storage_network"),
    ("cooling", "", "compute.cooling"),
    ("thing", "gpu", "compute.gpu_count"),
)


def passages(sentence: Sentence, source: Source) -> Iterator[Passage]:
    yield from _bare_compliance(sentence, source)
    if sentence.owner == "buyer":
        return
    for topic in get_args(Topic):
        cues = sentence.cues("topic", topic)
        spoken = any(
            stance(sentence, mention(cue)) in ("", "offer", *(["option", "denied"] if topic == "exclusion" else []))
            for cue in cues
        )
        labelled = (
            topic in ("payment", "exclusion")
            and sentence.lead is not None
            and sentence.lead.owner != "buyer"
            and sentence.lead.has("topic", topic)
        )
        if (spoken and sentence.form != "heading") or labelled:
            yield Passage(topic=topic, source=source)
    yield from _benchmark(sentence, source)


def _bare_compliance(sentence: Sentence, source: Source) -> Iterator[Passage]:
    if sentence.lead and sentence.lead.owner == "buyer" and is_assent(sentence):
        requirement = sentence.lead
    elif (
        sentence.owner != "bidder"
        and is_assented_to(sentence)
        and not (sentence.following and sentence.following.figures)
    ):
        requirement = sentence
    else:
        return
    for family, name, key in _SUBJECTS:
        if any(cue.pull <= 0 for cue in requirement.cues(family, *filter(None, [name]))):
            yield Passage(topic="bare-compliance", source=source, key=key)


def _benchmark(sentence: Sentence, source: Source) -> Iterator[Passage]:
    """Whether a test that was run was of the offered configuration."""
    tested = sentence.has("evidence", "tool", "measured", "extrapolated") or sentence.has("run")
    if not tested or sentence.form == "heading" or sentence.has("evidence", "untested"):
        return
    near = [
        holder
        for holder in (sentence, sentence.lead, *sentence.earlier(2), sentence.following, sentence.heading)
        if holder
    ]
    key = next(filter(None, map(_tested, near)), "")
    if not key:
        return
    same = [
        cue for cue in sentence.cues("rig", "offered") if stance(sentence, mention(cue)) not in ("required", "denied")
    ]
    other_site = sentence.has("stance", "reference") and not same
    if (
        sentence.has("rig", "elsewhere")
        and not (same and {"rather", "not"} & set(sentence.words[: sentence.cues("rig", "elsewhere")[0].start][-4:]))
        or other_site
        or (sentence.has("rig", "offered") and not same and sentence.has("stance", "denied"))
    ):
        yield Passage(topic="test-elsewhere", source=source, key=key)
    elif same and not sentence.has("evidence", "quoted") or same and sentence.has("evidence", "tool", "measured"):
        yield Passage(topic="test-on-offer", source=source, key=key)


def _tested(sentence: Sentence) -> str:
    if sentence.has("evidence", "tool"):
        return "storage.read_measured_gb_s"
    if sentence.has("rate", "nccl"):
        return "acceptance.nccl_busbw_gb_s"
    storage = (
        sentence.has("rate", "read", "write") or sentence.has("separation", "storage") or sentence.has("appliance")
    )
    return "storage.read_measured_gb_s" if storage else ""


def promised_tests(sentence: Sentence, source: Source, claims: Sequence[Claim]) -> Iterator[PromisedTest]:
    """`claims` are the sure ones read from this sentence."""
    values = {claim.key: claim.value for claim in claims}
    kinds: list[TestKind] = []
    if "acceptance.burn_in_hours" in values:
        kinds.append("burn-in")
    if "acceptance.nccl_busbw_gb_s" in values:
        kinds.append("nccl")
    promised = sentence.about("acceptance", "acceptance") or sentence.has("acceptance", "will") or bool(kinds)
    if (
        promised
        and sentence.owner != "buyer"
        and sentence.form != "heading"
        and not sentence.has("refusal")
        and not is_assent(sentence)
    ):
        kinds += _kinds(sentence)
    for kind in dict.fromkeys(kinds):
        hours = values.get("acceptance.burn_in_hours") if kind == "burn-in" else None
        yield PromisedTest(
            kind=kind,
            scope=next(
                (" ".join(sentence.cased[cue.start : cue.end]) for cue in sentence.cues("acceptance", "scope")), ""
            ),
            duration_hours=hours if isinstance(hours, int | float) else None,
            pass_mark=sentence.text[:300]
            if sentence.has("pass_mark") or (kind == "nccl" and "acceptance.nccl_busbw_gb_s" in values)
            else "",
            remedy=next(
                (
                    each.text[:300]
                    for each in (sentence, sentence.following)
                    if each and each.has("acceptance", "remedy")
                ),
                "",
            ),
            source=source,
        )


def _kinds(sentence: Sentence) -> list[TestKind]:
    holders = [
        sentence,
        *([sentence.lead] if sentence.lead and sentence.lead.owner != "buyer" and not sentence.previous else []),
    ]
    at_acceptance = sentence.about("acceptance", "acceptance")
    kinds: list[TestKind] = []
    for holder in holders:
        named = {cue.name for cue in offered(holder, "test")}
        kinds += [
            kind
            for kind in get_args(TestKind)
            if kind in named
            and (at_acceptance or holder.has("run"))
            and not (kind == "dcgm" and holder.has("topic", "monitoring"))
        ]
        if any(cue.pull <= 0 for cue in offered(holder, "duration", "burn_in")):
            kinds.append("burn-in")
        past = holder.has("promise", "result")
        if offered(holder, "rate", "nccl") and not past and (at_acceptance or holder.has("run")):
            kinds.append("nccl")
        if (
            at_acceptance
            and not past
            and (
                offered(holder, "evidence", "tool") or (holder is sentence.lead and holder.has("separation", "storage"))
            )
        ):
            kinds.append("storage")
    return kinds
