"""Counts that follow from others in the same document."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from domain.facts import SURE
from ingest.prose.claims import Found
from ingest.prose.rules.capacity import MOST_TB_OF_A_GPU

GPUS, SERVERS, PER_SERVER = "compute.gpu_count", "compute.node_count", "compute.gpus_per_node"
DERIVED = 0.74  # above a passing mention, and below a plain statement
MODEL, SWITCHES = "compute.gpu_model", "fabric.switch_count"
_TIERS = ("fabric.leaf_count", "fabric.spine_count", "fabric.core_count")


def with_kinds_added(found: list[Found]) -> list[Found]:
    """Where a sentence gives several kinds of server, the counts cover all and the rest describe the largest kind."""
    for sentence, group in groupby(found, key=lambda each: each.sentence):
        sure = [each for each in group if each.confidence >= SURE and each.figure]
        servers, gpus = ([each for each in sure if each.key == key] for key in (SERVERS, PER_SERVER))
        models = [cue.name for cue in sentence.cues("model")]
        if not 1 < len(servers) == len(gpus) == len(set(models)) == len(models):
            continue
        sizes = [number(count) * number(each) for count, each in zip(servers, gpus, strict=True)]
        largest = sizes.index(max(sizes))
        added = servers[0]._replace(note="The kinds of server, added up.", derived=True)
        replaced = (SERVERS, PER_SERVER, MODEL)
        return [
            *(each for each in found if each.sentence is not sentence or each.key not in replaced),
            added._replace(value=sum(map(number, servers))),
            added._replace(key=GPUS, value=sum(sizes)),
            added._replace(key=MODEL, value=models[largest], note="The kind with the most GPUs."),
            gpus[largest],
        ]
    return found


def number(found: Found) -> float:
    return float(str(found.value))


def derived(best: Mapping[str, Found]) -> Iterator[Found]:
    """`best` holds the surest claim of each key. One result may rest on another."""
    known = dict(best)
    for rule in (_groups, _compute, _memory, _ports, _switches):
        counts = {key: each.value for key, each in known.items() if isinstance(each.value, int | float)}
        for key, value, working, *inputs in rule(counts):
            confidence = min(DERIVED, *(known[each].confidence for each in inputs))
            found = known[inputs[0]]._replace(key=key, value=value, note=working, confidence=confidence, derived=True)
            known.setdefault(key, found)
            yield found


Counts = Mapping[str, float]
Worked = tuple[str, float, str, *tuple[str, ...]]  # the key, its value, the working and the keys that it rests on


def _groups(counts: Counts) -> Iterator[Worked]:
    if (groups := counts.get("groups")) and (each := counts.get("servers_per_group")):
        yield SERVERS, groups * each, f"{groups:g} × {each:g} servers.", "groups", "servers_per_group"


def _compute(counts: Counts) -> Iterator[Worked]:
    gpus, servers, each = counts.get(GPUS), counts.get(SERVERS), counts.get(PER_SERVER)
    if servers and each:
        yield GPUS, servers * each, f"{servers:g} servers × {each:g} GPUs.", SERVERS, PER_SERVER
    elif gpus and each and gpus % each == 0:
        yield SERVERS, gpus / each, f"{gpus:g} GPUs, {each:g} to a server.", GPUS, PER_SERVER
    elif gpus and servers and gpus / servers in (2, 4, 8):
        yield PER_SERVER, gpus / servers, f"{gpus:g} GPUs in {servers:g} servers.", GPUS, SERVERS


def _memory(counts: Counts) -> Iterator[Worked]:
    if (gpus := counts.get(PER_SERVER)) and (pooled := counts.get("gpu_memory_per_server")):
        each = round(pooled / gpus)
        if each <= MOST_TB_OF_A_GPU * 1000:
            yield "compute.gpu_memory_gb", each, f"{pooled:g} GB ÷ {gpus:g} GPUs.", "gpu_memory_per_server"


def _ports(counts: Counts) -> Iterator[Worked]:
    if (gpus := counts.get(PER_SERVER)) and (ports := counts.get("ports_per_gpu")):
        yield "fabric.ports_per_node", ports * gpus, f"{ports:g} per GPU × {gpus:g} GPUs.", "ports_per_gpu"
    if (ports := counts.get("fabric.ports_per_node")) and (whole := counts.get("gbit_s_per_server")):
        yield "fabric.port_gbit_s", whole / ports, f"{whole:g} Gb/s ÷ {ports:g} ports.", "gbit_s_per_server"


def _switches(counts: Counts) -> Iterator[Worked]:
    tiers = tuple(key for key in _TIERS if key in counts)
    if tiers[:2] == _TIERS[:2]:
        yield SWITCHES, sum(counts[key] for key in tiers), "The switches of each tier, added up.", *tiers
    elif len(tiers) == 1 and "other_tier_is_the_rest" in counts and counts.get(SWITCHES, 0) > counts[tiers[0]]:
        other = _TIERS[0] if tiers[0] != _TIERS[0] else _TIERS[1]
        yield other, counts[SWITCHES] - counts[tiers[0]], "The rest of the switches.", SWITCHES, *tiers
    elif not tiers and counts.get(SWITCHES) == 1:
        yield "fabric.leaf_count", 1, "A lone switch is one leaf.", SWITCHES
