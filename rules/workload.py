"""Whether the GPUs can do the work."""

from dataclasses import replace
from itertools import accumulate

from domain import sizing
from domain.requirements import Inference, Training
from domain.sizing import ServingNeed, Split, within
from rules.case import Case, NotStatedError, Outcome, decided, fails, passes, unknown
from rules.gpus import Pool, pools
from rules.rule import rule
from rules.span import NOTHING, Span
from rules.words import counted, figure, listed, percent

TOPIC = "Workload"


@rule(
    "gpu-count",
    "Number of GPUs",
    TOPIC,
    core=True,
    requirement=("workload.min_gpus",),
    fails_when="there are fewer working GPUs than the minimum",
    why="Spare servers and optional extras are often counted in a headline figure, yet they do no work.",
    remedy="Add GPU servers to the base offer.",
    question="How many GPUs will be installed and working, leaving out spares and options?",
)
def gpu_count(case: Case) -> Outcome:
    least = case.tender.workload.min_gpus or 0
    case.required = f"at least {counted(least, 'GPU')}"
    total = case.count("compute.gpu_count")
    if total is None:
        raise NotStatedError("the number of working GPUs", "compute.gpu_count")
    nodes, each = case.count("compute.node_count"), case.count("compute.gpus_per_node")
    if nodes and each and nodes * each == total:
        case.show(f"{counted(nodes, 'server')} × {counted(each, 'GPU')} = {counted(total, 'GPU')}.")
    if spares := case.count("compute.spare_nodes"):
        case.show(f"Not counted: {counted(spares, 'spare server')}.")
    if total < least:
        case.remedy = f"Add at least {counted(least - total, 'working GPU')} to the base offer."
    return case.at_least(Span.of(total), least, "GPUs", "The working servers hold {}")


@rule(
    "gpu-memory",
    "Memory per GPU",
    TOPIC,
    core=True,
    requirement=("workload.min_gpu_memory_gb",),
    fails_when="each GPU has less memory than the minimum",
    why="Memory decides which models fit and how many users they serve. Where a bid has several kinds of GPU, "
    "those with enough memory must make up the least number of GPUs.",
    remedy="Offer a GPU with more memory.",
    question="Which exact GPU model is offered, and how much memory does each have?",
)
def gpu_memory(case: Case) -> Outcome:
    least, least_gpus = case.tender.workload.min_gpu_memory_gb or 0, case.tender.workload.min_gpus
    case.required = f"at least {figure(least, 'GB')}"
    main, *others = pools(case)
    judged = main
    if others and least_gpus:
        # The kind that completes the required number, taking the largest memory first.
        ranked = sorted((main, *others), key=lambda pool: -(pool.memory_gb or NOTHING).low)
        totals = accumulate(pool.count or 0 for pool in ranked)
        judged = next((pool for pool, total in zip(ranked, totals, strict=True) if total >= least_gpus), main)
        for pool in ranked:
            case.show(f"{pool.count or '?'} × {pool.name}: {pool.memory_gb.text('GB') if pool.memory_gb else '?'}.")
    return case.at_least(judged.memory(), least, "GB", f"Each {judged.name} has {{}} of memory")


def serving_needs(case: Case, inference: Inference) -> tuple[ServingNeed, ServingNeed]:
    """The least and the most that a model may need, given the catalogue's evidence for its size."""
    name = case.tender.parts.model_named(inference.model)
    if name is None:
        raise LookupError(f"the catalogue has no model called {inference.model}")
    shape = case.tender.parts.models[name]
    need = sizing.serving_need(shape, inference, case.assumed)
    size = case.graded(shape.parameters_b, shape.grade("parameters_b"), f"size of {name} in billions of parameters")
    layers = case.graded(shape.layers, shape.grade("layers"), f"number of layers of {name}")
    weights = (size or Span.of(shape.parameters_b)) * (need.weights_gb / shape.parameters_b)
    user = (layers or Span.of(shape.layers)) * (need.user_gb / shape.layers)
    return (
        replace(need, weights_gb=weights.low, user_gb=user.low),
        replace(need, weights_gb=weights.high, user_gb=user.high),
    )


def nominal(least: ServingNeed, most: ServingNeed) -> ServingNeed:
    weights, user = (least.weights_gb + most.weights_gb) / 2, (least.user_gb + most.user_gb) / 2
    return replace(least, weights_gb=weights, user_gb=user)


def usable_gb(case: Case, offered: list[Pool]) -> Span:
    return sum((pool.memory() * pool.gpus() for pool in offered), NOTHING) * case.assumed.usable_memory


