"""CSV in any usual separator, and the tab text that spreadsheets save."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ingest import limits
from ingest.document import Cell, Document, Notice, Place, Table
from ingest.formats.extent import check_extent

_SEPARATORS = "\t;,|"
_SAMPLE_ROWS, _SAMPLE_SIGNS = 400, 200_000
_DECLARED = re.compile(r'"?sep=(.)"?[;,\t]*\n', re.IGNORECASE)
_NUMBER = re.compile(r"[-+(]?\W{0,2}\d[\d.,' ]*\W{0,3}")


def read_delimited(text: str) -> Document | None:
    """The file as one table, or None where it is not one."""
    csv.field_size_limit(limits.FILE_BYTES)
    declared = _DECLARED.match(text)
    body = "\n" + text[declared.end() :] if declared else text
    scores = {separator: _score(body[:_SAMPLE_SIGNS], separator) for separator in _SEPARATORS}
    separator = declared[1] if declared and declared[1] != '"' else max(scores, key=scores.__getitem__)
    if not declared and not scores[separator]:
        return None
    check_extent(body.count("\n") // 5)
    notices: tuple[Notice, ...] = ()
    rows = list(_rows(body, separator))
    if runaway := next((line for line, cells in rows if any(_swallowed(cell, separator) for cell in cells)), 0):
        rows = list(_rows(body, separator, by_line=True))
        message = f"A quotation mark on line {runaway} is never closed, so each line was read as a row of its own."
        notices = (Notice("note", message, Place(line=runaway)),)
    width = max((index + 1 for _, cells in rows for index, cell in enumerate(cells) if cell), default=0)
    check_extent(len(rows), width)
    table: list[tuple[Cell, ...]] = []
    for line, cells in rows:
        if any(cells) or (table and any(cell.text for cell in table[-1])):
            place = Place(line=line)
            table.append(tuple(Cell(cell, place) for cell in (cells + [""] * width)[:width]))
    if table and not any(cell.text for cell in table[-1]):
        table.pop()
    return Document("csv", (Table(tuple(table), table[0][0].place),) if table else (), notices, text)


def _rows(text: str, separator: str, *, by_line: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line that it starts on."""
    if by_line:
        for number, line in enumerate(text.split("\n"), 1):
            source = line.replace('"', "") if line.count('"') % 2 else line
            yield from ((number, cells) for _, cells in _rows(source + "\n", separator))
        return
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ")
    start = 1
    for cells in reader:
        yield start, [_value(cell) for cell in cells]
        start = reader.line_num + 1


def _value(cell: str) -> str:
    cell = cell.strip()
    # Exports write ="007" to keep a spreadsheet from dropping the zeros.
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def _swallowed(cell: str, separator: str) -> bool:
    """Whether a quoted cell has run on over whole rows."""
    if "\n" not in cell:
        return False
    later = cell.split("\n")[1:]
    return all(line.count(separator) >= 2 and f"{separator} " not in line for line in later[:-1] or later)


def _score(sample: str, separator: str) -> float:
    """How much of the sample is a grid under this separator; 0 for prose, logs and text that only holds a table."""
    if separator not in sample or (separator == "|" and re.search(r"(?m)^[ |+:]*[-=]{3}[-=+|: ]*$", sample)):
        return 0
    rows = [cells for _, cells in islice(_rows(sample, separator), _SAMPLE_ROWS) if any(cells)]
    split = [cells for cells in rows if len(cells) > 1]
    if not split:
        return 0
    width, regular = max(Counter(map(len, split)).items(), key=lambda item: (item[1], item[0]))
    wide = [cells for cells in split if len(cells) >= max(3, width - 2) or len(cells) == width]
    filled = [cell for cells in wide for cell in cells if cell]
    numeric = sum(bool(_NUMBER.fullmatch(cell[:40])) for cell in filled) / len(filled)
    if len(wide) < 2 or len(wide) < (0.3 if width > 3 and regular > 2 else 0.6) * len(rows):
        return 0
    if separator == "\t":
        indented = sum(not cells[0] and sum(map(bool, cells)) == 1 for cells in split)
        return 0 if indented > len(split) / 2 else len(wide) * (2 + numeric)
    unquoted = re.sub(r'"[^"]*"', "", sample)
    # Sentences put a space after a comma, and amounts put digits around one.
    spaced = unquoted.count(f"{separator} ") > unquoted.count(separator) / 2
    within_numbers = len(re.findall(r"\d,(?=\d\d\d?(?![\d,])|\d\d\d?,\d)", unquoted)) if separator == "," else 0
    loose = spaced or within_numbers + unquoted.count(f"{separator} ") >= 0.9 * unquoted.count(separator) > 0
    if loose and separator != "|":
        header = any(len(cells) == width and not any(map(_NUMBER.match, cells)) for cells in split[:3])
        if not (header and width > 2 and regular >= 0.7 * len(split) and numeric >= 0.15):
            return 0
    if regular < len(split) / 2 and numeric < 0.15:
        return 0
    return (len(wide) + regular) / 2 * (1 + numeric) * (1 + min(width, 8) / 8) * (1.2 if separator == ";" else 1)
