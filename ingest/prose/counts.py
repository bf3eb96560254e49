"""Cue rules for what is counted in prose: GPUs, servers, ports, switches, racks and power supplies."""

from collections.abc import Iterator

from ingest.prose.figures import Figure
from ingest.prose.lexicon import Cue
from ingest.prose.sentence import HARD_BREAKS, HEADING, LEAD, PREVIOUS, Reading, Sentence

MOST_GPUS_IN_A_SERVER = 10
_ENDS_NAME = HARD_BREAKS | set(
    "in on at to for from with by per and or is are was were will shall can has have had that which of a an the each "
    "every into over across as go goes than : ) ? % + = / | mit und met en et avec de van pro par fur voor pour".split()
)
_PER = {"per", "each", "every", "a", "/", "pro", "je", "par", "elke", "chaque"}
_SPEEDS = (10, 25, 40, 50, 100, 200, 400, 800, 1600)


def head(sentence: Sentence, figure: Figure) -> Cue | None:
    """The thing that a number counts: the servers of "sixteen air-cooled 8U servers"."""
    words, at = sentence.words, figure.end
    if words[at : at + 1] in (["xgpu"], ["way"], ["xport"]):
        return Cue(at, at + 1, words[at])
    if words[at : at + 1] in (["nos"], ["no"], ["units"], ["sets"], ["x"]):
        at += 1 + (words[at + 1 : at + 2] == ["of"])
    things = {cue.start: cue for cue in sentence.cues("thing")}
    models = {cue.start: cue for cue in sentence.cues("model")}
    others = {each.start: each for each in sentence.figures if each is not figure}
    found = None
    while at < min(len(words), figure.end + 12):
        if at in things:
            cue = things[at]
            modifies = (
                cue.end in things
                and not words[cue.end - 1].endswith("s")
                and cue.name not in ("leaf", "spine", "downlink", "uplink")
            )
            if not modifies:
                return found if found and cue.name == "other" and words[cue.start] in ("nvme", "cores") else cue
            if cue.name == "other":
                return cue
            at = cue.end
        elif at in models:
            found, at = Cue(at, models[at].end, "gpu"), models[at].end
        elif at in others:
            if (
                others[at].kind == "count"
                and words[at + 1 : at + 2] not in (["xgpu"], ["way"], ["xport"], ["x"])
                or found
                and others[at].kind == "count"
            ):
                break
            if others[at].kind == "speed":
                found = found or Cue(at, others[at].end, "port")
            at = others[at].end
        elif words[at] in _ENDS_NAME or (
            words[at] in ",(" and (found or at == figure.end or words[at - 1].endswith("s"))
        ):
            break
        else:
            at += 1
    return found


def _label(sentence: Sentence, figure: Figure) -> tuple[Sentence, int] | None:
    """The label whose value starts with this number, and where the label ends."""
    if figure.start and sentence.words[figure.start - 1] in (":", "=", "|"):
        return sentence, figure.start - 1
    return (sentence.lead, len(sentence.lead.words)) if sentence.lead and figure.start == 0 else None


def _labelled(sentence: Sentence, figure: Figure) -> tuple[str, str]:
    """What a label such as "GPUs per node" counts, and per what."""
    if not (label := _label(sentence, figure)):
        return "", ""
    holder, end = label
    things = [cue for cue in holder.cues("thing") if cue.end <= end and end - cue.start <= 9]
    if (
        holder.words[:end] in (["per", "server"], ["per", "node"])
        and sentence.previous
        and sentence.previous.has("model")
    ):
        return "gpu", "server"
    if not things or holder.has("power") or holder.has("capacity") or holder.has("duration", "warranty", "delivery"):
        return "", ""
    if len(things) > 1 and things[0].end == things[1].start and things[0].name in ("gpu", "server"):
        things = things[1:]
    per = [cue.name for cue in things[1:] if _PER & set(holder.words[cue.start - 1 : cue.start])]
    return things[0].name, per[0] if per else ""


