"""What OpenDocument spreadsheets, texts and slides share: the package, styles and runs of text."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ingest.document import UnreadableError
from ingest.formats.flow import Run, raised
from ingest.formats.omissions import COMMENT, HIDDEN, INVISIBLE, SMALLEST_POINTS, STRUCK, Colour, colour, invisible
from ingest.formats.package import Package, parse_xml

Look = dict[str, str]
_SIGNS = {"s": " ", "tab": "\t", "line-break": "\n"}


class OpenDocument:
    def __init__(self, data: bytes) -> None:
        if data.startswith(b"PK"):
            package = Package(data)
            package.check_size()
            if (
                "encrypted-package" in package
                or package.xml("META-INF/manifest.xml").find(".//encryption-data") is not None
            ):
                raise UnreadableError("It is protected by a password. Open it and save a copy without one.")
            self.content, self.shared = parse_xml(package.read("content.xml")), package.xml("styles.xml")
        else:
            self.content = self.shared = parse_xml(data)
        self._styles = {
            style.get("name"): style for root in (self.shared, self.content) for style in root.iter("style")
        }
        self._looks: dict[str | None, Look] = {}

    def look(self, name: str | None) -> Look:
        """A style's properties, with those that it inherits."""
        if name not in self._looks:
            self._looks[name] = {}
            if name and (style := self._styles.get(name)) is not None:
                own = {key: value for part in style if part.tag.endswith("properties") for key, value in part.items()}
                self._looks[name] = self.look(style.get("parent-style-name")) | own
        return self._looks[name]

    def runs(self, element: Element, outer: Look, paper: Colour | None) -> Iterator[Run]:
        look = outer | self.look(element.get("style-name"))
        paper = colour(look.get("background-color")) or paper
        bold, reason = look.get("font-weight") == "bold", concealed(look, paper)
        is_raised = look.get("text-position", "0")[0] not in "0-" and not look["text-position"].startswith("sub")
        yield Run(raised(element.text or "") if is_raised else element.text or "", bold, reason)
        for child in element:
            if child.tag in _SIGNS:
                yield Run(_SIGNS[child.tag], bold, reason)
            elif child.tag == "annotation":
                yield Run(" ".join("".join(part.itertext()) for part in child.iter("p")), concealed=COMMENT)
            elif child.tag not in ("note", "frame", "custom-shape", "g"):
                yield from self.runs(child, look, paper)
            yield Run(child.tail or "", bold, reason)


def concealed(look: Look, paper: Colour | None) -> str:
    if look.get("display") == "none" or 0 < centimetres(look.get("font-size")) < centimetres(f"{SMALLEST_POINTS}pt"):
        return HIDDEN
    if look.get("text-line-through-style", "none") != "none":
        return STRUCK
    automatic = look.get("use-window-font-color") == "true"
    return INVISIBLE if not automatic and invisible(colour(look.get("color")), paper) else ""


def table_parts(parent: Element, tag: str, collapsed: bool = False) -> Iterator[tuple[Element, bool]]:
    """A table's rows or columns, through header sets and groups, each with whether its group is collapsed."""
    for child in parent:
        if child.tag == tag:
            yield child, collapsed
        elif child.tag.endswith(("-rows", "-columns", "-group")):
            yield from table_parts(child, tag, collapsed or child.get("display") == "false")


def centimetres(length: str | None) -> float:
    found = re.fullmatch(r"(\d+(?:\.\d+)?)(cm|mm|in|pt)", length or "")
    return float(found[1]) * {"cm": 1, "mm": 0.1, "in": 2.54, "pt": 2.54 / 72}[found[2]] if found else 0
