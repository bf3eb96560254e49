"""The acceptance plan: the tender's requirements and the winner's commitments, whichever is the stricter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from domain import sizing
from domain.bid import Bid
from domain.facts import fact_keys, shown, typed
from domain.statements import PromisedTest, TestKind
from domain.tender import Tender
from ingest.forms.layout import layout
from ingest.resolve import requirement
from rules.words import clipped, counted, figure, listed

LEAST_DCGM_LEVEL = 3
_LEVEL = re.compile(r"(?i)(?:\blevel[ -]?|-r ?|--run[ =])([1-4])\b")
TERMS = (
    "compute.gpu_count",
    "compute.gpu_memory_gb",
    "storage.usable_tb",
    "support.warranty_years",
    "support.replacement_hours",
    "commercial.delivery_weeks",
)
_WITNESSED: dict[TestKind, tuple[str, str]] = {
    "links": ("Every link of the compute fabric", "Full speed, none flapping, and cabled as the port map shows"),
    "checkpoint": ("All GPU servers together", "A checkpoint is written and restored"),
    "failure": (
        "One power feed, one switch and one storage controller, in turn",
        "The system recovers with no data lost",
    ),
    "workload": ("One real job of the buyer's", "It runs to its end at the agreed speed"),
}


@dataclass(frozen=True)
class Term:
    """One figure that the vendor is held to."""

    key: str
    required: float | None
    committed: float | None
    where: str = ""

    @property
    def value(self) -> float | None:
        given = [each for each in (self.required, self.committed) if each]
        return (max if fact_keys()[self.key].better == "higher" else min)(given, default=None)

    def text(self, value: float | None) -> str:
        return shown(self.key, typed(self.key, value)) if value else ""

    @property
    def basis(self) -> str:
        asked = f"The tender asks for {self.text(self.required)}." if self.required else "The tender gives no figure."
        given = (
            f"The bid gives {self.text(self.committed)} ({self.where})." if self.committed else "The bid gives none."
        )
        return f"{asked} {given}"


@dataclass(frozen=True)
class PlannedTest:
    name: str  # the kind, or for storage "storage-read" and "storage-write"
    title: str
    scope: str
    pass_mark: str
    evidence: str = ""  # the log that shows it; without one, a person must witness the test
    term: Term | None = None
    promised: tuple[PromisedTest, ...] = ()


@dataclass(frozen=True)
class Plan:
    tender: Tender
    bid: Bid

    @property
    def gpus(self) -> int | None:
        return round(term(self.tender, self.bid, "compute.gpu_count").value or 0) or None

    @property
    def servers(self) -> int | None:
        nodes = self.bid.facts.get("compute.node_count")
        return nodes.value if nodes and isinstance(nodes.value, int) else None

    @property
    def dcgm_level(self) -> int:
        promised = (_LEVEL.search(each.source.text) for each in self.promised("dcgm"))
        return max([LEAST_DCGM_LEVEL, *(int(found[1]) for found in promised if found)])

    @property
    def everywhere(self) -> str:
        return f"All {self.servers:,} GPU servers" if self.servers and self.servers > 1 else "Every GPU server"

    @cached_property
    def tests(self) -> tuple[PlannedTest, ...]:
        each = (_inventory(self), _diagnostics(self), _burn_in(self), _all_reduce(self))
        return (*each, *_storage(self), *_witnessed(self))

    def promised(self, kind: TestKind) -> tuple[PromisedTest, ...]:
        return tuple(each for each in self.bid.tests if each.kind == kind)

    def is_due(self, kind: TestKind) -> bool:
        return kind in self.tender.acceptance.required_tests or bool(self.promised(kind))


def term(tender: Tender, bid: Bid, *keys: str) -> Term:
    """The bid's figure is the first of `keys` that it gives. A catalogue's figure is no commitment."""
    asked = requirement(tender, keys[0])
    required = float(asked) if isinstance(asked, int | float) else None
    for fact in filter(None, map(bid.facts.get, keys)):
        if fact.source and fact.basis != "catalogue" and isinstance(fact.value, int | float):
            return Term(keys[0], required, fact.value, fact.source.where)
    return Term(keys[0], required, None)


def _test(
    plan: Plan, kind: TestKind, scope: str, mark: str, evidence: str = "", held: Term | None = None
) -> PlannedTest:
    return PlannedTest(kind, layout().tests[kind], scope, mark, evidence, held, plan.promised(kind))


def _at_least(held: Term, what: str) -> str:
    return f"At least {held.text(held.value)} {what}" if held.value else "No figure is agreed: settle one first"


def _inventory(plan: Plan) -> PlannedTest:
    kinds = [
        f"{name} with {figure(group.gpu_memory_gb, 'GB')}" if group.gpu_memory_gb else name
        for group in plan.bid.system.groups
        if (name := group.gpu or group.gpu_model)
    ]
    mark = (counted(plan.gpus, "GPU") if plan.gpus else "The GPUs ordered") + (f": {listed(kinds)}" if kinds else "")
    count = term(plan.tender, plan.bid, "compute.gpu_count")
    return _test(plan, "inventory", plan.everywhere, mark, "nvidia-smi on each server", count)


def _diagnostics(plan: Plan) -> PlannedTest:
    mark = f"Level {plan.dcgm_level} on every GPU, with no test failed or skipped"
    return _test(plan, "dcgm", plan.everywhere, mark, f"dcgmi diag -r {plan.dcgm_level} on each server")


def _burn_in(plan: Plan) -> PlannedTest:
    hours = term(plan.tender, plan.bid, "acceptance.burn_in_hours")
    if not hours.committed and (
        timed := next((each for each in plan.promised("burn-in") if each.duration_hours), None)
    ):
        hours = replace(hours, committed=timed.duration_hours, where=timed.source.where)
    mark = _at_least(hours, "at full load, with no faulty GPU")
    return _test(plan, "burn-in", f"{plan.everywhere}, at one time", mark, "gpu-burn on each server", hours)


def _all_reduce(plan: Plan) -> PlannedTest:
    single = ("acceptance.nccl_single_node_gb_s",) if plan.servers == 1 else ()
    busbw = term(plan.tender, plan.bid, "acceptance.nccl_busbw_gb_s", *single)
    mark = _at_least(busbw, "of bus bandwidth at the largest message, with no wrong value")
    return _test(plan, "nccl", f"{plan.everywhere}, in one run", mark, "all_reduce_perf", busbw)


def _storage(plan: Plan) -> Iterator[PlannedTest]:
    sustained = f"for {figure(plan.tender.assumptions.least_test_s, 's')} or more, clear of any cache"
    for direction in ("read", "write"):
        rate = term(plan.tender, plan.bid, f"storage.{direction}_measured_gb_s", f"storage.{direction}_quoted_gb_s")
        if rate.value or plan.is_due("storage"):
            scope, tools = f"{plan.everywhere}, as clients", "fio, IOR, IO500 or elbencho"
            test = _test(plan, "storage", scope, _at_least(rate, sustained), tools, rate)
            yield replace(test, name=f"storage-{direction}", title=f"Storage {direction} speed")


def _witnessed(plan: Plan) -> Iterator[PlannedTest]:
    for kind, (scope, usual) in _WITNESSED.items():
        timed = _checkpoint_mark(plan.tender) if kind == "checkpoint" else ""
        if timed or plan.is_due(kind):
            own = next((clipped(each.pass_mark, 200) for each in plan.promised(kind) if each.pass_mark), "")
            yield _test(plan, kind, scope, (timed or usual) + (f"; and as the bid says, “{own}”" if own else ""))


def _checkpoint_mark(tender: Tender) -> str:
    storage, training = tender.storage, tender.workload.training
    limits = {"written": storage.max_checkpoint_write_s, "restored": storage.max_checkpoint_restore_s}
    times = listed(f"{done} within {figure(seconds, 's')}" for done, seconds in limits.items() if seconds)
    if not (training and times):
        return ""
    return f"A checkpoint of {figure(sizing.checkpoint_gb(training, tender.assumptions), 'GB')} is {times}"
