"""What happens when something breaks."""

from domain import sizing
from rules.case import Case, NotStatedError, Outcome, fails, passes, unknown
from rules.rule import rule
from rules.span import Span
from rules.words import counted, duration, figure, listed, percent

TOPIC = "Support"


@rule(
    "spares-in-country",
    "Spares in the country",
    TOPIC,
    core=True,
    requirement=("support.spares_in_country",),
    settings=("country",),
    fails_when="spares are held only outside the delivery country",
    why="Customs can hold a GPU board for weeks. An office or a planned depot is not stock.",
    remedy="Hold spare parts in the delivery country from the day of handover.",
    question="Where are spare GPUs, servers, switches and optics held today? Please give the address of each store.",
)
def spares_in_country(case: Case) -> Outcome:
    country = case.tender.country
    case.required = f"spares held in {country}"
    fact, local = case.fact("support.spares_countries"), case.flag("support.spares_held_locally")
    countries = fact.value if fact and isinstance(fact.value, tuple) else ()
    case.offered = f"held in {listed(countries)}" if countries else ""
    if country in countries:
        return passes(f"Spares are held in the delivery country ({country}).")
    if countries and local:
        return unknown(f"The bid speaks of local spares, but the only stores that it names are in {listed(countries)}.")
    if countries:
        return fails(f"Spares are held only in {listed(countries)}, not in the delivery country ({country}).")
    if local is None:
        raise NotStatedError("where spares are held", "support.spares_countries", "support.spares_held_locally")
    case.offered = "held locally" if local else "not held locally"
    return (
        passes("The bid commits to holding spares locally.") if local else fails("No spares are held in the country.")
    )


@rule(
    "replacement-time",
    "Time to replace a part",
    TOPIC,
    core=True,
    requirement=("support.max_replacement_hours",),
    fails_when="replacing a failed part takes longer than the limit",
    why="A response time promises a telephone call or a visit, not a working server.",
    remedy="Include a support level that replaces parts within the limit.",
    question="Within how many hours do you commit to replacing a failed GPU, server or switch? "
    "This is not the response time.",
)
def replacement_time(case: Case) -> Outcome:
    most = case.tender.support.max_replacement_hours or 0
    case.required = f"at most {figure(most, 'hours')}"
    hours, response = case.number("support.replacement_hours"), case.number("support.response_hours")
    if hours is None:
        hint = (
            f"It promises to respond within {duration(response)}, but a response is not a repair." if response else ""
        )
        raise NotStatedError("a time to replace a failed part", "support.replacement_hours", hint=hint)
    if response:
        case.show(f"The time to respond, {duration(response)}, does not count.")
    if hours >= 24:
        case.assume("A business day counts as 24 hours, though a weekend makes it longer.")
    return case.at_most(Span.of(hours), most, "hours", "A failed part is replaced within {}")


@rule(
    "warranty",
    "Warranty",
    TOPIC,
    core=True,
    requirement=("support.min_warranty_years",),
    fails_when="the term included in the price is under the minimum",
    why="Later years are often an optional item, which makes the base price look low.",
    remedy="Include the full term in the base price.",
    question="How many years of warranty and support does the price include?",
)
def warranty(case: Case) -> Outcome:
    least = case.tender.support.min_warranty_years or 0
    case.required = f"at least {figure(least, 'years')}"
    years = case.need("support.warranty_years", "the length of the warranty")
    return case.at_least(years, least, "years", "The price includes {} of warranty")


@rule(
    "spare-servers",
    "Spares for the cluster's size",
    TOPIC,
    requirement=("support.min_spare_nodes",),
    settings=("assumptions.failures_per_gpu_day", "assumptions.hardware_share", "assumptions.spares_confidence"),
    follows=("replacement-time",),
    fails_when="there are too few spare servers to stand in for those under repair",
    why="One failed GPU stops its whole server. The larger the cluster and the slower the repair, the more are out at "
    "once. Servers beyond the tender's least number of GPUs count as spares, unless it asks for spares by number.",
    remedy="Add spare servers, or commit to a faster repair.",
    question="How many spare GPU servers are included, and are they on site?",
)
def spare_servers(case: Case) -> Outcome:
    least, spares = case.tender.support.min_spare_nodes, case.count("compute.spare_nodes")
    if least:
        case.required = f"at least {counted(least, 'spare server')}"
        return case.at_least(case.need("compute.spare_nodes"), least, "servers", "The bid includes {} as spares")
    gpus, each = case.count("compute.gpu_count"), case.count("compute.gpus_per_node")
    if not gpus:
        raise NotStatedError("the number of working GPUs", "compute.gpu_count")
    hours = case.need("support.replacement_hours", "a time to replace a failed part").high
    needed = sizing.spare_nodes(gpus, hours / 24, case.assumed)
    surplus = max(gpus - (case.tender.workload.min_gpus or gpus), 0) // (each or gpus)
    have = (spares or 0) + surplus
    case.required, case.offered = counted(needed, "spare server"), counted(have, "spare server")
    days = sizing.hours_between_failures(gpus, case.assumed) / 24
    case.show(
        f"{counted(gpus, 'GPU')} fail about once in {days:.1f} days, and a repair takes {figure(hours, 'hours')}."
    )
    case.assume(f"Spares should cover all servers under repair {percent(case.assumed.spares_confidence)} of the time.")
    if not needed:
        return passes(f"With parts replaced in {figure(hours, 'hours')}, a cluster of this size needs no spare server.")
    message = f"A cluster of this size and repair time should have {case.required}; the bid has {have or 'none'}."
    case.question = "How will the workload be met while a server is under repair?"
    return passes(message) if have >= needed else fails(message)
