"""The handover logs, judged by the acceptance plan. What a log does not show is never taken as passed."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import rules
from bidproof.lifecycle.acceptance import Plan, PlannedTest, term
from domain.bid import Bid, FileReceipt
from domain.fabric import busbw_ceiling
from domain.measurement import Measurement
from domain.sizing import within
from ingest.measured import STORAGE_TOOLS
from rules.words import counted, figure, listed

Status = Literal["planned", "passed", "failed", "missing", "to-witness"]
# nvidia-smi reports what is left after error correction and the firmware's share.
_REPORTED_MEMORY = 0.92
_RATED = ("nccl-tests", *STORAGE_TOOLS)


@dataclass(frozen=True)
class Result:
    test: PlannedTest
    status: Status
    found: str = ""
    runs: tuple[Measurement, ...] = ()


@dataclass(frozen=True)
class Handover:
    plan: Plan
    results: tuple[Result, ...]
    files: tuple[FileReceipt, ...] = ()

    @property
    def status(self) -> Literal["planned", "not-accepted", "to-witness", "passed"]:
        statuses = {each.status for each in self.results}
        if not self.files:
            return "planned"
        return (
            "not-accepted"
            if statuses & {"failed", "missing"}
            else "to-witness"
            if "to-witness" in statuses
            else "passed"
        )


# What the runs show, and each way in which that falls short.
Judgement = tuple[str, list[str]]


def judge(plan: Plan, logs: Bid | None) -> Handover:
    """`logs` is what was read from the handover files. The logs that came with the bid prove nothing here."""
    if logs is None or not logs.files:
        return Handover(plan, tuple(Result(test, "planned") for test in plan.tests))
    bids_own = {each.sha256 for each in plan.bid.files if each.sha256}
    aside = {"status": "set-aside", "reason": "It came with the bid, before anything was delivered."}
    files = tuple(each.model_copy(update=aside) if each.sha256 in bids_own else each for each in logs.files)
    # A result that the bid already showed is no new run, even in a file that was saved again.
    shown = [(run.tool, run.metrics, run.source.text) for run in plan.bid.measurements if run.tool in _RATED]
    runs = [
        run
        for run in logs.measurements
        if run.source.sha256 not in bids_own and (run.tool, run.metrics, run.source.text) not in shown
    ]
    return Handover(plan, tuple(_result(plan, test, runs) for test in plan.tests), files)


def _result(plan: Plan, test: PlannedTest, every_run: Sequence[Measurement]) -> Result:
    if test.name not in _JUDGES:
        return Result(test, "to-witness", "No log can show this. A person must witness it.")
    runs = tuple(run for run in every_run if _is_evidence(run, test.name))
    if not runs:
        return Result(test, "missing", f"There is no log from {test.evidence}.")
    found, faults = _JUDGES[test.name](plan, test, runs)
    if faults:
        return Result(test, "failed", " ".join(dict.fromkeys(faults)), runs)
    if not plan.gpus or (test.term and not test.term.value):
        lacking = "pass mark" if plan.gpus else "number of GPUs"
        return Result(test, "to-witness", f"{found} No {lacking} was agreed, so a person must judge it.", runs)
    return Result(test, "passed", found, runs)


def _is_evidence(run: Measurement, name: str) -> bool:
    if name.startswith("storage-"):
        direction = name.removeprefix("storage-")
        has_no_rate = not any(key in run.metrics for key in ("read_gb_s", "write_gb_s"))
        return run.tool in STORAGE_TOOLS and (f"{direction}_gb_s" in run.metrics or has_no_rate)
    if name == "nccl":
        has_no_rows = "peak_busbw_gb_s" not in run.metrics
        return run.tool == "nccl-tests" and run.metrics.get("collective", has_no_rows and "all_reduce") == "all_reduce"
    return run.tool == {"inventory": "nvidia-smi", "dcgm": "dcgm", "burn-in": "gpu-burn"}[name]


def _number(run: Measurement, name: str) -> float:
    value = run.metrics.get(name)
    return float(value) if isinstance(value, int | float) else 0


def _in(runs: Sequence[Measurement]) -> str:
    return listed((run.source.file for run in runs), most=4)


def _unclean(runs: Sequence[Measurement], needs_verdict: bool = True) -> Iterator[str]:
    """One bad run fails the test, however many good ones lie beside it."""
    failed = [run for run in runs if run.metrics.get("passed") is False or run.metrics.get("errors")]
    unfinished = [run for run in runs if run.metrics.get("complete") is False]
    silent = [
        run for run in runs if needs_verdict and "passed" not in run.metrics and run not in (*failed, *unfinished)
    ]
    if unfinished:
        yield f"A run crashed or was cut off: {_in(unfinished)}."
    if failed := [run for run in failed if run not in unfinished]:
        yield f"A run failed: {_in(failed)}."
    if silent:
        yield f"A run shows no pass: {_in(silent)}."


def _coverage(plan: Plan, runs: Sequence[Measurement]) -> Judgement:
    """Each run of a tool that tests one server is taken for another server."""
    gpus = round(sum(_number(run, "gpu_count") for run in runs))
    found = f"{counted(gpus, 'GPU')} in {counted(len(runs), 'run')}"
    if gpus < (plan.gpus or 0):
        return found, [f"The logs show {gpus:,} of the {counted(plan.gpus or 0, 'GPU')}."]
    return found, []


def _inventory(plan: Plan, _: PlannedTest, runs: Sequence[Measurement]) -> Judgement:
    # One server is often listed in several forms, so only the commonest form that names the GPU is counted.
    listings = [run for run in runs if "gpu_model" in run.metrics]
    forms = Counter(frozenset(run.metrics) for run in listings)
    if not forms:
        return "", ["The logs do not name the GPUs."]
    form = max(forms, key=lambda each: (forms[each], len(each)))
    by_identity = {
        run.source.text if "GPU-" in run.source.text else index: run
        for index, run in enumerate(listings)
        if frozenset(run.metrics) == form
    }
    found, faults = _coverage(plan, list(by_identity.values()))
    faults += [fault for run in listings for fault in _wrong_gpu(plan, run)]
    faults += _short_kinds(plan, list(by_identity.values()))
    return f"{found}: {listed(str(run.metrics['gpu_model']) for run in listings)}.", faults


def _families(plan: Plan, model: object) -> set[str]:
    return set(plan.tender.parts.gpu_families(str(model or "")))


def _is_same_gpu(plan: Plan, ordered: str | None, run: Measurement) -> bool:
    delivered, wanted = str(run.metrics["gpu_model"]), _families(plan, ordered)
    return bool(wanted & _families(plan, delivered)) if wanted else (ordered or "").casefold() in delivered.casefold()


def _wrong_gpu(plan: Plan, run: Measurement) -> Iterator[str]:
    model, memory, groups = str(run.metrics["gpu_model"]), _number(run, "gpu_memory_gb"), plan.bid.system.groups
    group = next((each for each in groups if _is_same_gpu(plan, each.gpu_model, run)), None)
    if any(each.gpu_model for each in groups) and not group:
        offered = listed(each.gpu_model or "" for each in groups)
        yield f"{run.source.file} shows the {model}, and the bid offers the {offered}."
        return
    parts = plan.tender.parts
    candidates = parts.gpu_candidates(model)
    if (
        group
        and group.gpu in parts.gpus
        and candidates
        and parts.gpus[group.gpu].form not in {parts.gpus[each].form for each in candidates}
    ):
        yield f"{run.source.file} shows the {model}, and the bid offers the {group.gpu}."
    least = (
        term(plan.tender, plan.bid, "compute.gpu_memory_gb").value if len(groups) < 2 else group and group.gpu_memory_gb
    )
    if memory and least and memory < least * _REPORTED_MEMORY:
        yield f"{run.source.file} shows {figure(memory, 'GB')} for each GPU, not {figure(least, 'GB')}."


def _short_kinds(plan: Plan, runs: Sequence[Measurement]) -> Iterator[str]:
    """Of several kinds of GPU, more of one does not make up for fewer of another."""
    groups = plan.bid.system.groups
    for model in dict.fromkeys(group.gpu_model for group in groups) if len(groups) > 1 else ():
        ordered = sum((each.count or 0) * (each.gpus_each or 0) for each in groups if each.gpu_model == model)
        delivered = round(sum(_number(run, "gpu_count") for run in runs if _is_same_gpu(plan, model, run)))
        if delivered < ordered:
            yield f"The logs show {delivered:,} of the {ordered:,} {model} GPUs."


def _diagnostics(plan: Plan, _: PlannedTest, runs: Sequence[Measurement]) -> Judgement:
    found, faults = _coverage(plan, runs)
    if skipping := [run for run in runs if _number(run, "skipped_tests")]:
        most = max(_number(run, "skipped_tests") for run in skipping)
        faults.insert(0, f"A run skipped {counted(most, 'test')}: {_in(skipping)}.")
    if shallow := [run for run in runs if _number(run, "level") < plan.dcgm_level]:
        faults.append(f"A run is below level {plan.dcgm_level}: {_in(shallow)}.")
    return f"{found} passed every test.", [
        *_unclean([run for run in runs if "passed" in run.metrics or run not in skipping]),
        *faults,
    ]


def _burn_in(plan: Plan, test: PlannedTest, runs: Sequence[Measurement]) -> Judgement:
    found, faults = _coverage(plan, runs)
    shortest = min(runs, key=lambda run: _number(run, "duration_s"))
    hours, least = _number(shortest, "duration_s") / 3600, test.term.value if test.term else None
    if not hours:
        faults.append(f"{shortest.source.file} does not show how long it ran.")
    elif least and not within(least, hours):
        faults.append(f"{shortest.source.file} lasted {figure(hours, 'hours')}, short of {figure(least, 'hours')}.")
    return f"{found} had no fault in {figure(hours, 'hours')}.", [*_unclean(runs), *faults]


def _all_reduce(plan: Plan, test: PlannedTest, runs: Sequence[Measurement]) -> Judgement:
    faults = list(_unclean(runs))
    whole = [run for run in runs if _spans_cluster(plan, run)]
    if not whole:
        widest = max(runs, key=lambda run: (_number(run, "nodes"), _number(run, "ranks")))
        shown = listed(
            counted(count, name)
            for key, name in (("nodes", "server"), ("ranks", "GPU"))
            if (count := _number(widest, key))
        )
        covers = f"covers {shown}" if shown else "does not show its servers"
        return "", [*faults, f"No run is on every GPU of every server: the widest, {widest.source.file}, {covers}."]
    if strangers := [run for run in whole if _is_of_another_system(plan, run)]:
        faults.append(f"A run is on other GPUs, or more of them, than were offered: {_in(strangers)}.")
    largest = max(_number(run, "max_message_bytes") for run in whole)
    judged = [run for run in whole if _number(run, "max_message_bytes") == largest]
    slowest = min(judged, key=lambda run: _number(run, "large_busbw_gb_s"))
    rate, least = _number(slowest, "large_busbw_gb_s"), test.term.value if test.term else None
    if least and rate and not within(least, rate):
        faults.append(f"{slowest.source.file} reaches {figure(rate, 'GB/s')}, short of {figure(least, 'GB/s')}.")
    if unchecked := [run for run in judged if rate and not run.metrics.get("validated")]:
        faults.append(f"A run did not check its values: {_in(unchecked)}.")
    if not rate:
        faults.append(f"{slowest.source.file} shows no bus bandwidth.")
    return f"{figure(rate, 'GB/s')} on {counted(_number(slowest, 'ranks'), 'GPU')}.", [
        *faults,
        *_impossible(plan, rate),
    ]


def _spans_cluster(plan: Plan, run: Measurement) -> bool:
    """One job runs on one kind of GPU, so of several kinds the main one is tested."""
    groups = plan.bid.system.groups
    servers = (groups[0].count if len(groups) > 1 else plan.servers) or 0
    gpus = servers * (groups[0].gpus_each or 0) if len(groups) > 1 else plan.gpus or 0
    nodes, ranks = _number(run, "nodes"), _number(run, "ranks")
    return bool(ranks) and ranks >= gpus and (nodes >= (servers or 2) or (not nodes and bool(gpus)))


def _is_of_another_system(plan: Plan, run: Measurement) -> bool:
    main, spares = next(iter(plan.bid.system.groups), None), plan.bid.facts.get("compute.spare_nodes")
    if main and main.gpu_model and "gpu_model" in run.metrics and not _is_same_gpu(plan, main.gpu_model, run):
        return True
    standby = spares.value * (main.gpus_each or 0) if main and spares and isinstance(spares.value, int) else 0
    return plan.gpus is not None and _number(run, "ranks") > plan.gpus + standby


def _impossible(plan: Plan, rate: float) -> Iterator[str]:
    group = next(iter(plan.bid.system.groups), None)
    shares_nvlink = plan.servers == 1 or any(device.whole_rack for device in plan.bid.system.devices)
    if group and group.ports_each and group.port_gbit_s and plan.gpus and not shares_nvlink:
        ceiling = busbw_ceiling(group.ports_each * group.port_gbit_s, plan.gpus)
        if not within(rate, ceiling):
            yield f"{figure(rate, 'GB/s')} is more than the servers' links can carry ({figure(ceiling, 'GB/s')})."


def _storage(plan: Plan, test: PlannedTest, runs: Sequence[Measurement]) -> Judgement:
    metric, least = f"{test.name.removeprefix('storage-')}_gb_s", test.term.value if test.term else None
    judged = [(_storage_faults(plan, run, _number(run, metric), least), run) for run in runs]
    # A set of runs sweeps block sizes and clients, so one sound run that reaches the mark is enough.
    faults, best = min(judged, key=lambda each: (len(each[0]), -_number(each[1], metric)))
    found = f"{figure(_number(best, metric), 'GB/s')} from {counted(_number(best, 'nodes'), 'client')}."
    return found, [*_unclean(runs, needs_verdict=False), *faults]


def _storage_faults(plan: Plan, run: Measurement, rate: float, least: float | None) -> list[str]:
    file, clients, faults = run.source.file, _number(run, "nodes"), []
    if not rate or (least and not within(least, rate)):
        faults.append(
            f"{file} reaches {figure(rate, 'GB/s')}" + (f", short of {figure(least, 'GB/s')}." if least else ".")
        )
    if (clients or 1) < (plan.servers or 2):
        shown = f"is from {counted(clients, 'client')}" if clients else "does not show several clients"
        faults.append(f"{file} {shown}, and the test is from all {plan.servers or 'the'} servers.")
    if not _number(run, "duration_s"):
        faults.append(f"{file} does not show how long it ran.")
    # The rule that doubts a bid's storage test is the judge of this one too.
    tender = plan.tender.model_copy(update={"severity": {}})
    findings = rules.check(
        tender,
        Bid(name=plan.bid.name, facts=plan.bid.facts, measurements=(run.model_copy(update={"system": "offered"}),)),
    )
    return faults + [each.message for each in findings if each.rule == "storage-test" and each.verdict == "fail"]


_JUDGES: dict[str, Callable[[Plan, PlannedTest, Sequence[Measurement]], Judgement]] = {
    "inventory": _inventory,
    "dcgm": _diagnostics,
    "burn-in": _burn_in,
    "nccl": _all_reduce,
    "storage-read": _storage,
    "storage-write": _storage,
}
