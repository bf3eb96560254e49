"""Whether the kind of GPU and server suits the job."""

from domain import sizing
from rules.case import Case, NotStatedError, Outcome, decided, fails, passes
from rules.gpus import Pool, is_rack_scale, pools
from rules.rule import rule
from rules.span import Span
from rules.words import counted, figure, listed
from rules.workload import nominal, serving_needs, split_on

TOPIC = "Workload"
_FORMS = {"baseboard": "a GPU baseboard (SXM or OAM)", "pcie": "PCIe cards", "rack": "a rack-scale system"}


@rule(
    "gpu-form",
    "GPU form",
    TOPIC,
    requirement=("workload.gpu_forms",),
    fails_when="the GPUs come in a form that the tender does not accept",
    why="The same name covers a baseboard part and a slower PCIe card.",
    remedy="Offer GPUs in an accepted form.",
    question="Are the GPUs PCIe cards, on a baseboard (SXM or OAM), or part of a rack-scale system?",
)
def gpu_form(case: Case) -> Outcome | None:
    accepted = case.tender.workload.gpu_forms
    if not accepted:
        return None
    case.required = listed((_FORMS[form] for form in accepted), "or")
    stated = case.text("compute.gpu_form")
    forms = [stated] if stated else [gpu.form for gpu in pools(case)[0].entries]
    if not forms or len({form in accepted for form in forms}) > 1:
        raise NotStatedError("the form of the GPUs", "compute.gpu_form")
    case.offered = listed((_FORMS[form] for form in forms), "or")
    if forms[0] in accepted:
        return passes(f"The bid offers {case.offered}, which the tender accepts.")
    return fails(f"The bid offers {case.offered}; the tender asks for {case.required}.")


def _gpus_that_work_as_one(case: Case, pool: Pool) -> dict[str, int]:
    """For each job, the GPUs that one copy of its model is spread over."""
    jobs = {}
    for inference in case.tender.workload.served:
        if split := split_on(case, nominal(*serving_needs(case, inference)), pool):
            jobs[f"a copy of {inference.model}"] = split.gpus_each
    if training := case.tender.workload.training:
        usable = pool.memory().middle * case.assumed.usable_memory
        jobs["the training job"] = sizing.whole(sizing.training_memory_gb(training, case.assumed) / usable)
    return jobs


@rule(
    "gpu-interconnect",
    "Links between a server's GPUs",
    TOPIC,
    requirement=("workload.require_scale_up",),
    follows=("gpu-form",),
    fails_when="a model is spread over more of a server's GPUs than NVLink or the like joins; "
    "where the tender requires it, when any of a server's GPUs are joined only by PCIe",
    why="GPUs that share one model exchange data at every layer, and PCIe is about a seventh as fast as NVLink.",
    remedy="Offer baseboard servers, or bridges that join enough cards.",
    question="Which GPUs of a server are joined by NVLink or the like, and are the bridges included?",
)
def gpu_interconnect(case: Case) -> Outcome | None:
    workload, pool = case.tender.workload, pools(case)[0]
    if not (workload.require_scale_up or workload.served or workload.training):
        return None
    domains = [gpu.scale_up_domain for gpu in pool.known()]
    if not pool.per_node:
        raise NotStatedError("the number of GPUs in a server", "compute.gpus_per_node")
    jobs = {"the tender": pool.per_node} if workload.require_scale_up else _gpus_that_work_as_one(case, pool)
    if not jobs:
        return None
    job = max(jobs, key=lambda name: jobs[name])
    needed = min(jobs[job], pool.per_node)
    case.required = f"{counted(needed, 'GPU')} joined"
    case.offered = "PCIe only" if max(domains) == 1 else f"{Span.of(*domains).text('GPUs')} joined"
    verdict = decided(needed <= min(domains), needed <= max(domains))
    if verdict == "unknown":
        raise NotStatedError("the form of the GPUs", "compute.gpu_form")
    if verdict == "pass" and needed == 1:
        return passes("Each copy of the model fits one GPU, so the links between GPUs matter little.")
    if verdict == "pass":
        if any(gpu.form == "pcie" for gpu in pool.entries):
            case.assume("The bridges that join the cards are included.")
        return passes(f"Fast links join the {needed} GPUs of a server that must work as one.")
    joined = "only by PCIe" if max(domains) == 1 else f"by fast links only in groups of {max(domains)}"
    return fails(f"{job} needs {needed} GPUs to work as one, and the {pool.name} cards are joined {joined}.")


