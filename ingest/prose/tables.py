"""Descriptive tables as labelled entries: which column is the buyer's, which the bidder's, and what each cell is of."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain.lines import Line
from ingest.document import Cell, Place, Table
from ingest.prose.sentence import Owner, Sentence
from ingest.prose.stance import is_assent

_SERIAL = re.compile(r"\W{0,2}(?:[A-Za-z]{0,4}[-. ]?\d[\d.]{0,7} ?\(?[a-z]?\)?|[a-zA-Z]|[ivx]{1,4})\W{0,2}")
_AMOUNT = re.compile(r"\D{0,5}\d[\d,.' ]{0,14}[.,]\d\d\)?")
_LONGEST_HEADER = 60
_LONGEST_LABEL = 300


class Entry(NamedTuple):
    text: str
    place: Place
    lead: Sentence | None = None  # absent where the row is one run of text
    owner: Owner = ""
    quote: str = ""


class _Column(NamedTuple):
    header: str = ""
    role: str = ""  # a meaning of the `column` family, or "option"


def entries(table: Table, lines: Sequence[Line]) -> Iterator[Entry]:
    columns: dict[int, _Column] = {}
    fresh = True
    for row in table.rows:
        cells = {
            index: cell
            for index, cell in enumerate(row)
            if cell.text.strip() and not (cell.merged and index and cell.text == row[index - 1].text)
        }
        if not cells:
            fresh = True
        elif len(cells) == 1:
            ((index, cell),) = cells.items()
            if not (columns and columns.get(index, _Column()).role in ("required", "price") and not fresh):
                yield Entry(cell.text, cell.place)
        elif len(cells) > 2 and _is_priced(cells, columns):
            fresh = False
        elif (header := _header(cells, fresh or not columns)) is not None:
            columns, fresh = header, False
        else:
            if fresh and len(cells) == 2 and len(columns) > 2:
                columns = {}
            fresh = False
            yield from _row(cells, columns)


def _is_priced(cells: dict[int, Cell], columns: dict[int, _Column]) -> bool:
    """A row of a price table, which the BOM reader owns."""
    priced = any(
        columns.get(index, _Column()).role == "price" and any(map(str.isdigit, cell.text))
        for index, cell in cells.items()
    )
    return priced or sum(bool(_AMOUNT.fullmatch(cell.text)) for cell in cells.values()) >= 2


def _header(cells: dict[int, Cell], expected: bool) -> dict[int, _Column] | None:
    """The columns, if this row heads them."""
    if any(
        len(cell.text) > _LONGEST_HEADER or cell.number is not None or cell.text[0].isdigit() for cell in cells.values()
    ):
        return None
    if not expected and not all(cell.bold for cell in cells.values()):
        return None
    read = {index: Sentence(" ".join(cell.text.split()), cell.place) for index, cell in cells.items()}
    if any(figure.kind != "count" for sentence in read.values() for figure in sentence.figures if len(cells) == 2):
        return None
    columns = {index: _Column(sentence.text, _role(sentence)) for index, sentence in read.items()}
    if len(cells) == 2 and not (list(columns.values())[1].role or all(cell.bold for cell in cells.values())):
        return None
    return columns


def _role(header: Sentence) -> str:
    if header.has("stance", "option", "plan") and not header.has("stance", "offer"):
        return "option"
    names = [cue.name for cue in header.cues("column")]
    if "offered" in names and "required" in names:
        # "Response to requirement" is the bidder's; "Requirement for the bidder" the buyer's.
        return "offered" if names[0] == "offered" or header.has("stance", "offer") else "required"
    role = next((name for name in ("price", "offered", "status", "required") if name in names), "")
    return role or (names[0] if names and len(header.words) <= 3 and header.cues("column")[0].start == 0 else "")


def _row(cells: dict[int, Cell], columns: dict[int, _Column]) -> Iterator[Entry]:
    roles = {index: columns.get(index, _Column()).role for index in cells}
    all_roles = [column.role for column in columns.values()]
    if all_roles[:1] in (["other"], ["layout"]) and not {"required", "offered"} & set(all_roles):
        return  # a list of references, a rack schedule or a port map
    texts = {index: " ".join(cell.text.split()) for index, cell in cells.items()}
    quote = " | ".join(texts.values())
    first = next(iter(texts))
    if len(texts) > 2 and _SERIAL.fullmatch(texts[first]):
        del texts[first]
    label_at = next(iter(texts))
    assents = [
        index
        for index, text in texts.items()
        if index != label_at and len(text) < 50 and is_assent(Sentence(text, cells[index].place))
    ]
    buyers = [
        index
        for index in texts
        if roles[index] == "required" and (len(set(all_roles) - {"", "required"}) or index != max(texts))
    ]
    if (
        all_roles.count("required")
        and set(all_roles) <= {"", "required"}
        and len(columns) == 2
        and roles[label_at] != "required"
    ):
        buyers = [
            index for index in texts if roles[index] == "required" and "spec" not in columns[index].header.lower()
        ]
    if assents and not buyers:
        buyers = [label_at]
    is_matrix = bool(buyers)
    labels = sorted({label_at, *buyers}) if roles[label_at] != "offered" or not buyers else buyers
    label = " : ".join(texts[index] for index in labels)[:_LONGEST_LABEL]
    for index, text in texts.items():
        if index in labels or roles[index] in ("option", "price"):
            continue
        header = columns.get(index, _Column()).header
        plain = is_matrix and roles[index] in ("offered", "status")
        others = [
            texts[at]
            for at in texts
            if at < index and at not in labels and not roles[at] and not any(map(str.isdigit, texts[at]))
        ]
        lead_text = " : ".join(filter(None, [label, *others, "" if plain else header]))[:_LONGEST_LABEL]
        if len(columns) > 2 and not is_matrix and not header.lower().startswith("pass") and index == max(texts):
            lead_text = " : ".join(
                filter(
                    None,
                    [
                        label,
                        *(texts[at] for at in texts if at < index and at not in labels and len(texts[at]) > 20),
                        *others,
                        header,
                    ],
                )
            )[:_LONGEST_LABEL]
        lead = Sentence(lead_text, cells[label_at].place, owner="buyer" if is_matrix else "")
        owner: Owner = "bidder" if is_matrix or roles[index] == "offered" else ""
        yield Entry(cells[index].text.replace("\n", " "), cells[index].place, lead, owner, quote)
    if not is_matrix and len(texts[label_at]) > 40 and len(columns) <= 2:
        yield Entry(texts[label_at], cells[label_at].place)
