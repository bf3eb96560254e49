"""The files that report an evaluation, by name."""

from collections.abc import Callable
from pathlib import Path

from bidproof import reports
from bidproof.files import write_whole
from domain.evaluation import Evaluation

# The byte-order mark makes Excel read the CSV files as UTF-8.
REPORTS: dict[str, Callable[[Evaluation], bytes]] = {
    "comparison.xlsx": lambda evaluation: reports.workbook(evaluation),
    "comparison.html": lambda evaluation: reports.html_report(evaluation).encode(),
    "lines.csv": lambda evaluation: reports.csv_text(evaluation, "lines").encode("utf-8-sig"),
    "facts.csv": lambda evaluation: reports.csv_text(evaluation, "facts").encode("utf-8-sig"),
    "findings.csv": lambda evaluation: reports.csv_text(evaluation, "findings").encode("utf-8-sig"),
}


def write_reports(evaluation: Evaluation, folder: Path) -> list[Path]:
    for name, make in REPORTS.items():
        write_whole(folder / name, make(evaluation))
    return [folder / name for name in REPORTS]
