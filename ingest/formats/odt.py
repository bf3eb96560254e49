"""OpenDocument texts and presentations, read as they stand with all tracked changes accepted."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from ingest.document import Block, Document, Place
from ingest.formats.flow import Box, Flow, Grid, Item, Picture, Run, Text
from ingest.formats.omissions import DELETED, WHITE, Colour, Omissions, colour
from ingest.formats.opendocument import OpenDocument, centimetres, table_parts

_SHAPES = ("note", "frame", "custom-shape", "g")
_MOST_REPEATS = 20


def read_odt(data: bytes) -> Document:
    source = OpenDocument(data)
    omissions = Omissions()
    blocks: list[Block] = []
    for number, slide in enumerate(source.content.iterfind("body/presentation/page"), 1):
        if source.look(slide.get("style-name")).get("visibility") == "hidden":
            omissions.hide("A hidden slide", " ".join(slide.itertext()), Place(page=number))
        else:
            blocks += Flow(omissions, number).blocks(list(_items(source, slide, None)))
    if (body := source.content.find("body/text")) is None:
        return Document("odp", tuple(blocks), omissions.notices())
    parts = [part for part in source.shared.iterfind(".//master-page/*") if part.tag.startswith(("header", "footer"))]
    margins = {
        "".join(run.text for run in item.runs): Text(item.runs, role="margin")
        for part in parts
        for item in _items(source, part, None)
        if isinstance(item, Text)
    }
    blocks = Flow(omissions).blocks([*_items(source, body, WHITE), *margins.values()])
    return Document("odt", tuple(blocks), omissions.notices())


def _items(source: OpenDocument, parent: Element, paper: Colour | None) -> Iterator[Item]:
    for element in parent:
        if element.tag in ("p", "h"):
            level = int(element.get("outline-level", 1)) if element.tag == "h" else element.get("style-name") == "Title"
            yield Text(list(source.runs(element, {}, paper)), int(level))
            yield from _anchored(source, element)
        elif element.tag == "table":
            yield Grid([_boxes(source, row, paper) for row, _ in table_parts(element, "table-row")])
        elif element.tag == "list":
            inner = _items(source, element, paper)
            yield from (replace(item, role="item") if isinstance(item, Text) else item for item in inner)
        elif element.tag in ("deletion", "notes") or element.get("display") == "none":
            reason = {"deletion": DELETED, "notes": "A speaker's note"}.get(element.tag, "A hidden section")
            yield Text([Run(" ".join("".join(part.itertext()) for part in element.iter("p")), concealed=reason)])
        elif element.tag == "frame" and element.find("table") is None and element.find("image") is not None:
            size = centimetres(element.get("width")), centimetres(element.get("height"))
            yield Picture(*size, embedded=element.find("object") is not None)
        elif element.tag not in ("table-of-content", "annotation"):
            inner = _items(source, element, None if element.tag in _SHAPES else paper)
            is_title = element.get("class") == "title"
            yield from (replace(item, level=1) if is_title and isinstance(item, Text) else item for item in inner)


def _anchored(source: OpenDocument, paragraph: Element) -> Iterator[Item]:
    """Footnotes, text boxes and pictures, which follow their paragraph."""
    holder = Element("holder")
    for child in paragraph:
        if child.tag in _SHAPES:
            holder.append(child)
        elif child.tag != "annotation":
            yield from _anchored(source, child)
    yield from _items(source, holder, None)


def _boxes(source: OpenDocument, row: Element, paper: Colour | None) -> list[Box]:
    boxes = []
    for cell in row.iterfind("table-cell"):
        fill = colour(source.look(cell.get("style-name")).get("background-color")) or paper
        across, down = int(cell.get("number-columns-spanned", 1)), int(cell.get("number-rows-spanned", 1))
        repeats = min(int(cell.get("number-columns-repeated", 1)), _MOST_REPEATS)
        boxes += [Box(list(_items(source, cell, fill)), across, down)] * repeats
    return boxes
