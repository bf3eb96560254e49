import math

import pytest

from domain.catalogue import built_in
from domain.facts import Claim
from domain.source import Problem
from domain.statements import PortMapRow
from tests.domain.published_fabrics import DESIGNS, FIELDS
from tests.rules.builders import SOURCE, finding, line, link


def fabric(nodes, leaves, spines, *, rails=8, speed=400, switch="QM9700", links=(), facts=None, **more):
    """A bid that gives only its BOM's counts, and calls itself non-blocking."""
    counts = {
        "compute.node_count": nodes,
        "compute.gpu_count": nodes * 8,
        "fabric.ports_per_node": rails,
        "fabric.port_gbit_s": speed,
        "fabric.leaf_count": leaves,
        "fabric.spine_count": spines,
        "fabric.switch_count": leaves + spines + (facts or {}).get("fabric.core_count", 0),
        "fabric.uplinks_per_leaf": None,
    }
    name = built_in().find("switches", switch)
    return {"facts": counts | (facts or {}), "leaf_switch": name, "spine_switch": name, "links": links, **more}


def optics(hosts, between_switches, speed=400, share=1):
    return (
        link("fibre", hosts + between_switches, gbit_s=speed),
        link("module", math.ceil((hosts / 2 + between_switches) * share), 2, end="switch", gbit_s=speed),
        link("module", math.ceil(hosts * share), end="host", gbit_s=speed),
    )


def reference(nodes, rails, planes, switch, speed, leaves, spines, cores, share=1):
    hosts = nodes * rails * planes
    uplinks = leaves * built_in().switches[built_in().find("switches", switch)].ports[speed] // 2
    links = optics(hosts, uplinks * (2 if cores else 1), speed, share)
    facts = {"fabric.planes": planes, "fabric.core_count": cores}
    return fabric(nodes, leaves, spines, rails=rails * planes, speed=speed, switch=switch, links=links, facts=facts)


def ratio(most=1, **offer):
    return finding("fabric-non-blocking", asked={"fabric": {"max_oversubscription": most}}, **offer)


@pytest.mark.parametrize(FIELDS, DESIGNS)
def test_reference_designs_pass(nodes, rails, planes, switch, speed, leaves, spines, cores):
    offer = reference(nodes, rails, planes, switch, speed, leaves, spines, cores)
    assert ratio(**offer).verdict == "pass"
    assert finding("optics-count", **offer).verdict == "pass"
    assert finding("rail-optimised", **offer).verdict == "pass"


@pytest.mark.parametrize(FIELDS, DESIGNS)
def test_reference_designs_fail_with_half_the_optics(nodes, rails, planes, switch, speed, leaves, spines, cores):
    offer = reference(nodes, rails, planes, switch, speed, leaves, spines, cores, share=0.5)
    assert ratio(**offer).verdict == "fail"
    assert finding("optics-count", **offer).caused_by == "fabric-non-blocking"


@pytest.mark.parametrize(FIELDS, DESIGNS)
def test_reference_designs_fail_a_spine_short(nodes, rails, planes, switch, speed, leaves, spines, cores):
    """Some have spare spines so that uplinks spread evenly; those go first."""
    radix = built_in().switches[built_in().find("switches", switch)].ports[speed]
    needed = min(spines, math.ceil(nodes * rails * planes / radix * (2 if cores else 1)))
    assert ratio(**reference(nodes, rails, planes, switch, speed, leaves, needed - 1, cores)).verdict == "fail"


@pytest.mark.parametrize(
    ("racks", "leaves", "spines", "cores"), [(16, 64, 48, 18), (32, 128, 96, 36), (128, 512, 384, 144)]
)
def test_a_generous_design_passes(racks, leaves, spines, cores):
    """DGX SuperPOD for GB200, RA11338001, table 4.1: each leaf serves only 18 links."""
    facts = {"fabric.core_count": cores, "fabric.uplinks_per_leaf": 18}
    assert ratio(**fabric(racks * 18, leaves, spines, rails=4, facts=facts)).verdict == "pass"