def _per(sentence: Sentence, figure: Figure, thing: Cue | None) -> str:
    """What the number is counted per: "server", "gpu", "leaf", "rack" and so on; "all" for a total; else nothing."""
    words = sentence.words
    end = thing.end if thing else figure.end
    totals = sentence.cues("scope", "all")
    if (
        any(0 <= figure.start - cue.end <= 2 and sentence.same_phrase(cue, figure) for cue in totals)
        or words[figure.start - 1] == "all"
    ):
        return "all"
    for cue in sentence.cues("thing"):
        if (
            end <= cue.start <= end + 7
            and words[cue.start - 1] in _PER
            and not any(end <= each.start < cue.start for each in sentence.of_kind("count"))
        ):
            if not (HARD_BREAKS | {"and"}) & set(words[end : cue.start]) and not (
                words[cue.start - 1] == "a" and words[cue.start - 2] not in ("to", words[end - 1])
            ):
                return cue.name
    if any(0 <= cue.start - end <= 1 for cue in totals) and words[figure.start - 1] != "each":
        return "all"
    if figure.value <= 16 and sentence.word(end) in ("each", "apiece") and sentence.has("thing", "server"):
        return "server"
    for cue in reversed([cue for cue in sentence.cues("thing") if cue.end <= figure.start]):
        if any(
            0 <= cue.start - each.end <= 4 and sentence.same_phrase(each, cue)
            for each in sentence.cues("scope", "each")
        ):
            return cue.name
        if words[cue.start - 1] == "a" and cue.name in ("leaf", "server"):
            return cue.name
    return ""


def count(sentence: Sentence, figure: Figure) -> Iterator[Reading]:
    if not figure.value.is_integer() or not 1 <= figure.value <= 200_000 or figure.low:
        return
    number = int(figure.value)
    thing = head(sentence, figure)
    name, per = _labelled(sentence, figure)
    is_value = figure.end == len(sentence.words) or sentence.word(figure.end) not in ("in", "to", "of")
    labelled = bool(name) and (thing.name == name if thing else is_value)
    name = name if labelled else ""
    if sentence.column and (scope := sentence.column.cues("device", "server", "whole")):
        per = "server" if scope[0].name == "server" else "all"
    elif sentence.column and not thing:
        return
    if thing and not labelled:
        name, per = thing.name, ""
    per = per or _per(sentence, figure, thing)
    if name in ("gpu", "xgpu", "way"):
        yield from _gpus(sentence, figure, name, per, labelled)
    elif name == "server" and per in ("", "all"):
        yield from _servers(sentence, figure, thing, labelled)
    elif name in ("port", "downlink", "uplink", "trunk", "xport"):
        yield from _links(sentence, figure, thing, name, per)
    elif name in ("leaf", "spine", "core", "switch", "plane") and per in ("", "all", "port", "gpu", "server"):
        yield from _switches(sentence, figure, thing, name)
    elif (
        name == "psu"
        and 2 <= number <= 16
        and sentence.about("device", "server")
        and not sentence.has("device", "other")
    ):
        yield Reading("compute.psu_count", number, sentence.has("device", "server") or sentence.form == "cell")
    elif name == "control" and per in ("", "all") and number <= 20:
        yield Reading("software.control_nodes", number, not sentence.has("thing", "rack"))
    elif name == "cdu" and per in ("", "all"):
        yield Reading("facility.cdu_count", number, number > 1 or labelled)
    elif (
        name == "rack" and per in ("", "all") and "your" not in sentence.words and (labelled or sentence.has("occupy"))
    ):
        yield Reading("facility.racks", number, labelled or sentence.has("device", "whole"))


