"""Limits on a vendor's file, each well above real use. Past one, the file is refused and the rest goes on."""

MEGABYTE = 1_000_000

FILE_BYTES = 200 * MEGABYTE
PAGES = 2_000
OCR_PAGES = 150  # past this, further scanned pages are reported as not read
ROWS = 200_000
COLUMNS = 500
IMAGE_PIXELS = 100_000_000
ARCHIVE_DEPTH = 4
ARCHIVE_MEMBERS = 2_000
EXPANDED_BYTES = 1_000 * MEGABYTE
SECONDS_PER_FILE = 900
WORKER_BYTES = 6_000 * MEGABYTE
