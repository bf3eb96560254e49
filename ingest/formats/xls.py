"""Excel 97-2003 workbooks."""

import io
import struct
from decimal import Decimal
from typing import Any

import xlrd

from ingest.document import Document, Place, UnreadableError
from ingest.formats.display import Style, hides_everything, stored_number
from ingest.formats.omissions import COMMENT, HIDDEN, INVISIBLE, SMALLEST_POINTS, STRUCK, WHITE, Omissions, invisible
from ingest.formats.package import DAMAGED
from ingest.formats.sheet import COLLAPSED_ROW, HIDDEN_ROW, Sheet, workbook_document
from ingest.formats.xlsx_styles import NUMBERED_FORMATS

_SOLID = 1
_TWIPS = 20  # to a point


def read_xls(data: bytes) -> Document:
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            logfile=io.StringIO(),
            ignore_workbook_corruption=True,
        )
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, struct.error, AssertionError, LookupError, TypeError) as error:
        locked = "It is protected by a password. Open it in Excel and save a copy without one."
        raise UnreadableError(locked if "encrypted" in str(error) else DAMAGED) from error
    styles = [_style(book, entry) for entry in book.xf_list]
    omissions = Omissions()
    if b"\x89PNG\r\n" in data or b"\xff\xd8\xff\xe0" in data:
        omissions.add("note", "Pictures and text boxes in an XLS file are not read", Place())
    return workbook_document("xls", [_sheet(source, styles, omissions) for source in book.sheets()], omissions)


def _style(book: Any, entry: Any) -> Style:
    font, fill = book.font_list[entry.font_index], entry.background
    # xlrd fills the built-in currency formats with dollars, whatever the file's author saw.
    code = NUMBERED_FORMATS.get(entry.format_key) or getattr(book.format_map.get(entry.format_key), "format_str", "")
    paper = book.colour_map.get(fill.pattern_colour_index) if fill.fill_pattern == _SOLID else None
    if invisible(book.colour_map.get(font.colour_index), paper if fill.fill_pattern else WHITE):
        return Style(concealed=INVISIBLE)
    if hides_everything(code or "") or 0 < font.height < SMALLEST_POINTS * _TWIPS:
        return Style(concealed=HIDDEN)
    return Style(code or "General", font.weight > 550, STRUCK if font.struck_out else "")


def _sheet(source: Any, styles: list[Style], omissions: Omissions) -> Sheet:
    sheet = Sheet(source.name, hidden=bool(source.visibility))
    sheet.merges = [(top + 1, left + 1, bottom, right) for top, bottom, left, right in source.merged_cells]
    sheet.hidden_columns = {index + 1 for index, column in source.colinfo_map.items() if column.hidden}
    for index, row in source.rowinfo_map.items():
        if row.hidden:
            sheet.hidden_rows[index + 1] = COLLAPSED_ROW if row.outline_level else HIDDEN_ROW
    value: Decimal | str | bool
    for row in range(source.nrows):
        for column, cell in enumerate(source.row(row)):
            if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                value = stored_number(cell.value)
            elif cell.ctype == xlrd.XL_CELL_ERROR:
                value = xlrd.error_text_from_code.get(cell.value, "#N/A")
            else:
                value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
            if value != "":
                sheet.display(row + 1, column + 1, value, styles[cell.xf_index], bool(source.book.datemode))
    for (row, column), note in source.cell_note_map.items():
        omissions.hide(COMMENT, note.text, sheet.place(row + 1, column + 1))
    return sheet
