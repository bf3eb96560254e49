"""Excel workbooks: XLSX and XLSM, Transitional and Strict.

openpyxl supplies the formula parser, references, dates, number formats and colours. The rows are streamed here,
because its workbook model refuses Strict files and the loose styles that exporters write, and keeps either a formula
or its stored value but not both.
"""

from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.escape import unescape

from ingest.document import Document, Paragraph, Place
from ingest.formats.display import Style, stored_number
from ingest.formats.encoding import plain
from ingest.formats.extent import TooLargeError, check_cells, check_extent
from ingest.formats.formulas import Calculator, Formula, FormulaError, Grid, Value
from ingest.formats.omissions import COMMENT, EMU_PER_CM, INVISIBLE, STRUCK, WHITE, Omissions, colour, invisible
from ingest.formats.package import Package, elements, is_on
from ingest.formats.sheet import (
    COLLAPSED_ROW,
    FILTERED_ROW,
    HIDDEN_ROW,
    LAST_COLUMN,
    NO_VALUE,
    Sheet,
    Span,
    span,
    workbook_document,
)
from ingest.formats.xlsx_styles import read_styles

_TRUE = ("1", "true")
_COLUMN_CM, _ROW_CM = 2.2, 0.53
_PLAIN = Style()


# A cell's text, in runs. Each has why its own font conceals it, if it does, or None where it has the cell's font.
_Text = tuple[tuple[str, str | None], ...]


@dataclass(slots=True)
class _Worksheet:
    sheet: Sheet
    values: Grid = field(default_factory=dict)
    styles: dict[tuple[int, int], Style] = field(default_factory=dict)
    shared_formulas: dict[str, Formula] = field(default_factory=dict)
    painted: list[Span] = field(default_factory=list)  # where a table style or a condition may give a background


def read_xlsx(data: bytes) -> Document:
    return _Workbook(Package(data)).read()


