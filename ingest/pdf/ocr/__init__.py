"""Text and rules from a picture of a page."""

from typing import TYPE_CHECKING

from ingest.pdf.shapes import Layer

if TYPE_CHECKING:
    from PIL.Image import Image

PIXELS_PER_POINT = 3.0


def has_text(image: "Image", least_letters: int) -> bool:
    """A quick look, without the OCR engine, that blank pages, logos and photographs fail."""
    from ingest.pdf.ocr import cleaning

    return cleaning.count_letters(cleaning.to_grey(image)) >= least_letters


def read_layer(image: "Image", page: int) -> tuple[Layer, int]:
    """The picture's text, upright and straight, and how many lines of it could not be made out."""
    from ingest.pdf.ocr import reading

    return reading.read_layer(image, page)
