"""The offered system as things: the BOM, the proposal's figures and the catalogue, joined."""

from typing import Literal

from domain.base import Model
from domain.facts import Grade
from domain.lines import LineKind, Network
from domain.source import Source

Cooling = Literal["air", "rear-door", "direct-liquid", "immersion"]


class ServerGroup(Model):
    """Working GPU servers of one kind."""

    name: str
    count: int | None = None
    gpus_each: int | None = None
    gpu_model: str | None = None
    gpu: str | None = None  # catalogue names, where certain
    server: str | None = None
    gpu_memory_gb: float | None = None
    ports_each: int | None = None
    port_gbit_s: float | None = None
    source: Source | None = None


class Device(Model):
    """A kind of thing that is mounted whole and draws power; figures are for one unit. An NVL72 rack is one unit."""

    name: str
    kind: LineKind
    quantity: int
    gpus: int = 0
    network: Network | None = None
    max_kw: float | None = None  # None where neither the bid nor the catalogue has a figure
    power_basis: Literal["stated"] | Grade | None = None
    power_source: Source | None = None
    power_shared: bool = False  # `max_kw` is its share of one figure that the bid gives for several kinds of device
    typical_kw: float | None = None
    rack_units: float | None = None
    weight_kg: float | None = None
    whole_rack: bool = False
    in_rack: bool = True  # False for a floor-standing unit, such as an in-row CDU
    match: str | None = None
    source: Source | None = None


class Placed(Model):
    device: str  # a `Device.name`
    quantity: int


class Rack(Model):
    """A rack of the vendor's own layout, its contents joined to the devices."""

    name: str
    count: int = 1
    contents: tuple[Placed, ...] = ()
    unmatched: tuple[str, ...] = ()  # contents that no device answers to
    stated_kw: float | None = None
    stated_is_maximum: bool = False
    source: Source


class LinkPart(Model):
    """A line of optics or cables, counted in links."""

    name: str
    form: Literal["module", "fibre", "copper", "active-optical"]
    quantity: int
    links_each: int = 1  # link ends for a module; whole links for a cable
    gbit_s: float | None = None  # of one link
    network: Network | None = None
    use: Literal["host", "uplink"] | None = None  # where the line says which links it serves
    end: Literal["switch", "host"] | None = None  # of a module
    match: str | None = None
    single: bool = False  # its words rule out a twin-port part, as those of a QSFP one do
    source: Source


class System(Model):
    groups: tuple[ServerGroup, ...] = ()  # the one with the most GPUs first
    devices: tuple[Device, ...] = ()
    racks: tuple[Rack, ...] = ()
    links: tuple[LinkPart, ...] = ()
    leaf_switch: str | None = None  # catalogue names, where certain
    spine_switch: str | None = None
