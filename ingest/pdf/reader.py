"""A whole PDF or image, page by page."""

import re
import time
from collections.abc import Iterable, Iterator
from typing import Any

from ingest import limits
from ingest.document import Document, Notice, Paragraph, Place, UnreadableError
from ingest.pdf import engine, images, ocr
from ingest.pdf.layout import to_blocks
from ingest.pdf.page import Reading, read_page

# The dictionary of a form is never compressed or encrypted.
_OPTIONAL_FORM = re.compile(rb"/OC(?:\s+\d+\s+\d+\s+R|\s*<<)")


def read_pdf(data: bytes) -> Document:
    with engine.opened(data) as document:
        optional_forms = _OPTIONAL_FORM.search(data) is not None
        return _document("pdf", (_tried(document, number, optional_forms) for number in range(1, len(document) + 1)))


def read_image(data: bytes) -> Document:
    return _document("image", _frames(data))


def _tried(document: Any, number: int, optional_forms: bool) -> Reading:
    try:
        return read_page(document, number, optional_forms)
    except (engine.Failure, ArithmeticError, ValueError):
        return _damaged(number)


def _frames(data: bytes) -> Iterator[Reading]:
    image = images.opened(data)
    for number in range(1, images.page_count(image) + 1):
        try:
            picture = images.page_of(image, number)
        except UnreadableError:
            if number == 1:
                raise
            yield _damaged(number)
        else:
            yield Reading(picture=None if ocr.is_blank(picture) else picture)


def _damaged(number: int) -> Reading:
    return Reading(notices=[Notice("partly-read", f"Page {number} is damaged and could not be read.", Place(number))])


def _document(kind: str, readings: Iterable[Reading]) -> Document:
    whole, watermarks, scanned, skipped = Reading(), dict[str, Paragraph](), 0, list[int]()
    # OCR ends in time to keep the pages that it has read.
    deadline = time.monotonic() + 0.75 * limits.seconds_per_file()
    for number, reading in enumerate(readings, 1):
        whole.layers += reading.layers
        whole.notices += reading.notices
        for mark in reading.watermarks:
            watermarks.setdefault(mark.text, mark)
        if reading.picture and (scanned >= limits.OCR_PAGES or time.monotonic() > deadline):
            skipped.append(number)
        elif reading.picture:
            scanned += 1
            layer, doubtful = ocr.read_layer(reading.picture, number)
            whole.layers.append(layer)
            # A stamp or a signature always leaves a few.
            if doubtful > max(4, 0.1 * len(layer.spans)) and not reading.layers:
                message = f"Page {number} is a poor scan: {doubtful} pieces of text could not be made out."
                whole.notices.append(Notice("partly-read", message, Place(number, ocr=True)))
    if skipped:
        limit = f"{scanned} pages" if scanned >= limits.OCR_PAGES else "the time allowed for one file"
        message = f"Scanned pages from page {skipped[0]} on were not read: OCR stops after {limit}. Split the file."
        whole.notices.append(Notice("partly-read", message, Place(skipped[0])))
    blocks = (*to_blocks(whole.layers), *watermarks.values())
    if not blocks and not any(notice.kind == "hidden-text" for notice in whole.notices):
        cause = "No page of it could be read." if whole.notices else "The file holds no text."
        raise UnreadableError(f"{cause} Ask for it again.")
    return Document(kind, blocks, tuple(whole.notices))
