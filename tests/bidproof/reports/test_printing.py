"""The workbook as LibreOffice prints it."""

import shutil
import subprocess

import pdfplumber
import pytest

from bidproof import evaluate
from bidproof.reports import workbook

SOFFICE = shutil.which("soffice")
pytestmark = pytest.mark.skipif(not SOFFICE, reason="LibreOffice (soffice) is not installed")


@pytest.mark.parametrize("country", ["IN", "US"], ids=["A4", "letter"])
def test_no_sheet_spills_its_last_column_onto_another_page(sample_tender, tmp_path, country):
    evaluation = evaluate(sample_tender)
    tender = evaluation.tender.model_copy(update={"country": country})
    (tmp_path / "book.xlsx").write_bytes(workbook(evaluation.model_copy(update={"tender": tender})))
    command = [SOFFICE, f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless", "--convert-to", "pdf"]
    subprocess.run([*command, "book.xlsx"], cwd=tmp_path, check=True, capture_output=True, timeout=300)
    with pdfplumber.open(tmp_path / "book.pdf") as pdf:
        pages = [page.extract_text() for page in pdf.pages]

    def pages_of(sheet):
        return [text for text in pages if f"{sheet}, page" in text]

    assert len(pages_of("Summary")) == 1
    for sheet, first, last in [
        ("Compliance", "Tungabhadra", "Straitsgate"),
        ("Technical", "Tungabhadra", "Straitsgate"),
        ("Score working", "Tungabhadra", "Straitsgate"),
        ("Open questions", "Subject", "Question for the vendor"),
        ("Sources", "File", "SHA-256"),
    ]:
        assert pages_of(sheet)
        assert all(first in text and last in text for text in pages_of(sheet)), sheet
