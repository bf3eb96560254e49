"""Reading the rows of an item table: items, headings, remarks and totals."""

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal

from domain.lines import ColumnRole
from domain.money import Money, currencies_in, currency_of
from ingest.bom import descriptions
from ingest.bom.arithmetic import ONE, ZERO, multiplies
from ingest.bom.cells import (
    Row,
    figure_in,
    has_letters,
    is_code,
    is_serial,
    money_in,
    own_cells,
    percent_in,
    price_word,
    quantity_in,
    row_text,
    spills,
    tidy,
)
from ingest.bom.entries import SUMS, TOTALS, Entry, Figure, Item
from ingest.bom.figures import figure, is_plain_label, kind_of, row_figures, spelled_figures
from ingest.bom.layout import Layout, factors, price_unit
from ingest.bom.words import cued, meanings
from ingest.document import Cell, Place

_TOTAL_OF = re.compile(r"(?i)(?:sub|grand)?[ -]?total (?:of|for|number|qty|quantity|no\b)")
_EMPTY = Cell("", Place())
_SYSTEMS = re.compile(
    r"(?i)^(\d{1,4}) ?[x×] |(?<![\w.])[x×] ?(\d{1,4})\b(?! ?[\w.])|\b(?:qty|quantity|menge|aantal|qté)\W{0,3}(\d{1,4})\b"
    r"|\b(\d{1,4}) (?:units|nos|nodes|servers|systems|sets|off|stück|stuks)\b"
)


def systems_in(text: str) -> Decimal | None:
    """The 4 of a heading such as "GPU server (4 units)"."""
    found = _SYSTEMS.search(text[:300])
    return Decimal(found[found.lastindex or 0]) if found else None


@dataclass(slots=True)
class Section:
    """What the rows stand under."""

    name: str = ""
    optional: bool = False
    maybe_optional: bool = False

    @classmethod
    def named(cls, heading: str) -> "Section":
        name = " ".join(heading.split())[:200]
        return cls(name, descriptions.heads_options(name), descriptions.hints_at_options(name))


