"""Web pages, the bodies of e-mails, and the HTML that exports call `.xls`. Nothing that a page links to is fetched."""

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from html.parser import HTMLParser
from typing import Literal

from ingest.document import Document
from ingest.formats.encoding import decode
from ingest.formats.flow import Box, Flow, Grid, Item, Picture, Run, Text, raised
from ingest.formats.omissions import HIDDEN, INVISIBLE, STRUCK, WHITE, Colour, Omissions, colour, invisible

_BLOCK = re.compile(
    r"p|div|li|ul|ol|d[ltd]|h[1-6r]|pre|blockquote|section|article|header|footer|caption|center|address"
)
_VOID = {"br", "img", "hr", "meta", "link", "col", "input", "base", "wbr", "area", "frame", "source"}
_UNSEEN = {"script", "style", "title", "xml", "template"}
_NAMED = {"white": WHITE, "black": (0, 0, 0)}
_TINY = re.compile(r"0[a-z%]*|[01](?:\.\d+)?p[xt]")
_PIXELS_PER_CM = 38
_DEEPEST = 200


@dataclass(frozen=True, slots=True)
class _Look:
    tag: str = ""
    bold: bool = False
    concealed: str = ""
    ink: Colour | None = None
    paper: Colour | None = WHITE
    level: int = 0
    role: Literal["body", "item", "quoted"] = "body"
    tiny: bool = False
    unseen: bool = False
    raised: bool = False
    preformatted: bool = False


@dataclass(slots=True)
class _OpenTable:
    outer: list[Item]
    rows: list[list[Box]] = field(default_factory=list)


def read_html(data: bytes) -> Document:
    charset = re.search(rb"""(?i)charset=["']?([\w-]+)""", data[:4096])
    omissions = Omissions()
    blocks = Flow(omissions).blocks(html_items(decode(data, charset[1].decode() if charset else None)))
    if not blocks and b"<frameset" in data:
        omissions.embedded(Flow(omissions).place())
    return Document("html", tuple(blocks), omissions.notices())


def html_items(text: str, *, count_pictures: bool = True) -> list[Item]:
    parser = _Parser(count_pictures)
    # Office's conditional markers are not HTML, and older Pythons stop at unknown ones.
    parser.feed(re.sub(r"<!\[(?:[^\[\]<>]{0,200}\]>)?", "", text))
    parser.close()
    while parser.tables:
        parser.close_table()
    parser.flush()
    return parser.items


def _declarations(style: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in style.lower().split(";"))
    return {name.strip(): value.replace("!important", "").strip() for name, _, value in pairs}


def _colour(text: str) -> Colour | None:
    if parts := re.fullmatch(r"rgb\((\d{1,3}), ?(\d{1,3}), ?(\d{1,3})\)", text):
        return int(parts[1]), int(parts[2]), int(parts[3])
    return _NAMED.get(text) or colour(text)


def _count(text: str | None) -> int:
    return int(digits[0]) if (digits := re.match(r"\d{1,6}", text or "")) else 1


