"""Which logs the vendor says come from the offered system, and the facts that they then prove."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from domain.facts import SURE, Claim
from domain.measurement import Measurement
from domain.statements import Passage, Statements

STORAGE_TOOLS = ("fio", "ior", "io500", "elbencho", "gdsio", "mlperf-storage")
RATES = {"read_gb_s": "storage.read_measured_gb_s", "write_gb_s": "storage.write_measured_gb_s"}
NOT_ATTRIBUTED = 0.5
BY_TOOL, BY_RESULT, BY_NAME = 2, 3, 4
_RATE = re.compile(r"(\d{1,5}(?:[.,]\d\d?)?) ?gb(?:/s|ps)")
_ENCLOSED = re.compile(r"\b(?:log|attach|enclos|annex|exhibit|anlage|bijlage)")


def attributed(runs: Sequence[Measurement], statements: Statements) -> tuple[Measurement, ...]:
    """The runs, each marked with the system that the vendor says it was made on. One log is of one system."""
    logs: dict[tuple[str, str], list[Measurement]] = {}
    for run in runs:
        logs.setdefault((run.source.file, run.tool), []).append(run)
    systems = {log: _system(own, statements) for log, own in logs.items()}
    return tuple(run.model_copy(update={"system": systems[run.source.file, run.tool]}) for run in runs)


def _system(log: Sequence[Measurement], statements: Statements) -> str:
    is_storage = log[0].tool in (*STORAGE_TOOLS, "mdtest")
    about = [each for each in statements.passages if not each.key or each.key.startswith("storage.") == is_storage]
    # A proposal may also boast of another site's result, so the passage that points most closely at the log decides.
    for_it, against = (
        max((_closeness(each, log) for each in about if each.topic == topic), default=0)
        for topic in ("test-on-offer", "test-elsewhere")
    )
    reported = [claim.value for claim in statements.claims if claim.key in RATES.values() and claim.confidence >= SURE]
    if is_storage and any(_is_result(log, value) for value in reported):
        for_it = max(for_it, BY_RESULT)
    if for_it == against == 0:
        return "unstated"
    return "offered" if for_it > against or for_it == against < BY_RESULT else "other"


def _closeness(passage: Passage, log: Sequence[Measurement]) -> int:
    """How closely the passage points at the log; 0 where it gives some other result."""
    text, file, tool = passage.source.text.casefold(), log[0].source.file, log[0].tool
    name = PurePosixPath(file).stem.casefold()
    if passage.source.file == file or (name != tool and len(name) > 4 and name in text):
        return BY_NAME
    rates = [float(rate.replace(",", ".")) for rate in _RATE.findall(text)]
    if any(_is_result(log, rate) for rate in rates):
        return BY_RESULT
    if rates and passage.topic == "test-elsewhere" and not _ENCLOSED.search(text):
        return 0
    return BY_TOOL if re.search(rf"\b{re.escape(tool.split('-')[0])}\b", text) else 1


def _is_result(log: Sequence[Measurement], rate: object) -> bool:
    metrics = [metric for run in log for metric in run.metrics.items()]
    results = [value for name, value in metrics if name.endswith("gb_s") and not isinstance(value, str)]
    return isinstance(rate, int | float) and any(math.isclose(rate, result, rel_tol=0.02) for result in results)


def measured_claims(runs: Sequence[Measurement]) -> Iterator[Claim]:
    """The best rate in each direction: the slower runs of a set are those with small blocks or few clients."""
    for metric, key in RATES.items():
        rated = [run for run in runs if run.tool in STORAGE_TOOLS and run.metrics.get(metric) and run.system != "other"]
        if not rated:
            continue
        best = max(rated, key=lambda run: (run.system == "offered", float(run.metrics[metric])))
        offered = best.system == "offered"
        yield Claim(
            key=key,
            value=round(float(best.metrics[metric]), 2),
            source=best.source,
            basis="measured",
            origin="log",
            confidence=1.0 if offered else NOT_ATTRIBUTED,
            note=f"From the {best.tool} log."
            + ("" if offered else " The bid does not say that it was run on the offered configuration."),
        )
