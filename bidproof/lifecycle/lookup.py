"""What the commands share: finding a bid by name, and keeping their output apart from the bids."""

from collections.abc import Collection, Mapping
from pathlib import Path

from bidproof import store
from bidproof.evaluating import BIDS
from bidproof.files import write_whole
from bidproof.tender_file import FILE
from domain.base import BidproofError
from domain.evaluation import EvaluatedBid, Evaluation


def named(wanted: str, names: Collection[str], what: str) -> str:
    """The name that is `wanted`, or else the only one that holds it, whatever its case."""
    folded = wanted.strip().casefold()
    matches = [name for name in names if name == wanted] or [name for name in names if name.casefold() == folded]
    matches = matches or [name for name in names if folded and folded in name.casefold()]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise BidproofError(f'"{wanted}" could be {" or ".join(matches)}. Give the whole name.')
    known = f"Choose from: {', '.join(sorted(names))}." if names else "There are none yet."
    raise BidproofError(f'There is no {what} called "{wanted}". {known}')


def bid_named(evaluation: Evaluation, vendor: str) -> EvaluatedBid:
    bids = {bid.name: bid for bid in evaluation.bids}
    return bids[named(vendor, bids, "bid")]


def write_apart(folder: Path, out: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Write files, by name, into the folder `out`."""
    _refuse_bids(folder, out)
    for name, content in files.items():
        write_whole(out / name, content)
    return [out / name for name in files]


def output_file(folder: Path, out: Path, suffix: str = "") -> Path:
    _refuse_bids(folder, out)
    if out.is_dir() or out.resolve() in ((folder / name).resolve() for name in (FILE, store.FILE)):
        raise BidproofError(f"{out} is {'a folder' if out.is_dir() else 'part of the tender'}. Give a new file's name.")
    if suffix and out.suffix.casefold() != suffix:
        raise BidproofError(f"{out} must end in {suffix}.")
    return out


def _refuse_bids(folder: Path, out: Path) -> None:
    if out.resolve().is_relative_to((folder / BIDS).resolve()):
        raise BidproofError(f"{out} is under {BIDS}/, where it would be read as a vendor's file. Choose another place.")
