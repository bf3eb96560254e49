"""Small files of each format, and short views of what is read from them."""

import io
import zipfile

import openpyxl

from ingest.formats import read_document


def read(data):
    return read_document(data.encode() if isinstance(data, str) else data, "offer.bin")


def rows(document, table=0):
    found = [block for block in document.blocks if block.type == "table"][table]
    return [[cell.text for cell in row] for row in found.rows]


def outline(document):
    return [
        "table" if block.type == "table" else (block.level if block.type == "heading" else block.role, block.text)
        for block in document.blocks
    ]


def notices(document):
    return "\n".join(notice.message for notice in document.notices)


def saved(office_file):
    stream = io.BytesIO()
    office_file.save(stream)
    return stream.getvalue()


def workbook(*lines):
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line)
    return book


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(data, *changes):
    files = parts(data)
    for old, new in changes:
        assert any(old in content for content in files.values())
        files = {name: content.replace(old, new) for name, content in files.items()}
    return zipped(files)
