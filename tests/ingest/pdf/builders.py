"""Small PDFs and scans with known content."""

import io

import pypdfium2 as pdfium
from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

HEADER = ["Part", "Description", "Qty", "Unit price", "Amount"]
ITEMS = [
    ["GS-8200", "GPU server with eight accelerators", "4", "251,300.00", "1,005,200.00"],
    ["SW-64", "Leaf switch, 64 ports", "2", "28,750.50", "57,501.00"],
    ["CB-3M", "Copper cable, 3 m", "32", "145.00", "4,640.00"],
    ["SVC-1", "Installation", "1", "9,000.00", "9,000.00"],
]
QUOTE = [HEADER, *ITEMS]
WIDTHS = (70, 180, 35, 75, 80)
GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")
STYLES = getSampleStyleSheet()


def paragraph(text, style="BodyText"):
    return Paragraph(text, STYLES[style])


def table(rows, *style, widths=WIDTHS, **options):
    usual = [
        ("FONT", (0, 0), (-1, -1), "Helvetica", 9, 11),
        ("FONT", (0, 0), (-1, 0), "Helvetica-Bold", 9, 11),
        ("ALIGN", (2, 0), (-1, -1), "RIGHT"),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
    ]
    return Table(rows, colWidths=widths, style=[*usual, *style], spaceBefore=10, spaceAfter=10, **options)


def flowed(*story, on_page=lambda canvas, document: None, **options):
    stream = io.BytesIO()
    document = SimpleDocTemplate(stream, **{"pagesize": A4, "invariant": True, **options})
    document.build(list(story), onFirstPage=on_page, onLaterPages=on_page)
    return stream.getvalue()


def drawn(*pages, size=A4):
    """Each page is a function that draws on a canvas."""
    stream = io.BytesIO()
    canvas = Canvas(stream, pagesize=size, invariant=True)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def put(canvas, flowable, x=70, y=600):
    flowable.wrapOn(canvas, 450, 700)
    flowable.drawOn(canvas, x, y)


def scanned(data, dpi=150, skew=0.0):
    with pdfium.PdfDocument(data) as document:
        picture = document[0].render(scale=dpi / 72).to_pil().convert("L")
    return picture.rotate(skew, Image.Resampling.BICUBIC, expand=skew % 90 == 0, fillcolor=255)


def encoded(picture, kind="PNG", **options):
    stream = io.BytesIO()
    picture.save(stream, kind, **options)
    return stream.getvalue()


def pasted(picture, size=A4):
    return lambda canvas: canvas.drawImage(ImageReader(picture), 0, 0, *size)


def tables(document):
    found = [block for block in document.blocks if block.type == "table"]
    return [[[" ".join(cell.text.split()) for cell in row] for row in block.rows] for block in found]


def texts(document, role=None):
    prose = [block for block in document.blocks if block.type != "table"]
    return [block.text for block in prose if role in (None, getattr(block, "role", "heading"))]


def handwritten(content, catalogue="", resources="", font="", objects=()):
    """One page, for what reportlab cannot make. The font is /F, and further objects are numbered from 6."""
    bodies = [
        f"<</Type/Catalog/Pages 2 0 R{catalogue}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>{resources}>>>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica{font}>>",
        *objects,
    ]
    numbered = "".join(f"{number} 0 obj\n{body}\nendobj\n" for number, body in enumerate(bodies, 1))
    return f"%PDF-1.5\n{numbered}trailer<</Root 1 0 R>>\n%%EOF".encode()
