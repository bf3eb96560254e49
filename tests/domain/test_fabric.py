import random

import pytest

from domain import fabric
from domain.catalogue import built_in
from tests.domain.published_fabrics import DESIGNS, FIELDS


def ports(name, speed):
    return fabric.ports_at(built_in().switches[built_in().find("switches", name)], speed)


@pytest.mark.parametrize(FIELDS, DESIGNS)
def test_reference_designs_are_reproduced(nodes, rails, planes, switch, speed, leaves, spines, cores):
    design = fabric.design(nodes, rails, ports(switch, speed), planes)
    assert (design.leaves, design.spines, design.cores) == (leaves, spines, cores)


def test_management_links_take_ports():
    """DGX SuperPOD for H100, table 4: a unit has 31 servers so that four UFM links fit."""
    design = fabric.design(31, 8, 64, management_links=4)
    assert (design.leaves, design.host_links, design.uplinks) == (8, 252, 256)
    assert fabric.design(32, 8, 64, management_links=4).leaves > 8


def test_optics_of_the_127_server_superpod():
    """DGX SuperPOD for H100, tables 7 and 8: 2,040 fibres, 508 server modules, and 1,536 cages to fill."""
    parts = fabric.cabling(fabric.design(127, 8, 64), links_per_host_module=2)
    assert (parts.fibres, parts.host_modules, parts.switch_modules) == (2040, 508, 1532)


@pytest.mark.parametrize(("nodes", "tiers"), [(1, 0), (4, 1), (8, 1), (9, 2), (256, 2), (257, 3)])
def test_growth_boundaries(nodes, tiers):
    assert fabric.design(nodes, 8, 64).tiers == tiers


def test_small_clusters_share_leaves():
    design = fabric.design(16, 8, 64)
    assert (design.leaves, design.spines) == (4, 2)


def test_three_tiers_have_a_limit():
    assert fabric.design(8192, 8, 64) is not None
    assert fabric.design(8193, 8, 64) is None


def test_cages_are_not_ports():
    assert [ports("QM9700", speed) for speed in (100, 200, 400, 800)] == [128, 128, 64, 32]


@pytest.mark.parametrize("seed", range(5))
def test_any_design_has_ports_for_every_link_and_never_blocks(seed):
    chance = random.Random(seed)
    for _ in range(200):
        radix, rails, planes = chance.choice([32, 40, 64, 128, 144]), chance.choice([1, 2, 4, 8]), chance.choice([1, 2])
        nodes = chance.randint(2, 900)
        design, larger = fabric.design(nodes, rails, radix, planes), fabric.design(nodes + 1, rails, radix, planes)
        assert design.host_links == nodes * rails * planes
        assert design.host_links + design.uplinks <= design.leaves * radix
        assert design.uplinks + design.core_links <= design.spines * radix
        assert design.core_links <= design.cores * radix
        assert design.uplinks >= design.host_links or design.leaves == planes
        assert design.cores or design.leaves <= radix * planes
        assert larger.switches >= design.switches
