"""Which logs the vendor says come from the offered system, and the facts that they then prove."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from domain.facts import Claim
from domain.measurement import Measurement
from domain.statements import Passage, Statements

STORAGE_TOOLS = ("fio", "ior", "io500", "elbencho", "gdsio", "mlperf-storage")
RATES = {"read_gb_s": "storage.read_measured_gb_s", "write_gb_s": "storage.write_measured_gb_s"}
NOT_ATTRIBUTED = 0.5


def attributed(run: Measurement, statements: Statements) -> Measurement:
    """The run, marked with the system that the vendor says it was made on."""
    is_storage = run.tool in (*STORAGE_TOOLS, "mdtest")
    about = [each for each in statements.passages if not each.key or each.key.startswith("storage.") == is_storage]
    on_offer = [each for each in about if each.topic == "test-on-offer"]
    elsewhere = [each for each in about if each.topic == "test-elsewhere"]
    reported = [claim.value for claim in statements.claims if claim.key in RATES.values() and claim.basis == "measured"]
    # A proposal may also boast of another site's result, so the passage that points most closely at the run decides.
    for_it = max((_closeness(each, run) for each in on_offer), default=0)
    against = max((_closeness(each, run) for each in elsewhere), default=0)
    if is_storage and any(_is_result(run, value) for value in reported):
        for_it = max(for_it, 3)
    if for_it == against == 0:
        return run
    offered = for_it > against or for_it == against < 3
    return run.model_copy(update={"system": "offered" if offered else "other"})


def _closeness(passage: Passage, run: Measurement) -> int:
    """4 where a passage names the run's file, 3 its result, 2 its tool; 0 where it gives some other result."""
    text = passage.source.text.casefold()
    name = PurePosixPath(run.source.file).stem.casefold()
    if name != run.tool and len(name) > 4 and name in text:
        return 4
    rates = [float(rate.replace(",", ".")) for rate in re.findall(r"(\d+(?:[.,]\d\d?)?) ?gb(?:/s|ps)", text)]
    if any(_is_result(run, rate) for rate in rates):
        return 3
    if rates and passage.topic == "test-elsewhere" and not re.search(r"\b(log|attach|enclos|annex|exhibit)", text):
        return 0
    return 2 if re.search(rf"\b{re.escape(run.tool.split('-')[0])}\b", text) else 1


def _is_result(run: Measurement, rate: object) -> bool:
    results = [value for name, value in run.metrics.items() if name.endswith("gb_s") and not isinstance(value, str)]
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
