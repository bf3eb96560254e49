"""The part of a vendor's file that a figure came from. This runs in a worker, since the file is untrusted."""

import base64
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bidproof import jobs
from bidproof.cache import Cache
from domain.base import BidproofError
from domain.source import Source
from ingest.document import Cell, Document, Place, Table

PICTURE_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif")
ROWS_BEFORE, MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 60, 200, 40, 2000
_COLUMN = re.compile(r"[A-Z]*")


@dataclass(frozen=True)
class Row:
    label: str  # its number in the sheet or file
    cells: tuple[str, ...]
    marked: int | None = None  # which cell holds the evidence
    is_first_mark: bool = False


@dataclass(frozen=True)
class Excerpt:
    """A picture of a page, rows of a sheet or text, or the reason why there is neither."""

    png: str = ""  # in base 64
    columns: tuple[str, ...] = ()  # of a sheet
    rows: tuple[Row, ...] = ()
    is_plain: bool = False  # lines whose spacing matters
    has_more: bool = False  # rows were left out
    sheets: tuple[str, ...] = ()
    refusal: str = ""


def cut(path: Path, file: str, sources: Sequence[Source], kind: str, store: Cache) -> Excerpt:
    """`path` and `file` name the file on disk; the sources' file may lie within it. `kind` is its format, if known."""
    first = sources[0]
    item = jobs.Item(file=first.file, sha256=first.sha256)
    try:
        if kind in ("pdf", "image") or (not kind and first.file.casefold().endswith(PICTURE_SUFFIXES)):
            from ingest.pdf.render import page_image

            boxes = [each.box for each in sources if each.box]
            png = page_image(jobs.contents_of(path, file, item), first.page or 1, boxes, first.text)
            return Excerpt(png=base64.b64encode(png).decode())
        return of_document(jobs.document_of(path, file, item, store), sources)
    except BidproofError as error:
        return Excerpt(refusal=f"{first.file} cannot be shown: {str(error).rstrip('.')}.")


def of_document(document: Document, sources: Sequence[Source]) -> Excerpt:
    if document.text and document.format != "csv":
        rows = [Row(str(number), (line,)) for number, line in enumerate(document.text.split("\n"), 1)]
        marks = [(each.line - 1, 0) for each in sources if each.line and each.line <= len(rows)]
        return replace(_around(rows, marks), is_plain=True)
    sheets = tuple(dict.fromkeys(block.place.sheet for block in document.blocks if block.place.sheet))
    sheet = sources[0].sheet if sources[0].sheet in sheets else next(iter(sheets), None)
    table = [row for row in _cells(document) if row[0].place.sheet == sheet]
    rows = [Row(_label(row), tuple("" if cell.merged else cell.text for cell in row)) for row in table]
    marks = [mark for each in sources if (mark := _marked_cell(table, each))]
    # A cell under a merge has the address of the merge's first cell.
    heads = max(table, key=lambda row: sum(not cell.merged for cell in row)) if sheet else ()
    columns = tuple("" if cell.merged else _letters(cell.place) for cell in heads[:MOST_COLUMNS])
    return replace(_around(rows, marks), columns=columns, sheets=sheets)


def _cells(document: Document) -> Iterator[tuple[Cell, ...]]:
    """Every block as rows: a paragraph is a row of one cell."""
    for block in document.blocks:
        yield from filter(None, block.rows) if isinstance(block, Table) else [(Cell(block.text, block.place),)]


def _marked_cell(table: Sequence[Sequence[Cell]], source: Source) -> tuple[int, int] | None:
    """Of the cells at the source's place, the one that shares most words with the quotation."""
    place, words = (source.page, source.cell, source.line), set(source.text.split())
    found = [
        (len(words.intersection(cell.text.split())), -index, -column)
        for index, row in enumerate(table)
        for column, cell in enumerate(row)
        if (cell.place.page, cell.place.cell, cell.place.line) == place
    ]
    if not found or not (any(place) or max(found)[0]):
        return None
    _, index, column = max(found)
    return -index, -column


def _letters(place: Place) -> str:
    return _COLUMN.findall(place.cell or "")[0] or ""


def _label(row: Sequence[Cell]) -> str:
    place = next((cell for cell in row if not cell.merged), row[0]).place
    return (place.cell or "").removeprefix(_letters(place)) or str(place.page or place.line or "")


def _around(rows: Sequence[Row], marks: Sequence[tuple[int, int]]) -> Excerpt:
    """The rows near each mark, which is a row and a column; with none, the first rows."""
    starts, columns = [max(index - ROWS_BEFORE, 0) for index, _ in marks] or [0], dict(marks)
    wanted = sorted({index for start in starts for index in range(start, min(start + MOST_ROWS, len(rows)))})
    width = max(MOST_COLUMNS, *(column + 1 for column in columns.values()), 0)
    shown = tuple(
        Row(
            rows[index].label,
            tuple(text[:LONGEST_CELL] for text in rows[index].cells[:width]),
            columns.get(index),
            is_first_mark=bool(marks) and index == marks[0][0],
        )
        for index in wanted
    )
    return Excerpt(rows=shown, has_more=len(shown) < len(rows))
