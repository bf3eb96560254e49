"""fio, as text, JSON or terse lines.

`read_gb_s` and `write_gb_s` are for all jobs of one group, or for all clients together. Groups run one after another,
so each is a run of its own. Conditions: `nodes`, `ranks` (jobs), `duration_s`, `read_duration_s`, `write_duration_s`,
`data_gb` (the files' size), `block_bytes`, `random`, `direct_io`, `fsync`, `errors` and `complete`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ingest.logs.scanning import (
    GB,
    KIB,
    Metrics,
    Run,
    has,
    json_objects,
    mapping,
    mappings,
    pattern,
    size,
    times,
    whole,
    with_duration,
)

SIGNS = ("fio", "IOPS=", "iops=", "aggrb=", "bw=")

_AMOUNT = r"NUM ?[kKMGTP]?i?B?"
_EVENT = (
    r"(?P<job>(?P<all>All clients: )?\(groupid=(?P<group>INT), jobs=(?P<jobs>INT)\): err= ?(?P<error>-?INT)"
    r"(?:[^\n]{0,200}?pid=INT: (?P<time>\w{3} \w{3} INT [\d:]{8}))?)"
    r"|(?P<status>Run status group (?P<summed>INT))"
    rf"|\b(?P<way>read|write|READ|WRITE) ?: (?:IOPS=NUM[kM]?, |io= ?{_AMOUNT}, )?"
    rf"(?:BW|bw|aggrb)= ?(?P<rate>{_AMOUNT})(?:/s)?"
    rf"(?: \((?P<other>{_AMOUNT})(?:/s)?\))?(?:[^\n]{{0,160}}?(?P<ms>(?<!\d)INT)msec(?!, maxt))?"
)
_BEGIN = r"\(g=INT\): rw=|Starting INT (?:process|thread)|hostname=\S{1,99}, be=|\bfio -{1,2}\w|\[global\]|\bfio-\d\.\d"
_WAYS = ("read", "write")


@dataclass(slots=True)
class _Result:
    kind: str  # "job", "group" or "all"
    at: int
    key: tuple[int, str] = (0, "")  # the group, and when it ended
    jobs: int = 0
    error: bool = False
    rates: dict[str, float] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)


def runs(text: str) -> Iterator[Run]:
    for at, report in json_objects(text):
        yield from _json_runs(at, report, text)
    yield from _terse_runs(text)
    # Early versions group thousands. A blank keeps the offsets.
    text = re.sub(r"(?<==)(\d{1,3}),(\d{3}[KMG]i?B(?:/s)?)(?=,)", r" \1\2", text)
    results: list[_Result] = []
    head_start = head_end = last = 0
    for event in pattern(_EVENT).finditer(text):
        if results and pattern(_BEGIN).search(text, last, event.start()):
            yield from _text_runs(results, text[head_start:head_end])
            results, head_start = [], last
        if not results:
            head_end = event.start()
        _note(event, results)
        last = event.end()
    yield from _text_runs(results, text[head_start:head_end])


def _note(event: re.Match[str], results: list[_Result]) -> None:
    if event["job"]:
        key = int(event["group"]), event["time"] or str(event.start())
        results.append(_Result("all" if event["all"] else "job", 0, key, int(event["jobs"]), event["error"] != "0"))
    elif event["status"]:
        results.append(_Result("group", 0, (int(event["summed"]), "")))
    elif event["ms"] or event["other"]:
        way, kind = event["way"].lower(), "group" if event["way"].isupper() else "job"
        if not results or way in results[-1].rates or (kind == "group" and results[-1].kind != kind):
            results.append(_Result(kind, 0, (0, str(event.start()))))
        result = results[-1]
        result.at = result.at if result.rates else event.start()
        result.rates[way] = _rate(event["rate"], event["other"])
        result.seconds[way] = int(event["ms"] or 0) / 1000


def _rate(first: str, second: str | None) -> float:
    """Version 3 prints a binary and a decimal figure: take the one with more digits. Version 2's KB is 1024 bytes."""
    if not second:
        return (size(first) or 0) / GB
    return (size(max(second, first, key=lambda text: sum(map(str.isdigit, text))), 1000) or 0) / GB


def _text_runs(results: list[_Result], head: str) -> Iterator[Run]:
    jobs = [result for result in results if result.kind == "job"]
    clients = len(set(pattern(r"hostname=(\S{1,99}), be=").findall(head)))
    totals = [result for result in results if result.kind == "all"] or [r for r in results if r.kind == "group"]
    by_group: dict[int, list[_Result]] = {}
    for job in jobs:
        by_group.setdefault(job.key[0], []).append(job)
    shared = _head_options(head)
    laid_out = sum(
        size(amount) or 0 for amount in pattern(rf"Laying out IO [^/\n]{{1,40}}/ (?:total )?({_AMOUNT})").findall(head)
    )
    headers = {
        int(g): (rw, bs) for g, rw, bs in pattern(rf"\(g=(INT)\): rw=(\w+), bs=(?:\(R\) )?({_AMOUNT})").findall(head)
    }
    outcomes = {group: (sum(job.jobs for job in own), sum(job.error for job in own)) for group, own in by_group.items()}
    for total in totals or _summed(jobs):
        if not total.rates:
            continue
        ranks, errors = outcomes.get(total.key[0], (0, 0))
        mode, block = headers.get(total.key[0], (shared.get("rw"), shared.get("bs")))
        nodes = clients or (total.jobs if total.kind == "all" and total.jobs == len(jobs) else None)
        metrics = _conditions(shared | {"rw": mode, "bs": block}) | {
            "nodes": nodes if total.kind == "all" or clients else None if not head.strip() else 1,
            "ranks": (total.jobs if total.kind == "job" else ranks) or None,
            "data_gb": laid_out / GB if laid_out and len(by_group) == 1 else _data_gb(shared, ranks),
            "errors": max(errors, int(total.error)),
            "complete": (bool(totals) or clients == 1) and not has("terminating on signal", head),
        }
        if clients > 1 and total.kind != "all":
            metrics["nodes"] = None
        yield _run(total, metrics)


