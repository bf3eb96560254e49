"""What the buyer needs and what the site offers: the technical sections of `tender.yaml`."""

from domain.base import Model, setting
from domain.system import Cooling


class Inference(Model):
    model: str = setting(..., "Model", "A catalogue model, such as llama-3.1-70b.")
    weight_bits: int = setting(16, "Weight precision", unit="bits", gt=0)
    kv_bits: int = setting(16, "KV cache precision", unit="bits", gt=0)
    context_tokens: int = setting(..., "Context", "Prompt plus output.", "tokens", gt=0)
    concurrent_users: int = setting(..., "Concurrent users", "Sequences in progress at one time.", gt=0)


class Training(Model):
    parameters_b: float = setting(..., "Parameters", unit="billions", gt=0)
    tokens_b: float = setting(..., "Training tokens", unit="billions", gt=0)
    max_days: float | None = setting(None, "Deadline", unit="days", gt=0)
    mfu: float = setting(0.40, "Model FLOPs utilisation", "The share of dense BF16 peak that is reached.", gt=0, le=1)


class Workload(Model):
    min_gpus: int | None = setting(None, "Least number of GPUs", gt=0)
    min_gpu_memory_gb: float | None = setting(None, "Least memory per GPU", unit="GB", gt=0)
    inference: Inference | None = setting(None, "Serving")
    training: Training | None = setting(None, "Training")


class Fabric(Model):
    max_oversubscription: float | None = setting(None, "Most oversubscription", "1 is non-blocking.", gt=0)
    min_gbit_s_per_gpu: float | None = setting(None, "Least bandwidth per GPU", unit="Gb/s", gt=0)
    separate_storage_network: bool = setting(False, "Storage needs its own network")


class Storage(Model):
    min_usable_tb: float | None = setting(None, "Least usable capacity", unit="TB", gt=0)
    min_read_gb_s: float | None = setting(None, "Least read rate", unit="GB/s", gt=0)
    min_write_gb_s: float | None = setting(None, "Least write rate", unit="GB/s", gt=0)
    require_measured: bool = setting(False, "Rates must be measured", "A data-sheet figure alone does not pass.")


class Facility(Model):
    racks: int | None = setting(None, "Racks available", gt=0)
    kw_per_rack: float | None = setting(None, "Usable power per rack", unit="kW", gt=0)
    rack_units: int | None = setting(None, "Usable height of a rack", unit="U", gt=0)
    total_kw: float | None = setting(None, "Power for the whole system", unit="kW", gt=0)
    cooling: tuple[Cooling, ...] = setting((), "Cooling available")


class Support(Model):
    min_warranty_years: float | None = setting(None, "Least warranty", unit="years", gt=0)
    max_replacement_hours: float | None = setting(None, "Longest time to replace a part", unit="h", gt=0)
    spares_in_country: bool = setting(False, "Spares must be held in the country")


class Acceptance(Model):
    min_burn_in_hours: float | None = setting(None, "Least burn-in", unit="h", gt=0)
    min_nccl_busbw_gb_s: float | None = setting(None, "Least multi-node all-reduce pass mark", unit="GB/s", gt=0)
