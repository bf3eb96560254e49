"""Counts that follow from others in the same document."""

from collections.abc import Iterator, Mapping

from ingest.prose.claims import Found

GPUS, SERVERS, PER_SERVER = "compute.gpu_count", "compute.node_count", "compute.gpus_per_node"
DERIVED = 0.74  # above a passing mention, and below a plain statement
_TIERS = ("fabric.leaf_count", "fabric.spine_count", "fabric.core_count")


def number(found: Found) -> float:
    return float(str(found.value))


def derived(best: Mapping[str, Found]) -> Iterator[Found]:
    """`best` holds the surest claim of each key. One result may rest on another."""
    known = dict(best)
    for rule in (_racks, _compute, _ports, _switches):
        counts = {key: each.value for key, each in known.items() if isinstance(each.value, int | float)}
        for key, value, working, *inputs in rule(counts):
            confidence = min(DERIVED, *(known[each].confidence for each in inputs))
            found = known[inputs[0]]._replace(key=key, value=value, note=working, confidence=confidence, derived=True)
            known.setdefault(key, found)
            yield found


Counts = Mapping[str, float]
Worked = tuple[str, float, str, *tuple[str, ...]]  # the key, its value, the working and the keys that it rests on


def _racks(counts: Counts) -> Iterator[Worked]:
    if (racks := counts.get("gpu_racks")) and (trays := counts.get("servers_per_rack")):
        yield SERVERS, racks * trays, f"{racks:g} racks × {trays:g} trays.", "gpu_racks", "servers_per_rack"


def _compute(counts: Counts) -> Iterator[Worked]:
    gpus, servers, each = counts.get(GPUS), counts.get(SERVERS), counts.get(PER_SERVER)
    if servers and each:
        yield GPUS, servers * each, f"{servers:g} servers × {each:g} GPUs.", SERVERS, PER_SERVER
    elif gpus and each and gpus % each == 0:
        yield SERVERS, gpus / each, f"{gpus:g} GPUs, {each:g} to a server.", GPUS, PER_SERVER
    elif gpus and servers and gpus / servers in (2, 4, 8):
        yield PER_SERVER, gpus / servers, f"{gpus:g} GPUs in {servers:g} servers.", GPUS, SERVERS


def _ports(counts: Counts) -> Iterator[Worked]:
    if (gpus := counts.get(PER_SERVER)) and (ports := counts.get("ports_per_gpu")):
        yield "fabric.ports_per_node", ports * gpus, f"{ports:g} per GPU × {gpus:g} GPUs.", "ports_per_gpu"


def _switches(counts: Counts) -> Iterator[Worked]:
    tiers = tuple(key for key in _TIERS if key in counts)
    if tiers[:2] == _TIERS[:2]:
        yield "fabric.switch_count", sum(counts[key] for key in tiers), "The switches of each tier, added up.", *tiers
    elif not tiers and counts.get("fabric.switch_count") == 1:
        yield "fabric.leaf_count", 1, "A lone switch is one leaf.", "fabric.switch_count"