def _gpus(sentence: Sentence, figure: Figure, name: str, per: str, labelled: bool) -> Iterator[Reading]:
    number = int(figure.value)
    servers = sentence.has("thing", "server")
    if (
        sentence.word(figure.end + 1) == "class"
        or per not in ("", "all", "server")
        or sentence.has("standby", "spare")
        and not servers
        or sentence.has("share")
    ):
        return
    if name == "way" and not (servers and number in (4, 8) and "bridge" not in sentence.words):
        return
    if 2 <= number <= MOST_GPUS_IN_A_SERVER and (per != "all" or sentence.has("scope", "each")):
        each = sentence.has("scope", "each") or sentence.about("thing", "server")
        if per == "server" or servers or name == "xgpu" or each:
            yield Reading(
                "compute.gpus_per_node",
                number,
                number in (2, 4, 8, 10)
                and (per == "server" or servers or number == 8 or sentence.has("scope", "each")),
            )
    elif number >= 8 and (per != "server" or number > 16):
        offered = sentence.has("stance", "offer", "we") or sentence.owner == "bidder"
        yield Reading(
            "compute.gpu_count",
            number,
            bool(
                labelled
                or per == "all"
                or offered
                or servers
                or sentence.has("model")
                or sentence.has("device", "whole")
            ),
        )
    elif number == 16:
        yield Reading("compute.gpus_per_node", number)


def _servers(sentence: Sentence, figure: Figure, thing: Cue | None, labelled: bool) -> Iterator[Reading]:
    number = int(figure.value)
    named = sentence.words[figure.end : thing.end] if thing else []
    of_gpus = bool({"gpu", "xgpu", "ai", "accelerated", "accelerator", "compute", "hgx", "dgx"} & set(named))
    with_gpus = sentence.has("thing", "gpu") or sentence.has("model") or "xgpu" in sentence.words
    spares = _spares(sentence)
    if spares and spares[0] is figure:
        yield Reading("compute.spare_nodes", number, of_gpus or with_gpus or sentence.about("thing", "gpu"))
        return
    elsewhere = (
        sentence.pick(figure, "network", "other", reach=HEADING).name
        or sentence.has("capacity", "usable", "raw")
        or sentence.has("rate", "read", "write")
    )
    if number < 2 or (elsewhere and not of_gpus and not (with_gpus and figure is _first_count(sentence, "server"))):
        return
    if sentence.has("thing", "rack") and (sentence.has("share") or sentence.has("scope", "each")) and not with_gpus:
        return
    if (
        not spares
        and sentence.following
        and not _first_count(sentence.following, "server", above=number - 1)
        and sentence.following.has("standby", "of-which")
    ):
        sentence = sentence.following
        spares = _spares(sentence)
    if spares:
        extra = spares[1]
        among = sentence.has("standby", "of-which") or any(
            each.value == number - extra for each in sentence.of_kind("count")
        )
        if among and not any(each.value == number + extra for each in sentence.of_kind("count")) and number > extra:
            yield Reading("compute.spare_nodes", extra)
            yield Reading("compute.node_count", number - extra, note=f"{number} supplied, less {extra} spare.")
            return
        if any(each.value == number - extra for each in sentence.of_kind("count")):
            return
    near_gpus = any(
        holder and (holder.has("thing", "gpu") or holder.has("model"))
        for holder in (sentence.previous, sentence.following, sentence.lead)
    )
    offered = sentence.has("stance", "offer") or sentence.has("supply")
    yield Reading(
        "compute.node_count",
        number,
        bool(labelled or of_gpus or with_gpus or offered or (near_gpus and figure is _first_count(sentence, "server"))),
    )


def _first_count(sentence: Sentence, name: str, above: int = 0) -> Figure | None:
    for figure in sentence.of_kind("count"):
        if figure.value > above and (thing := head(sentence, figure)) and thing.name == name:
            return figure
    return None


def _spares(sentence: Sentence) -> tuple[Figure | None, int] | None:
    """The number of spare servers that the sentence gives, with its figure where it has one."""
    cues = [
        cue
        for cue in sentence.cues("standby", "spare")
        if sentence.words[cue.start] != "cold"
        and sentence.words[cue.end : cue.end + 1]
        not in (["parts"], ["part"], ["ports"], ["drives"], ["kit"], ["capacity"])
    ]
    if not cues:
        return None
    for figure in reversed([each for each in sentence.of_kind("count") if each.end <= cues[0].start]):
        thing = head(sentence, figure)
        if (
            len(sentence.between(figure, cues[0])) <= 10
            and figure.value <= 8
            and (thing is None or thing.name == "server")
        ):
            if (
                thing is None
                or figure is not _first_count(sentence, "server")
                or figure.value == 1
                or figure.end == cues[0].start
            ):
                return figure, int(figure.value)
        break
    return (None, 1) if sentence.words[cues[-1].end - 1] != "spares" else None


