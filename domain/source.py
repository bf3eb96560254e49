"""Where a figure was read, and what went wrong in reading."""

from typing import Literal

from domain.base import Model

# Left, top, right and bottom as fractions (0 to 1) of the page as a viewer shows it.
Box = tuple[float, float, float, float]


class Source(Model):
    file: str  # within the bid's folder, with forward slashes; a member of an archive is "outer.zip/inner.pdf"
    sha256: str = ""
    page: int | None = None  # or slide; from 1
    sheet: str | None = None
    cell: str | None = None
    line: int | None = None  # from 1
    box: Box | None = None
    text: str = ""  # the vendor's own words
    ocr: bool = False

    @property
    def where(self) -> str:
        """The place in words, such as "quote.pdf, page 3"."""
        parts = [self.file]
        if self.page:
            parts.append(f"page {self.page}")
        if self.sheet:
            parts.append(f"sheet {self.sheet}")
        if self.cell:
            parts.append(f"cell {self.cell}")
        elif self.line:
            parts.append(f"line {self.line}")
        return ", ".join(parts) + (" (OCR)" if self.ocr else "")


ProblemKind = Literal[
    "unread",  # a whole file
    "partly-read",
    "hidden-text",
    "totals",  # a table does not reconcile with its printed total
    "data-quality",
    "exchange-rate",
    "late-change",
    "alternative-offer",
    "note",
]


class Problem(Model):
    file: str
    message: str
    kind: ProblemKind = "note"
    source: Source | None = None
