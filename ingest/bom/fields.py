"""One row of an item table, read by the roles of its columns."""

from dataclasses import dataclass, replace
from decimal import Decimal

from domain.lines import ColumnRole
from domain.money import Money, currencies_in, currency_of
from ingest.bom.arithmetic import ONE
from ingest.bom.cells import Row, has_letters, is_serial, money_in, quantity_in, spills, tidy
from ingest.bom.figures import kind_of
from ingest.bom.layout import Layout
from ingest.document import Cell, Place

_EMPTY = Cell("", Place())


@dataclass(frozen=True, slots=True)
class Fields:
    layout: Layout
    scale: Decimal = ONE  # from a note such as "all amounts in lakhs"

    def cell(self, row: Row, role: ColumnRole) -> Cell:
        index = self.layout.at(role)
        if index is None or not row or (spills(row, index) and role != "amount"):
            return _EMPTY
        return row[index]

    def text(self, row: Row, role: ColumnRole) -> str:
        return self.cell(row, role).text.strip()

    def scale_of(self, role: ColumnRole) -> Decimal:
        index = self.layout.at(role)
        own = ONE if index is None else self.layout.columns[index].scale
        return own if own != 1 else self.scale

    def money(self, row: Row, role: ColumnRole) -> Money | None:
        cell, index = self.cell(row, role), self.layout.at(role)
        money = money_in(cell, self.layout.mark)
        if money is None or index is None or (cell.merged and not spills(row, index)):
            return None
        scale = self.scale_of(role)
        return money if money.scaled or scale == 1 else replace(money, amount=tidy(money.amount * scale), scaled=True)

    def quantity(self, row: Row) -> Decimal | None:
        role: ColumnRole = "quantity" if "quantity" in self.layout.roles else "quantity-per-system"
        return quantity_in(self.cell(row, role), self.layout.mark)

    def label(self, row: Row) -> str:
        """The words of a row that may be a total, up to its amount and without its serial number."""
        end = self.layout.at("amount") or self.layout.at("unit-price") or len(row)
        counted = self.cell(row, "quantity")
        texts = [
            cell
            for index, cell in enumerate(row[:end])
            if has_letters(cell.text)
            and not spills(row, index)
            and not money_in(cell)
            and not is_serial(cell.text)
            and not (cell is counted and quantity_in(cell))
        ]
        if len(texts) > 1 and kind_of(texts[-1].text) != "other":
            texts = texts[-1:]
        return " ".join(cell.text for cell in texts)

    def sign(self, row: Row, *amounts: Money | None) -> str | None:
        """The row's currency. A code says more than a sign that several currencies share."""
        headers = [self.layout.columns[i].header for i in (*self.layout.all("amount"), *self.layout.all("unit-price"))]
        signs = [
            currency_of(self.text(row, "currency")),
            *(money.sign for money in amounts if money),
            *(sign for header in headers for sign in currencies_in(header)),
        ]
        return max(filter(None, signs), key=lambda sign: len(sign) == 3, default=None)
