"""A BOM as things: what each row is, how many there are, and which server it goes in."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from domain.catalogue import Catalogue, Section
from domain.lines import Line, LineKind, Network, Tier
from domain.source import Source
from ingest.parts import figures, phrases, roles
from ingest.parts.roles import INTANGIBLE, KINDS, SERVERS
from ingest.parts.vocabulary import cue, plain, says

UNITS = SERVERS | {"switch", "cdu", "tray"}
COMPONENTS = frozenset({"gpu", "adapter", "cpu", "memory", "drive", "psu", "part", "other", "nothing"})
_SECTIONS: dict[str, Section] = {
    "gpu-server": "servers",
    "switch": "switches",
    "adapter": "adapters",
    "optic": "links",
    "cable": "links",
}
_ROLE_OF_KIND = {kind: role for role, kind in reversed(KINDS.items())}


@dataclass(eq=False, slots=True)
class Item:
    """A row, or a component in the prose under one."""

    line: Line
    text: str  # plain
    role: str
    count: float | None  # in all
    quote: str = ""  # the line of prose, where the item is not a row
    inline: bool = False  # a phrase of its row's description
    settled: bool = False  # its kind was decided earlier, by `classify` or by a person
    parent: "Item | None" = None  # as the BOM nests its rows
    owner: "Item | None" = None  # the unit that it is part of
    parts: list["Item"] = field(default_factory=list)
    bundle: bool = False  # a priced heading for things that are counted themselves
    spare: bool = False
    optional: bool = False
    network: Network | None = None
    tier: Tier | None = None
    match: str | None = None

    @property
    def kind(self) -> LineKind:
        if self.role == "drive" and self.owner and self.owner.role == "storage":
            return "storage"
        return KINDS.get(self.role, "other")

    @property
    def working(self) -> bool:
        """Whether it is installed as part of the base offer."""
        return not (self.spare or self.optional or self.bundle) and (self.count is None or self.count > 0)

    @property
    def installed(self) -> int | None:
        """Its count without any "of which 2 spare"; None for a lot."""
        if self.count is None or self.count != int(self.count):
            return None
        spares = (
            figures.spares_within(self.text)
            if self.role in ("gpu-server", "switch", "optic", "cable", "adapter", "gpu")
            else 0
        )
        return int(self.count) - (spares if spares < self.count else 0)

    @property
    def name(self) -> str:
        return self.quote or self.line.title or self.line.part or ""

    @property
    def words(self) -> str:
        """Its text with its part number."""
        return self.text if self.quote or not self.line.part else f"{self.text} ; {plain(self.line.part)}"

    @property
    def source(self) -> Source:
        source = self.line.source
        return source.model_copy(update={"text": self.name[:600]}) if self.quote or not source.text else source


def items_of(lines: Sequence[Line], catalogue: Catalogue, *, classified: bool) -> list[Item]:
    """The things of a BOM in printed order. With `classified`, what the lines say of themselves is believed."""
    rows = _rows(lines, catalogue, classified)
    _tell_hardware_from_its_support(rows, catalogue)
    _extend_counts(rows)
    items = [item for row in rows for item in (row, *_in_prose(row, catalogue), *_in_description(row, catalogue))]
    _assign_owners(items, catalogue)
    _place_gpus(items)
    _place_loose_adapters(items)
    for item in items:
        if item.role == "server" and not item.settled:
            item.role = _purpose_from_context(item, items)
        if not item.line.corrected or item.quote:
            item.match = _match(item, catalogue) or (item.match if item.settled else None)
    return items


def _rows(lines: Sequence[Line], catalogue: Catalogue, classified: bool) -> list[Item]:
    rows: list[Item] = []
    by_id: dict[str, Item] = {}
    for line in lines:
        text = plain(line.title)
        if rows and (ditto := cue("ditto").match(text)):
            text = _as_above(rows[-1].text, text[ditto.end() :])
        count = None if line.count is None else float(line.count)
        role = _row_role(line, text, catalogue)
        if role not in SERVERS and (remarks := _remarks(line)):
            text = f"{text}, {remarks}"
            role = _row_role(line, text, catalogue) if role == "other" else role
        item = Item(line, text, role, count, parent=by_id.get(line.parent or ""))
        item.optional = line.optional or (says("option", text) and not line.corrected)
        item.spare = _is_spare(item)
        if classified or line.corrected:
            item.settled, item.spare, item.network, item.tier, item.match = (
                True,
                line.spare,
                line.network,
                line.tier,
                line.match,
            )
            if KINDS.get(item.role, "other") != line.kind and (item.role, line.kind) != ("drive", "storage"):
                item.role = _ROLE_OF_KIND.get(line.kind, "other")
        if item.parent and not line.corrected:
            item.spare |= item.parent.spare
            item.optional |= item.parent.optional
        rows.append(item)
        by_id[line.id] = item
    return rows


def _remarks(line: Line) -> str:
    """The lines under a row, where they only go on describing it."""
    details = [plain(detail) for detail in line.details]
    listed = any(phrases.counted(detail).count and not figures.ports_at_speed(detail) for detail in details)
    return "" if listed or len(details) > 3 else ", ".join(details)


def _as_above(above: str, difference: str) -> str:
    for name in ("leaf", "spine", "spare"):
        above = cue(name).sub("", above)
    return f"{above}, {difference.strip(' -.,')}"


def _row_role(line: Line, text: str, catalogue: Catalogue) -> str:
    part = plain(line.part or "")
    if any(price is not None and price < 0 for price in (line.amount, line.unit_price)):
        return "discount"
    if len(part.split()) > 1 and cue("addition").fullmatch(part.split()[-1]):
        return "nothing"
    return roles.role_of(text or part, part, catalogue)


def _is_spare(item: Item) -> bool:
    if item.role in INTANGIBLE:
        return False
    section = plain(item.line.section)
    if says("spare", section) and not re.search(r"\b(and|und|en|et|incl\w*|with)\b|[&,+]", section):
        return True
    mention = cue("spare").search(item.text)
    if mention is None or says("distributed_spare", item.text):
        return False
    if (item.line.part or "").endswith("=") and item.text.endswith("spare"):
        return False  # Cisco's word for any part that is ordered on its own
    within = figures.spares_within(item.text)
    if within:
        return within == item.count
    return not re.search(r"\b(with|incl\w*|plus|no|mit|inkl|met|avec)\b[^,;]*$", item.text[: mention.start()])


def _tell_hardware_from_its_support(rows: list[Item], catalogue: Catalogue) -> None:
    """ "DGX B200, 3 years' support" is the server if no other row is, and otherwise its support."""
    doubtful: dict[Item, tuple[str, str]] = {}
    for row in rows:
        service = (
            None
            if row.settled or says("service_part", plain(row.line.part or ""))
            else roles.trailing_service(row.text)
        )
        hardware = service and (roles.names_hardware_first(row.text, catalogue) if row.role in INTANGIBLE else row.role)
        if service and service != "discount" and hardware in ("gpu-server", "switch", "gpu") and row.role != "discount":
            doubtful[row] = (hardware, service)
    present = {row.role for row in rows if row not in doubtful and not row.optional}
    if present & {"gpu-server", "server"}:
        present.add("gpu")
    for row, (hardware, service) in sorted(doubtful.items(), key=lambda pair: -(pair[0].line.unit_price or 0)):
        row.role = service if hardware in present else hardware
        present.add(hardware)


def _extend_counts(rows: list[Item]) -> None:
    """Component rows that cannot be shared out among their parent's units are printed per unit."""
    families: dict[Item, list[Item]] = {}
    for row in rows:
        if row.parent and row.parent.role in SERVERS and row.role not in INTANGIBLE and row.count:
            families.setdefault(row.parent, []).append(row)
    for parent, children in families.items():
        units = parent.count or 1
        uneven = [child for child in children if (child.count or 0) % units]
        as_printed = all(child.line.multiplier == 1 and not child.line.amount for child in children)
        if as_printed and 2 * len(uneven) >= len(children):
            for child in children:
                child.count = (child.count or 0) * units


