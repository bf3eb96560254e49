"""Cue rules for facts that words state without a figure: technology, cooling, flags, models and versions."""

import re
from collections.abc import Iterator

from ingest.prose.counts import network
from ingest.prose.figures import Figure
from ingest.prose.lexicon import Cue
from ingest.prose.sentence import Reading, Sentence
from ingest.prose.stance import mention, offered, stance

_COOLING = ("air", "rear-door", "direct-liquid", "immersion")
_NEEDS = {
    "require",
    "requires",
    "required",
    "need",
    "needs",
    "needed",
    "must",
    "mandatory",
    "only",
    "necessary",
    "essential",
    "compulsory",
    "depends",
    "erforderlich",
    "zwingend",
    "vereist",
    "obligatoire",
}
_VERSIONS = {
    "software.cuda": re.compile(r"\bCUDA(?: Toolkit)?(?: version)?:? v?(\d\d\.\d(?:\.\d)?)\b", re.IGNORECASE),
    "software.rocm": re.compile(r"\bROCm(?: version)?:? v?(\d\.\d\d?(?:\.\d)?)\b", re.IGNORECASE),
    "software.driver": re.compile(
        r"\b(?:driver|Treiber)(?: version| branch| release)?:? R?([4-7]\d\d(?:\.\d{1,3}){0,2})\b", re.IGNORECASE
    ),
}
_REDUNDANCY = re.compile(r"\b(\d) ?\+ ?(\d)\b")


def features(sentence: Sentence) -> Iterator[Reading]:
    if sentence.owner == "buyer":
        return
    for reader in (
        _gpu,
        _technology,
        _cooling,
        _topology,
        _separation,
        _refusals,
        _local_spares,
        _versions,
        _redundancy,
    ):
        yield from reader(sentence)


def _gpu(sentence: Sentence) -> Iterator[Reading]:
    cues = [
        cue
        for cue in offered(sentence, "model")
        if sentence.words[cue.end : cue.end + 1] not in (["class"], ["or"])
        and sentence.words[cue.start - 1] not in ("than", "over")
    ]
    counted = [cue for cue in cues if any(0 <= cue.start - each.end <= 5 for each in sentence.of_kind("count"))]
    for cue in (counted or cues)[:1]:
        plain = len({each.name for each in counted or cues}) == 1
        sure = plain and bool(
            counted
            or sentence.lead
            or sentence.figures
            or sentence.has("stance", "offer", "we")
            or sentence.has("thing", "gpu", "server")
        )
        after = sentence.words[cue.end : cue.end + 1]
        variant = (
            {"nvl": " NVL", "pcie": " PCIe"}.get(after[0], "") if after and cue.name in ("H100", "H200", "A100") else ""
        )
        yield Reading("compute.gpu_model", cue.name + variant, sure)
        near = set(sentence.words[max(cue.start - 1, 0) : cue.end + 3])
        if "nvl72" in near:
            yield Reading("compute.gpu_form", "rack", sure)
        elif any(word.startswith(("sxm", "oam", "hgx")) for word in near):
            yield Reading("compute.gpu_form", "baseboard", sure)
        elif variant:
            yield Reading("compute.gpu_form", "pcie", sure)


def _technology(sentence: Sentence) -> Iterator[Reading]:
    if any(stance(sentence, mention(cue)) != "required" for cue in sentence.cues("technology", "none-at-all")):
        yield Reading(
            "fabric.technology",
            "none",
            not sentence.has("technology", "infiniband", "roce", "ethernet") or sentence.has("network", "other"),
        )
        return
    cues = [
        cue
        for cue in offered(sentence, "technology")
        if network(sentence, cue) != "other" and not _is_dismissed(sentence, cue)
    ]
    names = {cue.name for cue in cues}
    rdma = names - {"ethernet"}
    if len(rdma) == 1:
        yield Reading(
            "fabric.technology", rdma.pop(), not sentence.has("network", "other") or sentence.has("network", "compute")
        )
    elif names == {"ethernet"} and network(sentence, cues[0]) == "compute":
        neighbours = [holder for holder in (sentence, sentence.following) if holder]
        plain = any(holder.has("plain") for holder in neighbours)
        if plain or "rdma" not in sentence.words:
            yield Reading(
                "fabric.technology", "ethernet", plain, "" if plain else "The bid does not say whether it has RDMA."
            )
        else:
            yield Reading("fabric.technology", "roce")


def _is_dismissed(sentence: Sentence, cue: Cue) -> bool:
    """ "Cheaper than InfiniBand", "InfiniBand we have examined"."""
    return bool({"than", "unlike", "like", "against"} & set(sentence.words[max(cue.start - 2, 0) : cue.start])) or bool(
        {"examined", "considered", "evaluated", "rejected", "class", "like", "unnecessary", "overkill"}
        & set(sentence.words[cue.end : cue.end + 4])
    )


def _cooling(sentence: Sentence) -> Iterator[Reading]:
    cues = [
        cue
        for cue in offered(sentence, "cooling")
        if not _is_dismissed(sentence, cue)
        and sentence.words[cue.end : cue.end + 1]
        not in (["hall"], ["room"], ["chillers"], ["chiller"], ["switches"], ["ready"])
    ]
    kinds = {cue.name for cue in cues}
    if (
        "rear-door" in kinds
        and ({"existing", "already", "compatible", "your"} & set(sentence.words) or "air" in kinds)
        and not _NEEDS & set(sentence.words)
    ):
        kinds.remove("rear-door")
    if (
        not kinds
        and sentence.lead
        and sentence.lead.words[:1] == ["cooling"]
        and stance(sentence, Figure("mention", 0, "", 0, 1)) in ("", "offer")
    ):
        kinds = {
            {"air": "air", "liquid": "direct-liquid"}[word] for word in sentence.words[:1] if word in ("air", "liquid")
        }
    if kinds:
        other = (
            sentence.has("device", "other")
            and not sentence.about("device", "server", "gpu", back=0)
            and kinds == {"air"}
        )
        yield Reading("compute.cooling", max(kinds, key=_COOLING.index), not other and sentence.form != "heading")


