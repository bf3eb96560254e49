"""Bytes to text, in whichever encoding the sender's computer chose."""

import codecs
import re
import unicodedata

from ingest import limits
from ingest.document import UnreadableError

_MOST_BYTES = 50 * limits.MEGABYTE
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
# A few headings are too little for statistics, but nearly every quote has the word for "quantity".
_QUANTITY = {"cp932": "数量", "gb18030": "数量", "cp950": "數量", "cp949": "수량"}
_SCRIPTS = [*_QUANTITY, "cp1251", "cp1253", "cp1255", "cp1256", "cp1252"]


def decode(data: bytes, declared: str | None = None, *, whole: bool = True) -> str:
    """The text with Unix line ends. `whole` is false where the bytes may stop in the middle of a character."""
    if len(data) > _MOST_BYTES:
        megabytes = _MOST_BYTES // limits.MEGABYTE
        raise UnreadableError(f"It holds more than the limit of {megabytes} MB of text. Ask for the part that matters.")
    text = _decode(data, declared, whole)
    sample = text[:_SAMPLE].rstrip("\x00")
    if (text and not sample) or len(_CONTROL.findall(sample)) > len(sample) / 50 + 1:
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
    return _other_script(data) or _single_byte(data)


def _other_script(data: bytes) -> str | None:
    """Latin accents stand singly among plain letters, where other scripts fill whole words."""
    runs = re.findall(rb"(?:[\x81-\xfe][\x40-\xfe])+", data[:100_000])
    words = [run for run in runs if len(run) >= 4 and sum(byte > 0x7F for byte in run) * 2 > len(run)]
    if len(words) < 3:
        return None
    for encoding, word in _QUANTITY.items():
        if word.encode(encoding) in data:
            return data.decode(encoding, "replace")
    from charset_normalizer import from_bytes

    # The figures and the English around them would drown the few words that tell.
    best = from_bytes(b" ".join(runs), cp_isolation=_SCRIPTS).best()
    return data.decode(best.encoding, "replace") if best else None


def _single_byte(data: bytes) -> str:
    """Windows' code page, unless the Mac's or the DOS one puts clearly more ordinary accents inside words."""

    def accents(encoding: str) -> int:
        return len(re.findall("[A-Za-z][äöüßéèêëàçï][a-z]", data[:100_000].decode(encoding, "replace")))

    best = max(("cp1252", "mac-roman", "cp850"), key=accents)
    # Windows' curly apostrophe and dashes read as accents in the other two, so ask for a byte that Windows leaves odd.
    odd = re.search(rb"[A-Za-z][\x81\x82\x84\x87-\x8a\x8d-\x90\x9a\x9f][a-z]", data[:100_000])
    return data.decode(best if odd else "cp1252", "replace")
