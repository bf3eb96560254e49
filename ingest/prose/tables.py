"""Descriptive tables as labelled entries: which column is the buyer's, which the bidder's, and what each cell is of."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ingest.document import Cell, Place, Table
from ingest.prose.sentence import Owner, Sentence
from ingest.prose.stance import is_assent

_SERIAL = re.compile(r"\W{0,2}(?:[A-Za-z]{0,4}[-. ]?\d[\d.]{0,7} ?\(?[a-z]?\)?|[a-zA-Z]|[ivx]{1,4})\W{0,2}")
_AMOUNT = re.compile(r"\D{0,5}\d[\d,.' ]{0,14}[.,]\d\d\)?(?: ?€)?")
_LONGEST_HEADER = 70
_LONGEST_LABEL = 300
_OPENING = 20  # characters by which a cell is known for a BOM line's description
# A header with a cue of one of these families says what its figures are.
_TELLING = (
    "evidence",
    "power",
    "capacity",
    "scope",
    "device",
    "duration",
    "promise",
    "rate",
    "unit",
    "thing",
    "spares",
)

Cells = dict[int, Cell]


class Entry(NamedTuple):
    text: str
    place: Place
    lead: Sentence | None = None  # absent where the row is one run of text
    column: Sentence | None = None
    owner: Owner = ""
    quote: str = ""


class _Column(NamedTuple):
    header: Sentence
    role: str  # a meaning of the `column` family, "option", or nothing


def opening(text: str) -> str:
    return " ".join(text[: 2 * _OPENING].split())[:_OPENING]


def entries(table: Table, bom_openings: frozenset[str]) -> Iterator[Entry]:
    """Price tables, schedules of devices and lists of references give none: their figures are not prose."""
    columns: dict[int, _Column] = {}
    fresh = True
    for row in table.rows:
        cells = _filled(row)
        if not cells:
            fresh = True
        elif len(cells) == 1:
            ((index, cell),) = cells.items()
            is_buyers = not fresh and index in columns and columns[index].role == "required"
            if not is_buyers and opening(cell.text) not in bom_openings:
                yield Entry(cell.text, cell.place)
        elif _is_priced(cells, columns) or (
            len(cells) > 2 and any(opening(cell.text) in bom_openings for cell in cells.values())
        ):
            fresh = False
        elif pairs := _pairs(cells):
            yield from (entry for pair in pairs for entry in _row(pair, {}))
        elif header := _header(cells, expected=fresh):
            columns, fresh = header, False
        else:
            if len(cells) == 2 and len(columns) > 2 and (fresh or _is_schedule(columns)) and _is_label(cells):
                yield from _row(cells, {})
            elif not _is_schedule(columns):
                yield from _row(cells, columns)
            fresh = False


def _filled(row: tuple[Cell, ...]) -> Cells:
    """A cell merged across is given once; one merged down is repeated, since it labels each row."""
    return {
        index: cell
        for index, cell in enumerate(row)
        if cell.text.strip() and not (cell.merged and index and cell.text == row[index - 1].text)
    }


def _is_label(cells: Cells) -> bool:
    return not next(iter(cells.values())).text.lower().startswith(("total", "sub"))


def _is_priced(cells: Cells, columns: dict[int, _Column]) -> bool:
    if len(cells) < 3:
        return False
    priced = (cell for index, cell in cells.items() if index in columns and columns[index].role == "price")
    if any(cell.text[-1].isdigit() for cell in priced):
        return True
    return sum(bool(_AMOUNT.fullmatch(cell.text)) for cell in cells.values()) >= 2


def _pairs(cells: Cells) -> list[Cells]:
    """Labels and values that stand side by side, two or three pairs to a row."""
    items = list(cells.items())
    labels, values = items[::2], items[1::2]
    marked = all(cell.bold or cell.text.endswith(":") for _, cell in labels)
    if len(items) not in (4, 6) or not marked or any(cell.bold or cell.text.endswith(":") for _, cell in values):
        return []
    return [dict(pair) for pair in zip(labels, values, strict=True)]


def _header(cells: Cells, expected: bool) -> dict[int, _Column]:
    """The columns, if this row heads them."""
    bold = all(cell.bold for cell in cells.values())
    if not (expected or bold):
        return {}
    if any(
        len(cell.text) > _LONGEST_HEADER or cell.number is not None or cell.text[0].isdigit() for cell in cells.values()
    ):
        return {}
    headers = {index: Sentence(" ".join(cell.text.split()), cell.place) for index, cell in cells.items()}
    columns = {index: _Column(header, _role(header)) for index, header in headers.items()}
    last = columns[max(columns)]
    if len(columns) == 2 and (last.header.figures or not (bold or last.role)):
        return {}
    return columns


def _role(header: Sentence) -> str:
    if header.has("stance", "option", "plan") and not header.has("stance", "offer"):
        return "option"
    cues = header.cues("column")
    names = [cue.name for cue in cues]
    if "offered" in names and "required" in names:
        # "Response to requirement" is the bidder's; "Requirement for the bidder" the buyer's.
        return "offered" if names[0] == "offered" or header.has("stance", "offer") else "required"
    role = next((name for name in ("price", "status", "offered", "required") if name in names), "")
    return role or (names[0] if cues and len(header.words) <= 3 and cues[0].start == 0 else "")


def _is_schedule(columns: dict[int, _Column]) -> bool:
    roles = [column.role for column in columns.values()]
    if len(roles) < 3 or "required" in roles or "status" in roles:
        return False
    return roles[0] in ("other", "layout") or "quantity" in roles or "price" in roles


def _buyers(texts: dict[int, str], cells: Cells, columns: dict[int, _Column]) -> list[int]:
    """The cells of a row that hold the buyer's words."""
    first = next(iter(texts))
    required = [index for index, column in columns.items() if column.role == "required"]
    answered = any(column.role in ("offered", "status") for column in columns.values())
    # With no column for an answer, "Parameter | Specification" is the vendor's own data sheet.
    buyers = [index for index in required if index in texts and (answered or index == first or index < max(columns))]
    if buyers or required:
        return buyers
    assented = any(
        is_assent(Sentence(text, cells[at].place)) for at, text in texts.items() if at != first and len(text) < 50
    )
    return [first] if assented or texts[first].endswith("?") else []


def _row(cells: Cells, columns: dict[int, _Column]) -> Iterator[Entry]:
    texts = {index: " ".join(cell.text.split()) for index, cell in cells.items()}
    quote = " | ".join(texts.values())
    if len(texts) > 2 and _SERIAL.fullmatch(texts[min(texts)]):
        del texts[min(texts)]
    first = min(texts)
    buyers = _buyers(texts, cells, columns)
    label = [texts[index] for index in sorted({first, *buyers})]
    for index, text in texts.items():
        header, role = columns.get(index, (None, ""))
        if index == first or index in buyers or role in ("option", "price"):
            continue
        lead = Sentence(" : ".join(label)[:_LONGEST_LABEL], cells[first].place, owner="buyer" if buyers else "")
        generic = (
            not header or not any(map(header.has, _TELLING)) or bool(buyers and header.has("duration", "response"))
        )
        owner: Owner = "bidder" if buyers or role == "offered" else ""
        yield Entry(text, cells[index].place, lead, None if generic else header, owner, quote)
        if not buyers and not role and (len(text) > _OPENING or not any(map(str.isdigit, text))):
            label.append(text)  # "Test | Method | Pass mark": the method also says what the pass mark is of
    if not buyers and len(texts[first]) > 2 * _OPENING and len(columns) <= 2:
        yield Entry(texts[first], cells[first].place)