class _Workbook:
    def __init__(self, package: Package) -> None:
        package.check_size()
        self.package = package
        self.part = package.main_part()
        self.root = package.xml(self.part)
        self.omissions = Omissions()
        styles = read_styles(package.linked_xml(self.part, "styles"), package.linked_xml(self.part, "theme"))
        self.styles = {str(index): style for index, style in enumerate(styles)}
        self.strings = self._shared_strings()
        self.from_1904 = any(entry.get("date1904") in _TRUE for entry in self.root.iter("workbookPr"))
        # Libraries that cannot calculate store 0 for every formula, and ask Excel to calculate on opening.
        self.stale = any(entry.get("fullCalcOnLoad") in _TRUE for entry in self.root.iter("calcPr"))

    def read(self) -> Document:
        links = self.package.links(self.part)
        worksheets = []
        for entry in self.root.iterfind("sheets/sheet"):
            sheet = Sheet(entry.get("name", ""), hidden=entry.get("state", "visible") != "visible")
            kind, part = links.get(entry.get("rid", ""), ("", ""))
            if kind == "worksheet" and part in self.package:
                try:
                    worksheets.append(self._worksheet(sheet, part))
                except TooLargeError:  # a price list, most likely, which must not take the offer with it
                    self.omissions.add(
                        "partly-read", "A sheet is over the limit of rows or cells", Place(sheet=sheet.name)
                    )
            elif not sheet.hidden:
                self.omissions.add("partly-read", "A sheet is missing or is only a chart", Place(sheet=sheet.name))
        names = {entry.get("name", ""): entry.text or "" for entry in self.root.iter("definedName")}
        calculator = Calculator({worksheet.sheet.name: worksheet.values for worksheet in worksheets}, names)
        for worksheet in worksheets:
            self._display(worksheet, calculator)
        return workbook_document("xlsx", [worksheet.sheet for worksheet in worksheets], self.omissions)

    def _shared_strings(self) -> list[_Text]:
        part = next(iter(self.package.linked(self.part, "sharedStrings")), "xl/sharedStrings.xml")
        strings = []
        for element in elements(self.package.read(part)) if self.package.size(part) else ():
            if element.tag == "si":
                strings.append(_text(element))
                element.clear()
                check_cells(len(strings))
        return strings

    def _worksheet(self, sheet: Sheet, part: str) -> _Worksheet:
        worksheet = _Worksheet(sheet)
        row = 0
        for element in elements(self.package.read(part)):
            match element.tag:
                case "row":
                    row = int(float(element.get("r") or row + 1))
                    self._row(worksheet, row, element)
                    element.clear()
                case "col" if element.get("hidden") in _TRUE or float(element.get("width") or 1) < 0.1:
                    last = min(int(element.get("max", 0)), LAST_COLUMN)
                    sheet.hidden_columns.update(range(max(int(element.get("min", 1)), 1), last + 1))
                case "mergeCell":
                    sheet.merges.append(span(element.get("ref", "")))
                case "autoFilter":
                    _mark_filtered(sheet, element)
                case "conditionalFormatting":
                    worksheet.painted += map(span, element.get("sqref", "").split())
        if not sheet.hidden:
            self._attachments(worksheet, part)
        return worksheet

    def _row(self, worksheet: _Worksheet, row: int, element: Element) -> None:
        if element.get("hidden") in _TRUE or float(element.get("ht") or 15) < 1:
            grouped = element.get("outlineLevel", "0") != "0"
            worksheet.sheet.hidden_rows[row] = COLLAPSED_ROW if grouped else HIDDEN_ROW
        column = 0
        for cell in element:
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            if not len(cell):
                continue
            style = self.styles.get(cell.get("s", "0"), _PLAIN)
            value = self._value(cell)
            if isinstance(value, tuple):
                value, style = self._visible(value, style, worksheet.sheet, row, column)
            formula = _formula(worksheet, cell.find("f"), row, column)
            missing = value is None or (self.stale and value == 0)
            if (stored := formula if formula and missing else value) is not None:
                worksheet.values.setdefault(row, {})[column] = stored
                worksheet.styles[row, column] = style
        check_extent(len(worksheet.values))
        check_cells(len(worksheet.styles))

    def _visible(self, text: _Text, style: Style, sheet: Sheet, row: int, column: int) -> tuple[str, Style]:
        """The runs that show. Where none does, the whole text, in a style that says why."""
        if len(text) == 1 and text[0][1] is None:
            return text[0][0], style
        runs = [
            (words, style.concealed if own is None else "" if own == INVISIBLE and style.filled else own)
            for words, own in text
        ]
        kept = "".join(words for words, reason in runs if not reason)
        if not kept.strip():
            return "".join(words for words, _ in runs), Style(concealed=max(reason for _, reason in runs))
        for words, reason in runs:
            if reason and not sheet.hidden:
                self.omissions.hide(reason, words, sheet.place(row, column))
        return kept, Style(bold=style.bold)

    def _value(self, cell: Element) -> Value | _Text:
        kind, stored = cell.get("t", "n"), cell.findtext("v")
        if (inline := cell.find("is")) is not None:
            return _text(inline)
        if not stored:
            return None
        if kind == "s":
            return self.strings[int(stored)]
        if kind == "b":
            return stored in _TRUE
        if kind == "d":
            return stored.partition("T")[0]
        try:
            return stored_number(stored) if kind == "n" else unescape(stored)
        except ValueError:
            return stored

    def _attachments(self, worksheet: _Worksheet, part: str) -> None:
        sheet = worksheet.sheet
        for kind, target in self.package.links(part).values():
            if kind == "table":
                table = self.package.xml(target)
                worksheet.painted.append(span(table.get("ref", "A1")))
                for element in table.iter("autoFilter"):
                    _mark_filtered(sheet, element)
            elif kind == "comments":
                for comment in self.package.xml(target).iter("comment"):
                    words = "".join(run.text or "" for run in comment.iter("t"))
                    self.omissions.hide(COMMENT, words, Place(sheet=sheet.name, cell=comment.get("ref")))
            elif kind == "drawing":
                for anchor in self.package.xml(target):
                    self._drawing(sheet, anchor)
            elif kind in ("oleObject", "package"):
                self.omissions.embedded(Place(sheet=sheet.name))

    def _drawing(self, sheet: Sheet, anchor: Element) -> None:
        top, left, bottom, right = (
            int(anchor.findtext(path) or 0) for path in ("from/row", "from/col", "to/row", "to/col")
        )
        place = sheet.place(top + 1, min(left + 1, LAST_COLUMN))
        if anchor.find(".//pic") is not None:
            size = next((size for size in anchor.iter("ext") if int(size.get("cx", 0))), None)
            if size is None:
                self.omissions.picture((right - left) * _COLUMN_CM, (bottom - top) * _ROW_CM, place)
            else:
                self.omissions.picture(int(size.get("cx", 0)) / EMU_PER_CM, int(size.get("cy", 0)) / EMU_PER_CM, place)
        for shape in anchor.iter("sp"):
            hidden = any(entry.get("hidden") in _TRUE for entry in shape.iter("cNvPr"))
            for paragraph in shape.iter("p"):
                words = plain("".join(" " if run.tag == "br" else run.findtext("t", "") for run in paragraph)).strip()
                if hidden:
                    self.omissions.hide("A hidden text box", words, place)
                elif words:
                    sheet.text_boxes.append(Paragraph(words, place))

    def _display(self, worksheet: _Worksheet, calculator: Calculator) -> None:
        sheet, painted = worksheet.sheet, worksheet.painted
        for (row, column), style in worksheet.styles.items():
            try:
                value = calculator.cell(sheet.name, row, column)
            except FormulaError as error:
                if not sheet.hidden:
                    self.omissions.add("partly-read", NO_VALUE, sheet.place(row, column), str(error))
                continue
            if style.concealed == INVISIBLE and any(a <= row <= c and b <= column <= d for a, b, c, d in painted):
                style = Style(style.code, style.bold)
            if value is not None:
                sheet.display(row, column, value, style, self.from_1904)


def _text(element: Element) -> _Text:
    runs = [element] if element.find("t") is not None or element.find("r") is None else []
    return tuple((unescape(run.findtext("t", "")), _look(run.find("rPr"))) for run in runs + element.findall("r"))


def _look(font: Element | None) -> str | None:
    if font is None:
        return None
    ink = next(font.iterfind("color"), Element("color"))
    white = invisible(colour(ink.get("rgb")), WHITE) or ink.attrib in ({"theme": "0"}, {"indexed": "9"})
    return STRUCK if is_on(font, "strike") else INVISIBLE if white else ""


def _formula(worksheet: _Worksheet, element: Element | None, row: int, column: int) -> Formula | None:
    if element is None:
        return None
    formula = Formula(element.text or "", row, column)
    if element.get("t") == "shared":
        return worksheet.shared_formulas.setdefault(element.get("si", ""), formula)
    return formula


def _mark_filtered(sheet: Sheet, element: Element) -> None:
    if element.find("filterColumn") is not None:
        top, _, bottom, _ = span(element.get("ref", "A1"))
        sheet.hidden_rows.update({row: FILTERED_ROW for row in sheet.hidden_rows if top < row <= bottom})
