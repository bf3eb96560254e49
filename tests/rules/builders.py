"""A sound bid and its tender, built by hand, for tests to vary one thing at a time."""

from decimal import Decimal

import rules
from domain.bid import Bid
from domain.facts import Fact
from domain.lines import Line, Pricing
from domain.measurement import Measurement
from domain.source import Source
from domain.statements import PromisedTest
from domain.system import Device, LinkPart, Placed, Rack, ServerGroup, System
from domain.tender import Tender

SOURCE = Source(file="proposal.pdf", page=3, text="the vendor's words")

REQUIREMENTS = {
    "workload": {
        "min_gpus": 32,
        "min_gpu_memory_gb": 141,
        "inference": {"model": "llama-3.1-70b", "context_tokens": 8000, "concurrent_users": 256},
        "training": {"parameters_b": 8, "tokens_b": 100, "max_days": 7},
    },
    "fabric": {"max_oversubscription": 1, "min_gbit_s_per_gpu": 400, "separate_storage_network": True},
    "storage": {"min_usable_tb": 500, "min_read_gb_s": 60, "min_write_gb_s": 30, "require_measured": True},
    "facility": {"racks": 4, "kw_per_rack": 25, "rack_units": 42, "total_kw": 90, "cooling": ["air", "rear-door"]},
    "support": {"min_warranty_years": 5, "max_replacement_hours": 24, "spares_in_country": True},
    "acceptance": {"min_burn_in_hours": 48, "min_nccl_busbw_gb_s": 350},
    "commercial": {"budget": 160_000_000, "max_delivery_weeks": 16, "min_validity_days": 90},
}

FACTS = {
    "compute": {
        "gpu_model": "H200",
        "gpu_form": "baseboard",
        "gpu_count": 32,
        "node_count": 4,
        "gpus_per_node": 8,
        "gpu_memory_gb": 141,
        "node_max_kw": 10.2,
        "node_rack_units": 8,
        "cooling": "air",
        "host_memory_gb": 2048,
        "local_nvme_tb": 30,
    },
    "fabric": {
        "technology": "infiniband",
        "port_gbit_s": 400,
        "ports_per_node": 8,
        "switch_count": 4,
        "leaf_count": 2,
        "spine_count": 2,
        "uplinks_per_leaf": 16,
        "claimed_oversubscription": 1,
        "separate_storage_network": True,
        "rail_optimised": True,
        "management_network": True,
    },
    "storage": {
        "usable_tb": 548,
        "read_quoted_gb_s": 100,
        "write_quoted_gb_s": 60,
        "read_measured_gb_s": 90,
        "write_measured_gb_s": 50,
        "parallel_file_system": True,
    },
    "support": {"warranty_years": 5, "replacement_hours": 8, "spares_countries": ["IN"]},
    "acceptance": {"burn_in_hours": 96, "nccl_busbw_gb_s": 360},
    "software": {"control_nodes": 2},
    "commercial": {"currency": "INR", "total": 150_000_000, "delivery_weeks": 12, "validity_days": 180},
}


def tender(**sections):
    """The usual tender, with each given section laid over its own. None removes a key."""
    merged = {"name": "Test", "country": "IN", "currency": "INR", "closing_date": "2026-11-30", **REQUIREMENTS}
    for name, given in sections.items():
        laid = {**merged.get(name, {}), **given} if isinstance(given, dict) else given
        merged[name] = {k: v for k, v in laid.items() if v is not None} if isinstance(laid, dict) else laid
    return Tender.model_validate(merged)


def device(name, kind, quantity, max_kw=None, **more):
    return Device(
        **{"name": name, "kind": kind, "quantity": quantity, "max_kw": max_kw, "source": SOURCE}
        | {"power_basis": "stated" if max_kw else None}
        | more
    )


def servers(quantity=4, max_kw=10.2, **more):
    return device("GPU server", "gpu-server", quantity, max_kw, **{"gpus": 8, "rack_units": 8} | more)


LESSER = (
    device("switch", "switch", 4, 1.72, rack_units=1, network="compute"),
    device("storage", "storage", 2, 2.0, rack_units=2),
)


def rack(name, contents, count=1, **more):
    placed = tuple(Placed(device=device, quantity=quantity) for device, quantity in contents.items())
    return Rack(name=name, count=count, contents=placed, source=SOURCE, **more)


def link(form, quantity, links_each=1, **more):
    fields = {"name": form, "network": "compute", "gbit_s": 400, "match": "known", "source": SOURCE} | more
    return LinkPart(form=form, quantity=quantity, links_each=links_each, **fields)


def line(description, kind="other", **more):
    return Line(**{"id": description, "description": description, "kind": kind, "source": SOURCE} | more)


def run(tool, **metrics):
    return Measurement(tool=tool, metrics=metrics, source=Source(file=f"{tool}.log", line=1))


def promised(kind, **more):
    terms = {"scope": "all servers", "duration_hours": 2, "pass_mark": "0 errors", "remedy": "repair and retest"}
    return PromisedTest(kind=kind, source=SOURCE, **terms | more)


def bid(facts=None, **fields):
    """The sound bid. `facts` overrides by dotted key: None removes, and a dict gives a fact's other fields."""
    values = {f"{topic}.{name}": value for topic, keys in FACTS.items() for name, value in keys.items()} | (facts or {})
    made = {
        key: Fact(**{"key": key, "source": SOURCE} | (value if isinstance(value, dict) else {"value": value}))
        for key, value in values.items()
        if value is not None
    }
    system = {
        "groups": (ServerGroup(name="GPU server", count=4, gpus_each=8),),
        "devices": (servers(), *LESSER),
        "leaf_switch": "QM9700",
        "spine_switch": "QM9700",
    }
    system |= {name: fields.pop(name) for name in System.model_fields if name in fields}
    total = Decimal(made["commercial.total"].value) if "commercial.total" in made else None
    pricing = Pricing(stated_total=total, corrected_total=total, check="agrees" if total else "unchecked")
    return Bid(**{"name": "Vendor", "facts": made, "system": System(**system), "pricing": pricing} | fields)


def finding(name, facts=None, *, asked=None, **fields):
    """The one finding of a rule, or None where it gives none."""
    found = [each for each in rules.check(tender(**asked or {}), bid(facts, **fields)) if each.rule == name]
    assert len(found) <= 1
    assert not any("could not run" in each.message for each in found), found[0].message
    return found[0] if found else None