def _topology(sentence: Sentence) -> Iterator[Reading]:
    if not sentence.about("topology", back=0):
        return
    names = {cue.name for cue in offered(sentence, "topology")}
    words = sentence.words
    ratios = [
        at
        for at in range(len(words) - 2)
        if words[at + 1 : at + 3] == [":", "1"] and re.fullmatch(r"\d(?:\.\d+)?", words[at])
    ]
    if ratios and sentence.about("topology", "ratio", "non-blocking", back=0):
        where = Cue(ratios[0], ratios[0] + 3, "")
        if (
            stance(sentence, mention(where)) in ("", "offer")
            and network(sentence, where) != "other"
            and float(words[ratios[0]]) >= 1
        ):
            yield Reading("fabric.claimed_oversubscription", float(words[ratios[0]]))
    elif any(network(sentence, cue) != "other" for cue in offered(sentence, "topology", "non-blocking")):
        yield Reading("fabric.claimed_oversubscription", 1)
    for name, key in (
        ("rail", "fabric.rail_optimised"),
        ("management", "fabric.management_network"),
        ("parallel", "storage.parallel_file_system"),
    ):
        if name in names:
            yield Reading(key, True)
    if {"pfc", "ecn"} <= names:
        yield Reading("fabric.pfc_ecn", True)


def _separation(sentence: Sentence) -> Iterator[Reading]:
    if (
        not sentence.has("separation", "shared", "own")
        or not sentence.about("separation", "storage")
        or not sentence.has("separation", "network")
    ):
        return
    storage = sentence.cues("separation", "storage")
    own = [
        cue
        for cue in sentence.cues("separation", "own")
        if not storage or any(sentence.same_clause(cue, each) for each in storage)
    ]
    stances = {stance(sentence, mention(cue)) for cue in own}
    shared = [
        cue
        for cue in offered(sentence, "separation", "shared")
        if sentence.about("network", "compute", back=0)
        or not sentence.has("network", "other")
        or {"gpu", "same", "converged"} & set(sentence.words)
    ]
    management = {"management", "front", "frontend", "user", "band", "login", "logins"} & set(sentence.words)
    if (
        shared
        and not (management and not {"gpu", "compute"} & set(sentence.words))
        and not (stances & {"", "offer"} and "physically" in sentence.words)
    ):
        vlan_only = all(sentence.words[cue.start].startswith("vlan") for cue in shared)
        yield Reading("fabric.separate_storage_network", False, not vlan_only or sentence.has("network", "compute"))
    elif storage and "denied" in stances:
        yield Reading("fabric.separate_storage_network", False)
    elif stances & {"", "offer"} and (storage or sentence.lead):
        yield Reading(
            "fabric.separate_storage_network",
            True,
            any(
                len(sentence.between(cue, each)) <= 6 for cue in own for each in sentence.cues("separation", "network")
            ),
        )


def _refusals(sentence: Sentence) -> Iterator[Reading]:
    refusals = sentence.cues("refusal")
    if not refusals and not (sentence.lead and sentence.words[:1] == ["no"] and len(sentence.words) == 1):
        return
    burn_in = [cue for cue in sentence.cues("duration", "burn_in") if cue.pull <= 0]
    named = any(sentence.same_clause(cue, refusal) for cue in burn_in for refusal in refusals)
    if (
        (named or (sentence.lead and sentence.lead.has("duration", "burn_in")))
        and not sentence.of_kind("duration")
        and not {"longer", "extended", "additional", "further"} & set(sentence.words)
    ):
        yield Reading("acceptance.burn_in_excluded", True)
    if sentence.about("rate", "nccl") and not sentence.has("span", "single"):
        yield Reading("acceptance.nccl_declined", True, not sentence.has("duration", "burn_in", "delivery", "warranty"))


def _local_spares(sentence: Sentence) -> Iterator[Reading]:
    if not sentence.has("spares") or not {"spare", "spares", "stock", "stocked", "buffer", "depot"} & set(
        sentence.words
    ):
        return
    for cue in sentence.cues("local"):
        if any(sentence.same_phrase(cue, each) for each in sentence.cues("spares")) and (
            sentence.has("place", "spares") and not sentence.has("duration", "replacement", "response")
        ):
            whose = stance(sentence, mention(cue))
            if whose in ("", "offer", "denied"):
                yield Reading("support.spares_held_locally", whose != "denied")
                return


def _versions(sentence: Sentence) -> Iterator[Reading]:
    for key, pattern in _VERSIONS.items():
        if found := pattern.search(
            f"{sentence.lead.text} {sentence.text}"
            if sentence.form == "cell" and sentence.lead and sentence.lead.owner != "buyer"
            else sentence.text
        ):
            end = len(sentence.words)
            if stance(sentence, Figure("mention", 0, "", end, end)) in ("", "offer"):
                yield Reading(key, found[1])


def _redundancy(sentence: Sentence) -> Iterator[Reading]:
    found = _REDUNDANCY.search(sentence.text) if "+" in sentence.text else None
    if (
        found
        and sentence.about("thing", "psu", back=0)
        and int(found[1]) >= 2
        and not sentence.has("device", "other")
        and "raid" not in sentence.words
    ):
        yield Reading("compute.psu_needed", int(found[1]))
        yield Reading("compute.psu_count", int(found[1]) + int(found[2]))
