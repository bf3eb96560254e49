"""PDFs and images as a person would see them."""

import io

from domain.source import Box
from ingest.document import Block, Cell, Document, Paragraph, Place, Table, UnreadableError


def read_pdf(data: bytes) -> Document:
    import pdfplumber

    blocks: list[Block] = []
    try:
        pdf = pdfplumber.open(io.BytesIO(data))
        pages = pdf.pages
    except Exception as error:
        raise UnreadableError("the PDF is damaged or needs a password") from error
    for page in pages:

        def place(box: Box, page: pdfplumber.page.Page = page) -> Place:
            width, height = page.width, page.height
            return Place(page.page_number, box=(box[0] / width, box[1] / height, box[2] / width, box[3] / height))

        found: list[tuple[float, Block]] = []
        tables = page.find_tables()
        for table in tables:
            rows = tuple(
                tuple(Cell(text or "", place(box or table.bbox)) for text, box in zip(texts, row.cells, strict=True))
                for texts, row in zip(table.extract(), table.rows, strict=True)
            )
            found.append((table.bbox[1], Table(rows, place(table.bbox))))
        for line in page.extract_text_lines():
            if not any(table.bbox[1] <= line["top"] <= table.bbox[3] for table in tables):
                box = (line["x0"], line["top"], line["x1"], line["bottom"])
                found.append((line["top"], Paragraph(line["text"], place(box))))
        blocks += [block for _, block in sorted(found, key=lambda pair: pair[0])]
        page.close()
    return Document("pdf", tuple(blocks))


def read_image(data: bytes) -> Document:
    raise UnreadableError("images cannot be read yet")
