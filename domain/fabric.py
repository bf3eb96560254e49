"""Switches, links and optics of a non-blocking compute fabric, and what an all-reduce can reach on it."""

import math
from dataclasses import dataclass

from domain.catalogue import Switch


@dataclass(frozen=True)
class FabricDesign:
    leaves: int = 0
    spines: int = 0
    cores: int = 0
    host_links: int = 0
    uplinks: int = 0  # leaf to spine
    core_links: int = 0

    @property
    def switches(self) -> int:
        return self.leaves + self.spines + self.cores

    @property
    def tiers(self) -> int:
        return sum(1 for count in (self.leaves, self.spines, self.cores) if count)


@dataclass(frozen=True)
class Cabling:
    fibres: int
    switch_modules: int
    host_modules: int


def design(
    nodes: int, rails: int, switch_ports: int, planes: int = 1, management_links: int = 0
) -> FabricDesign | None:
    """The least rail-optimised, non-blocking fabric, or None where three tiers of this switch are too few.

    `rails` is a server's links into one plane, and `switch_ports` counts logical ports at the link's speed.
    """
    links, half = nodes * rails + management_links, switch_ports // 2
    if nodes <= 1:
        return FabricDesign()
    if links <= switch_ports:
        return FabricDesign(leaves=planes, host_links=links * planes)
    if links > switch_ports * half * half:
        return None
    leaves = max(rail_leaves(nodes, rails, switch_ports), math.ceil(links / half))
    uplinks = leaves * half
    if leaves <= switch_ports:
        spines, cores = least_spines(leaves, switch_ports), 0
    else:
        spines, cores = leaves, math.ceil(leaves / 2)
    counts = (leaves, spines, cores, links, uplinks, uplinks if cores else 0)
    return FabricDesign(*(count * planes for count in counts))


def rail_leaves(nodes: int, rails: int, switch_ports: int) -> int:
    """The fewest leaves of one plane that keep each rail together. A small cluster fits several rails on a leaf."""
    half = max(switch_ports // 2, 1)
    if nodes * rails <= switch_ports:
        return 1
    if nodes >= half:
        return rails * math.ceil(nodes / half)
    return rails // max(shared for shared in range(1, rails + 1) if rails % shared == 0 and shared * nodes <= half)


def least_spines(leaves: int, switch_ports: int) -> int:
    """Enough ports for every uplink, in a number of spines over which a leaf's uplinks spread evenly."""
    half = switch_ports // 2
    by_ports = math.ceil(leaves * half / switch_ports)
    return next((spines for spines in range(by_ports, half + 1) if half % spines == 0), by_ports)


def cabling(fabric: FabricDesign, links_per_switch_module: int = 2, links_per_host_module: int = 1) -> Cabling:
    """The least parts for an all-optical fabric. A twin-port module serves two links."""
    between_switches = fabric.uplinks + fabric.core_links
    return Cabling(
        fibres=fabric.host_links + between_switches,
        switch_modules=math.ceil((fabric.host_links + 2 * between_switches) / links_per_switch_module),
        host_modules=math.ceil(fabric.host_links / links_per_host_module),
    )


def ports_at(switch: Switch, gbit_s: float) -> int:
    """Logical ports at a link speed. A slower link still takes a whole port; a faster one takes several."""
    fast_enough = [speed for speed in switch.ports if speed >= gbit_s]
    if fast_enough:
        return switch.ports[min(fast_enough)]
    return int(switch_gbit_s(switch) // gbit_s)


def switch_gbit_s(switch: Switch) -> float:
    """All ports together, in one direction."""
    return max((speed * count for speed, count in switch.ports.items()), default=0)


def busbw_ceiling(node_gbit_s: float, gpus: int) -> float:
    """The most GB/s of bus bandwidth that any all-reduce between servers can show.

    A ring stops at one server's links added up. Trees and in-network reduction can reach up to twice that.
    """
    return node_gbit_s / 8 * 2 * (gpus - 1) / gpus
