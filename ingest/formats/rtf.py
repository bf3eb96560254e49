"""Rich Text, which quoting systems often save as `.doc`."""

import codecs
import re
from dataclasses import dataclass, field, replace

from ingest.document import Document
from ingest.formats.flow import Box, Flow, Grid, Item, Picture, Run, Text, raised
from ingest.formats.omissions import DELETED, HIDDEN, INVISIBLE, SMALLEST_POINTS, STRUCK, WHITE, Omissions, invisible

_TOKEN = re.compile(rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2})++)|\\(.)|([{}])|([^\\{}\r\n]++)", re.S)
_COLOURS = re.compile(rb"\\colortbl([^{}]{0,20000})")
_NOT_TEXT = re.compile(
    r"\*|(?:font|color|file|rev)tbl|stylesheet|info|list(?:override)?table|(?:head|foot)er[lrf]?|pict|object|fldinst"
)
_SIGNS = {
    "line": "\n",
    "tab": "\t",
    "~": " ",
    "_": "-",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "\\": "\\",
    "{": "{",
    "}": "}",
}
_SWITCHES = ("b", "v", "strike", "striked", "deleted", "super", "cf", "fs", "highlight", "chcbpat")
_PARAGRAPH_SWITCHES = ("intbl", "cbpat")
_TWIPS_PER_CM = 567


@dataclass(frozen=True, slots=True)
class _State:
    """What a group sets, until its closing brace."""

    settings: dict[str, int] = field(default_factory=dict)
    skipped: bool = False


def read_rtf(data: bytes) -> Document:
    omissions = Omissions()
    return Document("rtf", tuple(Flow(omissions).blocks(_Reader(data).read())), omissions.notices())


class _Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        table = _COLOURS.search(data)
        colours = [
            tuple(map(int, re.findall(rb"\d{1,3}", entry))) for entry in (table[1] if table else b"").split(b";")
        ]
        self.whites = {at for at, rgb in enumerate(colours) if len(rgb) == 3 and invisible((*rgb[:2], rgb[2]), WHITE)}
        page = re.search(rb"\\ansicpg(\d{3,4})\b", data[:1000])
        self.encoding = codecs.lookup(f"cp{int(page[1])}" if page else "cp1252").name
        self.states = [_State()]
        self.items: list[Item] = []
        self.runs: list[Run] = []
        self.paragraphs: list[Item] = []  # of the cell being read
        self.cells: list[list[Item]] = []
        self.edges: list[int] = []  # where each cell of the row ends
        self.rows: list[list[tuple[int, list[Item]]]] = []
        self.shaded = False  # some cell of the row has a colour of its own
        self.stand_ins = 0  # characters that only stand in for the Unicode one before them

    def read(self) -> list[Item]:
        for word, number, coded, symbol, brace, text in (token.groups() for token in _TOKEN.finditer(self.data)):
            if brace == b"{":
                self.states.append(self.states[-1])
            elif brace:
                self.states[1:] = self.states[1:-1]
            elif word or symbol:
                self._control((word or symbol).decode("latin-1"), int(number or 1))
            else:
                raw = bytes.fromhex(coded.replace(b"\\'", b"").decode()) if coded else text
                raw, self.stand_ins = raw[self.stand_ins :], max(0, self.stand_ins - len(raw))
                self._write(raw.decode(self.encoding, "replace"))
        self._end_paragraph()
        self._end_table()
        return self.items

    def _control(self, word: str, number: int) -> None:
        state = self.states[-1]
        if word in ("pichgoal", "object"):
            width, height = state.settings.get("picwgoal", 0) / _TWIPS_PER_CM, number / _TWIPS_PER_CM
            self.items.append(Picture(width, height, embedded=word == "object"))
        if _NOT_TEXT.fullmatch(word):
            self.states[-1] = replace(state, skipped=True)
        elif word in (*_SWITCHES, *_PARAGRAPH_SWITCHES, "uc", "picwgoal"):
            self.states[-1] = replace(state, settings=state.settings | {word: number})
        elif word in ("plain", "pard", "nosupersub"):
            cleared = {"plain": _SWITCHES, "pard": _PARAGRAPH_SWITCHES}.get(word, ("super",))
            self.states[-1] = replace(state, settings={k: v for k, v in state.settings.items() if k not in cleared})
        elif word == "u":
            self._write(chr(number % 65_536))
            self.stand_ins = state.settings.get("uc", 1)
        elif word in _SIGNS:
            self._write(_SIGNS[word])
        elif not state.skipped:
            self._structure(word, number)

    def _structure(self, word: str, number: int) -> None:
        match word:
            case "par" | "\n" | "\r" | "nestcell":
                self._end_paragraph()
            case "cell":
                self.cells.append([*self.paragraphs, Text(self.runs)])
                self.paragraphs, self.runs = [], []
            case "row":
                edges = self.edges if len(self.edges) == len(self.cells) else range(len(self.cells))
                self.rows.append(list(zip(edges, self.cells, strict=True)))
                self.cells = []
            case "trowd":
                self.edges, self.shaded = [], False
            case "cellx":
                self.edges.append(number)
            case "clcbpat":
                self.shaded |= number not in (0, *self.whites)

    def _write(self, text: str) -> None:
        if not self.states[-1].skipped:
            settings = self.states[-1].settings
            text = raised(text) if settings.get("super") else text
            self.runs.append(Run(text, bool(settings.get("b")), self._concealed(settings)))

    def _concealed(self, settings: dict[str, int]) -> str:
        if settings.get("deleted"):
            return DELETED
        if settings.get("v") or settings.get("fs", 24) < 2 * SMALLEST_POINTS:
            return HIDDEN
        if settings.get("strike") or settings.get("striked"):
            return STRUCK
        papers = {settings.get(name, 0) for name in ("highlight", "chcbpat", "cbpat")}
        on_white = papers <= {0, *self.whites} and not (self.shaded and settings.get("intbl"))
        return INVISIBLE if settings.get("cf") in self.whites and on_white else ""

    def _end_paragraph(self) -> None:
        if self.states[-1].settings.get("intbl"):
            self.paragraphs.append(Text(self.runs))
        else:
            self._end_table()
            self.items.append(Text(self.runs))
        self.runs = []

    def _end_table(self) -> None:
        """A merged cell is one that passes over the edges of other rows' cells."""
        columns = {edge: at for at, edge in enumerate(sorted({edge for row in self.rows for edge, _ in row}), 1)}
        rows = []
        for row in self.rows:
            ends = [columns[edge] for edge, _ in row]
            spans = (end - start for start, end in zip([0, *ends], ends, strict=False))
            rows.append([Box(content, span) for (_, content), span in zip(row, spans, strict=True)])
        self.items += [Grid(rows)] * bool(rows)
        self.rows = []