class _Parser(HTMLParser):
    def __init__(self, count_pictures: bool) -> None:
        super().__init__()
        self.count_pictures = count_pictures
        self.items: list[Item] = []
        self.runs: list[Run] = []
        self.looks = [_Look()]
        self.tables: list[_OpenTable] = []
        self.rules: dict[str, dict[str, str]] = {}
        self.unknown_background = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if tag in ("td", "th", "tr") and self.tables:
            self._table_part(tag, attributes)
        elif tag == "table":
            self.flush()
            self.tables.append(_OpenTable(self.items))
        elif _BLOCK.fullmatch(tag):
            self.flush()
            if tag in ("p", "li") and self.looks[-1].tag == tag:
                self.looks.pop()
        elif tag == "br":
            self.runs.append(Run("\n"))
        elif tag == "input" and attributes.get("type", "text").lower() in ("text", "number"):
            self.handle_data(attributes.get("value", ""))
        elif tag == "img" and self.count_pictures:
            width, height = (_count(attributes.get(side)) / _PIXELS_PER_CM for side in ("width", "height"))
            self.items.append(Picture(width, height))
        self.unknown_background |= tag == "link" and "stylesheet" in attributes.get("rel", "").lower()
        if tag not in _VOID and len(self.looks) < _DEEPEST:
            self.looks.append(self._look(tag, attributes))

    def handle_endtag(self, tag: str) -> None:
        if tag == "table" and self.tables:
            self.close_table()
        elif _BLOCK.fullmatch(tag) or tag in ("td", "th", "tr"):
            self.flush()
        self._leave({tag}, "" if tag == "table" else "table")

    def handle_data(self, data: str) -> None:
        look = self.looks[-1]
        if look.tag == "style":
            self._style_sheet(data)
        elif not look.unseen:
            text = data if look.preformatted else re.sub(r"\s+", " ", data)
            blends = not self.unknown_background and invisible(look.ink, look.paper)
            concealed = look.concealed or (HIDDEN if look.tiny else INVISIBLE if blends else "")
            self.runs.append(Run(raised(text) if look.raised else text, look.bold, concealed))

    def flush(self) -> None:
        if any(run.text.strip() for run in self.runs):
            self.items.append(Text(self.runs, self.looks[-1].level, self.looks[-1].role))
        self.runs = []

    def close_table(self) -> None:
        self.flush()
        table = self.tables.pop()
        self.items = table.outer
        if self.looks[-1].role == "quoted":
            boxes = [[item for box in row for item in box.content if isinstance(item, Text)] for row in table.rows]
            self.items += [Text([r for t in row for r in (*t.runs, Run(" "))], role="quoted") for row in boxes]
        else:
            self.items.append(Grid(table.rows))

    def _leave(self, tags: set[str], fence: str) -> None:
        """Close the nearest such element, with any left open inside it."""
        for index in range(len(self.looks) - 1, 0, -1):
            if self.looks[index].tag in tags:
                del self.looks[index:]
                return
            if self.looks[index].tag == fence:
                return

    def _table_part(self, tag: str, attributes: dict[str, str]) -> None:
        self.flush()
        self._leave({"td", "th"}, "table")
        rows = self.tables[-1].rows
        if tag == "tr" or not rows:
            self._leave({"tr"}, "table")
            rows.append([])
        if tag != "tr":
            self.items = []
            stored = attributes.get("x:num") or attributes.get("sdval", "")
            # Dates are stored as numbers too.
            dated = re.search("YY|DD", attributes.get("sdnum", ""))
            number = Decimal(stored) if re.fullmatch(r"-?\d{1,15}(?:\.\d{1,20})?", stored) and not dated else None
            rows[-1].append(
                Box(self.items, _count(attributes.get("colspan")), _count(attributes.get("rowspan")), number)
            )

    def _style_sheet(self, text: str) -> None:
        for rule in re.sub(r"<!--|-->|/\*[^*]*+\*/", "", text).split("}"):
            selectors, _, body = rule.partition("{")
            for selector in selectors.lower().split(","):
                if re.fullmatch(r"\w*+(?:[.#][\w-]+)?", selector.strip()):
                    self.rules.setdefault(selector.strip(), {}).update(_declarations(body))
                elif "background" in body:
                    self.unknown_background = True

    def _look(self, tag: str, attributes: dict[str, str]) -> _Look:
        outer = self.looks[-1]
        classes = attributes.get("class", "").lower().split()
        style = {"color": attributes.get("color", "").lower(), "background": attributes.get("bgcolor", "").lower()}
        names = [f"{prefix}.{name}" for prefix in ("", tag) for name in classes]
        for selector in (tag, *names, f"#{attributes.get('id', '').lower()}"):
            style |= self.rules.get(selector, {})
        style |= _declarations(attributes.get("style", ""))
        hidden = "hidden" in attributes or style.get("display") == "none" or style.get("visibility") == "hidden"
        # E-mail templates set a size of zero on a container, and a real one again on what it holds.
        tiny = bool(_TINY.fullmatch(style["font-size"])) if "font-size" in style else outer.tiny
        struck = tag in ("s", "del", "strike") or "line-through" in style.get("text-decoration", "")
        background = style.get("background-color") or style["background"]
        quotes = tag == "blockquote" and (attributes.get("type") == "cite" or "gmail_quote" in classes)
        weight = style.get("font-weight", "bold" if tag in ("b", "strong", "th") or outer.bold else "")
        return replace(
            outer,
            tag=tag,
            bold=weight in ("bold", "600", "700", "800", "900"),
            concealed=outer.concealed
            or (HIDDEN if hidden or style.get("opacity") == "0" else STRUCK if struck else ""),
            ink=_colour(style["color"]) if style["color"] else outer.ink,
            paper=_colour(background) if background not in ("", "none", "transparent") else outer.paper,
            level=int(tag[1]) if re.fullmatch("h[1-6]", tag) else outer.level,
            role="quoted" if quotes or outer.role == "quoted" else "item" if tag == "li" else outer.role,
            tiny=tiny,
            unseen=outer.unseen or tag in _UNSEEN,
            raised=outer.raised or tag == "sup",
            preformatted=outer.preformatted or tag == "pre",
        )
