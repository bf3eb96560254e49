"""Writing files whole or not at all, under names that stay inside their folder."""

import errno
import os
import re
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from domain.base import BidproofError

LONGEST_NAME = 120
RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def write_whole(path: Path, content: bytes | str) -> None:
    with writing_whole(path) as stream:
        stream.write(content.encode("utf-8") if isinstance(content, str) else content)


@contextmanager
def writing_whole(path: Path) -> Iterator[BinaryIO]:
    """A reader sees the old file or the new one, never a part."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if _is_open_elsewhere(path):
            raise PermissionError(errno.EBUSY, "in use")
        draft.replace(path)
    except OSError as error:
        raise BidproofError(f"{path} could not be written: {_cause(error, path)}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _is_open_elsewhere(path: Path) -> bool:
    """Windows refuses to replace an open workbook. Elsewhere only the office program's lock file shows it."""
    locks = (f"~${path.name}", f".~lock.{path.name}#")
    return path.exists() and any(path.with_name(lock).exists() for lock in locks)


def _cause(error: OSError, path: Path) -> str:
    if error.errno == errno.ENOSPC:
        return "the disk is full."
    if isinstance(error, PermissionError) and path.is_file() and os.access(path.parent, os.W_OK):
        return "it is open in another program, such as Excel. Close it and try again."
    return f"{error.strerror or error}."


def safe_name(name: str) -> str:
    """One path component that is valid on every system, as near to `name` as it can be."""
    text = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*\u202a-\u202e\u2066-\u2069]+', " ", unicodedata.normalize("NFC", name))
    text = re.sub(r"^[ .~$]+|[ .]+$", "", " ".join(text.split()))
    if not text:
        raise BidproofError(f"{name!r} cannot be used as a name. Use letters or digits.")
    suffix = Path(text).suffix[:12]
    if len(text.encode("utf-8", "replace")) > LONGEST_NAME:
        text = text.encode("utf-8", "replace")[: LONGEST_NAME - 12].decode("utf-8", "ignore").rstrip(" .") + suffix
    return f"_{text}" if RESERVED_ON_WINDOWS.match(text) else text


def safe_path(folder: Path, relative: str) -> Path:
    """A path under `folder`, whatever `relative` holds."""
    parts = [safe_name(part) for part in re.split(r"[/\\]", relative) if part.strip(" .")]
    path = folder.joinpath(*parts or [safe_name(relative)])
    if not path.resolve().is_relative_to(folder.resolve()):
        raise BidproofError(f"{relative!r} leads outside {folder.name}.")
    return path


def unused(path: Path) -> Path:
    """`path`, or the first of "name (2)", "name (3)" and so on that does not exist."""
    numbered = (path.with_name(f"{path.stem} ({number}){path.suffix}") for number in count(2))
    return path if not path.exists() else next(each for each in numbered if not each.exists())