@dataclass(slots=True)
class RowReader:
    layout: Layout
    table: str
    section: Section
    scale: Decimal = ONE  # from a note such as "all amounts in lakhs"
    entries: list[Entry] = field(default_factory=list)
    unread: list[tuple[Place, str]] = field(default_factory=list)  # rows whose prices could not be read
    _last: Item | None = None  # the item that a row of text would belong to
    _remarked: Item | None = None  # the last item that had rows of text under it
    _opens: bool = True
    _category: str = ""

    def read(self, rows: tuple[Row, ...]) -> None:
        whole = self._joined(rows)
        for index, row in enumerate(whole):
            self._read_row(row, whole[index + 1] if index + 1 < len(whole) else ())

    def _joined(self, rows: tuple[Row, ...]) -> list[Row]:
        """Some layouts print an item's figures one row below its words."""

        def has(row: Row, *roles: ColumnRole) -> bool:
            return any(self._cell(row, role).text.strip() for role in roles)

        joined: list[Row] = []
        for index, row in enumerate(rows):
            if not has(row, "description") and self._quantity(row) is not None and "description" in self.layout.roles:
                above = joined[-1] if joined else ()
                if not has(above, "description") or has(above, "quantity", "unit-price", "amount"):
                    return [*joined, *rows[index:]]
                if not (has(row, "part") and has(above, "part")) and not has(row, "number"):
                    row = tuple(low if low.text.strip() else top for top, low in zip(joined.pop(), row, strict=True))
            joined.append(row)
        return joined

    def _cell(self, row: Row, role: ColumnRole) -> Cell:
        index = self.layout.at(role)
        if index is None or not row or (spills(row, index) and role != "amount"):
            return _EMPTY
        return row[index]

    def _scale_of(self, index: int | None) -> Decimal:
        own = ONE if index is None else self.layout.columns[index].scale
        return own if own != 1 else self.scale

    def _money(self, row: Row, role: ColumnRole) -> Money | None:
        cell, index = self._cell(row, role), self.layout.at(role)
        money = money_in(cell, self.layout.mark)
        if money is None or index is None or (cell.merged and not spills(row, index)):
            return None
        scale = self._scale_of(index)
        return money if money.scaled or scale == 1 else replace(money, amount=tidy(money.amount * scale), scaled=True)

    def _quantity(self, row: Row) -> Decimal | None:
        role: ColumnRole = "quantity" if "quantity" in self.layout.roles else "quantity-per-system"
        return quantity_in(self._cell(row, role), self.layout.mark)

    def _label(self, row: Row) -> str:
        """The words of a row that may be a total, up to its amount and without its serial number."""
        end = self.layout.at("amount") or self.layout.at("unit-price") or len(row)
        counted = self._cell(row, "quantity")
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

    def _read_row(self, row: Row, following: Row) -> None:
        cells = own_cells(row)
        if not cells:
            self._last, self._opens = None, True
            return
        quantity, price, amount = self._quantity(row), self._money(row, "unit-price"), self._money(row, "amount")
        label = self._label(row)
        kind = kind_of(label) if price is None or quantity in (None, 1) else "other"
        named = bool(self._cell(row, "description").text.strip() or self._cell(row, "part").text.strip())
        sums = kind in SUMS and price is None and _TOTAL_OF.match(label) and not is_code(self._cell(row, "part").text)
        if sums and (amount or quantity) or kind in (*SUMS, "tax") and is_plain_label(label):
            self._add_figures(row, label, amount or price)
        elif quantity is not None and (named or price or amount or self._has_name(row) or self._is_text(following)):
            self._add_item(row, quantity, price, amount)
        elif (amount and amount.amount) or (price and price.amount):
            self._read_lump(row, label, price, amount)
        elif amount and kind != "other":
            self._add_figures(row, label, amount)
        elif named and self._is_unpriced_item(row):
            self._add_item(row, None, price, amount)
        else:
            self._read_text(row, following)

    def _has_name(self, row: Row) -> bool:
        return any(has_letters(row[index].text) for index in self.layout.all("note")) and self._last is not None

    def _is_text(self, row: Row) -> bool:
        return bool(row) and own_cells(row) == [self._cell(row, "description")]

    def _is_unpriced_item(self, row: Row) -> bool:
        """A row without figures is still an item if a price word, a unit or a part number says so."""
        if price_word(self._cell(row, "amount")) or price_word(self._cell(row, "unit-price")):
            return kind_of(self._label(row)) in ("other", "charge") and bool(self._cell(row, "description").text)
        described = self._cell(row, "description").text.strip()
        part = self._cell(row, "part").text.strip()
        measured = self._cell(row, "quantity").text.strip(" -–") and len(self._cell(row, "quantity").text) < 12
        wrapped = row[0].place.box is not None and self._last is not None and self._last.part.endswith("-")
        if not described or wrapped or cued(self._cell(row, "quantity").text, "per-system", "per-server"):
            return False
        return bool(measured or (is_code(part) and not is_serial(part))) and kind_of(described) == "other"

    def _read_lump(self, row: Row, label: str, price: Money | None, amount: Money | None) -> None:
        """An amount with no quantity. Whether such an item is really a subtotal is settled later, by the sums."""
        kind = kind_of(label)
        described = self._cell(row, "description").text.strip() or self._cell(row, "part").text.strip()
        listed = is_serial(self._cell(row, "number").text.strip()) or is_code(self._cell(row, "part").text.strip())
        value = amount or price
        assert value
        first = meanings("label", " ".join(label.split()[:2])) | meanings("label", " ".join(label.split()[-2:]))
        sums = kind in SUMS and (not listed or bool(first & {"total", "subtotal"}))
        closed = any(isinstance(each, Figure) and each.kind != "aside" for each in self.entries[-1:])
        outside = (
            kind != "other" and (kind != "charge" or closed) and not (listed and kind in ("charge", "aside", *SUMS))
        )
        if not described or sums or outside or value.amount < 0:
            self._add_figures(row, label, value)
        else:
            self._add_item(row, None, price, amount)

    def _add_figures(self, row: Row, label: str, money: Money | None) -> None:
        printed, mark = row_text(row, " | "), self.layout.mark
        if money is None:
            found = list(row_figures(row, (), mark, self._scale_of(self.layout.at("amount"))))
        else:
            cell = self._cell(row, "amount" if self._money(row, "amount") else "unit-price")
            found = [figure(label, money, cell.place, printed)]
            found += [each for cell in own_cells(row) for each in spelled_figures(cell.text, cell.place)]
        beside = [(role, self._money(row, role)) for role in ("tax", "gross") if money and found[0].kind in TOTALS]
        for role, other in beside:
            if other:
                found[0].kind = "net"
                kind = "tax" if role == "tax" else "gross"
                found.append(replace(found[0], kind=kind, amount=other.amount, place=self._cell(row, role).place))
        for each in found:
            each.table = self.table
        self.entries += found
        self._last, self._opens = None, True

    def _read_text(self, row: Row, following: Row) -> None:
        cells = [cell for cell in own_cells(row) if figure_in(cell) != 0 and cell.text.strip(" -–—")]
        text = row_text(cells)
        if not has_letters(text):
            return
        figures = list(row_figures(row, (), self.layout.mark, self._scale_of(self.layout.at("amount"))))
        if self._last is None or any(each.kind in (*SUMS, "words") and is_total(each) for each in figures):
            found = [replace(each, table=self.table) for each in figures if each.kind != "other"]
            self.entries += found
            if found:
                self._last = None
                return
        if self._last and not self._starts_section(row, cells, following):
            self._attach(self._last, row, cells)
        elif self._quantity(following) is not None or self._money(following, "amount") or len(text) < 120:
            if (
                cued(text, "per-system")
                and not systems_in(text)
                and self.entries
                and isinstance(self.entries[-1], Item)
            ):
                self.entries[-1].notes.append(text)
                return
            section = Section.named(text)
            section.optional |= self.section.optional and not self.entries  # a heading within a table of options
            self.section, self._last, self._opens = section, None, True

    def _starts_section(self, row: Row, cells: list[Cell], following: Row) -> bool:
        assert self._last
        text, description = row_text(cells), self._cell(row, "description")
        if not self._last.text or cued(text, "per-system") and not systems_in(text):
            return False
        if descriptions.heads_options(text) and len(text.split()) <= 14 and not descriptions.starts_a_remark(text[:12]):
            return True
        if cells[0].bold or is_serial(self._cell(row, "number").text.strip()):
            return True
        if self._quantity(following) is None and not self._money(following, "amount"):
            return False
        if description not in cells and cells[0] is row[0]:
            return len(text) < 100 and not text.lower().startswith(("note", "*")) and not self._wraps_part(row)
        # Under a row with remarks, a short line is more likely the last of them than a heading.
        running = self._remarked is self._last or descriptions.continues(self._last.text[-1], text)
        return descriptions.reads_as_heading(text) and not running

    def _wraps_part(self, row: Row) -> bool:
        part = self._cell(row, "part")
        wraps = self._last is not None and self._last.part.endswith("-")
        return part.place.box is not None and is_code(f"X-{part.text}") and (wraps or part.text.startswith("-"))

    def _attach(self, item: Item, row: Row, cells: list[Cell]) -> None:
        description, part = self._cell(row, "description"), self._cell(row, "part")
        for cell in cells:
            lines = descriptions.lines_of(cell)
            on_page = cell.place.sheet is None and not descriptions.is_order_note(cell.text)
            if cell is part and self._wraps_part(row):
                item.part += descriptions.part_of(cell)
            elif cell is description and (not item.text or on_page):
                if item.text and descriptions.continues(item.text[-1], lines[0]):
                    item.text[-1] += f" {lines.pop(0)}"
                item.text += lines
            elif not cell.merged:
                item.notes += lines
        item.part = item.part or descriptions.labelled_part([*item.text[:6], *item.notes[:6]])
        self._remarked = item

    def _add_item(self, row: Row, quantity: Decimal | None, price: Money | None, amount: Money | None) -> None:
        description, part = self._cell(row, "description"), descriptions.part_of(self._cell(row, "part"))
        at = self.layout.at("description")
        if at is not None and "part" not in self.layout.roles and "part" in self.layout.columns[at].said:
            part, description = descriptions.part_within(description)
        text, order_notes = descriptions.without_order_notes(descriptions.lines_of(description))
        notes = order_notes + [line for index in self.layout.all("note") for line in descriptions.lines_of(row[index])]
        if not text and not part and notes:
            text, notes = notes[:1], notes[1:]
        item = Item(self.table, _place_of(row, description), row_text(row, " | "), text, notes=notes)
        item.part = part or descriptions.labelled_part(text)
        item.number = self._cell(row, "number").text.strip()
        item.quantity, item.unit_price, item.amount = quantity, price and price.amount, amount and amount.amount
        item.scale = max(self._scale_of(self.layout.at("amount")), self._scale_of(self.layout.at("unit-price")))
        self._price(item, row)
        item.sign = self._sign(row, price, amount)
        self._place_in_section(item, row)
        self.entries.append(item)
        self._last, self._opens = item, False

    def _sign(self, row: Row, price: Money | None, amount: Money | None) -> str | None:
        headers = [self.layout.columns[i].header for i in (*self.layout.all("amount"), *self.layout.all("unit-price"))]
        signs = [
            currency_of(self._cell(row, "currency").text),
            *(money.sign for money in (amount, price) if money),
            *(sign for header in headers for sign in currencies_in(header)),
        ]
        return max(filter(None, signs), key=lambda sign: len(sign) == 3, default=None)

    def _place_in_section(self, item: Item, row: Row) -> None:
        for column, role in zip(self.layout.columns, self.layout.roles, strict=True):
            unnamed = column.index == 0 and not column.header and column.wordiness > 0
            if role == "ignore" and (column.hint == "section" or unnamed) and has_letters(row[column.index].text):
                category = " ".join(row[column.index].text.split())
                if category != self._category:
                    self.section, self._category, self._opens = Section.named(category), category, True
                break
        remarks = " ".join(row[index].text for index in self.layout.all("note"))
        ticked = any(
            c.hint == "optional" and row[c.index].text[:1].lower() in tuple("yjxo") for c in self.layout.columns
        )
        priced_as = {price_word(self._cell(row, role)) for role in ("amount", "unit-price")}
        remarked = descriptions.heads_options(remarks) and len(remarks) < 80
        item.section, item.opens = self.section.name, self._opens
        item.optional = self.section.optional or ticked or remarked or "optional" in priced_as
        item.optional |= descriptions.marks_an_option(item.title)
        item.maybe_optional = self.section.maybe_optional or descriptions.hints_at_options(f"{item.title} {remarks}")
        item.maybe_optional |= bool(re.match(r"(?i)(?:o|opt?|alt)\W?\d", item.number))
        item.maybe_optional |= item.factor < 0  # German offers bracket the amount of an option

    def _price(self, item: Item, row: Row) -> None:
        layout = self.layout
        cells = [self._cell(row, "amount"), self._cell(row, "unit-price")]
        words = {price_word(cell) for cell in cells}
        if "included" in words or any(
            cell.merged and figure_in(cell) for cell in cells if not item.amount and not item.unit_price
        ):
            item.state = "included" if not item.amount else "priced"
        elif "nil" in words and not item.amount:
            item.state = "nil"
        elif item.amount or (item.unit_price and item.amount is None):
            item.state = "priced"
        elif item.amount == 0 or item.unit_price == 0:
            item.state = "nil"
        if any(_is_damaged(cell) for cell in cells) and item.amount is None:
            self.unread.append((item.place, item.printed))
        others = [c for c, role in zip(layout.columns, layout.roles, strict=True) if role not in _OWN]
        if item.quantity and item.unit_price and item.amount:
            if not multiplies(item.quantity, item.unit_price, item.amount, item.scale):
                self._explain(
                    item,
                    row,
                    [
                        *factors(row, others, layout.mark, item.quantity, item.unit_price),
                        *(("term", each) for each in descriptions.term_in(" ".join(item.text))),
                        ("credit", -ONE),
                    ],
                )
        elif item.quantity and item.unit_price:
            item.factor = self._expected_factor(row)
        at = layout.at("quantity")
        if at is not None and layout.columns[at].hint == "quantity-per-system" or "quantity" not in layout.roles:
            counts = (quantity_in(row[c.index], layout.mark) for c in others if c.hint == "systems")
            item.multiplier = next(filter(None, counts), ONE)
        self._net_price(item, row)
        item.tax = item.tax or self._tax(item, row)

    def _tax(self, item: Item, row: Row) -> Decimal:
        if gross := self._money(row, "gross"):
            return gross.amount - item.worth
        if amounts := [
            each
            for at in self.layout.all("tax")
            if "%" not in row[at].text and (each := figure_in(row[at], self.layout.mark))
        ]:
            return sum(amounts, ZERO)
        rates = (
            percent_in(row[at].text) or figure_in(row[at], self.layout.mark)
            for at in (*self.layout.all("tax-rate"), *self.layout.all("tax"))
        )
        return sum((item.worth * rate / 100 for rate in rates if rate), ZERO)

    def _explain(self, item: Item, row: Row, reasons: list[tuple[str, Decimal]]) -> None:
        assert item.quantity and item.unit_price and item.amount
        for why, factor in reasons:
            if multiplies(item.quantity * factor, item.unit_price, item.amount, item.scale):
                if why == "tax":  # the amount includes tax, and a line's figures are before tax
                    item.tax = item.amount - item.quantity * item.unit_price
                    item.amount = tidy(item.quantity * item.unit_price)
                else:
                    item.factor = factor
                return
        item.factor = self._expected_factor(row)

    def _expected_factor(self, row: Row) -> Decimal:
        """The row's price unit, and its discount where the price is before discount."""
        factor = ONE
        at = self.layout.at("unit-price")
        assert at is not None
        for column, role in zip(self.layout.columns, self.layout.roles, strict=True):
            cell = row[column.index]
            if role == "unit" and (per := price_unit(cell.text)):
                factor /= per
            net = "net" in self.layout.columns[at].said or "list-price" in self.layout.roles or column.index < at
            if role == "discount" and not net:
                off = percent_in(cell.text) or ("percent" in column.said and figure_in(cell, self.layout.mark))
                factor *= 1 - (off or 0) / Decimal(100)
        return factor

    def _net_price(self, item: Item, row: Row) -> None:
        """Where only the list price and a discount are printed, the unit price is what they come to."""
        at = self.layout.at("unit-price")
        if at is not None and self.layout.columns[at].hint == "list-price" and item.unit_price and item.factor < 1:
            item.unit_price, item.factor = round(item.unit_price * item.factor, 2), ONE


_OWN = ("quantity", "unit-price", "amount")


def is_total(found: Figure) -> bool:
    return found.kind == "words" or found.sign is not None or is_plain_label(found.label)


def _is_damaged(cell: Cell) -> bool:
    """A spreadsheet error, or digits that are no amount."""
    text = cell.text.strip()
    digits = sum(map(str.isdecimal, text))
    return money_in(cell) is None and (text.startswith(("#", "=")) or digits * 2 > len(text))


def _place_of(row: Row, description: Cell) -> Place:
    """The description's cell, widened on a page to the whole row."""
    cells = own_cells(row)
    place = description.place if description.text else cells[0].place
    boxes = [cell.place.box for cell in cells if cell.place.box and cell.place.page == place.page and not cell.merged]
    if not boxes:
        return place
    left, top, right, bottom = zip(*boxes, strict=True)
    return replace(place, box=(min(left), min(top), max(right), max(bottom)))
