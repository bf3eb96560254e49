"""A whole PDF, page by page."""

from ingest.document import Document, Paragraph
from ingest.pdf import engine
from ingest.pdf.layout import to_blocks
from ingest.pdf.page import read_page


def read(data: bytes) -> Document:
    with engine.opened(data) as document:
        if document.get_formtype():
            document.init_forms()
        readings = [read_page(document, number) for number in range(1, len(document) + 1)]
    watermarks: dict[str, Paragraph] = {}
    for reading in readings:
        for mark in reading.watermarks:
            watermarks.setdefault(mark.text, mark)
    blocks = to_blocks([layer for reading in readings for layer in reading.layers])
    notices = tuple(notice for reading in readings for notice in reading.notices)
    return Document("pdf", (*blocks, *watermarks.values()), notices)
