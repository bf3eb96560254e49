"""Running the cluster: its software, its control plane, and matters that only a person can judge."""

import re

from rules.case import Case, NotStatedError, Outcome, fails, passes, unknown
from rules.gpus import pools
from rules.rule import Rule, rule
from rules.words import counted, figure, listed

TOPIC = "Operations"
_SOFTWARE = {"driver": "driver", "cuda": "CUDA", "rocm": "ROCm"}
_VERSION = re.compile(r"\d{1,6}(?:\.\d{1,6}){0,4}")


def version(text: str) -> tuple[int, ...]:
    """The lowest version that a text admits: "550+" is 550, and "latest" is none."""
    found = _VERSION.search(text)
    return tuple(map(int, found[0].split("."))) if found else ()


def _minimums(case: Case) -> dict[str, tuple[str, str, bool]]:
    """For each piece of software: its least version, who needs that, and whether the figure is sound."""
    pool, least = pools(case)[0], {}
    makers = {gpu.maker for gpu in pool.entries}
    for name in _SOFTWARE:
        field = f"min_{name}"
        known = [(getattr(gpu, field), gpu.grade(field)) for gpu in pool.entries if getattr(gpu, field)]
        options = [(text, f"the {pool.name}", grade in ("published", "second-hand")) for text, grade in known]
        options = sorted(options, key=lambda option: version(option[0]))[:1]
        asked = getattr(case.tender.operations, field)
        other_maker = "NVIDIA" if name == "rocm" else "AMD"
        uses_it = makers != {other_maker} if makers else f"software.{name}" in case.bid.facts or name != "rocm"
        if asked and uses_it:
            options.insert(0, (asked, "the tender", True))
        if options:
            least[name] = max(options, key=lambda option: (option[2], version(option[0])))
    return least


@rule(
    "software-versions",
    "Driver and CUDA or ROCm versions",
    TOPIC,
    requirement=("operations.min_driver", "operations.min_cuda", "operations.min_rocm"),
    fails_when="the driver, CUDA or ROCm version is older than the tender or the GPU needs",
    why='A new GPU does not start on an old driver. "550 or later" admits 550, and "latest" is no version.',
    remedy="Commit to versions that support the GPU.",
    question="Which driver and CUDA or ROCm versions will be installed and supported together?",
)
def software_versions(case: Case) -> Outcome | None:
    least = _minimums(case)
    if not least:
        return None
    case.required = listed(f"{_SOFTWARE[name]} {text}" for name, (text, _, _) in least.items()) + " or later"
    offered = {name: text for name in least if version(text := case.text(f"software.{name}") or "")}
    case.offered = listed(f"{_SOFTWARE[name]} {text}" for name, text in offered.items())
    too_old: list[str] = []
    doubtful: list[str] = []
    for name, text in offered.items():
        minimum, who, sound = least[name]
        have, need = version(text), version(minimum)
        # A branch such as "570" is met by its later releases, so only the parts that are given are compared.
        if have < need[: len(have)]:
            (too_old if sound else doubtful).append(
                f"{_SOFTWARE[name]} {text} is older than the {minimum} that {who} needs"
            )
        elif have < need and any(need[len(have) :]):
            case.assume(f"{_SOFTWARE[name]} {text} means release {minimum} or later of that branch.")
    if too_old:
        return fails(f"{listed(too_old)}.")
    if doubtful:
        return unknown(f"{listed(doubtful)}, by a catalogue figure that was not checked against a source.")
    silent = [name for name in least if name not in offered and (not offered or least[name][1] == "the tender")]
    if silent:
        keys = (f"software.{name}" for name in silent)
        raise NotStatedError(f"the {listed(_SOFTWARE[name] for name in silent)} version", *keys)
    return passes(f"The software offered ({case.offered}) is new enough.")


def _term(case: Case, key: str, stated: float | None, what: str, saying: str) -> Outcome | None:
    least = stated or case.tender.support.min_warranty_years
    if not least:
        return None
    case.required = f"at least {figure(least, 'years')}"
    if not stated:
        case.assume("It should last as long as the warranty that the tender asks for.")
        case.caused_by = "warranty"
    return case.at_least(case.need(key, what), least, "years", saying)