def _in_prose(row: Item, catalogue: Catalogue) -> Iterator[Item]:
    """The components in the lines under a row, and the servers or switches that a lot's own words count."""
    if row.role in INTANGIBLE - {"service"} or row.count is None:
        return
    found = [(detail, phrase) for detail in row.line.details for phrase in phrases.in_detail(detail)]
    if row.count == 1 and row.role in ("switch", "other", "cable", "optic", "gpu-server", "rack") and not found:
        found = [(row.line.title, phrase) for phrase in _listed_in_lot(row, catalogue)]
    for detail, phrase in found:
        role = roles.role_of(phrase.text, "", catalogue)
        label = roles.role_of(phrase.label, "", catalogue) if phrase.label else "other"
        if label in INTANGIBLE | {"nothing", "memory", "cpu", "psu", "power"} or (role == "other" and label != "gpu"):
            role = label
        if role in UNITS and phrase.count is None and not (role == label == "switch"):
            role = "part"  # a remark about the row, not one more unit
        if role in ("gpu", "optic", "cable") and phrase.count is None and not _is_listed(phrase, role, row, catalogue):
            role = "part"
        role = "adapter" if role == "other" and row.role in SERVERS and _names_ports(phrase) else role
        item = Item(
            row.line,
            f"{phrase.text} ({phrase.label})" if phrase.label else phrase.text,
            role,
            (phrase.count or 1) * row.count,
            detail,
            parent=row,
        )
        item.optional = row.optional or says("option", plain(detail))
        item.spare = row.spare or (says("spare", phrase.text) and _is_spare(item))
        yield item


