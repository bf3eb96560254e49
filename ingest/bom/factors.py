"""What else in a row may multiply its quantity x price: a term, a price unit, a discount or a tax."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from domain.money import Mark
from ingest.bom.arithmetic import ONE, ZERO
from ingest.bom.cells import Row, figure_in, percent_in, quantity_in
from ingest.bom.columns import Column
from ingest.document import Cell

_PRICE_UNITS = {"c": 100, "h": 100, "m": 1000, "k": 1000, "mft": 1000, "cft": 100}


def price_unit(text: str) -> Decimal | None:
    """The 100 of a price per hundred."""
    text = text.casefold().removeprefix("per").removeprefix("je").strip(" /").replace(",", "").replace(".", "")
    count = _PRICE_UNITS.get(text) or next(iter(re.findall(r"(?:^|/ ?)(10{1,3})\b", text)), None)
    return Decimal(count) if count else None


def _may_be_discount(column: Column, cell: Cell) -> bool:
    return column.hint == "discount" or (not column.hint and "%" in cell.text)


def factors(
    row: Row, columns: Sequence[Column], mark: Mark, quantity: Decimal, price: Decimal
) -> Iterator[tuple[str, Decimal]]:
    """Each possible factor, and why."""
    base = quantity * price
    times: list[tuple[str, Decimal]] = []
    less: list[Decimal] = []
    for column in columns:
        cell = row[column.index]
        if column.hint in ("term", "systems", "effort") and (count := quantity_in(cell, mark)):
            times += [(column.hint, count), *([("term", count / 12), ("term", count * 12)] * (column.hint == "term"))]
        elif (column.hint == "unit" or column.said == {"each"}) and (per := price_unit(cell.text)):
            times.append(("unit", 1 / per))
        elif _may_be_discount(column, cell) and (off := abs(percent_in(cell.text) or figure_in(cell, mark) or ZERO)):
            less += [1 - off / 100, ONE - off, 1 - abs(off / base), 1 - abs(off / price)]
        elif column.hint in ("tax-rate", "tax") and (rate := percent_in(cell.text) or figure_in(cell, mark)):
            times += [
                ("tax", 1 + rate / 100),
                ("tax", 1 + rate),
                ("tax", 1 + rate / base),
                ("tax", 1 + rate / 50),
            ]  # the last is CGST + SGST
    yield from times
    counts = [quantity_in(row[column.index], mark) or ZERO for column in columns if column.hint == "quantity"]
    if any(counts):  # a column for each site
        yield "counts", 1 + sum(counts) / quantity
    rates = [figure_in(row[column.index], mark) or ZERO for column in columns if column.hint in ("unit-price", "price")]
    if any(rates):  # supply and installation, each at its own rate
        yield "rates", 1 + sum(rates) / price
    for rest in (rest for rest in less if 0 <= rest < 1):
        yield "discount", rest
        yield from ((why, rest * factor) for why, factor in times)