@rule(
    "software-support",
    "Software support term",
    TOPIC,
    requirement=("operations.min_software_support_years",),
    settings=("support.min_warranty_years",),
    fails_when="software is supported for less than the minimum, or with none stated, the warranty asked for",
    why="Hardware under warranty is little use once its software gets no fixes.",
    remedy="Include software support for the whole term.",
    question="For how long are the driver, firmware and fabric software supported together?",
)
def software_support(case: Case) -> Outcome | None:
    stated = case.tender.operations.min_software_support_years
    return _term(
        case, "software.support_years", stated, "how long the software is supported", "Software support lasts {}"
    )


@rule(
    "licence-term",
    "Licence term",
    TOPIC,
    requirement=("operations.min_licence_years",),
    settings=("support.min_warranty_years",),
    fails_when="licences run for less than the minimum, or with none stated, the warranty asked for",
    why="A short subscription lowers the bid, and is renewed later at the vendor's price.",
    remedy="Include licences for the whole term.",
    question="For how many years does each licence run, and what does renewal cost?",
)
def licence_term(case: Case) -> Outcome | None:
    stated = case.tender.operations.min_licence_years
    return _term(case, "software.licence_years", stated, "how long the licences run", "Licences run for {}")


@rule(
    "control-plane",
    "Redundant control plane",
    TOPIC,
    requirement=("operations.min_control_nodes",),
    settings=("assumptions.control_nodes",),
    fails_when="there are fewer management servers than the minimum",
    why="If a lone head node stops, no job can start on any GPU.",
    remedy="Add management servers that can take over from each other.",
    question="How many management servers are included, and how does one take over from another?",
)
def control_plane(case: Case) -> Outcome | None:
    stated = case.tender.operations.min_control_nodes
    if not stated and case.count("compute.node_count") == 1:
        return None
    least = stated or case.assumed.control_nodes
    case.required = f"at least {counted(least, 'server')}"
    nodes = case.need("software.control_nodes", "the number of management servers")
    return case.at_least(nodes, least, "servers", "The bid has {} for management")


def _to_tick(name: str, title: str, subject: str, why: str, question: str) -> Rule:
    """An item for a person, shown with the vendor's passages on it. Its name is their topic."""

    def check(case: Case) -> Outcome:
        passages = [passage.source for passage in case.bid.passages if passage.topic == name]
        if not passages:
            raise NotStatedError(subject)
        case.cite(*passages)
        case.offered = counted(len(passages), "passage")
        return unknown(f"For a person to judge: the bid has {case.offered} on {subject}.")

    remedy = f"Describe {subject}."
    return Rule(
        name, title, TOPIC, "a person finds the vendor's answer inadequate", why, remedy, question, check, manual=True
    )


scheduler = _to_tick(
    "scheduler",
    "Scheduler",
    "how jobs are scheduled",
    "Without quotas and priorities, GPUs sit reserved and idle while other teams queue.",
    "Which scheduler is supplied and set up, and how does it apply quotas and priorities?",
)
monitoring = _to_tick(
    "monitoring",
    "Monitoring",
    "how the system is monitored",
    "GPU errors and flapping links slow jobs long before they stop them.",
    "What monitors GPU, fabric and storage health, and reports use by team?",
)
tenant_isolation = _to_tick(
    "tenant-isolation",
    "Tenant isolation",
    "how teams are isolated from each other",
    "Teams that share GPUs, a fabric and a file system can otherwise read each other's data.",
    "How are teams isolated on the GPUs, the fabric and the storage?",
)
data_residency = _to_tick(
    "data-residency",
    "Data residency",
    "whether any data leaves the site",
    "Telemetry, remote support and returned drives can all take data out of the country.",
    "What data leaves the site, including telemetry, support access and failed drives?",
)
failure_cases = _to_tick(
    "failure-cases",
    "Failure cases",
    "what happens when a part fails",
    "One failed GPU, switch or feed stops a whole training job unless recovery is designed in.",
    "What happens to running jobs when a GPU, a switch, a storage controller or a power feed fails?",
)
