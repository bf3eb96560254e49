"""Files, told by their content, into `Document`s."""

from ingest.formats.containers import Member, member_bytes, unpack
from ingest.formats.reader import read_document

__all__ = ["Member", "member_bytes", "read_document", "unpack"]
