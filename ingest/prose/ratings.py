"""Cue rules for power, capacity and throughput."""

import re
from dataclasses import replace

from ingest.prose.figures import Figure
from ingest.prose.sentence import EARLIER, HEADING, LEAD, PREVIOUS, Reading, Sentence
from ingest.prose.targets import value_for
from ingest.prose.terms import is_hedged

_POWER_FACTOR = re.compile(r"(?i)(?:power factor|\bpf\b|cos ?(?:φ|phi))\D{0,6}0[.,](\d\d?)")


def _reading(key: str, figure: Figure, sure: bool = True, note: str = "") -> Reading | None:
    value = value_for(key, figure)
    return None if value is None else Reading(key, value, sure, note)


def multiplied(sentence: Sentence, figure: Figure) -> int | None:
    """The 6 of "6 x 3000 W" or "six 3 kW supplies"."""
    for count in sentence.of_kind("count"):
        between = sentence.between(count, figure)
        if count.end <= figure.start and set(between) <= {"x", "nos", "hot", "plug", "swap", "redundant", "of"}:
            return int(count.value)
    return None


def power(sentence: Sentence, figure: Figure) -> Reading | None:
    supplies = [
        cue
        for cue in sentence.cues("power", "supply")
        if sentence.same_phrase(cue, figure) and not sentence.rivals_between(cue, figure)
    ]
    if multiplied(sentence, figure) or any(len(sentence.between(cue, figure)) <= 3 for cue in supplies):
        is_psu = supplies or (sentence.lead and sentence.lead.has("power", "supply"))
        return (
            _reading("compute.psu_kw", figure)
            if is_psu and multiplied(sentence, figure) and _device(sentence, figure) == "server"
            else None
        )
    level = sentence.pick(figure, "power", reach=PREVIOUS)
    device = _device(sentence, figure)
    note = {"kva": "Read from kVA, taking the power factor as 1.", "btu": "Read from the heat output in BTU/h."}.get(
        figure.unit, ""
    )
    if figure.low and level.name == "idle":
        level = level._replace(name="max")
    if figure.unit in ("kva", "va") and (factor := _POWER_FACTOR.search(sentence.text)):
        figure = replace(figure, value=figure.value * float(f"0.{factor[1]}"))
        note = f"Read from kVA at a power factor of 0.{factor[1]}."
    if device == "servers" and level.name == "max":
        return _shared(sentence, figure)
    if device in ("rack", "whole"):
        key = "facility.rack_max_kw" if device == "rack" else "facility.total_max_kw"
        return (
            _reading(key, figure, level.distance <= 3 and sentence.form == "prose" and sentence.has("draw"))
            if level.name == "max"
            else None
        )
    if device not in ("server", ""):
        return None
    if level.name == "typical":
        return _reading("compute.node_typical_kw", figure, bool(device))
    if level.name == "max":
        return _reading("compute.node_max_kw", figure, bool(device) or level.distance <= LEAD, note)
    if not level.name and device:
        return _reading("compute.node_max_kw", figure, False, "The bid does not say that this is the maximum.")
    return None


def _device(sentence: Sentence, figure: Figure) -> str:
    """What draws the power. "servers" is several together."""
    cues = [cue for cue in sentence.cues("device") if not (cue.name == "gpu" and figure.value > 1.5)]
    per = [
        cue
        for cue in cues
        if 0 <= cue.start - figure.end <= 2
        and sentence.words[cue.start - 1] in ("per", "a", "each", "every", "/", "pro", "par")
    ]
    subjects = [
        cue
        for cue in cues
        if cue.start < figure.start
        and not (
            cue.name == "rack"
            and sentence.words[cue.start - 1] in ("the", "in")
            and any(each.name == "server" for each in cues)
        )
    ]
    names = ["server", "rack", "whole", "other", *(["gpu"] if figure.value <= 1.5 else [])]
    pick = sentence.closest(figure, per or subjects or cues, "device", names, EARLIER + 1)
    scope = sentence.nearest(figure, sentence.cues("scope"))
    plural = any(
        sentence.words[cue.end - 1].endswith("s") and sentence.words[cue.end - 1] != "chassis"
        for cue in cues
        if cue.name == "server"
    )
    return "servers" if pick.name == "server" and plural and scope.name == "all" and not per else pick.name


def _shared(sentence: Sentence, figure: Figure) -> Reading | None:
    """One server's part of what identical servers draw together."""
    counts = [
        each
        for each in sentence.of_kind("count")
        for cue in sentence.cues("thing", "server")
        if 0 <= cue.start - each.end <= 1
    ]
    if (
        len(counts) != 1
        or len(sentence.of_kind("power")) > 1
        or counts[0].value < 1
        or sentence.has("device", "other", "rack")
    ):
        return None
    note = f"{figure.value:g} kW shared among {counts[0].value:g} servers."
    return _reading("compute.node_max_kw", replace(figure, value=figure.value / counts[0].value), note=note)


