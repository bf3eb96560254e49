"""Files that a careless or hostile vendor might send."""

import io
import zipfile

import docx
from PIL import Image

from tests.ingest.formats.builders import edited, saved, workbook, zipped
from tests.ingest.pdf.builders import GRID, QUOTE, drawn, encoded, flowed, table

MEGABYTE = 1_000_000
LAUGHS = (
    '<!DOCTYPE x [<!ENTITY e0 "ha">'
    + "".join(f'<!ENTITY e{level} "{f"&e{level - 1};" * 10}">' for level in range(1, 10))
    + "]>"
).encode()


def sheet():
    return saved(workbook(*QUOTE))


def expanding(members, megabytes):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(members):
            with archive.open(f"{number}.txt", "w") as member:
                for _ in range(megabytes):
                    member.write(bytes(MEGABYTE))
    return stream.getvalue()


def nested(depth):
    data = b"Delivery takes 9 weeks."
    for level in range(depth):
        data = zipped({f"{level}.zip": data})
    return data


def with_password_flag(archive):
    data = bytearray(archive)
    data[6] |= 1
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


def far_cell():
    book = workbook(*QUOTE)
    book.active["XFD1048576"] = "x"
    return saved(book)


def word_file(doctype, entity):
    document = docx.Document()
    document.add_paragraph("Warranty: PLACE")
    return edited(saved(document), (b"<w:document ", doctype + b"<w:document "), (b"PLACE", entity))


def quotation(**options):
    return flowed(table(QUOTE, GRID), **options)


def blank_pages(count):
    return drawn(*[lambda canvas: None] * count)


# By name: how to make it, and words of the reason that the user must be given.
REFUSED = {
    "empty.pdf": (bytes, "empty"),
    "truncated.pdf": (lambda: quotation()[:900], "cut off"),
    "truncated.xlsx": (lambda: sheet()[:1500], "cut off"),
    "truncated.zip": (lambda: zipped({"quote.pdf": quotation()})[:600], "cut off"),
    "truncated.png": (lambda: encoded(Image.effect_noise((200, 200), 60))[:900], "cut off"),
    "password.pdf": (lambda: quotation(encrypt="secret"), "password"),
    "password.zip": (lambda: with_password_flag(zipped({"quote.pdf": quotation()})), "password"),
    "blank.pdf": (lambda: blank_pages(1), "no text"),
    "long.pdf": (lambda: blank_pages(2001), "limit of 2,000"),
    "long.csv": (lambda: "a,b\n" + "1,2\n" * 50_001, "50,000 rows"),
    "giant.png": (lambda: encoded(Image.new("1", (12_000, 12_000))), "pixels"),
    "expands.zip": (lambda: expanding(1, 201), "200 MB"),
    "nested.zip": (lambda: nested(6), "levels deep"),
    "crowded.zip": (lambda: zipped({f"{number}.txt": "x" for number in range(2001)}), "2,000 files"),
    "entities.xlsx": (lambda: edited(sheet(), (b"<worksheet ", LAUGHS + b"<worksheet "), (b">Qty<", b">&e9;<")), "XML"),
    "entities.docx": (lambda: word_file(LAUGHS, b"&e9;"), "XML"),
    "external.docx": (lambda: word_file(b'<!DOCTYPE x [<!ENTITY e SYSTEM "../Alder/proposal.txt">]>', b"&e;"), "XML"),
    "noise.bin": (lambda: bytes(range(256)) * 50, "not a kind of file"),
}


def one_line():
    """A megabyte with no line break, of the kinds that each parser would take for its own."""
    pieces = {"letters": "a", "digits": "1", "figures": "1,", "words": "8 x H200 servers at 10 kW "}
    return {f"{name}.txt": piece * (MEGABYTE // len(piece)) for name, piece in pieces.items()}
