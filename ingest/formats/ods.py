"""OpenDocument spreadsheets, zipped or flat. Each cell stores its displayed text beside its value."""

import re
from xml.etree.ElementTree import Element

from ingest.document import Document, Paragraph, Place
from ingest.formats.display import currency_in, stored_number
from ingest.formats.encoding import plain
from ingest.formats.extent import check_extent
from ingest.formats.omissions import COMMENT, WHITE, Omissions
from ingest.formats.opendocument import Look, OpenDocument, centimetres, table_parts
from ingest.formats.sheet import (
    COLLAPSED_ROW,
    FILTERED_ROW,
    HIDDEN_ROW,
    LAST_COLUMN,
    NO_VALUE,
    Sheet,
    workbook_document,
)


def read_ods(data: bytes) -> Document:
    source = OpenDocument(data)
    omissions = Omissions()
    sheets = [_sheet(source, table, omissions) for table in source.content.iterfind("body/spreadsheet/table")]
    return workbook_document("ods", sheets, omissions)


def _sheet(source: OpenDocument, table: Element, omissions: Omissions) -> Sheet:
    sheet = Sheet(table.get("name", ""), source.look(table.get("style-name")).get("display") == "false")
    column_styles: list[str | None] = []
    for entry, _ in table_parts(table, "table-column"):
        first = len(column_styles) + 1
        repeats = min(int(entry.get("number-columns-repeated", 1)), LAST_COLUMN - len(column_styles))
        column_styles += [entry.get("default-cell-style-name")] * repeats
        if entry.get("visibility", "visible") != "visible":
            sheet.hidden_columns.update(range(first, first + repeats))
    row = 1
    for entry, collapsed in table_parts(table, "table-row"):
        repeats = int(entry.get("number-rows-repeated", 1))
        # The empty rows that pad a sheet are written once, with a count of a million.
        filled = any(len(cell) or cell.get("value") or cell.get("formula") for cell in entry)
        check_extent(repeats if filled else 0)
        for copy in range(row, row + repeats) if filled else ():
            if (visibility := entry.get("visibility", "visible")) != "visible":
                hidden = COLLAPSED_ROW if collapsed else HIDDEN_ROW
                sheet.hidden_rows[copy] = FILTERED_ROW if visibility == "filter" else hidden
            _row(source, sheet, copy, entry, column_styles, omissions)
        row += repeats
    if not sheet.hidden:
        _shapes(sheet, table, omissions)
    return sheet


def _row(
    source: OpenDocument, sheet: Sheet, row: int, entry: Element, column_styles: list[str | None], omissions: Omissions
) -> None:
    column = 1
    for cell in entry:
        repeats = int(cell.get("number-columns-repeated", 1))
        if cell.tag == "table-cell" and (len(cell) or cell.get("value") or cell.get("formula")):
            check_extent(1, repeats)
            for copy in range(column, column + repeats):
                inherited = entry.get("default-cell-style-name") or next(iter(column_styles[copy - 1 : copy]), None)
                _cell(source, sheet, row, copy, cell, source.look(cell.get("style-name") or inherited), omissions)
        column += repeats


def _cell(
    source: OpenDocument, sheet: Sheet, row: int, column: int, cell: Element, look: Look, omissions: Omissions
) -> None:
    place = sheet.place(row, column)
    down, across = int(cell.get("number-rows-spanned", 1)), int(cell.get("number-columns-spanned", 1))
    if down > 1 or across > 1:
        sheet.merges.append((row, column, row + down - 1, column + across - 1))
    for comment in cell.iterfind("annotation/p"):
        omissions.hide(COMMENT, "".join(comment.itertext()), place)
    lines = [list(source.runs(paragraph, look, WHITE)) for paragraph in cell.iterfind("p")]
    runs = [run for line in lines for run in line if run.text.strip()]
    concealed = runs[0].concealed if runs and all(run.concealed for run in runs) else ""
    for run in runs:
        if run.concealed and not concealed:
            omissions.hide(run.concealed, run.text, place)
    text = "\n".join("".join(run.text for run in line if concealed or not run.concealed) for line in lines)
    stored = cell.get("value")
    number = stored_number(stored) if stored and cell.get("value-type") != "error" else None
    if not lines and number is None and cell.get("formula") and not cell.get("value-type"):
        omissions.add("partly-read", NO_VALUE, place, cell.get("formula", ""))
    if number is not None and (not lines or re.fullmatch("#+", text)):
        text = f"{number:f}"
    currency = cell.get("currency") or (currency_in(text) if number is not None else None)
    text = cell.get("date-value", "").partition("T")[0] or text
    sheet.put(row, column, text, number, currency, bold=bool(runs) and runs[0].bold, concealed=concealed)


def _shapes(sheet: Sheet, table: Element, omissions: Omissions) -> None:
    place = Place(sheet=sheet.name, cell="A1")
    for shape in (*table.iter("frame"), *table.iter("custom-shape")):
        if shape.find("image") is not None:
            omissions.picture(centimetres(shape.get("width")), centimetres(shape.get("height")), place)
        lines = (plain("".join(paragraph.itertext())).strip() for paragraph in shape.iter("p"))
        sheet.text_boxes += [Paragraph(line, place) for line in lines if line]
