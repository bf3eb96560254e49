"""One quote in many kinds of file: 4 servers at 250,000 and 32 cables at 125.50, which come to 1,004,016."""

import json

import pytest

from tests.ingest.bom.documents import bom, claimed, figures
from tests.ingest.formats.builders import notices, read, saved, workbook

ITEMS = [("GPU server", 4, "$250,000.00", "$1,000,000.00"), ("NDR cable", 32, "$125.50", "$4,016.00")]
ROWS = [("Description", "Qty", "Unit price", "Amount"), *ITEMS]
GHOST = ("Ghost switch", 1, "$9.00", "$9.00")


def each(form, rows=ITEMS, between="\n"):
    return between.join(form.format(*row) for row in rows)


def rtf(rows, settings=""):
    cells = "".join(rf"\pard\intbl\plain{settings} {{{at}}}\cell" for at in range(4))
    return each(r"\trowd\cellx1\cellx2\cellx3\cellx4" + cells + r"\row", rows)


def merged_sheet():
    book = workbook(*([name, None, count, price, None, None, amount] for name, count, price, amount in ROWS))
    for row in (1, 2, 3):
        book.active.merge_cells(f"A{row}:B{row}")
        book.active.merge_cells(f"D{row}:F{row}")
    book.active.append([None, "Ship to: Pune", None, None, "Total", "USD", 1_004_016])
    return saved(book)


CSV = each('{},{},"{}","{}"', ROWS)
MARKDOWN = each("| {} | {} | {} | {} |", [ROWS[0], ["---"] * 4, *ITEMS])
HTML = each("<tr><td>{}<td>{}<td>{}<td>{}", ROWS)
FILES = {
    "cards": each("Item 1: {}\nQuantity: {}\nUnit price: {}\nAmount: {}\n"),
    "cards on one line": each("1. {}\n   Qty: {}   Price: {}   Total: {}\n"),
    "sentences": each("{1} x {0} at {2} each, for a total of {3}.\n"),
    "bullets": each("- {}, qty {}, {} each, {}"),
    "figures under the words": each("{}\n   {} x {} = {}\n"),
    "a cell a line": each("{}\n{}\n{}\n{}", ROWS),
    "columns of text": each("{:20}{:>4}{:>16}{:>16}", ROWS) + f"\n{'Total':>40}{'$ 1,004,016.00':>16}",
    "web page without a table": each("<div><div>{}</div><div>{}</div><div>{}</div><div>{}</div></div>", ROWS),
    "web form": "<table>" + each("<tr><td>{}<td><input value={}><td>{}<td>{}", ROWS),
    "json": json.dumps(
        {"lines": [dict(zip(("name", "qty", "unitPrice", "total"), row, strict=True)) for row in ITEMS]}
    ),
    "xml": '<?xml version="1.0"?><Quote>'
    + each("<Line><Item><Name>{}</Name></Item><Qty>{}</Qty><UnitPrice>{}</UnitPrice><Total>{}</Total></Line>")
    + "</Quote>",
    "rtf": r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}" + rtf(ROWS) + "}",
    "csv with markdown in it": CSV + "\n**Thank you**,,,",
    "csv in one column of a sheet": saved(workbook(*([line] for line in CSV.split("\n")))),
    "sheet of merged narrow columns": merged_sheet(),
    "sheet with a rate beside the header": saved(workbook([*ROWS[0], "Exchange rate", 1.08], *ITEMS)),
}
HIDING = {
    "markdown comment": MARKDOWN + "\n<!-- " + each("| {} | {} | {} | {} |", [GHOST]) + " -->",
    "markdown span": MARKDOWN + '\n<span style="color:white">' + each("| {} | {} | {} | {} |", [GHOST]) + "</span>",
    "markdown list": "<!-- 1 x Ghost switch @ $9.00 -->\n**Offer 7**\n" + each("{1} x {0} @ {2} = {3}"),
    "html hidden": f"<table>{HTML}" + each("<tr hidden><td>{}<td>{}<td>{}<td>{}", [GHOST]),
    "html tiny": f"<table>{HTML}" + each("<tr style='font-size:1px'><td>{}<td>{}<td>{}<td>{}", [GHOST]),
    **{
        f"rtf {name}": r"{\rtf1{\colortbl;\red255\green255\blue255;}" + rtf(ROWS) + rtf([GHOST], settings) + "}"
        for name, settings in {"hidden": r"\v", "white": r"\cf1", "tiny": r"\fs2", "struck": r"\strike"}.items()
    },
}


@pytest.mark.parametrize("name", FILES | HIDING)
def test_each_file_gives_the_same_lines_and_reports_what_it_hides(name):
    document = read((FILES | HIDING)[name])
    result = bom(document)
    assert figures(result) == [(4, 250_000, 1_000_000), (32, 125.5, 4_016)]
    assert [line.title for line in result.lines] == ["GPU server", "NDR cable"]
    assert claimed(result) == 1_004_016
    assert ("Ghost switch" in notices(document)) == (name in HIDING)
