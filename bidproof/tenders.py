"""Making and finding tender folders."""

import shutil
from importlib.resources import as_file, files
from itertools import count
from pathlib import Path

from bidproof.evaluating import BIDS
from bidproof.files import write_whole
from bidproof.tender_edit import starter
from bidproof.tender_file import FILE, parse_tender
from domain.base import BidproofError

SAMPLE = "bank-gpu-platform"


def create_tender(folder: Path, name: str, country: str, currency: str) -> None:
    _refuse_a_tender(folder)
    text = starter(name, country, currency)
    parse_tender(text)
    write_whole(folder / FILE, text)
    (folder / BIDS).mkdir(exist_ok=True)


def copy_sample(folder: Path) -> None:
    _refuse_a_tender(folder)
    if (folder / BIDS).exists():
        raise BidproofError(f"{folder} already has a {BIDS} folder. Choose another folder.")
    with as_file(files("samples") / SAMPLE) as sample:
        # Contents only: an installed package may be read-only, and the copy must not be.
        for path in sorted(sample.rglob("*")):
            relative = path.relative_to(sample)
            if path.is_file() and not any(part.startswith(".") for part in relative.parts):
                (folder / relative).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, folder / relative)


def demo_folder() -> Path:
    folders = (Path("bidproof-demo" if number == 1 else f"bidproof-demo-{number}") for number in count(1))
    return next(folder for folder in folders if not folder.exists())


def tenders_in(folder: Path) -> list[Path]:
    """The folder itself if it is a tender, or else the tenders directly under it."""
    return [folder] if (folder / FILE).is_file() else sorted(path.parent for path in folder.glob(f"*/{FILE}"))


def _refuse_a_tender(folder: Path) -> None:
    if (folder / FILE).exists():
        raise BidproofError(f"{folder / FILE} already exists, and is left as it is. Choose another folder.")
