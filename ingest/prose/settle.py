"""What only the whole document shows: corrections, terms that add up, the last delivery, counts that multiply."""

from collections.abc import Iterator
from itertools import groupby

from domain.facts import SURE, fact_keys
from ingest.prose.claims import DOUBTFUL, Found

CORRECTED = 0.98
# A proposal speaks of many groups of hardware, so two of these that differ are seldom a contradiction.
_ONE_VALUE = (
    "compute.gpu",
    "compute.node_count",
    "compute.node_rack",
    "compute.psu",
    "compute.host",
    "compute.local",
    "compute.node_typical",
    "compute.node_weight",
    "fabric.",
    "facility.",
    "software.",
    "support.response",
    "storage.port",
    "commercial.currency",
)
_REFUSALS = {
    "acceptance.nccl_declined": "acceptance.nccl_busbw_gb_s",
    "acceptance.burn_in_excluded": "acceptance.burn_in_hours",
}


def settled(found: list[Found]) -> list[Found]:
    by_key: dict[str, list[Found]] = {}
    for each in found:
        by_key.setdefault(each.key, []).append(each)
    by_key = {key: _settle(key, claims) for key, claims in by_key.items()}
    best = {key: top for key, claims in by_key.items() if (top := max(claims, key=_confidence)).confidence >= SURE}
    derived = [each for each in _derived(best) if each.key not in best]
    withdrawn = {refusal for refusal, promise in _REFUSALS.items() if promise in best}
    return [
        each for key, claims in by_key.items() if key in fact_keys() and key not in withdrawn for each in claims
    ] + derived


def _confidence(found: Found) -> float:
    return found.confidence


def _number(found: Found) -> float:
    return float(str(found.value))


def _settle(key: str, claims: list[Found]) -> list[Found]:
    if key == "support.warranty_years":
        claims = [
            each
            for _, group in groupby(claims, key=lambda each: id(each.sentence))
            for each in _with_extension(list(group))
        ]
    sure = [each for each in claims if each.confidence >= SURE]
    if len({str(each.value) for each in sure}) < 2 or key == "support.spares_countries":
        return claims
    corrections = [
        each
        for each in sure
        if each.sentence.has("correction")
        or (
            each.sentence.previous
            and each.sentence.previous.has("correction")
            and each.sentence.has("stance", "we", "offer")
        )
    ]
    if corrections:
        return _only(corrections[-1]._replace(confidence=CORRECTED), claims, "A later passage corrects this.")
    if key in ("commercial.delivery_weeks", "support.replacement_hours"):
        return _only(max(sure, key=_number), claims, "The bid also gives a longer time.")
    if key == "support.warranty_years" and any(each.sentence.form != "line" for each in sure):
        return [
            each if each.sentence.form != "line" else _doubted(each, "This is the term of one item.") for each in claims
        ]
    if key.startswith(_ONE_VALUE) or key == "commercial.total":
        votes: dict[str, float] = {}
        for each in sure:
            votes[str(each.value)] = votes.get(str(each.value), 0) + each.confidence
        return _only(
            max(sure, key=lambda each: votes[str(each.value)]), claims, "The bid more often gives another figure."
        )
    return claims


def _only(kept: Found, claims: list[Found], reason: str) -> list[Found]:
    return [kept, *(_doubted(each, reason) for each in claims if each.value != kept.value)]


def _doubted(found: Found, reason: str) -> Found:
    return found._replace(confidence=min(found.confidence, DOUBTFUL), note=reason)


def _with_extension(terms: list[Found]) -> list[Found]:
    """One sentence's base term and included extension, as their sum."""
    sure = [each for each in terms if each.confidence >= SURE]
    sentence = terms[0].sentence
    if len(sure) < 2 or not (sentence.has("extension") or "+" in sentence.words):
        return terms
    values = [_number(each) for each in sure]
    longest = max(sure, key=_number)
    added = sure[1].figure and sentence.words[sure[1].figure.start - 1] != "to"
    if (
        len(sure) == 2
        and added
        and values[0] != values[1] + values[0]
        and not sentence.has("scope", "all") | False
        or len(sure) == 2
        and added
        and ("+" in sentence.words or "plus" in sentence.words)
    ):
        return [
            longest._replace(
                value=sum(values), note=f"{values[0]:g} years and an extension of {values[1]:g}.", derived=True
            )
        ]
    return [longest]


def _derived(best: dict[str, Found]) -> Iterator[Found]:
    def worked(key: str, value: float, working: str, *inputs: str) -> Found:
        confidence = min(best[each].confidence for each in inputs)
        return best[inputs[0]]._replace(key=key, value=value, note=working, confidence=confidence, derived=True)

    number = {
        key: _number(each)
        for key, each in best.items()
        if isinstance(each.value, int | float) and not isinstance(each.value, bool)
    }
    gpus, nodes, each = (number.get(f"compute.{name}") for name in ("gpu_count", "node_count", "gpus_per_node"))
    if nodes and each:
        yield worked(
            "compute.gpu_count",
            nodes * each,
            f"{nodes:g} servers × {each:g} GPUs.",
            "compute.node_count",
            "compute.gpus_per_node",
        )
    if gpus and nodes and gpus / nodes in (2, 4, 8):
        yield worked(
            "compute.gpus_per_node",
            gpus / nodes,
            f"{gpus:g} GPUs in {nodes:g} servers.",
            "compute.gpu_count",
            "compute.node_count",
        )
        each = each or gpus / nodes
    if gpus and each and gpus % each == 0 and "compute.gpus_per_node" in best:
        yield worked(
            "compute.node_count",
            gpus / each,
            f"{gpus:g} GPUs, {each:g} to a server.",
            "compute.gpu_count",
            "compute.gpus_per_node",
        )
    if each and (ports := number.get("ports_per_gpu")):
        yield worked("fabric.ports_per_node", ports * each, f"{ports:g} per GPU × {each:g} GPUs.", "ports_per_gpu")
    tiers = [key for key in ("fabric.leaf_count", "fabric.spine_count", "fabric.core_count") if key in number]
    if tiers[:2] == ["fabric.leaf_count", "fabric.spine_count"]:
        yield worked(
            "fabric.switch_count", sum(number[key] for key in tiers), "The switches of each tier, added up.", *tiers
        )
    if not tiers and number.get("fabric.switch_count") == 1:
        yield worked("fabric.leaf_count", 1, "A lone switch is one leaf.", "fabric.switch_count")