@rule(
    "gpu-class",
    "Class of GPU for the job",
    TOPIC,
    settings=("assumptions.large_model_b", "assumptions.hbm_tb_s", "assumptions.serving_gpu_gb"),
    fails_when="serving-class GPUs would train a large model, training-class GPUs would only serve a small one, "
    "or 8-bit weights meet a GPU with no FP8",
    why="Either mismatch wastes money: one in time, the other in price.",
    remedy="Offer a class of GPU that suits the workload.",
    question="Why was this GPU chosen for the workload, and what would a better-matched one cost?",
)
def gpu_class(case: Case) -> Outcome | None:
    workload, assumed = case.tender.workload, case.assumed
    if not workload.served and not workload.training:
        return None
    pool = pools(case)[0]
    bandwidth, training = pool.figure(case, "memory_tb_s"), workload.training
    case.required, case.offered = "a GPU suited to the workload", pool.name
    case.show(f"Memory bandwidth is {bandwidth.text('TB/s')}; training-class GPUs have {assumed.hbm_tb_s} or more.")
    large = training and training.method == "full" and training.parameters_b >= assumed.large_model_b
    if large and bandwidth.high < assumed.hbm_tb_s:
        return fails(f"The {pool.name} is a serving-class GPU, and slow for training a model of this size.")
    if any(each.weight_bits == 8 for each in workload.served) and not any(gpu.fp8_tflops for gpu in pool.entries):
        return fails(f"The workload uses 8-bit weights, and the {pool.name} has no FP8 arithmetic.")
    asked_for = workload.gpu_forms or (workload.min_gpu_memory_gb or 0) > assumed.serving_gpu_gb
    if not training and not asked_for and bandwidth.low >= assumed.hbm_tb_s:
        weights = max(nominal(*serving_needs(case, each)).weights_gb for each in workload.served)
        if weights <= assumed.serving_gpu_gb / 2:
            return fails(f"The {pool.name} is a training-class GPU; cheaper ones would serve a model this small.")
    return passes(f"The {pool.name} suits the workload.")


@rule(
    "gpu-partitioning",
    "GPUs divisible between tenants",
    TOPIC,
    requirement=("workload.require_partitioning",),
    fails_when="the GPU cannot be divided into isolated parts",
    why="Time-slicing shares memory between tenants. The L40S and L4 have no MIG.",
    remedy="Offer a GPU with hardware partitioning.",
    question="How is one GPU divided between tenants, with its memory isolated?",
)
def gpu_partitioning(case: Case) -> Outcome | None:
    if not case.tender.workload.require_partitioning:
        return None
    pool = pools(case)[0]
    case.required, case.offered = "hardware partitioning", pool.name
    if all(gpu.mig for gpu in pool.known()):
        return passes(f"The {pool.name} can be divided into isolated parts.")
    if any(gpu.mig or gpu.maker != "NVIDIA" for gpu in pool.entries):  # other makers have schemes of their own
        raise NotStatedError(f"how the {pool.name} is divided between tenants")
    return fails(f"The {pool.name} cannot be divided into isolated parts: it has no MIG.")


def _server_gpu_gb(case: Case) -> float:
    pool = pools(case)[0]
    if not pool.per_node:
        raise NotStatedError("the number of GPUs in a server", "compute.gpus_per_node")
    total = pool.memory().middle * pool.per_node
    case.show(f"A server's GPUs have {pool.per_node} × {pool.memory().text('GB')} = {figure(total, 'GB')}.")
    return total


@rule(
    "host-memory",
    "Host memory",
    TOPIC,
    requirement=("workload.min_host_memory_gb",),
    settings=("assumptions.host_memory_ratio",),
    fails_when="a server has less host memory than the minimum, or with none stated, much less than its GPUs have",
    why="Models and checkpoints pass through host memory on their way to and from the GPUs.",
    remedy="Fit more memory in each server.",
    question="How much host memory does each GPU server have?",
)
def host_memory(case: Case) -> Outcome | None:
    least = case.tender.workload.min_host_memory_gb
    if not least and is_rack_scale(case):
        return None  # its memory is fixed by the maker
    offered = case.need("compute.host_memory_gb")
    least = least or round(_server_gpu_gb(case) * case.assumed.host_memory_ratio)
    return case.at_least(offered, least, "GB", "A server has {} of host memory")


@rule(
    "local-nvme",
    "Local NVMe",
    TOPIC,
    requirement=("workload.min_local_nvme_tb",),
    settings=("assumptions.local_nvme_ratio",),
    fails_when="a server has less local NVMe than the minimum, or with none stated, less than its GPUs' memory",
    why="Local drives cache datasets and take checkpoints quickly. They are not shared or protected storage.",
    remedy="Fit more NVMe drives in each server.",
    question="How much local NVMe does each GPU server have, apart from its boot drives?",
)
def local_nvme(case: Case) -> Outcome:
    offered = case.need("compute.local_nvme_tb")
    least = case.tender.workload.min_local_nvme_tb or _server_gpu_gb(case) * case.assumed.local_nvme_ratio / 1000
    return case.at_least(offered, least, "TB", "A server has {} of local NVMe")
