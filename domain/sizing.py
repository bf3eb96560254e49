"""Memory, time, checkpoints and spares that a workload needs. Sizes are decimal gigabytes."""

import math
from dataclasses import dataclass
from itertools import chain

from domain.assumptions import Assumptions
from domain.catalogue import ModelShape
from domain.requirements import Inference, Storage, Training

# Binary fractions make 3 x 10.2 differ from 30.6; a figure on the limit must still pass.
SLACK = 1e-9


def within(value: float, limit: float) -> bool:
    return value <= limit + abs(limit) * SLACK


def whole(needed: float) -> int:
    """The least whole number that covers a need."""
    return math.ceil(needed * (1 - SLACK))


def kv_bytes_per_token(shape: ModelShape, kv_bits: int = 16) -> float:
    """Latent attention stores one vector a layer; the usual kind stores a key and a value for each KV head."""
    values = shape.latent_dim or 2 * (shape.kv_heads or 0) * (shape.head_dim or 0)
    return shape.layers * values * kv_bits / 8


@dataclass(frozen=True)
class ServingNeed:
    weights_gb: float  # of one copy
    user_gb: float  # one user's KV cache at full context
    users: int
    active_share: float = 1.0  # of the weights, read for each token

    @property
    def total_gb(self) -> float:
        """With a single copy, which is the least that any split needs."""
        return self.weights_gb + self.users * self.user_gb


@dataclass(frozen=True)
class Split:
    copies: int
    gpus_each: int
    users_each: int
    needed_gb: float  # by one copy
    usable_gb: float


def serving_need(shape: ModelShape, inference: Inference, assumed: Assumptions) -> ServingNeed:
    scales = 1 + assumed.four_bit_overhead if inference.weight_bits <= 4 else 1
    return ServingNeed(
        weights_gb=shape.parameters_b * inference.weight_bits / 8 * scales,
        user_gb=kv_bytes_per_token(shape, inference.kv_bits) * inference.context_tokens / 1e9,
        users=inference.concurrent_users,
        active_share=(shape.active_parameters_b or shape.parameters_b) / shape.parameters_b,
    )


def serving_split(need: ServingNeed, gpus: int, gpus_per_node: int, usable_gb: float) -> Split | None:
    """The smallest model copies that serve every user, or None where no split does. `usable_gb` is per GPU."""
    if not within(need.total_gb, gpus * usable_gb):
        return None
    in_server = [size for size in (1, 2, 4, 8, 16) if size < gpus_per_node]
    for size in chain(in_server, range(gpus_per_node, gpus, gpus_per_node), [gpus]):
        if size <= gpus:
            copies = min(gpus // size, need.users)
            users = math.ceil(need.users / copies)
            needed = need.weights_gb + users * need.user_gb
            if within(needed, size * usable_gb):
                return Split(copies, size, users, needed, size * usable_gb)
    return None


def serving_gpus(need: ServingNeed, usable_gb: float) -> int:
    """The fewest GPUs whose memory holds the model and its users."""
    return whole(need.total_gb / usable_gb)


def decode_ceiling(need: ServingNeed, gpus_each: int, users_each: int, memory_tb_s: float) -> float:
    """Tokens a second for each user at best: every step reads the active weights and each user's cache once."""
    return gpus_each * memory_tb_s * 1000 / (need.weights_gb * need.active_share + users_each * need.user_gb)


def training_state_gb(training: Training, assumed: Assumptions) -> float:
    """Before activations. Adapters leave the weights frozen: 16-bit for LoRA, about a third of that for QLoRA."""
    return training.parameters_b * {"full": assumed.training_bytes, "lora": 2, "qlora": 2 / 3}[training.method]


def training_memory_gb(training: Training, assumed: Assumptions) -> float:
    return training_state_gb(training, assumed) * (1 + assumed.activation_share)


def operations_per_parameter(training: Training) -> int:
    """For each token. Frozen weights need no gradient of their own."""
    return 6 if training.method == "full" else 4


def training_flops(training: Training) -> float:
    parameters = training.active_parameters_b or training.parameters_b
    return operations_per_parameter(training) * parameters * training.tokens_b * 1e18


def training_gpu_hours(training: Training, bf16_tflops: float) -> float:
    return training_flops(training) / (bf16_tflops * 1e12 * training.mfu * 3600)


def training_days(training: Training, cluster_tflops: float) -> float:
    """Without interruptions, on GPUs whose dense BF16 peaks add up to `cluster_tflops`."""
    return training_gpu_hours(training, cluster_tflops) / 24


def training_gpus(training: Training, bf16_tflops: float, usable_gb: float, assumed: Assumptions) -> int:
    """The fewest GPUs that hold the training state and meet the deadline."""
    for_time = training_days(training, bf16_tflops) / training.max_days if training.max_days else 1
    return whole(max(for_time, training_memory_gb(training, assumed) / usable_gb))


def checkpoint_gb(training: Training, assumed: Assumptions) -> float:
    """A run with adapters saves little but must still load the frozen weights, so those are counted."""
    if training.method != "full":
        return training_state_gb(training, assumed)
    return training.parameters_b * assumed.checkpoint_bytes


def hours_between_failures(gpus: int, assumed: Assumptions) -> float:
    return 24 / (gpus * assumed.failures_per_gpu_day)


def checkpoint_interval(write_time: float, time_between_failures: float) -> float:
    """The interval that loses least work (Young's formula), in the unit of its arguments."""
    return math.sqrt(2 * write_time * time_between_failures)


def storage_need_tb(storage: Storage, training: Training | None, assumed: Assumptions) -> float:
    checkpoints = storage.checkpoints_kept * checkpoint_gb(training, assumed) / 1000 if training else 0
    return ((storage.datasets_tb or 0) + checkpoints) * (1 + storage.growth) / assumed.storage_fill


def spare_nodes(gpus: int, repair_days: float, assumed: Assumptions) -> int:
    """The fewest spare servers that cover those under repair for the wanted share of the time (Poisson)."""
    mean = gpus * assumed.failures_per_gpu_day * assumed.hardware_share * repair_days
    if mean <= 0:
        return 0
    covered = 0.0
    for spares in range(gpus):
        covered += math.exp(spares * math.log(mean) - mean - math.lgamma(spares + 1))
        if covered >= assumed.spares_confidence:
            return spares
    return gpus
