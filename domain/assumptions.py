"""The engineering defaults that sums and advisory checks rest on. A tender can change every one."""

from typing import Self

from pydantic import model_validator

from domain.base import Model, setting
from domain.statements import TestKind


class Allowance(Model):
    """What one device is taken to need where neither the bid nor the catalogue has a figure."""

    least_kw: float = setting(..., "Least draw", unit="kW", ge=0)
    most_kw: float = setting(..., "Most draw", unit="kW", ge=0)
    most_units: float = setting(4, "Most height", "The least is 1U.", "U", ge=0)
    most_kg: float = setting(60, "Most weight", unit="kg", ge=0)

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.least_kw > self.most_kw:
            raise ValueError("least_kw cannot be more than most_kw")
        return self


class Allowances(Model):
    compute_switch: Allowance = setting(
        Allowance(least_kw=0.3, most_kw=3.0, most_units=2, most_kg=30), "Compute-fabric switch"
    )
    switch: Allowance = setting(Allowance(least_kw=0.1, most_kw=2.0, most_units=2, most_kg=30), "Other switch")
    management_switch: Allowance = setting(
        Allowance(least_kw=0.05, most_kw=0.5, most_units=1, most_kg=12), "Out-of-band switch"
    )
    storage: Allowance = setting(Allowance(least_kw=0.3, most_kw=3.0, most_kg=100), "Storage server or enclosure")
    management: Allowance = setting(Allowance(least_kw=0.2, most_kw=1.2, most_units=2, most_kg=35), "Management server")
    cooling: Allowance = setting(Allowance(least_kw=0, most_kw=4.0, most_kg=120), "Cooling unit")
    other: Allowance = setting(Allowance(least_kw=0, most_kw=0.5, most_units=2, most_kg=30), "Any other device")


class Assumptions(Model):
    recalled_band: float = setting(
        0.25, "Doubt about a recalled figure", "It decides only where the verdict holds this far each way.", ge=0, lt=1
    )

    usable_memory: float = setting(0.9, "Usable share of GPU memory", gt=0, le=1)
    four_bit_overhead: float = setting(0.1, "Scales stored with 4-bit weights", "As a share of their size.", ge=0)
    training_bytes: float = setting(16, "Training state per parameter", "Weights, gradients, Adam.", "bytes", gt=0)
    activation_share: float = setting(0.25, "Activations", "As a share of the training state.", ge=0)
    goodput: float = setting(0.9, "Useful share of training time", "The rest goes on failures.", gt=0, le=1)
    tokens_s_per_user: float = setting(10, "Acceptable speed for each user", unit="tokens/s", gt=0)
    headroom: float = setting(0.1, "Advisable headroom", "0.1 is 10% beyond the workload's need.", ge=0)
    large_model_b: float = setting(30, "Large model", "From this size, training wants HBM GPUs.", "billions", gt=0)
    hbm_tb_s: float = setting(1.9, "Memory bandwidth of a training-class GPU", unit="TB/s", gt=0)
    serving_gpu_gb: float = setting(48, "Memory of a serving-class GPU", unit="GB", gt=0)
    host_memory_ratio: float = setting(0.85, "Advisable host memory", "Over a server's GPU memory.", ge=0)
    local_nvme_ratio: float = setting(1, "Advisable local NVMe", "Over a server's GPU memory.", ge=0)

    checkpoint_bytes: float = setting(14, "Checkpoint per parameter", unit="bytes", gt=0)
    checkpoint_s: float = setting(300, "Acceptable time to write or restore a checkpoint", unit="s", gt=0)
    storage_fill: float = setting(0.8, "Fullest that storage should run", gt=0, le=1)
    read_gb_s_per_gpu: float = setting(15 / 256, "Least read rate per GPU", "From NVIDIA's SuperPOD.", "GB/s", gt=0)
    write_gb_s_per_gpu: float = setting(7 / 256, "Least write rate per GPU", "From NVIDIA's SuperPOD.", "GB/s", gt=0)
    measured_share: float = setting(0.7, "Measured rate over quoted", "Less than this is a wide gap.", ge=0, le=1)
    least_test_s: float = setting(60, "Shortest storage test that counts as sustained", unit="s", ge=0)
    client_memory_gb: float = setting(1024, "Memory of a test client", "Where the bid gives none.", "GB", gt=0)

    rack_units: int = setting(42, "Height of a rack", "Where the tender gives none.", "U", gt=0)
    allowances: Allowances = setting(Allowances(), "Allowances", "For lesser devices that have no figures.")
    unitemised_share: float = setting(
        0.2, "Equipment that is not itemised", "Its most draw, as a share of the GPU servers'.", ge=0
    )
    most_over_typical: float = setting(2.5, "A lesser device's maximum draw over its typical draw", ge=1)
    server_most_units: float = setting(10, "Most height of a GPU server", unit="U", gt=0)
    server_most_kg: float = setting(180, "Most weight of a GPU server", unit="kg", gt=0)
    air_draw_ratio: float = setting(
        1.3, "Least credible draw of an air-cooled server", "Over its GPUs' own power.", ge=1
    )
    liquid_draw_ratio: float = setting(
        1.15, "Least credible draw of a liquid-cooled server", "Over its GPUs' own power.", ge=1
    )
    liquid_share: float = setting(0.75, "Heat taken by cold plates", ge=0, le=1)
    rack_scale_liquid_share: float = setting(0.87, "Heat taken by liquid in a rack-scale system", ge=0, le=1)
    air_kw_per_rack: float = setting(40, "Heat that contained air can remove from a rack", unit="kW", gt=0)
    empty_rack_kg: float = setting(200, "Empty rack with power strips and cables", unit="kg", ge=0)
    rack_footprint_m2: float = setting(0.72, "Footprint of a rack", unit="m²", gt=0)
    rack_area_m2: float = setting(1.44, "Footprint of a rack with its share of the aisles", unit="m²", gt=0)

    failures_per_gpu_day: float = setting(0.0004736, "Interruptions per GPU and day", "From Llama 3's training.", gt=0)
    hardware_share: float = setting(0.78, "Share of interruptions that need a repair", ge=0, le=1)
    spares_confidence: float = setting(0.95, "Share of the time that spares should cover", gt=0, lt=1)
    control_nodes: int = setting(2, "Advisable number of management servers", ge=1)
    busbw_share: float = setting(
        0.7, "Lowest useful all-reduce pass mark", "As a share of what the hardware can reach.", ge=0, le=1
    )
    expected_tests: tuple[TestKind, ...] = setting(
        ("dcgm", "burn-in", "nccl", "checkpoint", "failure", "workload"), "Advisable acceptance tests"
    )
