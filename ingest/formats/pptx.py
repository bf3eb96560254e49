"""PowerPoint presentations: what the audience sees, slide by slide and from the top down."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from ingest.document import Block, Document, Paragraph, Place
from ingest.formats.flow import Box, Flow, Grid, Item, Picture, Role, Run, Text, raised
from ingest.formats.omissions import (
    EMU_PER_CM,
    HIDDEN,
    INVISIBLE,
    SMALLEST_POINTS,
    STRUCK,
    WHITE,
    Colour,
    Omissions,
    colour,
    invisible,
)
from ingest.formats.package import Package

_TRUE = ("1", "true")
_MARGINS = ("ftr", "dt", "hdr", "sldNum")


@dataclass(frozen=True, slots=True)
class _Slide:
    package: Package
    links: dict[str, tuple[str, str]]
    width: int
    height: int
    paper: Colour | None


def read_pptx(data: bytes) -> Document:
    package = Package(data)
    package.check_size()
    main = package.main_part()
    root, links = package.xml(main), package.links(main)
    width, height = _pair(root.find("sldSz"), "cx", "cy")
    omissions = Omissions()
    blocks: list[Block] = []
    for number, entry in enumerate(root.iterfind("sldIdLst/sldId"), 1):
        part = links[entry.get("rid", "")][1]
        slide, place = package.xml(part), Place(page=number)
        if slide.get("show") in ("0", "false"):
            omissions.hide("A hidden slide", _words(slide), place)
            continue
        for shape in package.linked_xml(part, "notesSlide").iter("sp"):
            if _placeholder(shape) == "body":
                omissions.hide("A speaker's note", _words(shape), place)
        context = _Slide(package, package.links(part), width, height, _paper(package, part, slide))
        blocks += Flow(omissions, number).blocks(list(_shapes(slide.findall("cSld/spTree/*"), context, top=True)))
    return Document("pptx", tuple(_with_margins_once(blocks)), omissions.notices())


def _with_margins_once(blocks: list[Block]) -> Iterator[Block]:
    """A footer is often a plain text box, told by standing on most slides with only the slide's number changed."""

    def wording(block: Paragraph) -> str:
        return block.text.removesuffix(str(block.place.page))

    standing = {(wording(block), block.place.page) for block in blocks if isinstance(block, Paragraph)}
    slides = Counter(words for words, _ in standing)
    most = max(3, len({block.place.page for block in blocks}) * 0.6)
    seen = {""}
    for block in blocks:
        if not isinstance(block, Paragraph) or (block.role != "margin" and slides[wording(block)] < most):
            yield block
        elif wording(block) not in seen:
            seen.add(wording(block))
            yield replace(block, role="margin")


def _pair(element: Element | None, first: str, second: str) -> tuple[int, int]:
    return (0, 0) if element is None else (int(float(element.get(first, 0))), int(float(element.get(second, 0))))


def _words(element: Element) -> str:
    return " ".join(text.text or "" for text in element.iter("t"))


def _placeholder(shape: Element) -> str:
    found = shape.find("nvSpPr/nvPr/ph")
    return "" if found is None else found.get("type", "body")


def _fill(properties: Element | None) -> Colour | None:
    found = None if properties is None else properties.find("solidFill/srgbClr")
    return None if found is None or len(found) else colour(found.get("val"))


def _paper(package: Package, part: str, slide: Element) -> Colour | None:
    """White where nothing on the slide, its layout or its master could stand behind white text."""
    layout = next(iter(package.linked(part, "slideLayout")), "")
    for root in (slide, package.xml(layout), package.linked_xml(layout, "slideMaster")):
        drawn = (
            "cSld//pic",
            "cSld//spPr/solidFill",
            "cSld//spPr/gradFill",
            "cSld//blipFill",
            "cSld//fillRef",
            "cSld/bg/bgPr",
        )
        if any(root.find(path) is not None for path in drawn) or root.find("clrMap[@bg1='dk1']") is not None:
            return None
    return WHITE


def _shapes(shapes: list[Element], slide: _Slide, *, top: bool = False) -> Iterator[Item]:
    def order(shape: Element) -> tuple[bool, int, int]:
        left, upper = _pair(shape.find(".//xfrm/off"), "x", "y")
        return "title" not in _placeholder(shape).lower(), round(upper / EMU_PER_CM), left

    for shape in sorted(shapes, key=order):
        left, upper = _pair(shape.find(".//xfrm/off"), "x", "y")
        width, height = _pair(shape.find(".//xfrm/ext"), "cx", "cy")
        beside = (
            top
            and slide.width
            and (left >= slide.width or upper >= slide.height or min(left + width, upper + height) < 0)
        )
        if beside or any(entry.get("hidden") in _TRUE for entry in shape.iterfind("*/cNvPr")):
            yield Text([Run(_words(shape), concealed="Text beside the slide" if beside else HIDDEN)])
        elif shape.tag in ("grpSp", "AlternateContent"):
            yield from _shapes(shape.findall("Choice/*") or list(shape), slide)
        elif shape.tag == "sp":
            yield from _paragraphs(shape, _fill(shape.find("spPr")) or slide.paper)
        elif shape.tag == "pic":
            yield Picture(width / EMU_PER_CM, height / EMU_PER_CM)
        elif (table := shape.find(".//tbl")) is not None:
            yield Grid(
                [[_box(cell) for cell in row.iterfind("tc") if not _covered(cell)] for row in table.iterfind("tr")]
            )
        elif (diagram := shape.find(".//relIds")) is not None:
            for point in slide.package.xml(slide.links.get(diagram.get("dm", ""), ("", ""))[1]).iter("pt"):
                yield from _paragraphs(point, None)
        elif shape.tag == "graphicFrame":
            yield Picture(embedded=True)


def _covered(cell: Element) -> bool:
    return cell.get("hMerge") in _TRUE or cell.get("vMerge") in _TRUE


def _box(cell: Element) -> Box:
    content = list(_paragraphs(cell, _fill(cell.find("tcPr"))))
    return Box(content, int(cell.get("gridSpan", 1)), int(cell.get("rowSpan", 1)))


def _paragraphs(shape: Element, paper: Colour | None) -> Iterator[Text]:
    kind = _placeholder(shape)
    for paragraph in shape.iter("p"):
        runs = [_run(run, paper) for run in paragraph if run.tag in ("r", "br", "fld")]
        marks = {mark.tag for mark in paragraph.iterfind("pPr/*")}
        bulleted = marks & {"buChar", "buAutoNum"} or (kind == "body" and "buNone" not in marks)
        role: Role = "margin" if kind in _MARGINS else "item" if bulleted else "body"
        yield Text(runs, int(kind in ("title", "ctrTitle")), role)


def _run(run: Element, paper: Colour | None) -> Run:
    font = next(run.iterfind("rPr"), Element("rPr"))
    text = "\n" if run.tag == "br" else run.findtext("t", "")
    struck = font.get("strike", "noStrike") != "noStrike"
    themed = font.find("solidFill/schemeClr[@val='bg1']")
    ink = WHITE if themed is not None and not len(themed) else _fill(font)
    tiny = float(font.get("sz") or 1800) < SMALLEST_POINTS * 100
    concealed = STRUCK if struck else HIDDEN if tiny else INVISIBLE if invisible(ink, paper) else ""
    return Run(raised(text) if font.get("baseline", "0")[:1] not in "0-" else text, font.get("b") in _TRUE, concealed)
