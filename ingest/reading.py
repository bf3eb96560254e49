"""One file, read as far as it can be without the rest of its bid. This is what is cached."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import TypeVar

from domain.base import Model
from domain.bid import FileReceipt
from domain.catalogue import Catalogue
from domain.lines import ColumnRole, Line
from domain.measurement import Measurement
from domain.source import Problem
from domain.statements import Statements
from ingest.bom import Quote, read_quote
from ingest.document import Document
from ingest.stamp import Stamp, stamp

T = TypeVar("T")
Fallback = TypeVar("Fallback")

NOT_AN_OFFER = "It reads like a request for proposals or an article, so nothing in it is taken as a commitment."


class Reading(Model):
    receipt: FileReceipt
    stamp: Stamp = Stamp()
    quote: Quote | None = None
    statements: Statements = Statements()
    measurements: tuple[Measurement, ...] = ()
    problems: tuple[Problem, ...] = ()
    is_form: bool = False  # the buyer's response workbook or an answer sheet
    addressee: str = ""  # of an answer sheet: the bidder that it was issued to

    @property
    def file(self) -> str:
        return self.receipt.file

    @property
    def lines(self) -> tuple[Line, ...]:
        return self.quote.lines if self.quote else ()


def unread(file: str, sha256: str, size: int, cause: str) -> Reading:
    return Reading(
        receipt=FileReceipt(file=file, sha256=sha256, size=size, status="unread", reason=cause),
        problems=(Problem(file=file, message=cause, kind="unread"),),
    )


def read_content(
    document: Document,
    size: int,
    catalogue: Catalogue,
    column_roles: Mapping[str, Sequence[ColumnRole]],
    sent: date | None = None,
) -> Reading:
    """Run every reader over a document. One that fails leaves the file partly read, and the others go on."""
    # Only workers need these, and an evaluation from the cache should not pay to load them.
    from ingest.forms import read_form
    from ingest.logs import is_plain_log, read_measurements
    from ingest.parts import classify
    from ingest.prose import read_remarks, read_statements
    from ingest.schedules import read_schedules

    problems = [
        Problem(
            file=document.file,
            message=notice.message,
            kind=notice.kind,
            source=document.source(notice.place) if notice.place else None,
        )
        for notice in document.notices
    ]

    def attempt(what: str, reader: Callable[[], T], otherwise: Fallback) -> T | Fallback:
        try:
            return reader()
        except Exception as error:
            message = f"Its {what} could not be read, through a fault in bidproof ({type(error).__name__}: {error})."
            problems.append(Problem(file=document.file, message=message[:400], kind="partly-read"))
            return otherwise

    def classified_quote() -> Quote | None:
        quote = read_quote(document, column_roles)
        return quote.model_copy(update={"lines": classify(quote.lines, catalogue)})

    # The buyer's own form repeats the requirements, so the general readers see only what the vendor added to it.
    if form := attempt("response form", lambda: read_form(document, catalogue, sent), None):
        document = form.rest
        problems += form.problems
    measurements: tuple[Measurement, ...] = attempt("benchmark results", lambda: read_measurements(document), ())
    quote, statements, marks = None, Statements(), Stamp()
    if measurements and is_plain_log(document):
        statements = attempt("remarks", lambda: read_remarks(document), statements)
    else:
        quote = attempt("item tables", classified_quote, None)
        lines = quote.lines if quote else ()
        said = attempt("text", lambda: read_statements(document, lines), statements)
        if said is None:
            problems.append(Problem(file=document.file, message=NOT_AN_OFFER))
            # A request's bill of quantities has no products or prices; a vendor's answer on the same sheet does.
            if quote and not any(line.part or line.price_state == "priced" for line in lines):
                asked = tuple(line.model_copy(update={"optional": True}) for line in lines)
                quote = quote.model_copy(update={"lines": asked})
        else:
            statements = attempt("schedules", lambda: read_schedules(document), statements) + said
        marks = attempt("date", lambda: stamp(document, sent), marks)
    gaps = [problem.message for problem in problems if problem.kind in ("partly-read", "unread")]
    receipt = FileReceipt(
        file=document.file,
        sha256=document.sha256,
        size=size,
        format=document.format,
        status="partly-read" if gaps else "read",
        reason=" ".join(gaps[:3]),
    )
    reading = Reading(
        receipt=receipt,
        stamp=marks,
        quote=quote,
        statements=statements,
        measurements=measurements,
        problems=tuple(problems),
    )
    return form.joined(reading) if form else reading