def split_on(case: Case, need: ServingNeed, pool: Pool) -> Split | None:
    usable = pool.memory().middle * case.assumed.usable_memory
    return sizing.serving_split(need, pool.gpus(), pool.per_node or 8, usable)


def _serves(case: Case, need: ServingNeed, offered: list[Pool], best: bool) -> bool:
    """A copy runs on one kind of GPU, so each kind holds the weights and takes the users that it has room for."""
    users = 0
    for pool in offered:
        room = usable_gb(case, [pool])
        users += max(0, int(((room.high if best else room.low) * (1 + sizing.SLACK) - need.weights_gb) / need.user_gb))
    return users >= need.users


def _show_need(case: Case, inference: Inference, need: ServingNeed) -> None:
    per_token = need.user_gb * 1e9 / inference.context_tokens
    case.show(f"Weights of {inference.model} at {inference.weight_bits} bits: {figure(need.weights_gb, 'GB')} a copy.")
    case.show(
        f"Conversation memory (KV cache): {per_token:,.0f} bytes a token × {inference.context_tokens:,} tokens × "
        f"{counted(need.users, 'user')} = {figure(need.users * need.user_gb, 'GB')}."
    )


@rule(
    "inference-memory",
    "Memory for serving",
    TOPIC,
    core=True,
    requirement=("workload.inference", "workload.more_inference"),
    settings=("assumptions.usable_memory", "assumptions.four_bit_overhead", "assumptions.recalled_band"),
    fails_when="no split into model copies fits each copy's weights and its users' KV cache in the usable GPU memory",
    why="Every user in a conversation holds a cache in GPU memory. With many users it outgrows the model itself.",
    remedy="Offer more GPUs, or GPUs with more memory.",
    question="How is the model split over the GPUs so that it serves the stated users at full context?",
)
def inference_memory(case: Case) -> Outcome:
    workload, share = case.tender.workload, case.assumed.usable_memory
    inference = workload.served[0]
    least, most = serving_needs(case, inference)
    need = nominal(least, most)
    _show_need(case, inference, need)
    case.required = f"{figure(need.total_gb, 'GB')} of usable GPU memory"
    offered = pools(case)
    usable = usable_gb(case, offered)
    case.offered, case.headroom = usable.text("GB"), usable.middle / need.total_gb - 1
    kinds = " + ".join(f"{pool.gpus():,} × {pool.memory().text('GB')}" for pool in offered)
    case.show(f"Usable memory: {percent(share)} of {kinds} = {case.offered}.")
    case.assume("Every user may fill the whole context at once, and no cache is held twice.")
    job = f"{inference.model} for {counted(need.users, 'user')}"
    verdict = decided(_serves(case, most, offered, best=False), _serves(case, least, offered, best=True))
    if verdict == "unknown":
        return unknown(f"Serving {job} needs about {figure(need.total_gb, 'GB')}, too near {case.offered} to decide.")
    if verdict == "fail":
        gpus, memory = offered[0].gpus(), offered[0].memory().middle
        case.remedy = f"Offer at least {sizing.serving_gpus(need, memory * share)} such GPUs, or GPUs with more memory."
        if within(need.total_gb, gpus * (workload.min_gpu_memory_gb or 0) * share):
            case.caused_by = "gpu-memory"
        elif within(need.total_gb, (workload.min_gpus or 0) * memory * share):
            case.caused_by = "gpu-count"
        extra = " Each kind of GPU must also hold its own copy of the weights." if len(offered) > 1 else ""
        return fails(f"Serving {job} needs {case.required}; the bid has {case.offered}.{extra}")
    split = split_on(case, need, offered[0])
    if split is None:
        return passes(f"The GPUs can serve {job}, with copies of the model on each kind of GPU.")
    copies = f"{counted(split.copies, 'copy', 'copies')} on {counted(split.gpus_each, 'GPU')} each"
    case.show(
        f"{copies}: weights and {counted(split.users_each, 'user')} take "
        f"{figure(split.needed_gb)} of {figure(split.usable_gb, 'GB')}."
    )
    return passes(f"The GPUs can serve {job}, as {copies}.")


def cluster_tflops(case: Case, offered: list[Pool]) -> Span:
    return sum((pool.figure(case, "bf16_tflops") * pool.gpus() for pool in offered), NOTHING)


def days_on(training: Training, tflops: Span) -> Span:
    return Span(sizing.training_days(training, tflops.high), sizing.training_days(training, tflops.low))