def _listed_in_lot(row: Item, catalogue: Catalogue) -> list[phrases.Phrase]:
    """ "Fabric kit: 2 x QM9700, 32 x cables". Numbers of ports within one switch's description are no list."""
    listed = [phrase for phrase in phrases.in_description(row.text) if phrase.count]
    units = [
        p
        for p in listed
        if roles.role_of(p.text, "", catalogue) in ("switch", "gpu-server")
        and not re.match(r"[\d.]+ ?g|[oq]sfp|[xnh]dr\d*( ports?)?$", p.text)
    ]
    if not units or (row.text.endswith(units[0].text) and len(listed) == 1 and (units[0].count or 0) > 16):
        return []
    return listed


def _is_listed(phrase: phrases.Phrase, role: str, row: Item, catalogue: Catalogue) -> bool:
    """Whether an uncounted line is one component, as "GPU 1: H100" and an HGX baseboard are, rather than a remark."""
    if role != "gpu" or row.role not in SERVERS or says("capacity_only", phrase.text[:20]):
        return False
    single = bool(phrase.label) or says("board", phrase.text) or figures.gpus_in(phrase.text, catalogue) is not None
    return single and bool(catalogue.gpu_families(roles.head(phrase.text)))


def _in_description(row: Item, catalogue: Catalogue) -> Iterator[Item]:
    """The adapters, memory, drives and power supplies that a server's description lists."""
    if row.role not in SERVERS or not row.count:
        return
    for phrase in phrases.in_description(row.text):
        role = roles.role_of(phrase.text, "", catalogue)
        role = "adapter" if role not in ("memory", "drive", "psu", "gpu") and _names_ports(phrase) else role
        role = _bare_size(phrase) or role if role == "other" else role
        if role in ("adapter", "memory", "drive", "psu"):
            count = (phrase.count or 1) * row.count
            yield Item(
                row.line, phrase.text, role, count, row.name, True, parent=row, spare=row.spare, optional=row.optional
            )


def _bare_size(phrase: phrases.Phrase) -> str | None:
    """In a terse description "2TB" and "32x 64GB" are memory, and "8x 3.84TB" are drives."""
    if re.fullmatch(r"(?:16|32|48|64|96|128) ?g[bo]", phrase.text) and (phrase.count or 0) > 8:
        return "memory"
    if phrase.count is None and re.fullmatch(
        r"(?:[1-4]|1[.,]5|2[.,]3) ?t[bo]|(?:256|384|512|768|1024|1536|2048|3072) ?g[bo]", phrase.text
    ):
        return "memory"
    return "drive" if phrase.count and re.fullmatch(r"[\d.,]+ ?t[bo]", phrase.text) else None


def _names_ports(phrase: phrases.Phrase) -> bool:
    """ "8x 400G", "eight NDR ports"."""
    return bool(
        phrase.count and re.match(r"(?:\S+ )?(?:[1248]00 ?g(?:be|b/s|bps|bit)?\b|[xnh]dr(?:\d00)?\b)", phrase.text)
    )


def _assign_owners(items: list[Item], catalogue: Catalogue) -> None:
    unit: Item | None = None  # the latest one, to which loose component rows belong
    for item in items:
        if unit and unit.line.source.file != item.line.source.file:
            unit = None
        above = item.parent and (
            item.parent if item.parent.role in UNITS and not item.parent.bundle else item.parent.owner
        )
        if item.role in UNITS:
            whole = above or unit
            if whole and _is_part_of(item, whole, catalogue):
                item.role = "tray" if item.role == "tray" else "part"
                _own(whole, item)
                continue
            if (
                item.parent
                and item.parent.role in (item.role, "server", "other")
                and (item.count or 0) >= (item.parent.count or 0)
            ):
                item.parent.bundle = True
            if not (item.optional or item.spare) or item.role == "gpu-server":
                unit = item
        elif item.role in COMPONENTS and (
            whole := above
            or (unit if not (item.parent and item.parent.role in KINDS and not item.parent.bundle) else None)
        ):
            if whole.working or above:
                _own(whole, item)
        elif item.role in ("optic", "cable") and item.quote and item.parent and item.parent.role in ("optic", "cable"):
            item.parent.bundle = True
        elif above:
            item.owner = above


def _own(unit: Item, part: Item) -> None:
    if part.owner and part in part.owner.parts:
        part.owner.parts.remove(part)
    part.owner = unit
    unit.parts.append(part)


