"""Hardware and model figures, each with its evidence."""

from functools import cache
from typing import Literal

from domain.base import Model
from domain.facts import Grade
from domain.system import Cooling


class Entry(Model):
    names: tuple[str, ...] = ()  # other spellings and part numbers
    source: str = "the tender"
    evidence: Grade = "published"
    marks: dict[str, Grade] = {}  # fields whose evidence differs from the entry's

    def grade(self, field: str) -> Grade:
        return self.marks.get(field, self.evidence)


class Gpu(Entry):
    family: str  # the name that bids use, such as "H200" for both the SXM and the NVL part
    maker: str
    form: Literal["baseboard", "pcie", "rack"]
    memory_gb: float
    memory_tb_s: float | None = None
    bf16_tflops: float | None = None  # dense
    fp8_tflops: float | None = None
    max_w: float | None = None
    scale_up_gb_s: float | None = None  # both directions; None where there is no NVLink or the like
    scale_up_domain: int = 1  # GPUs that it joins
    node_busbw_gb_s: float | None = None  # healthy all-reduce within one server
    mig: bool = False
    min_driver: str | None = None
    min_cuda: str | None = None
    min_rocm: str | None = None
    planning_node_kw: float | None = None  # of an eight-GPU server, for sizing only


class Server(Entry):
    gpu: str | None = None  # where the model comes with only one
    gpus: int | None = None
    trays: int | None = None  # of a rack-scale system, whose other figures are for the whole rack
    rack_units: float | None = None
    weight_kg: float | None = None
    max_kw: float | None = None
    psu_count: int | None = None
    psu_needed: int | None = None
    psu_kw: float | None = None
    cooling: Cooling | None = None
    max_inlet_c: float | None = None
    ports: int | None = None  # compute ports built in, per server or tray
    port_gbit_s: float | None = None


class Switch(Entry):
    protocol: Literal["infiniband", "ethernet"]
    cages: int
    ports: dict[int, int]  # logical ports by their speed in Gb/s
    rack_units: float | None = None
    weight_kg: float | None = None
    typical_kw: float | None = None
    max_kw: float | None = None


class Adapter(Entry):
    ports: int
    port_gbit_s: float
    infiniband: bool = True
    cage: str | None = None


class Link(Entry):
    form: Literal["module", "fibre", "copper", "active-optical"]
    links: int  # link ends for a module; whole links for a cable
    gbit_s: float | None = None
    end: Literal["switch", "host"] | None = None
    mode: Literal["multimode", "single-mode"] | None = None
    cage: str | None = None


class ModelShape(Entry):
    parameters_b: float
    active_parameters_b: float | None = None
    layers: int  # those whose cache grows with the context
    heads: int
    kv_heads: int | None = None
    head_dim: int | None = None
    latent_dim: int | None = None  # values per layer and token, where attention is latent


class Catalogue(Model):
    gpus: dict[str, Gpu] = {}
    servers: dict[str, Server] = {}
    switches: dict[str, Switch] = {}
    adapters: dict[str, Adapter] = {}
    links: dict[str, Link] = {}
    models: dict[str, ModelShape] = {}

    def extended(self, additions: dict[str, dict[str, dict[str, object]]]) -> "Catalogue":
        """This catalogue with a tender's entries added, or laid field by field over those of the same name."""
        return self


@cache
def built_in() -> Catalogue:
    return Catalogue()
