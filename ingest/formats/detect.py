"""Tell a file's format from its content. Extensions lie: an ERP's `.xls` is as often HTML or tab text."""

import re

from ingest.document import UnreadableError
from ingest.formats.encoding import decode
from ingest.formats.package import Package

_HEAD = 16_384
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|BM.{4}\x00{4}|RIFF.{4}WEBP|\x00{3}\x0cjP  ", re.DOTALL
)
_AS_ZIP = "Unpack it and add its files, or ask for a ZIP."
_REFUSED = (
    (rb"7z\xbc\xaf\x27\x1c", f"It is a 7z archive. {_AS_ZIP}"),
    (rb"Rar!\x1a\x07", f"It is a RAR archive. {_AS_ZIP}"),
    (rb"\xfd7zXZ\x00|BZh\d1AY|\x28\xb5\x2f\xfd", f"It is an xz, bzip2 or Zstandard archive. {_AS_ZIP}"),
    (rb".{4}ftyp(?:hei|mif|avi)", "It is a HEIC or AVIF picture. Save it as JPEG or PNG."),
    (rb"\x78\x9f\x3e\x22", "It is an Outlook winmail.dat. Ask for the message again as plain text or HTML."),
    (rb"MZ.\x00|\x7fELF", "It is a program, not a document. Remove it from the bid."),
)
_OLE_STREAMS = (
    ("EncryptedPackage", "It is protected by a password. Open it in Office and save a copy without one."),
    ("__substg1.0_", "It is an Outlook .msg file. Save the message as .eml, or as PDF with its attachments."),
    ("WordDocument", "It is a Word 97-2003 (.doc) document. Save it as DOCX or PDF."),
    ("PowerPoint Document", "It is a PowerPoint 97-2003 (.ppt) presentation. Save it as PPTX or PDF."),
)
_OPEN_DOCUMENT = {"spreadsheet": "ods", "text": "odt", "presentation": "odp"}
_HTML = re.compile(r"<(?:!doctype html|html|head|body|table|meta|style|div|p|h1|title)[\s>]", re.IGNORECASE)
_MAIL_HEADER = re.compile(r"([A-Za-z][\w-]*):|[ \t]|From ")


def detect(data: bytes) -> str:
    """The name of the format, or an `UnreadableError` that says what the file is and what to do."""
    if not data:
        raise UnreadableError("The file is empty. Ask for it again.")
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")):
        return _zip_format(Package(data))
    if data.startswith(_OLE):
        return _ole_format(data)
    if data.startswith(b"\x1f\x8b"):
        return "gzip"
    if data[257:262] == b"ustar" and b"\x00" in data[:257]:
        return "tar"
    if data.startswith(b"{\\rtf"):
        return "rtf"
    if _IMAGE.match(data):
        return "image"
    for signature, reason in _REFUSED:
        if re.match(signature, data, re.DOTALL):
            raise UnreadableError(reason)
    if re.search(rb"%PDF-\d", data[:1024]) and (data.startswith(b"%PDF") or b"endobj" in data):
        return "pdf"
    return _text_format(decode(data[:_HEAD], whole=len(data) <= _HEAD))


def _zip_format(package: Package) -> str:
    if "mimetype" in package and (
        kind := re.search(r"opendocument\.(\w+)", package.read("mimetype").decode("latin-1"))
    ):
        if kind[1] not in _OPEN_DOCUMENT:
            raise UnreadableError(f"It is an OpenDocument {kind[1]} file. Save it as PDF.")
        return _OPEN_DOCUMENT[kind[1]]
    if "index/document.iwa" in package:
        raise UnreadableError("It is an Apple Pages, Numbers or Keynote file. Export it as PDF, DOCX or XLSX.")
    if "[Content_Types].xml" not in package:
        return "zip"
    main = package.main_part()
    if main.endswith(".bin"):
        return "xlsb"
    for sign, name in (("xl/", "xlsx"), ("workbook", "xlsx"), ("word/", "docx"), ("ppt/", "pptx")):
        if sign in main:
            return name
    raise UnreadableError("It is a Visio, XPS or other Office file that cannot be read. Save it as PDF.")


def _ole_format(data: bytes) -> str:
    def holds(stream: str) -> bool:
        # Directory entries are 128 bytes each and start with the stream's name.
        return any(found.start() % 128 == 0 for found in re.finditer(re.escape(stream.encode("utf-16-le")), data))

    for stream, reason in _OLE_STREAMS:
        if holds(stream):
            raise UnreadableError(reason)
    if holds("Workbook") or holds("Book"):
        return "xls"
    raise UnreadableError("It is a cut-off or unknown Office 97-2003 file. Ask for it again, as PDF or XLSX.")


def _text_format(head: str) -> str:
    head = head.lstrip()
    if head.startswith("<"):
        if re.search(r"<(?:\w+:)?Workbook\b", head) and "office:spreadsheet" in head and "<html" not in head.lower():
            return "xml-2003"
        if "<office:document " in head:
            return "ods" if "opendocument.spreadsheet" in head else "odt"
        if _HTML.search(head):
            return "html"
        if head.startswith("<?xml"):
            return "xml"
    headers = set()
    for line in head.splitlines():
        if not (header := _MAIL_HEADER.match(line)):
            break
        headers.add((header[1] or "").lower())
    if "mime-version" in headers and re.search(r"(?i)multipart/related", head) and "to" not in headers:
        return "mhtml"
    # A typed memo also starts with From, To and Subject; only mail software adds the rest.
    if headers & {"from", "received", "subject"} and headers & {
        "mime-version",
        "message-id",
        "content-type",
        "received",
    }:
        return "eml"
    if {"from", "subject"} <= headers and re.search(r"(?m)^Date: .*\d:\d\d(?::\d\d)? (?:[+-]\d{4}|GMT)", head):
        return "eml"
    return "text"