def capacity(sentence: Sentence, figure: Figure) -> Reading | None:
    if figure.unit in ("gb", "gib") and (memory := _gpu_memory(sentence, figure)):
        return memory
    if multiplied(sentence, figure):
        return None
    pick = sentence.pick(figure, "capacity", reach=PREVIOUS)
    if pick.name in ("memory", "local"):
        key = "compute.host_memory_gb" if pick.name == "memory" else "compute.local_nvme_tb"
        own = (
            sentence.closest(figure, sentence.cues("device", "server", "other"), "device", ("server",), PREVIOUS).name
            == "server"
        )
        return (
            _reading(
                key,
                figure,
                pick.distance <= 2
                and not sentence.has("scope", "all")
                and not sentence.has("capacity", "gpu_memory")
                or pick.distance <= 0,
            )
            if own
            else None
        )
    if pick.name not in ("usable", "raw", "effective"):
        return None
    per_unit = sentence.words[figure.end : figure.end + 4]
    if {"per", "each", "apiece"} & set(
        per_unit[: next((i for i, w in enumerate(per_unit) if w in (",", "(", ";")), 4)]
    ):
        return None
    return _reading(f"storage.{pick.name}_tb", figure, pick.distance <= HEADING)


def _gpu_memory(sentence: Sentence, figure: Figure) -> Reading | None:
    after = sentence.words[figure.end : figure.end + 3]
    if any(
        word.startswith(("ddr", "ram", "rdimm", "dimm", "dram", "ssd", "nvme", "boot", "message")) for word in after[:2]
    ):
        return None
    near = [
        cue
        for cue in (*sentence.cues("capacity", "gpu_memory"), *sentence.cues("thing", "gpu"), *sentence.cues("model"))
        if len(sentence.between(cue, figure)) <= 6
    ]
    led = sentence.lead and (sentence.lead.has("capacity", "gpu_memory") or sentence.lead.has("thing", "gpu"))
    total = sentence.nearest(figure, sentence.cues("scope"))
    per_server = after[:2] in (["per", "server"], ["per", "node"])
    if not (near or led) or per_server or (total.name == "all" and total.distance <= 2):
        return None
    return _reading("compute.gpu_memory_gb", figure)


def rate(sentence: Sentence, figure: Figure) -> Reading | None:
    pick = sentence.in_order(figure, "rate", "read", "write") or sentence.pick(figure, "rate")
    if pick.name == "nccl" or (not pick.name and sentence.following and sentence.following.has("rate", "nccl")):
        return _all_reduce(sentence, figure)
    if pick.name not in ("read", "write"):
        return None
    after = sentence.words[figure.end : figure.end + 5]
    if any(
        word in ("per", "each") and unit not in ("second", "the", "oem", "datasheet", "data")
        for word, unit in zip(after, [*after[1:], ""], strict=False)
    ) and not {",", "(", "as", ";"} & set(after[: after.index("per") if "per" in after else after.index("each")]):
        return None  # of one client or one appliance
    evidence = _evidence(sentence, figure)
    if evidence == "elsewhere":
        return None
    if evidence == "unproven":
        note = "The bid does not name the tool, or does not say that the test was of the offered configuration."
        return _reading(f"storage.{pick.name}_measured_gb_s", figure, False, note)
    return _reading(f"storage.{pick.name}_{evidence}_gb_s", figure, pick.distance <= HEADING)


def _evidence(sentence: Sentence, figure: Figure) -> str:
    """ "quoted", "measured" on the offered system with a named tool, measured "elsewhere", or "unproven"."""
    if _source_of(sentence, figure) not in ("tool", "measured"):
        return "quoted"
    around = [
        holder
        for holder in (sentence, sentence.column, sentence.lead, *sentence.earlier(4), sentence.heading)
        if holder
    ]
    around += sentence.later(8 if sentence.form == "cell" else 1)
    own = [cue for cue in sentence.cues("rig") if cue.name == "elsewhere" or sentence.same_clause(cue, figure)]
    rigs = [cue.name for holder in around for cue in holder.cues("rig")]
    if (sentence.nearest(figure, own).name or next(iter(rigs), "")) == "elsewhere":
        return "elsewhere"
    named = any(holder.has("evidence", "tool") for holder in around)
    return "measured" if named and "offered" in rigs else "unproven"


def _source_of(sentence: Sentence, figure: Figure) -> str:
    """The meaning of the `evidence` cue that governs a rate."""
    if sentence.column and (cues := sentence.column.cues("evidence")):
        return cues[0].name
    cues = sentence.cues("evidence")
    before = [cue for cue in cues if cue.start < figure.start and sentence.same_clause(cue, figure)]
    tagged = [
        cue
        for cue in cues
        if 0 <= cue.start - figure.end <= 4
        and not sentence.rivals_between(cue, figure)
        and not {",", ";", "and", "against"}.intersection(sentence.between(cue, figure))
    ]
    if not cues and sentence.lead and sentence.lead.owner == "buyer" and not sentence.previous:
        return ""  # the buyer asking for a test does not make the answer one
    if not cues and sentence.previous and sentence.previous.has("evidence", "tool"):
        return "untested" if sentence.previous.has("evidence", "untested") else "tool"
    pick = sentence.closest(figure, before + tagged or cues, "evidence", (), EARLIER + 1)
    return "extrapolated" if sentence.has("evidence", "untested", "extrapolated") and pick.distance > 3 else pick.name


def _all_reduce(sentence: Sentence, figure: Figure) -> Reading | None:
    span = sentence.pick(figure, "span", reach=PREVIOUS)
    promise = sentence.pick(figure, "promise", reach=PREVIOUS)
    if promise.name == "result" or is_hedged(sentence, figure, usual=False):
        return None
    key = "acceptance.nccl_single_node_gb_s" if span.name == "single" else "acceptance.nccl_busbw_gb_s"
    answers = sentence.owner == "bidder" and sentence.lead is not None and promise.distance > LEAD
    return _reading(key, figure, promise.name == "commit" or answers)