def test_the_bom_of_the_127_server_superpod():
    """DGX SuperPOD for H100, RA-11333-001 V11, tables 7 and 8."""
    links = (link("fibre", 2040), link("module", 1536, 2, end="switch"), link("module", 508, 2, end="host"))
    found = ratio(**fabric(127, 32, 16, links=links))
    assert found.verdict == "pass"
    assert (found.fabric.host_links, found.fabric.uplinks) == (1016, 1024)


@pytest.mark.parametrize(
    ("nodes", "switch", "between", "verdict"),
    [(8, "QM9700", 32, "pass"), (8, "QM9700", 31, "fail"), (4, "SN5600", 48, "pass")],
)
def test_two_switches_joined_directly(nodes, switch, between, verdict):
    """The second passing case is github.com/NVIDIA/enterprise-ras, 2-8-9-400."""
    assert ratio(**fabric(nodes, 2, 0, switch=switch, facts={"fabric.uplink_count": between})).verdict == verdict


@pytest.mark.parametrize(("nodes", "verdict"), [(8, "pass"), (9, "fail")])
def test_one_switch_needs_no_spine(nodes, verdict):
    assert ratio(**fabric(nodes, 1, 0)).verdict == verdict


def test_one_server_or_one_nvlink_rack_needs_no_fabric():
    assert ratio(facts={"compute.node_count": 1, "fabric.technology": "none"}).verdict == "pass"
    nvl72 = {"compute.gpu_model": "GB200", "compute.gpu_form": "rack", "compute.gpu_count": 72}
    assert ratio(facts={**nvl72, "fabric.technology": "none"}).verdict == "pass"
    assert ratio(facts={"fabric.technology": "none"}).verdict == "fail"


@pytest.mark.parametrize(("most", "verdict"), [(2, "pass"), (1.99, "fail")])
def test_counts_outrank_the_claim(most, verdict):
    offer = {"facts": {"fabric.uplinks_per_leaf": 8}}
    found = ratio(most, **offer)
    assert (found.verdict, found.offered) == (verdict, "2:1")
    assert finding("fabric-claim", asked={"fabric": {"max_oversubscription": most}}, **offer).verdict == "fail"


def test_a_claim_with_no_counts_is_unknown():
    absent = dict.fromkeys(
        f"fabric.{name}" for name in ("switch_count", "leaf_count", "spine_count", "uplinks_per_leaf")
    )
    assert ratio(facts=absent).verdict == "unknown"


def test_enough_switches_without_links_are_not_enough():
    assert ratio(**fabric(16, 4, 2)).verdict == "unknown"


def test_too_few_switches_fail_however_they_are_arranged():
    facts = {"fabric.leaf_count": None, "fabric.spine_count": None}
    assert ratio(**fabric(16, 3, 2, facts=facts)).verdict == "fail"
    assert ratio(**fabric(16, 4, 2, facts=facts)).verdict == "unknown"


def test_faster_uplinks_count_for_more():
    facts = {"fabric.uplinks_per_leaf": 20, "fabric.uplink_gbit_s": 800}
    assert ratio(**fabric(20, 4, 2, switch="SN5600", facts=facts)).verdict == "pass"


def test_the_worst_leaf_of_the_port_map_decides():
    rows = tuple(PortMapRow(name=f"Leaf {up}", tier="leaf", down=16, up=up, source=SOURCE) for up in (24, 8))
    assert ratio(port_map=rows).offered == "2:1"


def test_leaves_with_no_spine_block():
    assert ratio(**fabric(32, 8, 0)).verdict == "fail"


def test_twin_copper_cables_carry_two_links_and_need_no_optics():
    def offer(between):
        links = (link("copper", 16, 2, use="host"), link("copper", between, 2, use="uplink"))
        return fabric(4, 2, 1, links=links)

    assert (ratio(**offer(16)).verdict, finding("optics-count", **offer(16)).verdict) == ("pass", "pass")
    assert ratio(**offer(8)).offered == "2:1"


