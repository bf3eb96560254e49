"""`dcgmi diag`, as a table or as JSON.

`failed_tests`, `warned_tests` and `skipped_tests` count tests, not GPUs. `hardware_tests` counts those beyond the
software checks that ran. `passed` is absent where every hardware test was skipped or the table is cut off:
"Successfully ran diagnostic" is printed for failed runs too, and proves nothing.
Conditions: `gpu_count`, `level`, `complete`.
"""

import re
from collections.abc import Iterator
from typing import Any

from ingest.logs.scanning import Metrics, Run, has, json_objects, mapping, mappings, pattern, sections

SIGNS = ("Diagnostic", "Deployment", "DCGM")

_STATUS = r"(Pass|Fail|Warn|Skip|Not Run)\b"
_STATUSES = {"pass", "fail", "warn", "skip", "not run", "notrun", "not_run"}
_SOFTWARE = re.compile(
    r"software|(?:deny|black)list|nvml|cuda \w+ librar|permissions|persistence|environment|page retire|graphics proc"
    r"|inforom|fabric manager|sram"
)
_TEST = (
    r"software|(?:Deny|Black)list|NVML Library|CUDA \w+ Library|Permissions and OS Blocks|Persistence Mode|Inforom"
    r"|Environment Variables|Page Retirement(?:/Row Remap)?|Graphics Processes|(?i:pcie|memtest|nvbandwidth|diagnostic"
    r"|(?:gpu )?memory(?:[\s_]bandwidth)?|(?:targeted|sm)[\s_](?:stress|power)|pulse[\s_]test|eud(?: test)?)"
)
# Any name counts between bars. Where a paste has lost the bars, only the known ones do.
_ROW = rf"(?:\| ?(\w[\w/\x20-]{{0,30}}+)\| ?|\b({_TEST}) |\| ?\| ?(?:GPU ?INT: )?|\bGPU ?INT: ){_STATUS}"
_LEVELS = ((4, "memtest|pulse"), (3, "targeted|sm.stress|diagnostic|bandwidth"), (2, "pcie|memory"), (1, ""))


def runs(text: str) -> Iterator[Run]:
    for at, report in json_objects(text):
        for key in ("DCGM GPU Diagnostic", "DCGM Diagnostic"):
            if tests := _json_tests(mapping(report.get(key))):
                yield Run(at, _metrics(tests, _json_gpus(report, mapping(report[key])), complete=True))
            elif "runtime_error" in mapping(report.get(key)):
                yield Run(at, {"passed": False, "complete": False})
    for offset, part in sections(r"Diagnostic ?\|? ?Result\b", text):
        if has(r"^Diagnostic ?\| ?Result|---\s*+(?:Deployment|Integration|Hardware|Stress) ?---", part):
            yield from _table(offset, part)


def _table(offset: int, part: str) -> Iterator[Run]:
    tests: dict[str, set[str]] = {}
    name, failure, last = "", None, None
    for row in pattern(_ROW).finditer(part):
        name = (row[1] or row[2] or name).strip().lower()
        if name and name not in ("warning", "info", "error"):
            tests.setdefault(name, set()).add(row[3].lower())
            failure, last = failure or (row if row[3] == "Fail" else None), row
    if last:
        listed = pattern(r"GPU Device IDs Detected((?:[\s|,]++[0-9a-f]{1,4}\b)++)").search(part)
        numbers = {int(n) for n in pattern(r"\bGPU ?(INT): (?:Pass|Fail|Warn|Skip)").findall(part)}
        gpus = len(numbers) or (len(re.sub(r"[\s|]", "", listed[1]).strip(",").split(",")) if listed else None)
        complete = has(r"\+-{1,99}\+-", part[last.end() :]) or "|" not in part
        metrics = _metrics(tests, gpus, complete)
        yield Run(offset + (failure or last).start(), metrics)


def _json_tests(body: dict[str, Any]) -> dict[str, set[str]]:
    tests: dict[str, set[str]] = {}
    for category in mappings(body.get("test_categories")):
        for test in mappings(category.get("tests")):
            results = [*mappings(test.get("results")), mapping(test.get("test_summary")), test]
            statuses = {"".join(str(result["status"]).lower().split()) for result in results if "status" in result}
            tests.setdefault(str(test.get("name")).lower(), set()).update(statuses)
    return tests


def _json_gpus(report: dict[str, Any], body: dict[str, Any]) -> int | None:
    groups = [group for group in mappings(report.get("entity_groups")) if group.get("entity_group") == "GPU"]
    for listed in (
        groups[0].get("entities") if groups else None,
        report.get("GPU Device IDs"),
        body.get("GPU Device IDs"),
    ):
        if isinstance(listed, list) and listed:
            return len(listed)
    tests = [test for category in mappings(body.get("test_categories")) for test in mappings(category.get("tests"))]
    results = [result for test in tests for result in mappings(test.get("results"))]
    ids = (result.get(key, "") for result in results for key in ("gpu_ids", "gpu_id", "entity_id"))
    return len({number for value in ids for number in re.findall(r"\d+", str(value))}) or None


def _metrics(tests: dict[str, set[str]], gpus: int | None, complete: bool) -> Metrics:
    ran = [name for name, statuses in tests.items() if statuses & {"pass", "fail", "warn"}]
    failed = sum("fail" in statuses for statuses in tests.values())
    hardware = [name for name in tests if not _SOFTWARE.match(name)]
    understood = all(statuses <= _STATUSES for statuses in tests.values())
    proven = complete and understood and ran and (not hardware or any(name in ran for name in hardware))
    return {
        "passed": False if failed else True if proven else None,
        "failed_tests": failed,
        "warned_tests": sum("warn" in statuses and "fail" not in statuses for statuses in tests.values()),
        "skipped_tests": len(tests) - len(ran),
        "hardware_tests": sum(name in ran for name in hardware),
        "level": next(level for level, names in _LEVELS if re.search(names, " ".join(hardware))),
        "gpu_count": gpus,
        "complete": complete,
    }
