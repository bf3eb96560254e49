"""The acceptance plan: the tender's requirements and the winner's commitments, whichever is the stricter."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import get_args

from domain import sizing
from domain.bid import Bid
from domain.facts import fact_keys, shown, typed
from domain.statements import PromisedTest, TestKind
from domain.tender import Tender
from ingest.forms.layout import layout
from ingest.resolve import requirement
from rules.words import counted, figure, listed

LEAST_DCGM_LEVEL = 3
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
    gpus: int | None
    servers: int | None
    tests: tuple[PlannedTest, ...] = field(default=())


def term(tender: Tender, bid: Bid, *keys: str) -> Term:
    """The bid's figure is the first of `keys` that it gives. A catalogue's figure is no commitment."""
    asked = requirement(tender, keys[0])
    required = float(asked) if isinstance(asked, int | float) else None
    for fact in filter(None, map(bid.facts.get, keys)):
        if fact.source and fact.basis != "catalogue" and isinstance(fact.value, int | float):
            return Term(keys[0], required, fact.value, fact.source.where)
    return Term(keys[0], required, None)


def plan(tender: Tender, bid: Bid) -> Plan:
    gpus = round(term(tender, bid, "compute.gpu_count").value or 0) or None
    nodes = bid.facts.get("compute.node_count")
    servers = nodes.value if nodes and isinstance(nodes.value, int) else None
    return Plan(tender, bid, gpus, servers, tuple(_tests(Plan(tender, bid, gpus, servers))))


def _tests(plan: Plan) -> Iterator[PlannedTest]:
    tender, bid = plan.tender, plan.bid
    everywhere = f"All {counted(plan.servers, 'GPU server')}" if plan.servers else "All GPU servers"

    def test(kind: TestKind, scope: str, mark: str, evidence: str = "", held: Term | None = None) -> PlannedTest:
        promised = tuple(each for each in bid.tests if each.kind == kind)
        return PlannedTest(kind, layout().tests[kind], scope, mark, evidence, held, promised)

    def at_least(held: Term, what: str) -> str:
        return (
            f"At least {held.text(held.value)} {what}"
            if held.value
            else "No figure is agreed: settle one before the test"
        )

    yield test(
        "inventory", everywhere, _inventory(plan), "nvidia-smi on each server", term(tender, bid, "compute.gpu_count")
    )
    mark = f"Level {LEAST_DCGM_LEVEL} or higher on every GPU, with no test failed or skipped"
    yield test("dcgm", everywhere, mark, f"dcgmi diag -r {LEAST_DCGM_LEVEL} on each server")
    hours = term(tender, bid, "acceptance.burn_in_hours")
    yield test(
        "burn-in",
        f"{everywhere} together",
        at_least(hours, "at full load, with no faulty GPU"),
        "gpu-burn on each server",
        hours,
    )
    single = ("acceptance.nccl_single_node_gb_s",) if plan.servers == 1 else ()
    busbw = term(tender, bid, "acceptance.nccl_busbw_gb_s", *single)
    mark = at_least(busbw, "of bus bandwidth at the largest message, with no wrong value")
    yield test("nccl", f"{everywhere} in one run", mark, "all_reduce_perf", busbw)
    for direction in ("read", "write"):
        rate = term(tender, bid, f"storage.{direction}_measured_gb_s", f"storage.{direction}_quoted_gb_s")
        if rate.value or _is_due("storage", tender, bid):
            mark = at_least(rate, f"for {figure(tender.assumptions.least_test_s, 's')} or more, clear of any cache")
            promised = tuple(each for each in bid.tests if each.kind == "storage")
            scope, tool = f"{everywhere} as clients", "fio, IOR, IO500 or elbencho"
            yield PlannedTest(f"storage-{direction}", f"Storage {direction} speed", scope, mark, tool, rate, promised)
    for kind in get_args(TestKind):
        if kind in _WITNESSED and _is_due(kind, tender, bid):
            scope, mark = _WITNESSED[kind]
            yield test(kind, scope, _checkpoint_mark(tender) or mark if kind == "checkpoint" else mark)


def _is_due(kind: TestKind, tender: Tender, bid: Bid) -> bool:
    is_timed = kind == "checkpoint" and bool(_checkpoint_mark(tender))
    return is_timed or kind in tender.acceptance.required_tests or any(each.kind == kind for each in bid.tests)


def _checkpoint_mark(tender: Tender) -> str:
    storage, training = tender.storage, tender.workload.training
    limits = {"written": storage.max_checkpoint_write_s, "restored": storage.max_checkpoint_restore_s}
    times = listed(f"{done} within {figure(seconds, 's')}" for done, seconds in limits.items() if seconds)
    if not (training and times):
        return ""
    return f"A checkpoint of {figure(sizing.checkpoint_gb(training, tender.assumptions), 'GB')} is {times}"


def _inventory(plan: Plan) -> str:
    kinds = [
        " ".join(
            filter(
                None,
                (
                    group.gpu or group.gpu_model,
                    (group.gpu_memory_gb and f"with {figure(group.gpu_memory_gb, 'GB')}") or "",
                ),
            )
        )
        for group in plan.bid.system.groups
    ]
    return ": ".join(
        filter(None, (counted(plan.gpus, "GPU") if plan.gpus else "The GPUs ordered", listed(filter(None, kinds))))
    )