def test_parts_of_no_known_network_show_a_shortage_but_never_enough():
    assert ratio(**fabric(16, 4, 2, links=(link("fibre", 256, network=None),))).verdict == "unknown"
    assert ratio(**fabric(16, 4, 2, links=(link("fibre", 192, network=None),))).verdict == "fail"


def test_a_shortage_in_a_partly_read_bom_is_not_held_against_the_vendor():
    unread = (Problem(file="annex.pdf", message="needs a password", kind="unread"),)
    assert ratio(**fabric(16, 4, 2, links=(link("fibre", 192),), problems=unread)).verdict == "unknown"


@pytest.mark.parametrize(("fibres", "verdict"), [(64, "pass"), (63, "fail"), (0, "unknown")])
def test_cabling_on_the_limit(fibres, verdict):
    links = (link("fibre", fibres), *optics(32, 32)[1:]) if fibres else ()
    found = finding("optics-count", asked={"fabric": {"require_cabling": True}}, links=links)
    assert (found.verdict, found.severity) == (verdict, "blocking")


@pytest.mark.parametrize(
    ("fibre", "module", "verdict"),
    [
        ("MFP7E10", "MMA4Z00-NS400", "pass"),
        ("MFP7E30", "MMA4Z00-NS400", "fail"),  # single-mode fibre
        ("MFP7E10", "MMA1Z00-NS400", "fail"),  # QSFP112 for an OSFP adapter
    ],
)
def test_optics_must_suit_the_fibre_and_the_adapter(fibre, module, verdict):
    catalogue = built_in()
    links = (
        link("fibre", 64, match=catalogue.find("links", fibre)),
        link("module", 32, match=catalogue.find("links", module)),
    )
    adapter = line("NIC", "adapter", network="compute", match=catalogue.find("adapters", "MCX75310AAS-NEAT"))
    assert finding("optics-type", links=links, lines=(adapter,)).verdict == verdict


def test_an_ethernet_switch_cannot_run_infiniband():
    assert finding("optics-type", lines=(line("Leaf", "switch", network="compute", match="SN5600"),)).verdict == "fail"


def test_non_blocking_is_not_always_rail_optimised():
    """40 servers need 10 leaves to be non-blocking, and 16 for one rail a leaf."""
    assert finding("rail-optimised", **fabric(40, 10, 5)).verdict == "fail"
    assert finding("rail-optimised", **fabric(40, 16, 8)).verdict == "pass"


@pytest.mark.parametrize(
    ("offer", "gpus", "verdict"),
    [((4, 1, 0), 64, "pass"), ((4, 1, 0), 72, "fail"), ((16, 4, 4), 256, "pass"), ((16, 4, 4), 264, "fail")],
)
def test_room_to_grow(offer, gpus, verdict):
    assert finding("fabric-growth", asked={"workload": {"expansion_gpus": gpus}}, **fabric(*offer)).verdict == verdict


def test_room_to_grow_is_unknown_without_the_switch():
    assert finding("fabric-growth", asked={"workload": {"expansion_gpus": 64}}, leaf_switch=None).verdict == "unknown"


@pytest.mark.parametrize(("basis", "verdict"), [("stated", "unknown"), ("corrected", "pass")])
def test_a_separate_storage_network_is_doubted_where_the_bom_has_no_switch_for_it(basis, verdict):
    key = "fabric.separate_storage_network"
    doubt = Claim(key=key, value=False, origin="bom", confidence=0.6, source=SOURCE)
    assert finding("storage-network", {key: {"value": True, "basis": basis, "rivals": (doubt,)}}).verdict == verdict


def test_cables_that_come_with_the_servers_are_not_missed():
    uplinks = (link("active-optical", 32, use="uplink"),)
    assert finding("optics-count", links=uplinks).verdict == "fail"
    assert finding("optics-count", links=uplinks, lines=(line("Server, with optics", "gpu-server"),)) is None


def test_cables_for_the_servers_alone_say_nothing_of_the_uplinks():
    assert ratio(**fabric(16, 4, 2, links=(link("fibre", 128),))).verdict == "unknown"
