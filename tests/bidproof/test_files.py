import errno
import os

import pytest

from bidproof.files import safe_name, write_whole
from domain.base import BidproofError


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_whole(tmp_path / "report.txt", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BidproofError, match=r"report\.txt could not be written: the disk is full"):
        write_whole(tmp_path / "report.txt", "new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"report.txt": "old"}


def test_a_workbook_that_is_open_in_excel_is_not_replaced(tmp_path):
    write_whole(tmp_path / "comparison.xlsx", "old")
    (tmp_path / "~$comparison.xlsx").touch()
    with pytest.raises(BidproofError, match="open in another program"):
        write_whole(tmp_path / "comparison.xlsx", "new")
    assert (tmp_path / "comparison.xlsx").read_text() == "old"


@pytest.mark.parametrize(
    ("name", "safe"),
    [("A/B: C?", "A B C"), ("..\\up", "up"), (".hidden", "hidden"), ("NUL", "_NUL"), ("Société S.A.", "Société S.A")],
)
def test_names_are_made_safe(name, safe):
    assert safe_name(name) == safe


def test_a_long_name_keeps_its_extension():
    name = safe_name("é" * 300 + ".pdf")
    assert name.endswith("é.pdf")
    assert len(name.encode()) <= 120


def test_a_name_with_nothing_in_it_is_refused():
    with pytest.raises(BidproofError):
        safe_name("../..")
