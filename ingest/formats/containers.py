"""Take the files out of archives and e-mails, in memory: no name from a vendor ever becomes a path."""

import gzip
import io
import posixpath
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial

from ingest import limits
from ingest.document import UnreadableError
from ingest.formats.detect import detect
from ingest.formats.package import DAMAGED, ZIP_ERRORS, open_zip, read_entry, too_large
from ingest.formats.reader import check_size

_JUNK = {"__macosx", ".ds_store", "thumbs.db", "desktop.ini"}
_UTF8_NAME = 0x800


@dataclass(frozen=True, slots=True)
class Member:
    file: str
    data: bytes
    refusal: str = ""  # why the file cannot be read; `data` is then empty or not to be parsed
    sent: date | None = None  # of the e-mail that it came with


@dataclass(frozen=True, slots=True)
class _Entry:
    name: str
    size: int
    read: Callable[[], bytes]


@dataclass(slots=True)
class _Allowance:
    """What one outer file may still expand to, over all its levels."""

    members: int
    size: int


def unpack(name: str, data: bytes) -> Iterator[Member]:
    """A plain file yields itself, an archive its members, an e-mail itself and its attachments. Never raises."""
    return _unpack(Member(name, data), 0, _Allowance(limits.ARCHIVE_MEMBERS, limits.EXPANDED_BYTES))


def member_bytes(name: str, data: bytes, file: str) -> bytes:
    """The content of the member that `unpack(name, data)` calls `file`."""
    for member in unpack(name, data):
        if member.file == file:
            if member.refusal:
                raise UnreadableError(member.refusal)
            return member.data
    raise UnreadableError(f"{name} does not hold {file}.")


def is_junk(name: str) -> bool:
    """Whether a path is one that an operating system or Office leaves beside real files."""
    return any(part.lower() in _JUNK or part.startswith(("~$", "._", ".~lock.")) for part in name.split("/"))


def _unpack(member: Member, depth: int, allowance: _Allowance) -> Iterator[Member]:
    sent = member.sent
    try:
        check_size(member.data)
        kind = detect(member.data)
        if kind != "eml" and kind not in _ARCHIVES:
            yield member
            return
        if depth >= limits.ARCHIVE_DEPTH:
            raise UnreadableError(f"It is packed more than {limits.ARCHIVE_DEPTH} levels deep. Unpack it first.")
        if kind == "eml":
            sent, entries = _mail_entries(member.data)
            sent = sent or member.sent
        else:
            entries = [entry for entry in _ARCHIVES[kind](member) if not is_junk(entry.name.replace("\\", "/"))]
            if not entries:
                raise UnreadableError("The archive holds no files. Ask for it again.")
        _spend(allowance, entries)
    except UnreadableError as error:
        yield Member(member.file, member.data, str(error), sent)
        return
    if kind == "eml":
        yield Member(member.file, member.data, sent=sent)
    taken: set[str] = set()
    for entry in entries:
        file = f"{member.file}/{_safe_name(entry.name, taken)}"
        try:
            if entry.size > limits.FILE_BYTES:
                raise UnreadableError(too_large(limits.FILE_BYTES))
            data = entry.read()
        except UnreadableError as error:
            yield Member(file, b"", str(error), sent)
        else:
            yield from _unpack(Member(file, data, sent=sent), depth + 1, allowance)


def _spend(allowance: _Allowance, entries: list[_Entry]) -> None:
    size = sum(entry.size for entry in entries if entry.size <= limits.FILE_BYTES)
    if len(entries) > allowance.members:
        raise UnreadableError(f"It holds more than {limits.ARCHIVE_MEMBERS:,} files. Unpack the ones that matter.")
    if size > allowance.size:
        raise UnreadableError(too_large(limits.EXPANDED_BYTES))
    allowance.members -= len(entries)
    allowance.size -= size


def _safe_name(name: str, taken: set[str]) -> str:
    """A relative name that no other member of the container has."""
    name = "".join(sign for sign in unicodedata.normalize("NFC", name) if sign.isprintable())
    parts = [part for part in name.replace("\\", "/").split("/") if part.strip(". ") and not part.endswith(":")]
    name = "/".join(parts) or "unnamed"
    stem, extension = posixpath.splitext(name)
    copy = 1
    while name in taken:
        copy += 1
        name = f"{stem} ({copy}){extension}"
    taken.add(name)
    return name


def _zip_entries(member: Member) -> list[_Entry]:
    archive = open_zip(member.data)
    return [
        _Entry(_zip_name(entry), entry.file_size, partial(read_entry, archive, entry))
        for entry in archive.infolist()
        if not entry.filename.endswith(("/", "\\"))
    ]


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 names without saying so; Windows writes the DOS code page."""
    if entry.flag_bits & _UTF8_NAME:
        return entry.filename
    try:
        return entry.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return entry.filename


def _gzip_entries(member: Member) -> list[_Entry]:
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(member.data)).read(limits.FILE_BYTES + 1)
    except ZIP_ERRORS as error:
        raise UnreadableError(DAMAGED) from error
    if len(data) > limits.FILE_BYTES:
        raise UnreadableError(too_large(limits.FILE_BYTES))
    if data[257:262] == b"ustar":
        return _tar_entries(Member(member.file, data))
    return [_held(posixpath.basename(member.file).removesuffix(".gz"), data)]


def _tar_entries(member: Member) -> list[_Entry]:
    try:
        with tarfile.open(fileobj=io.BytesIO(member.data), mode="r:") as archive:
            files = [entry for entry in archive if entry.isfile() and not entry.issparse()]
    except (tarfile.TarError, *ZIP_ERRORS) as error:
        raise UnreadableError(DAMAGED) from error
    return [_held(entry.name, member.data[entry.offset_data : entry.offset_data + entry.size]) for entry in files]


def _mail_entries(data: bytes) -> tuple[date | None, list[_Entry]]:
    from ingest.formats.eml import attachments

    sent, files = attachments(data)
    return sent, [_held(name, content) for name, content in files]


def _held(name: str, data: bytes) -> _Entry:
    return _Entry(name, len(data), lambda: data)


_ARCHIVES = {"zip": _zip_entries, "gzip": _gzip_entries, "tar": _tar_entries}
