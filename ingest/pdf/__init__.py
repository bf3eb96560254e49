"""PDFs and images as a person would see them. Importing this package loads neither pdfium nor the OCR engine."""

from ingest.document import Document, UnreadableError


def read_pdf(data: bytes) -> Document:
    """Read a PDF, with OCR for the pages that need it. Raises `UnreadableError`."""
    from ingest.pdf import reader

    return reader.read(data)


def read_image(data: bytes) -> Document:
    raise UnreadableError("images cannot be read yet")