def _summed(jobs: list[_Result]) -> list[_Result]:
    """Jobs of one group that ended together ran side by side."""
    groups: dict[tuple[int, str], list[_Result]] = {}
    for job in jobs:
        groups.setdefault(job.key, []).append(job)
    totals = []
    for key, own in groups.items():
        total = _Result("job", own[0].at, key, sum(job.jobs for job in own), any(job.error for job in own))
        for way in _WAYS:
            if timed := [(job.rates[way], job.seconds[way]) for job in own if way in job.rates]:
                longest = total.seconds[way] = max(seconds for _, seconds in timed)
                # As fio does: all the bytes over the longest time, since some jobs finish early.
                total.rates[way] = sum(rate * (seconds / longest if longest else 1) for rate, seconds in timed)
        totals.append(total)
    return totals


def _run(result: _Result, conditions: Metrics) -> Run:
    metrics: Metrics = {f"{way}_gb_s": rate for way, rate in result.rates.items()}
    metrics |= {f"{way}_duration_s": seconds or None for way, seconds in result.seconds.items()}
    return Run(result.at, with_duration(metrics) | conditions)


def _head_options(head: str) -> dict[str, Any]:
    """From a command line or a job file printed above the results."""
    names = "direct|buffered|fsync|fdatasync|end_fsync|size|numjobs|rw|bs|filename"
    return dict(pattern(rf"(?<![\w])({names})=(\S{{1,200}}?)(?=[\s,]|$)").findall(head))


def _conditions(options: dict[str, Any]) -> Metrics:
    mode = options.get("rw") or options.get("readwrite")
    direct, buffered = whole(options.get("direct")), whole(options.get("buffered"))
    syncs = [whole(options[name]) for name in ("fsync", "fdatasync", "end_fsync") if name in options]
    return {
        "block_bytes": size(str(options.get("bs") or options.get("blocksize"))),
        "random": "rand" in str(mode) if mode else None,
        "direct_io": bool(direct) if direct is not None else None if buffered is None else not buffered,
        "fsync": any(syncs) if syncs else None,
    }


def _data_gb(options: dict[str, Any], jobs: int) -> float | None:
    text = str(options.get("size"))
    if "$" not in str(options.get("filename", "$")):
        jobs = 1  # they all use the one file
    return None if "%" in text or not jobs else times(size(text), jobs / GB)


def _json_runs(at: int, report: dict[str, Any], text: str) -> Iterator[Run]:
    entries = mappings(report.get("jobs")) or mappings(report.get("client_stats"))
    everyone = [entry for entry in entries if entry.get("jobname") == "All clients"]
    groups: dict[int, list[dict[str, Any]]] = {}
    for entry in entries:
        if "jobname" in entry and entry not in everyone:
            groups.setdefault(whole(entry.get("groupid")) or 0, []).append(entry)
    for members in groups.values() or [everyone] * bool(everyone):
        options = mapping(report.get("global options")) | mapping(members[0].get("job options"))
        hosts = len({str(entry.get("hostname")) for entry in members})
        # Without group reporting each of a job's copies has an entry of its own.
        ranks = max(len(members), hosts * (whole(options.get("numjobs")) or 1))
        # "All clients" also adds up groups that ran one after another.
        counted = everyone[-1:] if everyone and len(groups) <= 1 else members
        at = max(at, text.find(f'"{counted[0]["jobname"]}"', at, at + 1_000_000))
        total = _summed([_json_job(at, entry) for entry in counted])[0]
        if total.rates:
            errors = sum(bool(entry.get("error")) for entry in members)
            known: Metrics = {"nodes": hosts, "ranks": ranks, "errors": errors, "complete": True}
            yield _run(total, _conditions(options) | known | {"data_gb": _data_gb(options, ranks)})


def _json_job(at: int, entry: dict[str, Any]) -> _Result:
    result = _Result("job", at)
    for way in _WAYS:
        stats = mapping(entry.get(way))
        if rate := times(stats.get("bw_bytes"), 1 / GB) or times(stats.get("bw"), KIB / GB):
            result.rates[way], result.seconds[way] = rate, times(stats.get("runtime"), 1 / 1000) or 0
    return result


def _terse_runs(text: str) -> Iterator[Run]:
    """Terse lines carry no time, so jobs that ran together cannot be told from separate runs: each stands alone."""
    for line in pattern(r"(?m)^[345];fio-.*").finditer(text):
        fields = line[0].split(";")
        result = _Result("job", line.start())
        # Version 5 has six more fields for each direction.
        for way, index in (("read", 6), ("write", 53 if fields[0] == "5" else 47)):
            if len(fields) > 56 and (rate := times(fields[index], KIB / GB)):
                result.rates[way], result.seconds[way] = rate, times(fields[index + 2], 1 / 1000) or 0
        if result.rates:
            yield _run(result, {"errors": int(fields[4] != "0")})