def network(sentence: Sentence, figure: Figure | Cue) -> str:
    """ "compute" or "other", by the nearest word for a network; nothing where there is none."""
    where = figure if isinstance(figure, Figure) else Figure("mention", 0, "", figure.start, figure.end)
    cues = sentence.cues("network")
    # InfiniBand is a hint; "for storage" is a statement.
    stated = [
        cue
        for cue in cues
        if cue.name == "other"
        and sentence.same_phrase(cue, where)
        and not sentence.rivals_between(cue, where)
        and len(sentence.between(cue, where)) <= 6
    ]
    if stated and not any(
        cue.name == "compute"
        and sentence.words[cue.start] in ("compute", "gpu", "back", "backend", "scale")
        and sentence.distance(cue, where) < sentence.distance(stated[0], where)
        for cue in cues
    ):
        return "other"
    if sentence.lead and sentence.lead.has("network", "other") and not sentence.lead.has("network", "compute"):
        return "other"
    return sentence.closest(where, cues, "network", (), PREVIOUS).name


def _links(sentence: Sentence, figure: Figure, thing: Cue | None, name: str, per: str) -> Iterator[Reading]:
    number = int(figure.value)
    which = network(sentence, figure)
    if which == "other":
        if per == "all" and name == "port" and sentence.has("device", "other") and "storage" in sentence.words:
            yield Reading("storage.port_count", number)
        return
    if (
        name == "port"
        and thing
        and (
            way := [cue.name for cue in sentence.cues("thing", "uplink", "downlink") if 0 <= cue.start - thing.end <= 1]
        )
    ):
        name = way[0]
    if name == "uplink" and per == "leaf" and number > 1:
        yield Reading("fabric.uplinks_per_leaf", number)
    elif name == "trunk" or (name == "uplink" and per == "all"):
        yield Reading("fabric.uplink_count", number)
    elif name in ("downlink", "port") and per == "leaf" and number > 1:
        yield Reading("fabric.downlinks_per_leaf", number, name == "downlink" or sentence.has("thing", "uplink"))
    elif name == "port" and per == "gpu" and number <= 2:
        yield Reading("ports_per_gpu", number, which == "compute")
    elif (
        name == "port"
        and number <= 16
        and (
            per == "server"
            or (not per and sentence.has("thing", "server") and not sentence.has("thing", "switch", "leaf", "spine"))
        )
    ):
        doubled = (
            thing
            and "xport" in sentence.words[figure.end : thing.end]
            and sentence.words[sentence.words.index("xport", figure.end) - 1] == "2"
        )
        sure = (
            which == "compute" or (not which and len(sentence.of_kind("speed")) == 1 and number >= 4)
        ) and not doubled
        yield Reading("fabric.ports_per_node", number * (2 if doubled else 1), sure)


def _switches(sentence: Sentence, figure: Figure, thing: Cue | None, name: str) -> Iterator[Reading]:
    which = network(sentence, figure)
    number = int(figure.value)
    if which == "other" or sentence.words[figure.start - 1] in ("any", "if", "of") and figure.start and number == 1:
        return
    if name == "plane":
        yield Reading("fabric.planes", number, number in (1, 2, 4, 8))
    elif name != "switch":
        yield Reading(
            f"fabric.{name}_count",
            number,
            number > 1
            or sentence.has("thing", "leaf")
            and sentence.has("thing", "spine")
            and not sentence.has("scope", "each"),
        )
    elif (
        which == "compute"
        and not (thing is None and sentence.has("thing", "leaf", "spine"))
        and not {"further", "more", "additional", "spare", "other"} & set(sentence.words[figure.start : figure.end + 2])
    ):
        tiers = [
            cue.name
            for cue in sentence.cues("thing", "leaf", "spine")
            if thing
            and 0 < cue.start - thing.end <= 2
            and sentence.words[thing.end] in ("as", "(", "for")
            and not sentence.words[cue.start - 1].isdigit()
        ]
        yield Reading(
            f"fabric.{tiers[0] if tiers else 'switch'}_count",
            number,
            sentence.pick(figure, "network").distance <= LEAD + 3,
        )