@rule(
    "training-deadline",
    "Training time",
    TOPIC,
    core=True,
    requirement=("workload.training.max_days",),
    settings=("workload.training.mfu", "assumptions.goodput"),
    fails_when="6 × parameters × tokens, at the stated share of dense BF16 peak, takes longer than the deadline",
    why="Headline TFLOPS usually count sparsity or 8-bit arithmetic, and are two to eight times what training gets. "
    "Fine-tuning with adapters counts 4 in place of 6.",
    remedy="Offer more GPUs, or faster ones.",
    question="Which exact GPU model is offered, and what is its dense BF16 rate without sparsity?",
)
def training_deadline(case: Case) -> Outcome | None:
    training = case.tender.workload.training
    if not training or not training.max_days:
        return None
    case.required = f"at most {figure(training.max_days, 'days')}"
    offered = pools(case)
    # One job runs on one kind of GPU.
    pool = max(offered, key=lambda each: cluster_tflops(case, [each]).middle if each.entries and each.count else 0)
    peak, tflops = pool.figure(case, "bf16_tflops"), cluster_tflops(case, [pool])
    days = days_on(training, tflops)
    digits, power = f"{sizing.training_flops(training):.2e}".split("e")
    case.show(
        f"Work: {sizing.operations_per_parameter(training)} × "
        f"{figure(training.active_parameters_b or training.parameters_b)} billion parameters × "
        f"{figure(training.tokens_b)} billion tokens = {digits} × 10^{int(power)} operations."
    )
    case.show(f"Rate: {pool.gpus():,} × {pool.name} × {peak.text('TFLOPS')} (dense BF16) × {percent(training.mfu)}.")
    case.assume(
        f"No time is lost to failures. With {percent(1 - case.assumed.goodput)} lost, "
        f"it takes {(days / case.assumed.goodput).text('days')}."
    )
    if len(offered) > 1:
        case.assume(f"The job runs on the {pool.name} servers alone, as one job cannot mix kinds of GPU.")
    enough = sizing.whole(pool.gpus() * days.middle / training.max_days)
    if enough > pool.gpus():
        case.remedy = f"Offer at least {enough:,} such GPUs, or faster ones."
        case.question = "How will the system meet the training deadline? Give dense BF16 rates, without sparsity."
        case.caused_by = "gpu-count" if enough <= (case.tender.workload.min_gpus or 0) else ""
    return case.at_most(days, training.max_days, "days", "Training would take {}")


@rule(
    "training-memory",
    "Memory for training",
    TOPIC,
    requirement=("workload.training",),
    settings=("workload.training.method", "assumptions.training_bytes", "assumptions.activation_share"),
    fails_when="the weights, gradients, optimiser state and activations exceed the usable GPU memory",
    why="Full training needs about eight times the memory of the 16-bit weights, spread over all the GPUs.",
    remedy="Offer more GPUs, or GPUs with more memory.",
    question="How does the training job fit in the memory of the GPUs offered?",
)
def training_memory(case: Case) -> Outcome | None:
    training = case.tender.workload.training
    if not training:
        return None
    state, need = sizing.training_state_gb(training, case.assumed), sizing.training_memory_gb(training, case.assumed)
    case.required = f"at least {figure(need, 'GB')}"
    case.show(
        f"{figure(training.parameters_b)} billion parameters × {figure(state / training.parameters_b)} bytes, "
        f"plus {percent(case.assumed.activation_share)} for activations = {figure(need, 'GB')}."
    )
    case.assume("The training state is spread evenly over the GPUs, and none is moved out to host memory.")
    return case.at_least(usable_gb(case, pools(case)[:1]), need, "GB", "The GPUs have {} of usable memory for training")


