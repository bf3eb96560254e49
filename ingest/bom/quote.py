"""What one file quotes."""

from decimal import Decimal

from domain.base import Model
from domain.lines import Adjustment, BomTable, Line, Slip
from domain.source import Problem, Source


class Offer(Model):
    """Lines under one stated total. Most files hold one."""

    name: str = ""
    line_ids: tuple[str, ...]
    itemised: bool = True  # False for a table of lump sums
    alternative: bool = False  # its heading calls it one
    total: Decimal | None = None  # after discounts, before tax
    derivation: str = ""  # how the total was worked out, where it is not printed as such
    source: Source | None = None
    adjustments: tuple[Adjustment, ...] = ()
    on_top: tuple[Adjustment, ...] = ()  # charges that are outside the stated total
    tax: Decimal | None = None
    tax_in_lines: bool = False
    slips: tuple[Slip, ...] = ()  # in subtotals and in words; those of lines are worked out after corrections
    doubts: tuple[str, ...] = ()  # why a difference may be our reading rather than the vendor's arithmetic
    currency: str | None = None  # an ISO code, or a shared sign that the file does not settle
    currency_source: Source | None = None


class Quote(Model):
    file: str
    lines: tuple[Line, ...] = ()
    tables: tuple[BomTable, ...] = ()
    offers: tuple[Offer, ...] = ()
    times: dict[str, Decimal] = {}  # by line id, where the amount is printed for one system of several
    currencies: dict[str, Source] = {}  # those that the file declares, which may settle another file's "$"
    problems: tuple[Problem, ...] = ()
