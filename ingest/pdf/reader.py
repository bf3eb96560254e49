"""A whole PDF or image, page by page."""

from collections.abc import Iterable, Iterator
from typing import Any

from ingest import limits
from ingest.document import Document, Notice, Paragraph, Place, UnreadableError
from ingest.pdf import engine, images, ocr
from ingest.pdf.layout import to_blocks
from ingest.pdf.page import Reading, read_page


def read_pdf(data: bytes) -> Document:
    with engine.opened(data) as document:
        if document.get_formtype():
            document.init_forms()
        return _document("pdf", (_tried(document, number) for number in range(1, len(document) + 1)))


def read_image(data: bytes) -> Document:
    return _document("image", _frames(data))


def _tried(document: Any, number: int) -> Reading:
    try:
        return read_page(document, number)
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
            yield Reading(picture=picture if ocr.has_text(picture, least_letters=6) else None)


def _damaged(number: int) -> Reading:
    return Reading(notices=[Notice("partly-read", f"Page {number} is damaged and could not be read.", Place(number))])


def _document(kind: str, readings: Iterable[Reading]) -> Document:
    whole, watermarks, scanned, skipped = Reading(), dict[str, Paragraph](), 0, list[int]()
    for number, reading in enumerate(readings, 1):
        whole.layers += reading.layers
        whole.notices += reading.notices
        for mark in reading.watermarks:
            watermarks.setdefault(mark.text, mark)
        if reading.picture and scanned >= limits.OCR_PAGES:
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
        message = f"{len(skipped)} scanned pages, from page {skipped[0]} on, were not read: OCR stops after {scanned}."
        whole.notices.append(Notice("partly-read", message, Place(skipped[0])))
    blocks = (*to_blocks(whole.layers), *watermarks.values())
    if not blocks and not any(notice.kind == "hidden-text" for notice in whole.notices):
        cause = "no page of it could be read" if whole.notices else "no text was found in it"
        raise UnreadableError(cause)
    return Document(kind, blocks, tuple(whole.notices))
