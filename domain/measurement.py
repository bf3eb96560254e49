"""One run of a benchmark, read from its log."""

from typing import Literal

from domain.base import Model
from domain.source import Source

Tool = Literal[
    "nccl-tests",
    "dcgm",
    "fio",
    "ior",
    "mdtest",
    "io500",
    "elbencho",
    "gdsio",
    "mlperf-storage",
    "perftest",
    "gpu-burn",
    "hpl",
    "nvidia-smi",
    "vllm",
]


class Measurement(Model):
    """`metrics` holds results and the conditions needed to judge them; what the log does not show is absent.

    Conditions: `nodes` (hosts or clients), `ranks`, `gpu_count`, `duration_s`, `data_gb`, `direct_io`, `fsync`,
    `block_bytes`, `max_message_bytes`, `errors`, `complete`, `passed`, `failed_tests`, `skipped_tests`.
    """

    tool: Tool
    metrics: dict[str, bool | int | float | str]
    source: Source
    system: Literal["offered", "other", "unstated"] = "unstated"  # what the vendor says it was run on
