"""What only the whole document shows: corrections, terms that add up, the last delivery, counts that multiply."""

from collections.abc import Iterator
from itertools import groupby

from domain.facts import SURE, fact_keys
from ingest.prose.claims import DOUBTFUL, ONE_READER, Found

CORRECTED = 0.98
# Where these differ within a document, it is a contradiction for the resolver to report.
# Any other figure may be of another group of hardware, and the one given most often is taken.
_MAY_CONTRADICT = (
    "compute.node_max_kw",
    "compute.cooling",
    "storage.usable_tb",
    "support.warranty_years",
    "support.spares_countries",
)
_MAY_CONTRADICT += ("acceptance.burn_in_hours", "acceptance.nccl_busbw_gb_s", "commercial.validity_days")
_SLOWEST = ("commercial.delivery_weeks", "support.replacement_hours")
_REFUSALS = {
    "acceptance.nccl_declined": "acceptance.nccl_busbw_gb_s",
    "acceptance.burn_in_excluded": "acceptance.burn_in_hours",
}


def settled(found: list[Found]) -> list[Found]:
    by_key: dict[str, list[Found]] = {}
    for each in found:
        by_key.setdefault(each.key, []).append(each)
    by_key = {key: _settle(key, claims) for key, claims in by_key.items()}
    tops = {key: max(claims, key=lambda each: each.confidence) for key, claims in by_key.items()}
    best = {key: top for key, top in tops.items() if top.confidence >= SURE}
    for refusal, promise in _REFUSALS.items():
        if promise in best:  # it refused the buyer's figure, and gave its own
            by_key.pop(refusal, None)
    kept = [each for key, claims in by_key.items() if key in fact_keys() for each in claims]
    return kept + [each for each in _derived(best) if each.key not in best]


def _number(found: Found) -> float:
    return float(str(found.value))


def _sure(claims: list[Found]) -> list[Found]:
    return [each for each in claims if each.confidence >= SURE]


def _settle(key: str, claims: list[Found]) -> list[Found]:
    within = {"support.warranty_years": _with_extension, "compute.node_max_kw": _in_watts}.get(key, list)
    claims = [each for _, group in groupby(claims, key=lambda each: id(each.sentence)) for each in within(list(group))]
    sure = _sure(claims)
    if len({each.value for each in sure}) < 2 or key == "support.spares_countries":
        return claims
    if corrections := [each for each in sure if _corrects(each)]:
        return _only(corrections[-1]._replace(confidence=CORRECTED), claims, "A later passage corrects this.")
    if key not in _SLOWEST and ONE_READER < max(each.confidence for each in sure):
        claims = [
            _doubted(each, "The bid says otherwise more clearly.") if each.confidence == ONE_READER else each
            for each in claims
        ]
        sure = _sure(claims)
    if key in _SLOWEST:
        return _only(max(sure, key=_number), claims, "The bid also gives a longer time.")
    if key == "support.warranty_years":
        return _warranty(claims)
    if key in _MAY_CONTRADICT:
        return claims
    votes: dict[object, float] = {}
    for each in sure:
        votes[each.value] = votes.get(each.value, 0) + each.confidence
    return _only(max(sure, key=lambda each: votes[each.value]), claims, "The bid more often gives another figure.")


def _corrects(found: Found) -> bool:
    sentence, previous = found.sentence, found.sentence.previous
    return sentence.has("correction") or bool(
        previous and previous.has("correction") and sentence.has("stance", "we", "offer")
    )


def _warranty(claims: list[Found]) -> list[Found]:
    """A term with its included extension beats the base term, and words about the whole beat one BOM line."""
    sure = _sure(claims)
    longest = max(sure, key=_number)
    if longest.sentence.has("extension") or (
        longest.sentence.has("change") and longest.sentence.has("stance", "offer", "we")
    ):
        return _only(longest, claims, "An included extension lengthens this.")
    if any(each.sentence.form != "line" for each in sure):
        return [
            _doubted(each, "This is the term of one item.") if each.sentence.form == "line" else each for each in claims
        ]
    return claims


def _only(kept: Found, claims: list[Found], reason: str) -> list[Found]:
    return [kept, *(_doubted(each, reason) for each in claims if each.value != kept.value)]


def _doubted(found: Found, reason: str) -> Found:
    return found._replace(confidence=min(found.confidence, DOUBTFUL), note=reason)


def _in_watts(draws: list[Found]) -> list[Found]:
    """Real power, where one sentence also gives kVA or BTU/h."""
    return [each for each in _sure(draws) if each.figure and each.figure.unit.endswith("watt")] or draws


def _with_extension(terms: list[Found]) -> list[Found]:
    """One sentence's base term and included extension, as their sum."""
    sentence = terms[0].sentence
    if len(terms) < 2 or not _sure(terms) or not (sentence.has("extension") or "+" in sentence.words):
        return terms
    first, second = terms[:2]
    longest = max(terms, key=_number)._replace(confidence=max(each.confidence for each in terms))
    if len(terms) > 2 or not first.figure or not second.figure:
        return [longest]
    between = sentence.between(first.figure, second.figure)
    if (
        between[-1:] == ["to"]
        or {"total", "making", "giving", "so", "="}.intersection(between)
        or sentence.word(second.figure.end) in ("in", "total")
    ):
        return [longest]
    working = f"{_number(first):g} years and an extension of {_number(second):g}."
    return [longest._replace(value=_number(first) + _number(second), note=working, derived=True)]


def _derived(best: dict[str, Found]) -> Iterator[Found]:
    def worked(key: str, value: float, working: str, *inputs: str) -> Found:
        confidence = min(best[each].confidence for each in inputs)
        return best[inputs[0]]._replace(key=key, value=value, note=working, confidence=confidence, derived=True)

    number = {key: each.value for key, each in best.items() if isinstance(each.value, int | float)}
    total, servers, per_server = (f"compute.{name}" for name in ("gpu_count", "node_count", "gpus_per_node"))
    gpus, nodes, each = number.get(total), number.get(servers), number.get(per_server)
    if nodes and each:
        yield worked(total, nodes * each, f"{nodes:g} servers × {each:g} GPUs.", servers, per_server)
    elif gpus and each and gpus % each == 0:
        yield worked(servers, gpus / each, f"{gpus:g} GPUs, {each:g} to a server.", total, per_server)
    elif gpus and nodes and gpus / nodes in (2, 4, 8):
        each = gpus / nodes
        yield worked(per_server, each, f"{gpus:g} GPUs in {nodes:g} servers.", total, servers)
    if each and (ports := number.get("ports_per_gpu")):
        yield worked("fabric.ports_per_node", ports * each, f"{ports:g} per GPU × {each:g} GPUs.", "ports_per_gpu")
    tiers = [key for key in ("fabric.leaf_count", "fabric.spine_count", "fabric.core_count") if key in number]
    if tiers[:2] == ["fabric.leaf_count", "fabric.spine_count"]:
        yield worked(
            "fabric.switch_count", sum(number[key] for key in tiers), "The switches of each tier, added up.", *tiers
        )
    if not tiers and number.get("fabric.switch_count") == 1:
        yield worked("fabric.leaf_count", 1, "A lone switch is one leaf.", "fabric.switch_count")
