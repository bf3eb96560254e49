"""Limits on a vendor's file, each well above real use. Past one, the file is refused and the rest goes on."""

import os

from domain.base import BidproofError

MEGABYTE = 1_000_000

FILE_BYTES = 200 * MEGABYTE
PAGES = 2_000
OCR_PAGES = 150  # past this, further scanned pages are reported as not read
ROWS = 50_000  # of one table; a row of items takes about 10 kB while it is read
COLUMNS = 500
IMAGE_PIXELS = 100_000_000
ARCHIVE_DEPTH = 4
ARCHIVE_MEMBERS = 2_000
EXPANDED_BYTES = 1_000 * MEGABYTE
SECONDS_PER_FILE = 900
WORKER_BYTES = 6_000 * MEGABYTE

SECONDS_SETTING = "BIDPROOF_SECONDS_PER_FILE"


def seconds_per_file() -> int:
    """The one limit that depends on the machine, and so can be set."""
    given = os.environ.get(SECONDS_SETTING, "").strip() or str(SECONDS_PER_FILE)
    if not (given.isdecimal() and len(given) < 7 and int(given)):
        raise BidproofError(f"{SECONDS_SETTING} must be a whole number of seconds from 1 to 999999, not {given!r}.")
    return int(given)