def _is_part_of(item: Item, unit: Item, catalogue: Catalogue) -> bool:
    """Whether a row only names again, or names a piece of, the unit above it: its base unit, chassis or trays."""
    nested = item.parent is not None and (item.parent is unit or item.parent.owner is unit)
    if item.line.corrected and not item.quote:
        return False
    if unit.role == "gpu-server" and is_rack_scale(unit, catalogue):
        inside = nested and item.role == "switch" and max(figures.speeds(item.text), default=1) <= 100
        return item.role == "tray" or inside or (item.role == "gpu-server" and nested)
    alike = item.role == unit.role or (
        item.role in SERVERS and unit.role in SERVERS and "server" in (item.role, unit.role)
    )
    if nested and item.role in SERVERS and unit.role in SERVERS and item.count == unit.count:
        if unit.role == "server" and not unit.settled:
            unit.role = item.role
        return True
    if not alike or item.count != unit.count or item.spare != unit.spare or item.optional != unit.optional:
        return False
    unpriced = bool(unit.line.amount) and not item.line.amount and item.line.part != unit.line.part
    if nested and item.quote and item.role == "switch":
        return unit.role == "switch" and bool(catalogue.find("switches", unit.words))
    return nested or (
        item.role != "switch"
        and (
            unpriced
            or (
                bool(re.search(r"chassis|barebone", roles.head(item.text))) and not unit.parts and item.role == "server"
            )
        )
    )


def is_rack_scale(item: Item, catalogue: Catalogue) -> bool:
    server = catalogue.find("servers", item.words)
    named = bool(server and catalogue.servers[server].trays) or bool(re.search(r"nvl ?-?(72|36)", item.text))
    return named and not re.search(r"\b(tray|node|sled)s?\b", roles.head(item.text).split(",")[0].split("(")[0])


def _place_gpus(items: list[Item]) -> None:
    """Give each row of GPUs to the server that holds them, which makes a plain server a GPU server."""
    servers = [
        item for item in items if item.role in ("gpu-server", "server", "tray") and item.working and not item.owner
    ]
    known = [server for server in servers if server.role != "server"]
    for item in items:
        if item.role != "gpu" or not item.working:
            continue
        owner = item.owner
        fits = (
            owner
            and owner.role == "server"
            and not owner.line.corrected
            and (item.parent or not (item.count or 0) % (owner.count or 1))
        )
        if owner and (item.parent or owner.role in ("gpu-server", "tray")) and owner.role != "server":
            continue
        empty = [server for server in known if not any(part.role == "gpu" for part in server.parts)]
        if owner and fits and (item.parent or not empty):
            home: Item | None = owner
        else:
            plain_servers = [s for s in servers if not s.line.corrected and not (item.count or 0) % (s.count or 1)]
            home = next(iter(empty or known or plain_servers), None)
        if home:
            _own(home, item)
            home.role = "gpu-server" if home.role == "server" else home.role
        elif owner:
            owner.parts.remove(item)
            item.owner = None


def _place_loose_adapters(items: list[Item]) -> None:
    """Adapters that are listed apart from any server, or with the switches, go in the GPU servers."""
    servers = [
        item for item in items if item.role in ("gpu-server", "tray") and item.working and item.count and not item.owner
    ]
    most = max((server.count or 0 for server in servers), default=0)
    for item in items:
        if item.role != "adapter" or (item.parent and item.parent.role in SERVERS) or not item.count or not servers:
            continue
        owner = item.owner
        if owner and owner.role in SERVERS and owner.count and not item.count % owner.count:
            ordinary = item.count <= 4 * owner.count and not says("compute_network", item.text)
            if owner.role == "gpu-server" or (ordinary and item.count < 4 * most):
                continue
        fitting = [server for server in servers if not item.count % (server.count or 1)]
        _own(max(fitting or servers, key=lambda server: server.count or 0), item)


def _purpose_from_context(server: Item, items: list[Item]) -> str:
    context = " ; ".join([plain(server.line.section), *(plain(detail) for detail in server.line.details[:2])])
    if not says("mixed_heading", context):
        if says("storage_server", plain(server.line.section)):
            return "storage"
        if says("management_server", context):
            return "management"
    drives = re.search(r"(\d{2}) ?x ?\d{2}[.,]?\d* ?t[bo]", server.text)
    return "storage" if drives else "server"


def _match(item: Item, catalogue: Catalogue) -> str | None:
    if item.role == "gpu":
        candidates = catalogue.gpu_candidates(item.name) or catalogue.gpu_candidates(item.line.part or "")
        return candidates[0] if len(candidates) == 1 else None
    section = _SECTIONS.get(item.role)
    if section is None:
        return None
    texts = [] if item.quote else [item.line.part or ""]
    texts += [roles.head(item.text), *([item.text] if section != "links" else [])]
    texts += [part.words for part in item.parts[:3] if part.role == "part"]
    return next((name for text in texts if (name := catalogue.find(section, text))), None)
