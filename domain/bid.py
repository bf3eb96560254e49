"""Everything that was read from one vendor's files."""

from datetime import date
from typing import Literal

from domain.base import Model
from domain.facts import Claim, Contradiction, Fact
from domain.lines import BomTable, Line, Pricing
from domain.measurement import Measurement
from domain.source import Problem, Source
from domain.statements import Passage, PortMapRow, PromisedTest
from domain.system import System

FileStatus = Literal["read", "partly-read", "unread", "set-aside", "sealed"]


class FileReceipt(Model):
    file: str
    sha256: str
    size: int = 0
    format: str = ""
    status: FileStatus
    reason: str = ""
    dated: date | None = None
    late: bool = False  # dated after the closing, and not yet accepted or rejected by a person
    lines: int = 0
    reconciles: bool | None = None


class Bid(Model):
    name: str
    id: str = ""
    files: tuple[FileReceipt, ...] = ()
    lines: tuple[Line, ...] = ()
    tables: tuple[BomTable, ...] = ()
    pricing: Pricing = Pricing()
    facts: dict[str, Fact] = {}
    suggestions: tuple[Claim, ...] = ()  # doubtful claims for keys that have no fact
    contradictions: tuple[Contradiction, ...] = ()
    system: System = System()
    port_map: tuple[PortMapRow, ...] = ()
    tests: tuple[PromisedTest, ...] = ()
    passages: tuple[Passage, ...] = ()
    measurements: tuple[Measurement, ...] = ()
    problems: tuple[Problem, ...] = ()
    sealed: bool = False  # its commercial envelope has not been opened

    def open_price_terms(self) -> list[tuple[str, Source]]:
        """What the bid says in words that would lower its total, and that its price table does not show."""
        total, pricing = self.facts.get("commercial.total"), self.pricing
        if total and total.basis == "corrected":
            return []
        shows_discount = any(each.amount < 0 for each in pricing.adjustments) or any(
            line.kind == "discount" and not line.optional for line in self.lines
        )
        open_terms = {
            "tax-in-price": "" if pricing.tax else "The bid says that its prices include tax",
            "further-discount": "" if shows_discount else "The bid offers a discount that its price table lacks",
        }
        return [
            (f"{term} ({each.source.where}).", each.source)
            for each in self.passages
            if (term := open_terms.get(each.topic))
        ]
