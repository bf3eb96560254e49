"""Bytes to text, in whichever encoding the sender's computer chose."""

import codecs
import re
import unicodedata

from ingest.document import UnreadableError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1e]")
_INVISIBLE = re.compile("[\x00\x1a\u00ad\u200b\u200e\u200f\u2060\ufeff\u202a-\u202e\ud800-\udfff]")
_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_SAMPLE = 4096


def decode(data: bytes, declared: str | None = None, *, whole: bool = True) -> str:
    """The text with Unix line ends. `whole` is false where the bytes may stop in the middle of a character."""
    text = _decode(data, declared, whole)
    sample = text[:_SAMPLE].rstrip("\x00")
    if len(_CONTROL.findall(sample)) > len(sample) / 50 + 1:
        raise UnreadableError("It is not a kind of file that can be read. Ask for it as PDF, XLSX, DOCX or text.")
    return plain(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n"))


def plain(text: str) -> str:
    """Without the characters that a reader cannot see or tell from a space."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", _SPACES.sub(" ", _INVISIBLE.sub("", text))).replace("\u2011", "-")


def _decode(data: bytes, declared: str | None, whole: bool) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 and min(even, odd) < len(sample) / 40:
        return data.decode("utf-16-be" if even > odd else "utf-16-le", "replace")
    try:
        return codecs.getincrementaldecoder("utf-8")().decode(data, whole)
    except UnicodeDecodeError:
        pass
    if declared and not re.match(r"(?i)utf|us-ascii|iso-8859-1$|latin-?1$", declared):
        try:
            return data.decode(declared, "replace")
        except (LookupError, ValueError):
            pass
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) > 3 * damaged:
        return text
    return _single_byte(data)


def _single_byte(data: bytes) -> str:
    """Windows' code page, unless the Mac's or the DOS one puts clearly more ordinary accents inside words."""

    def accents(encoding: str) -> int:
        return len(re.findall("[A-Za-z][äöüßéèêëàçï][a-z]", data[:100_000].decode(encoding, "replace")))

    best = max(("cp1252", "mac-roman", "cp850"), key=accents)
    # Windows' curly apostrophe and dashes read as accents in the other two, so ask for a byte that Windows leaves odd.
    odd = re.search(rb"[A-Za-z][\x81\x82\x84\x87-\x8a\x8d-\x90\x9a\x9f][a-z]", data[:100_000])
    return data.decode(best if odd else "cp1252", "replace")