@rule(
    "decode-speed",
    "Speed for each user",
    TOPIC,
    requirement=("workload.inference.min_tokens_s_per_user",),
    settings=("assumptions.tokens_s_per_user",),
    fails_when="memory bandwidth caps each user's speed below the minimum",
    why="Each new token reads the weights and the caches once, so memory bandwidth sets a ceiling. "
    "A pass rules nothing in: only a test shows the real speed.",
    remedy="Offer more GPUs, or GPUs with faster memory.",
    question="What speed per user do you commit to at the stated number of users, and how was it measured?",
)
def decode_speed(case: Case) -> Outcome | None:
    inference = case.tender.workload.inference
    if not inference:
        return None
    least = inference.min_tokens_s_per_user or case.assumed.tokens_s_per_user
    case.required = f"at least {figure(least, 'tokens/s')}"
    need, pool = nominal(*serving_needs(case, inference)), pools(case)[0]
    split = split_on(case, need, pool)
    if split is None:
        return (
            unknown("The model does not fit these GPUs, so it has no speed.")
            if inference.min_tokens_s_per_user
            else None
        )
    # Spreading a copy over a whole server is what a vendor would do for speed.
    size = max(split.gpus_each, min(pool.per_node or 1, pool.gpus()))
    users = sizing.whole(need.users / (pool.gpus() // size))
    bandwidth = pool.figure(case, "memory_tb_s")
    ceiling = bandwidth * sizing.decode_ceiling(need, size, users, 1)
    read = need.weights_gb * need.active_share + users * need.user_gb
    case.show(f"{counted(size, 'GPU')} × {bandwidth.text('TB/s')} ÷ {figure(read, 'GB')} read for each step.")
    case.assume("This is a ceiling at full context, without speculative decoding. The real speed is lower.")
    return case.at_least(ceiling, least, "tokens/s", "Memory bandwidth allows each user at most {}")


def _gpus_for_each_job(case: Case, pool: Pool) -> dict[str, int]:
    usable = pool.memory().middle * case.assumed.usable_memory
    jobs: dict[str, int] = {}
    for inference in case.tender.workload.served:
        job, need = f"serving {inference.model}", nominal(*serving_needs(case, inference))
        jobs[job] = jobs.get(job, 0) + sizing.serving_gpus(need, usable)
    if training := case.tender.workload.training:
        peak = pool.figure(case, "bf16_tflops").middle
        jobs["training"] = sizing.training_gpus(training, peak, usable, case.assumed)
    return jobs


def gpus_needed(case: Case) -> tuple[dict[str, int], int, int]:
    """GPUs for each job, for the busiest moment, and on offer; all counted in GPUs of the main kind."""
    offered = pools(case)
    jobs = _gpus_for_each_job(case, offered[0])
    for job, gpus in jobs.items():
        case.show(f"At least {counted(gpus, 'GPU')} for {job}.")
    training = jobs.get("training", 0)
    serving = sum(jobs.values()) - training
    have = offered[0].gpus()
    if len(offered) > 1:
        case.assume(f"Other kinds of GPU count as {offered[0].name}s in proportion to their memory.")
        have = int(sum(pool.gpus() * pool.memory().middle for pool in offered) / offered[0].memory().middle)
    return jobs, serving + training if case.tender.workload.simultaneous else max(serving, training), have


@rule(
    "combined-workloads",
    "Several workloads at once",
    TOPIC,
    requirement=("workload.simultaneous", "workload.more_inference"),
    follows=("inference-memory", "training-deadline", "training-memory"),
    fails_when="the workloads that must run together need more GPUs than are offered",
    why="A cluster that suits each job alone may not hold them together. "
    "Training and serving take turns unless the tender says that they run at the same time.",
    remedy="Offer more GPUs.",
    question="How are the GPUs shared between the workloads that run at the same time?",
)
def combined_workloads(case: Case) -> Outcome | None:
    workload = case.tender.workload
    if len(workload.served) + bool(workload.training) < 2:
        return None
    jobs, needed, have = gpus_needed(case)
    case.required, case.offered = f"at least {counted(needed, 'GPU')}", counted(have, "GPU")
    case.headroom, together = have / needed - 1, sum(jobs.values())
    if needed > have:
        at_once = workload.simultaneous or len(workload.served) > 1
        return fails(f"The workloads need {needed:,} GPUs at once; the bid has {have:,}.") if at_once else None
    if together <= have:
        return passes(f"{listed(jobs)} fit side by side, on {together:,} of the {have:,} GPUs.")
    return passes(f"Serving and training fit in turn. Side by side they would need {together:,} GPUs, not {have:,}.")


@rule(
    "headroom",
    "Room beyond the workload",
    TOPIC,
    requirement=("workload.min_headroom",),
    settings=("assumptions.headroom",),
    follows=("inference-memory", "training-deadline", "training-memory", "combined-workloads"),
    fails_when="the GPUs exceed the workload's need by less than the stated share",
    why="A cluster that only just fits misses its targets as soon as one server is under repair.",
    remedy="Offer more GPUs.",
    question="How does the system meet the workload while a server is under repair?",
)
def headroom(case: Case) -> Outcome | None:
    workload = case.tender.workload
    if not workload.served and not workload.training:
        return None
    share = case.assumed.headroom if workload.min_headroom is None else workload.min_headroom
    case.required = f"{percent(share)} beyond the workload's need"
    _, needed, have = gpus_needed(case)
    if needed > have and workload.min_headroom is None:
        return None  # the rule on the workload itself reports this
    case.offered, case.headroom = percent(have / needed - 1), have / (needed * (1 + share)) - 1
    message = f"The workload needs {needed:,} GPUs and the bid has {have:,}, a margin of {case.offered}"
    return passes(f"{message}.") if within(needed * (1 + share), have) else fails(f"{message}, not {percent(share)}.")
