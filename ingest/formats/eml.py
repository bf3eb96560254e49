"""E-mail messages, and web pages saved as one file (MHTML), which are built the same way."""

import codecs
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from email.message import Message
from email.utils import parsedate_to_datetime
from itertools import groupby

from ingest.document import Block, Document, Heading, Paragraph, Place, Table
from ingest.formats.encoding import decode, plain
from ingest.formats.flow import Flow
from ingest.formats.html import html_items
from ingest.formats.omissions import Omissions
from ingest.formats.text import text_blocks

_NOT_CONTENT = re.compile(r"signature|pgp-keys|vcard|calendar|delivery-status")
_LONGEST_HEADER = 2_000
_LOGO_BYTES = 20_000
_EARLIER = re.compile(
    r"-{2,} ?(?:Original|Ursprüngliche|Oorspronkelijk|Message d'origine)"
    r"|(?:On|Am|Op|Le) .{5,200}(?:wrote|schrieb|schreef|a écrit).{0,100}:$",
    re.IGNORECASE,
)
_FROM = re.compile(r"(?:From|Von|Van|De) ?: ")
_SENT = re.compile(r"\b(?:Sent|Date|Gesendet|Datum|Verzonden|Envoyé) ?: ")
_FORWARD = re.compile(r"\s*(?:fwd?|wg|tr|doorst)\s*:", re.IGNORECASE)


def read_eml(data: bytes) -> Document:
    message = _message(data)
    omissions = Omissions()
    subject = _header(message.get("Subject", ""))
    blocks: list[Block] = []
    for part in _bodies(message):
        if part.get_content_type() == "text/html":
            blocks += Flow(omissions).blocks(html_items(_text(part), count_pictures=False))
        else:
            blocks += _plain_blocks(_text(part), flowed=str(part.get_param("format")).lower() == "flowed")
    # A forwarded message is the very thing that its sender wants read. Only what it quotes in turn is earlier.
    starts = [index for index in range(len(blocks)) if _starts_earlier(blocks, index)]
    earlier = next(iter(starts[bool(_FORWARD.match(subject)) :]), len(blocks))
    blocks[earlier:] = [quoted for block in blocks[earlier:] for quoted in _quoted(block)]
    if subject:
        blocks.insert(0, Heading(subject, Place(line=1)))
    return Document("eml", tuple(blocks), omissions.notices(), sent=_sent(message))


def read_mhtml(data: bytes) -> Document:
    omissions = Omissions()
    pages = [_text(part) for part in _message(data).walk() if part.get_content_type() == "text/html"]
    # Excel writes a frame page and a strip of sheet tabs beside the sheets.
    items = [item for page in pages if not re.search(r'<frameset|target="frSheet"', page) for item in html_items(page)]
    return Document("html", tuple(Flow(omissions).blocks(items)), omissions.notices())


def attachments(data: bytes) -> tuple[date | None, list[tuple[str, bytes]]]:
    """The day that the message was sent, and its files. Small pictures set into the text are logos."""
    message = _message(data)
    files = []
    for part in _leaves(message):
        kind = part.get_content_type()
        if _is_body(part) or _NOT_CONTENT.search(kind):
            continue
        inner = part.get_payload()
        content = inner[0].as_bytes() if isinstance(inner, list) and isinstance(inner[0], Message) else _bytes(part)
        inline = part.get_content_disposition() != "attachment"
        if not (kind.startswith("image/") and inline and len(content) < _LOGO_BYTES):
            extension = ".eml" if kind == "message/rfc822" else mimetypes.MimeTypes().guess_extension(kind) or ""
            files.append((_header(part.get_filename("")) or f"attachment{extension}", content))
    return _sent(message), files


def _message(data: bytes) -> Message:
    return message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip())


def _sent(message: Message) -> date | None:
    try:
        return parsedate_to_datetime(str(message.get("Date", ""))).date()
    except (ValueError, OverflowError):
        return None


def _header(value: str) -> str:
    try:
        pieces = decode_header(value[:_LONGEST_HEADER] if isinstance(value, str) else value)
        raw = [piece for piece, charset in pieces if charset == "unknown-8bit"]
        text = decode(b"".join(raw)) if raw else str(make_header(pieces))
    except (HeaderParseError, LookupError, ValueError):
        text = str(value)
    return " ".join(plain(text).split())


def _parts(message: Message) -> list[Message]:
    parts = message.get_payload() if message.get_content_maintype() == "multipart" else []
    return [part for part in parts if isinstance(part, Message)]


def _leaves(message: Message) -> Iterator[Message]:
    if message.get_content_maintype() != "multipart":
        yield message
    for part in _parts(message):
        yield from _leaves(part)


def _is_body(part: Message) -> bool:
    attached = part.get_content_disposition() == "attachment" or part.get_filename()
    return part.get_content_type() in ("text/plain", "text/html") and not attached


def _bodies(message: Message) -> list[Message]:
    if _is_body(message):
        return [message]
    found = [bodies for part in _parts(message) if (bodies := _bodies(part))]
    if message.get_content_subtype() == "alternative":
        return found[-1] if found else []  # the last is the one that mail programs show
    return [body for bodies in found for body in bodies]


def _bytes(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _text(part: Message) -> str:
    return decode(_bytes(part), part.get_content_charset())


def _plain_blocks(text: str, flowed: bool) -> list[Block]:
    lines = (re.sub(r"(?<!^--) \n(?=[^>\n])", " ", text, flags=re.MULTILINE) if flowed else text).split("\n")
    blocks: list[Block] = []
    first = 1
    for quoted, group in groupby(lines, lambda line: line.startswith(">")):
        run = [line.lstrip("> ") if quoted else line for line in group]
        for block in text_blocks(run, first):
            blocks += _quoted(block) if quoted else [block]
        first += len(run)
    return blocks


def _starts_earlier(blocks: list[Block], index: int) -> bool:
    """Whether the rest of the message is an earlier one that is not marked line by line."""
    block, following = blocks[index], blocks[index + 1 : index + 3]
    if isinstance(block, Table):
        return False
    if _EARLIER.match(block.text):
        # Where the quotation is marked, answers may stand between its parts.
        return not any(isinstance(after, Paragraph) and after.role == "quoted" for after in following[:1])
    words = " ".join(each.text for each in (block, *following) if not isinstance(each, Table))
    return bool(_FROM.match(block.text) and _SENT.search(words))


def _quoted(block: Block) -> list[Paragraph]:
    """A table becomes text too, so that an earlier price list is not read as the offer."""
    if isinstance(block, Table):
        rows = [(" ".join(cell.text for cell in row if not cell.merged).strip(), row[0].place) for row in block.rows]
        return [Paragraph(text, place, "quoted") for text, place in rows if text]
    return [
        replace(block, role="quoted") if isinstance(block, Paragraph) else Paragraph(block.text, block.place, "quoted")
    ]
