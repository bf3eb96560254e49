"""Parsed files, kept as JSON in the tender folder. It is always safe to delete."""

import hashlib
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from uuid import uuid4

from domain.base import digest

FOLDER = ".bidproof-cache"

# What each stage's result depends on. Hashing the code spares us a version number that someone would forget to raise.
DOCUMENT_CODE = ("ingest/formats", "ingest/pdf", "ingest/document.py", "ingest/limits.py")
READING_CODE = ("ingest", "domain")


@cache
def code_version(parts: tuple[str, ...]) -> str:
    root = Path(str(files("ingest"))).parent
    paths = [path for part in parts for path in (root / part, *(root / part).rglob("*"))]
    sources = sorted(path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return digest(*(hashlib.sha256(path.read_bytes()).hexdigest() for path in sources))


@dataclass(frozen=True)
class Cache:
    """With no folder, or one that cannot be written, nothing is kept."""

    folder: Path | None = None

    def get(self, key: str) -> bytes | None:
        """The entry, unless it is missing or damaged."""
        if self.folder is None:
            return None
        try:
            checksum, _, content = (self.folder / f"{key}.json").read_bytes().partition(b"\n")
        except OSError:
            return None
        return content if checksum == _checksum(content) else None

    def put(self, key: str, content: bytes) -> None:
        if self.folder is None:
            return
        draft = self.folder / f"{uuid4().hex}.part"
        with suppress(OSError):
            self.folder.mkdir(exist_ok=True)
            draft.write_bytes(_checksum(content) + b"\n" + content)
            draft.replace(self.folder / f"{key}.json")
        with suppress(OSError):
            draft.unlink()


def _checksum(content: bytes) -> bytes:
    return str(zlib.crc32(content)).encode()
