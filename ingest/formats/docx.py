"""Word documents, read as they stand with all tracked changes accepted."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from ingest.document import Document, Place
from ingest.formats.flow import Box, Flow, Grid, Item, Picture, Run, Text, raised
from ingest.formats.omissions import (
    COMMENT,
    DELETED,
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
from ingest.formats.package import Package, is_on

_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOLS = {"F0B4": "×", "F0FC": "✓", "F0FB": "✗", "F0FE": "☑", "F0A8": "☐", "F0B3": "≥", "F0A3": "≤", "F0B0": "°"}


def read_docx(data: bytes) -> Document:
    package = Package(data)
    package.check_size()
    part = package.main_part()
    root = package.xml(part)
    reader = _Reader(package, part)
    # A page colour, or a shape behind the text, may be what white text stands on.
    backed = root.find("background") is not None or any(a.get("behindDoc") == "1" for a in root.iter("anchor"))
    items = reader.items(root, None if backed else WHITE)
    margins: dict[str, Text] = {}
    for name in package.linked(part, "header") + package.linked(part, "footer"):
        for text in _texts(reader.items(package.xml(name), None)):
            margins.setdefault("".join(run.text for run in text.runs), Text(text.runs, role="margin"))
    omissions = Omissions()
    blocks = Flow(omissions).blocks([*items, *margins.values()])
    for comment in package.linked_xml(part, "comments"):
        omissions.hide(COMMENT, "".join(words.text or "" for words in comment.iter("t")), Place())
    return Document("docx", tuple(blocks), omissions.notices())


def _texts(items: list[Item]) -> Iterator[Text]:
    for item in items:
        if isinstance(item, Text):
            yield item
        elif isinstance(item, Grid):
            yield from _texts([inner for row in item.rows for box in row for inner in box.content])


def _value(parent: Element | None, path: str, attribute: str = "val") -> str:
    found = None if parent is None else parent.find(path)
    return "" if found is None else found.get(attribute, "")


def _children(parent: Element, *tags: str) -> Iterator[Element]:
    """The wanted elements, through content controls and other wrappers. A fallback repeats its choice."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag != "Fallback" and child.find("sdtPr/showingPlcHdr") is None:
            yield from _children(child, *tags)


def _shaded(properties: Element | None, paper: Colour | None) -> Colour | None:
    if _value(properties, "shd") not in ("", "clear", "nil") or _value(properties, "highlight") not in ("", "none"):
        return None
    fill = colour(_value(properties, "shd", "fill"))
    return fill or (None if _value(properties, "shd", "themeFill") else paper)