def speed(sentence: Sentence, figure: Figure) -> Reading | None:
    if figure.value not in _SPEEDS:
        return None
    which = network(sentence, figure)
    up = [
        cue
        for cue in sentence.cues("thing", "uplink")
        if sentence.same_phrase(cue, figure)
        and len(sentence.between(cue, figure)) <= 3
        and sentence.words[cue.end : cue.end + 1] != ["to"]
    ]
    if which == "other":
        is_storage = sentence.has("appliance") and sentence.has("thing", "port") and not sentence.has("thing", "gpu")
        return Reading("storage.port_gbit_s", figure.value) if is_storage else None
    if up:
        return Reading("fabric.uplink_gbit_s", figure.value, sentence.has("thing", "leaf", "spine"))
    if (
        sentence.words[figure.end : figure.end + 1] in (["ready"], ["capable"])
        or figure.value < 25
        and which != "compute"
    ):
        return None
    of_server = sentence.about("thing", "server", "gpu", back=0) and (
        sentence.has("thing", "port") or "x" in sentence.words
    )
    if which == "compute" or (of_server and figure.value >= 200):
        alone = len({each.value for each in sentence.of_kind("speed") if network(sentence, each) != "other"}) == 1
        counted = any(
            (thing := head(sentence, each)) and thing.name == "port" and 0 <= figure.start - each.end <= 4
            for each in sentence.of_kind("count")
        )
        return Reading("fabric.port_gbit_s", figure.value, alone or counted)
    return None


def physical(sentence: Sentence, figure: Figure) -> Reading | None:
    """A GPU server's height, weight, inlet temperature or liquid share."""
    cues = sentence.cues("device", "server", "other", "rack")
    after = [
        cue
        for cue in cues
        if 0 <= cue.start - figure.end <= 3
        and not {"of", "in", "per", "and", ",", "with", "each"} & set(sentence.between(cue, figure))
    ]
    before = [cue for cue in cues if cue.end <= figure.start and cue.name != "rack"]
    device = sentence.closest(
        figure,
        [cue for cue in after if cue.name != "rack"] or before or cues,
        "device",
        ("server", "other"),
        PREVIOUS + 8,
    ).name
    if (
        figure.kind == "height"
        and 2 <= figure.value <= 14
        and device in ("server", "")
        and not (sentence.has("network", "other") and figure.value <= 2)
    ):
        return Reading(
            "compute.node_rack_units",
            figure.value,
            figure.value >= 4
            or sentence.about("thing", "gpu")
            or sentence.about("model")
            or bool(device and "gpu" in sentence.words),
        )
    if figure.kind == "weight" and device == "server" and 15 <= figure.value <= 250:
        return Reading(
            "compute.node_weight_kg",
            round(figure.value, 1),
            not {"shipping", "packed", "crated", "gross"} & set(sentence.words),
        )
    if (
        figure.kind == "temperature"
        and sentence.about("inlet", "air", back=0)
        and not sentence.has("inlet", "water")
        and 20 <= figure.value <= 50
    ):
        return Reading(
            "compute.max_inlet_c", figure.value, bool(figure.low) or sentence.about("inlet", "limit", back=0)
        )
    if (
        figure.kind == "share"
        and sentence.has("inlet", "heat")
        and 0.5 <= figure.value <= 1
        and (sentence.has("inlet", "water") or sentence.has("cooling", "direct-liquid"))
    ):
        return Reading("compute.liquid_share", figure.low or figure.value)
    return None
