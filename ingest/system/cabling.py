"""A BOM's optics and cables, counted in links."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from domain.catalogue import Catalogue
from domain.system import LinkPart
from ingest.parts import links
from ingest.parts.item import Item
from ingest.parts.networks import network_named
from ingest.parts.vocabulary import says

Use = Literal["host", "uplink"]
_HOST_CABLES = ("MCP7Y00", "MCP7Y10", "MCP7Y40", "MCP7Y50", "MCA7J60", "MCA7J65")
_SHARE = re.compile(
    r"(?:[(;,:+]|\band\b|\bund\b|\ben\b|\bet\b) ?(\d{1,5}) ?(?:x|nos?\.?)? ([a-z][^()+;,\d]*(?:tier \d)?)"
)


def link_parts(items: Sequence[Item], catalogue: Catalogue) -> tuple[LinkPart, ...]:
    headings = {item.parent for item in items if item.role in ("optic", "cable") and not item.inline}
    rows = [i for i in items if i.role in ("optic", "cable") and i.working and i.installed and i not in headings]
    return tuple(part for row in rows for part in _parts(row, catalogue))


def _parts(row: Item, catalogue: Catalogue) -> Iterator[LinkPart]:
    shape = links.shape(row.words, row.role, row.match, catalogue)
    quantity = row.installed or 0
    is_lot = quantity == 1 and (
        says("lot", row.text) or re.search(r"\b(cables|optics|transceivers|kit|set|cabling)\b", row.text)
    )
    if shape.form is None or is_lot:
        return
    for share, words in _shares(row.text, quantity):
        use = _use(words) or ("host" if shape.end == "host" else None)
        if use is None and shape.form in ("copper", "active-optical") and row.match in _HOST_CABLES:
            use = "host"
        yield LinkPart(
            name=row.name,
            form=shape.form,
            quantity=share,
            links_each=shape.links,
            gbit_s=shape.gbit_s,
            network=row.network if words == row.text else network_named(words) or row.network,
            use=use,
            end=shape.end,
            match=row.match,
            single=_is_single(row.text, shape),
            source=row.source,
        )


def _is_single(text: str, shape: links.Shape) -> bool:
    """Only OSFP parts of 400 Gb/s and more come as twins."""
    return ("qsfp" in text and "osfp" not in text) or (shape.gbit_s or 400) < 400


def _shares(text: str, quantity: int) -> list[tuple[int, str]]:
    """A row such as "248 fibres; 120 node to leaf, 128 leaf to spine" in its parts, if they add up."""
    shares = [(int(count), re.sub(r" (and|und|en|et) $", "", words)) for count, words in _SHARE.findall(text)]
    shares = [(count, words) for count, words in shares if not re.match(r"(m|mtr|meters?|metres?|x)\b", words)]
    for start in range(len(shares) - 1):
        if sum(count for count, _ in shares[start:]) == quantity:
            return [(count, words) for count, words in shares[start:] if not says("spare", words)]
    return [(quantity, text)]


def _use(text: str) -> Use | None:
    host = says("host_link", text) or re.fullmatch(r"(for )?(gpu )?(server|node|host)s? ?", text) is not None
    uplink = says("uplink", text) and not says("peer_link", text)
    return None if host == uplink else "host" if host else "uplink"


def host_links(parts: Sequence[LinkPart]) -> tuple[int, float | None, LinkPart] | None:
    """The compute links that reach the servers: their number, their speed and the main row."""
    serving = [part for part in parts if part.network == "compute" and part.use == "host"]
    ends = [part for part in serving if part.form in ("copper", "active-optical") or part.end == "host"]
    ends = ends or [part for part in serving if part.form == "fibre"]
    if not ends or len({part.gbit_s for part in ends}) > 1:
        return None
    split = [part.gbit_s for part in parts if part.network == "compute" and part.form == "fibre" and part.gbit_s]
    return sum(part.quantity * part.links_each for part in ends), split[0] if split else ends[0].gbit_s, ends[0]


def uplinks(parts: Sequence[LinkPart]) -> tuple[int, float | None, LinkPart, str] | None:
    """The links between switches that the rows say are such: their number, speed, main row and working."""
    serving = [part for part in parts if part.network == "compute" and part.use == "uplink"]
    whole = [part for part in serving if part.form in ("copper", "active-optical")]
    fibres = [part for part in serving if part.form == "fibre"]
    modules = [part for part in serving if part.form == "module"]
    if not serving or len({part.gbit_s for part in whole + modules}) > 1:
        return None
    all_modules = {
        part.gbit_s for part in parts if part.network == "compute" and part.form == "module" and part.end != "host"
    }
    speed = (whole + modules)[0].gbit_s if whole or modules else all_modules.pop() if len(all_modules) == 1 else None
    optical = _links(fibres) if fibres else _links(modules) // 2
    working = " + ".join(f"{part.quantity} x {part.links_each}" for part in whole + (fibres or modules))
    working += " links" if fibres or not modules else " link ends, two to a link"
    return _links(whole) + optical, speed, (whole + fibres + modules)[0], working


def cables(parts: Sequence[LinkPart]) -> list[LinkPart]:
    return [part for part in parts if part.network == "compute" and part.form != "module"]


def _links(parts: Sequence[LinkPart]) -> int:
    return sum(part.quantity * part.links_each for part in parts)