class _Reader:
    def __init__(self, package: Package, part: str) -> None:
        self.styles = {style.get("styleId", ""): style for style in package.linked_xml(part, "styles").iter("style")}
        self.notes = {
            (f"{note.tag}Reference", note.get("id")): note
            for kind in ("footnotes", "endnotes")
            for note in package.linked_xml(part, kind)
        }
        self.pending: list[Item] = []  # footnotes, text boxes and pictures, which follow their paragraph
        self.chains: dict[str, list[Element]] = {}
        self.cell_depth = 0

    def items(self, parent: Element, paper: Colour | None, concealed: str = "") -> list[Item]:
        items: list[Item] = []
        carried: list[Run] = []
        for element in _children(parent, "p", "tbl", "altChunk"):
            if element.tag == "p":
                text = self._paragraph(element, paper, concealed)
                if element.find("pPr/rPr/del") is not None:
                    carried += text.runs  # its paragraph mark is deleted, so it runs on into the next
                    continue
                items.append(replace(text, runs=[*carried, *text.runs]))
                carried = []
            else:
                items.append(self._table(element, paper) if element.tag == "tbl" else Picture(embedded=True))
            if not self.cell_depth:
                items += self.pending
                self.pending = []
        return [*items, Text(carried)] if carried else items

    def _chain(self, name: str) -> list[Element]:
        """A style and those that it is based on, nearest first."""
        if name not in self.chains:
            chain: list[Element] = []
            parent = name
            while parent in self.styles and self.styles[parent] not in chain:
                chain.append(self.styles[parent])
                parent = _value(chain[-1], "basedOn")
            self.chains[name] = chain
        return self.chains[name]

    def _paragraph(self, element: Element, paper: Colour | None, concealed: str) -> Text:
        styles = self._chain(_value(element, "pPr/pStyle"))
        layers = [found for layer in (element, *styles) if (found := layer.find("pPr")) is not None]
        for layer in reversed(layers):
            paper = _shaded(layer, paper)
        names = [_value(style, "name").lower() for style in styles] or [_value(element, "pPr/pStyle").lower()]
        if names[0].startswith("toc "):
            return Text([])
        outline = next(filter(None, (_value(layer, "outlineLvl") for layer in layers)), "9")
        level = int(outline) + 1 if outline in tuple("012345678") else 0
        if not level and names[0].startswith(("heading", "title")):
            level = int(names[0][-1]) if names[0][-1].isdecimal() else 1
        numbering = next(filter(None, (_value(layer, "numPr/numId") for layer in layers)), "0")
        runs = list(self._runs(element, styles, paper, concealed))
        too_long = sum(len(run.text) for run in runs) > 200
        return Text(runs, 0 if too_long else level, "item" if numbering != "0" else "body")

    def _runs(self, parent: Element, styles: list[Element], paper: Colour | None, concealed: str) -> Iterator[Run]:
        for element in _children(parent, "r", "del", "moveFrom"):
            if element.tag != "r":
                yield from self._runs(element, styles, paper, DELETED)
                continue
            layers = (element, *self._chain(_value(element, "rPr/rStyle")), *styles)
            font = Element("rPr")
            font.extend(setting for layer in layers for setting in layer.findall("rPr/*"))
            reason = concealed or _concealed(font, paper)
            text = "".join(self._content(child, reason) for child in element)
            yield Run(raised(text) if _value(font, "vertAlign") == "superscript" else text, is_on(font, "b"), reason)

    def _content(self, element: Element, concealed: str) -> str:
        if element.tag in ("t", "delText"):
            return element.text or ""
        if element.tag == "sym":
            return _SYMBOLS.get(element.get("char", "").upper(), "")
        if (note := self.notes.pop((element.tag, element.get("id")), None)) is not None:
            self._defer(note, WHITE, concealed)
        elif element.tag in ("drawing", "pict", "object", "AlternateContent"):
            for box in _children(element, "txbxContent"):
                self._defer(box, None, concealed)
            if element.tag == "object" or any(part.tag in ("chart", "relIds") for part in element.iter()):
                self.pending.append(Picture(embedded=True))
            elif element.find(".//blip") is not None and not concealed:
                width, height = (int(_value(element, ".//extent", side) or 0) / EMU_PER_CM for side in ("cx", "cy"))
                self.pending.append(Picture(width, height))
        return _SIGNS.get(element.tag, "")

    def _defer(self, element: Element, paper: Colour | None, concealed: str) -> None:
        earlier, self.pending = self.pending, []
        items = self.items(element, paper, concealed)
        self.pending = earlier + items + self.pending

    def _table(self, table: Element, paper: Colour | None) -> Grid:
        styles = self._chain(_value(table, "tblPr/tblStyle"))
        paper = (
            None if any(style.find(".//shd") is not None for style in styles) else _shaded(table.find("tblPr"), paper)
        )
        self.cell_depth += 1
        rows = []
        for row in _children(table, "tr"):
            concealed = DELETED if row.find("trPr/del") is not None else HIDDEN if is_on(row, "trPr/hidden") else ""
            skipped = int(_value(row, "trPr/gridBefore") or 0)
            boxes = [Box([], skipped)] if skipped else []
            for cell in _children(row, "tc"):
                content = self.items(cell, _shaded(cell.find("tcPr"), paper), concealed)
                across = int(_value(cell, "tcPr/gridSpan") or 1)
                if cell.find("tcPr/hMerge") is not None and _value(cell, "tcPr/hMerge") != "restart" and boxes:
                    boxes[-1] = replace(boxes[-1], across=boxes[-1].across + across)
                else:
                    continues = cell.find("tcPr/vMerge") is not None and _value(cell, "tcPr/vMerge") != "restart"
                    boxes.append(Box(content, across, continues=continues))
            rows.append(boxes)
        self.cell_depth -= 1
        return Grid(rows)


def _concealed(font: Element, paper: Colour | None) -> str:
    if is_on(font, "vanish") or float(_value(font, "sz").removesuffix("pt") or 20) < 2 * SMALLEST_POINTS:
        return HIDDEN
    if is_on(font, "strike") or is_on(font, "dstrike"):
        return STRUCK
    return INVISIBLE if invisible(colour(_value(font, "color")), _shaded(font, paper)) else ""
