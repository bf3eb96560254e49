"""Time bidproof against a plain pdfplumber loop on the same files, and print each ratio beside its target.

    uv run python -m benchmarks.speed [--bids 10] [--pages 200] [--rows 2000]

Every timing is of a new process, start-up included. It exits 1 if a target is missed. It needs Linux or macOS.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.documents import TENDER, write_price_list, write_proposal

LOOP = """
import sys, pdfplumber
for path in sys.argv[1:]:
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            page.extract_words(), page.extract_tables()
            page.close()
"""
CORRECTION = """
import sys, pathlib, bidproof
from bidproof.people import Person
from bidproof.workspace import Workspace
seen = bidproof.evaluate(sys.argv[1])
bid, desk = seen.bids[0], Workspace(pathlib.Path(sys.argv[1]), Person("Benchmark"), seen)
desk.correct_fact(bid.name, "support.warranty_years", 4, "As clarified")
desk.correct_line(bid.name, bid.lines[0].id, {"quantity": 3}, "As clarified")
"""
HEAVY = {"pandas", "streamlit", "great_expectations", "rapidocr", "onnxruntime"}


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float  # with those of its workers
    megabytes: float  # the peak of its largest process
    output: bytes


def timed(label, *arguments):
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label}: the command failed.")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    run = Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes, output)
    print(f"{label:<44}{run.seconds:8.2f} s{run.cpu_seconds:8.2f} CPU s{megabytes:7.0f} MB", flush=True)
    return run


def evaluated(label, folder):
    return timed(label, "-m", "ui", "evaluate", folder)


def make_tender(folder, write, name, size, bids=1):
    """Returns the number of item rows in all."""
    rows = 0
    for seed in range(1, bids + 1):
        (home := folder / "bids" / f"Vendor {seed}").mkdir(parents=True)
        rows += write(home / name, size, seed)
    (folder / "tender.yaml").write_text(TENDER, encoding="utf-8")
    return rows


def check_lines(folder, written):
    """A run that skipped part of the work would prove nothing."""
    command = [sys.executable, "-m", "ui", "evaluate", folder, "--format", "json"]
    bids = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["bids"]
    read = sum(len(bid["lines"]) for bid in bids)
    gaps = [each["message"] for bid in bids for each in bid["problems"] if "did not run" in each["message"]]
    if read != written or gaps:
        sys.exit(f"{read:,} of {written:,} item rows were read. {' '.join(gaps)}")


def against_the_loop(folder, bids, pages):
    rows = make_tender(folder, write_proposal, "proposal.pdf", pages, bids)
    print(f"{bids} proposals of {pages} pages, with {rows:,} item rows")
    loop = timed("pdfplumber loop", "-c", LOOP, *sorted(folder.rglob("*.pdf")))
    cold = evaluated("evaluate, cold", folder)
    check_lines(folder, rows)
    (folder / "tender.yaml").write_text(TENDER.replace("min_gpus: 64", "min_gpus: 96"), encoding="utf-8")
    changed = evaluated("evaluate after a change to tender.yaml", folder)
    subprocess.run([sys.executable, "-c", CORRECTION, folder], check=True)
    corrected = evaluated("evaluate after corrections", folder)
    return loop, cold, changed, corrected


def scaled(folder, write, name, size, unit):
    runs = []
    for count in (size, 10 * size):
        rows = make_tender(folder / str(count), write, name, count)
        runs.append(evaluated(f"evaluate, cold, one bid of {count:,} {unit}", folder / str(count)))
        check_lines(folder / str(count), rows)
    return runs


def heavy_imports_of_help():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "ui", "--help"], capture_output=True, text=True)
    return len(HEAVY & {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()})


def report(label, value, cpu_value, sign, target):
    met = value >= target if sign == ">=" else value <= target
    by_cpu = "" if cpu_value is None else f"{cpu_value:.2f}"
    print(f"{label:<44}{value:8.2f}{by_cpu:>10}   {sign} {target:<5} {'met' if met else 'MISSED'}")
    return met


def ratio(run, other, scale=1):
    return scale * run.seconds / other.seconds, scale * run.cpu_seconds / other.cpu_seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--bids", type=int, default=10)
    parser.add_argument("--pages", type=int, default=200, help="of each proposal; scaling is to ten times as many")
    parser.add_argument("--rows", type=int, default=2000, help="of a price list; scaling is to ten times as many")
    options = parser.parse_args()
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        loop, cold, changed, corrected = against_the_loop(Path(scratch, "tender"), options.bids, options.pages)
        pages = scaled(Path(scratch, "pages"), write_proposal, "proposal.pdf", options.pages, "pages")
        rows = scaled(Path(scratch, "rows"), write_price_list, "prices.csv", options.rows, "rows")
    peak = max(run.megabytes for run in (cold, changed, corrected, *pages, *rows))
    print(f"\n{'':<44}{'by clock':>8}{'by CPU':>10}   target")
    results = [
        report("cold evaluate, times faster than the loop", *ratio(loop, cold), ">=", 5),
        report("after a change to tender.yaml, % of the loop", *ratio(changed, loop, 100), "<=", 2),
        report("after corrections, % of the loop", *ratio(corrected, loop, 100), "<=", 2),
        report("ten times the pages, times as long", *ratio(pages[1], pages[0]), "<=", 12),
        report("ten times the rows, times as long", *ratio(rows[1], rows[0]), "<=", 12),
        report("largest process, MB", peak, None, "<=", 1000),
        report("heavy packages that --help imports", heavy_imports_of_help(), None, "<=", 0),
    ]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
