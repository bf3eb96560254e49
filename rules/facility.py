"""Whether the room can cool, hold and carry the equipment."""

from domain import racks
from domain.racks import RackLimits
from domain.sizing import within
from rules.case import Case, NotStatedError, Outcome, decided, fails, passes, unknown
from rules.equipment import Unit, air_share, contents, equipment, is_liquid_cooled, items, load, rack_limits, rack_name
from rules.rule import rule
from rules.span import Span
from rules.words import counted, figure, listed, percent

TOPIC = "Facility"
_COOLING = {
    "air": "air cooling",
    "rear-door": "rear-door heat exchangers",
    "direct-liquid": "direct liquid cooling",
    "immersion": "immersion cooling",
}


@rule(
    "cooling",
    "Kind of cooling",
    TOPIC,
    core=True,
    requirement=("facility.cooling",),
    fails_when="the servers need a kind of cooling that the site lacks",
    why="Bringing water into a room takes longer than servers take to arrive. "
    "Rear doors cool air-cooled servers, but cannot serve cold plates.",
    remedy="Offer servers that suit the site's cooling.",
    question="What cooling do the servers need: air, rear doors, direct liquid or immersion?",
)
def cooling(case: Case) -> Outcome:
    has = case.tender.facility.cooling
    case.required = listed((_COOLING[kind] for kind in has), "or")
    needed = case.text("compute.cooling")
    if needed is None:
        raise NotStatedError("the kind of cooling that the servers need", "compute.cooling")
    case.offered = _COOLING[needed]
    case.show(f"The site has {listed(_COOLING[kind] for kind in has)}.")
    if needed in has or (needed == "air" and "rear-door" in has):
        return passes(f"The servers need {case.offered}, which the site has.")
    return fails(f"The servers need {case.offered}; the site has only {listed(_COOLING[kind] for kind in has)}.")


def _heaviest_drawn(case: Case, units: list[Unit], name: str) -> tuple[str, Span] | None:
    """The rack of the vendor's own layout that has most of "units", "kg" or "air_kw"."""
    loads = [(rack, load(contents(rack, units), name)) for rack in case.bid.system.racks if rack.contents]
    if not loads:
        return None
    rack, most = max(loads, key=lambda each: (each[1].low, each[1].high))
    case.cite(rack.source)
    return rack_name(rack), Span(most.low, max(span.high for _, span in loads))


def _fit(case: Case, units: list[Unit], limits: RackLimits, within_what: str) -> Outcome:
    """Whether the equipment can be placed under one limit alone."""
    available, low, high = case.tender.facility.racks, items(units, "low"), items(units, "high")
    least, most = racks.racks_needed(low, limits), racks.racks_needed(high, limits)
    if least is None:
        too_big = racks.oversized(low, limits)
        case.offered = "one device is over the limit"
        return fails(f"One {too_big[0].name if too_big else 'device'} alone is over {within_what}.")
    case.offered = Span.of(least, most).text("racks") if most else f"{counted(least, 'rack')} or more"
    case.show(f"Whole devices placed within {within_what} take {case.offered}.")
    if available and racks.place(low, limits, available).fits is False:
        case.headroom = available / least - 1
        return fails(f"To stay within {within_what} the equipment needs {least} racks; the site has {available}.")
    if most and (available is None or most <= available):
        case.headroom = available / most - 1 if available else None
        return passes(f"Going only by {within_what}, the equipment fits in {counted(most, 'rack')}.")
    raise NotStatedError("the size, weight and draw of every device")


@rule(
    "rack-space",
    "Rack space",
    TOPIC,
    requirement=("facility.rack_units", "facility.racks"),
    settings=("assumptions.allowances", "assumptions.server_most_units"),
    follows=("rack-power",),
    fails_when="the equipment does not fit the racks' height, or a rack of the vendor's own layout is overfull",
    why="A GPU server is up to 10U high, and power strips and cable guides take space too.",
    remedy="Provide a layout that fits the racks available.",
    question="Please give the height of every device and a rack-by-rack layout.",
)
def rack_space(case: Case) -> Outcome | None:
    site = case.tender.facility
    if not site.rack_units and not site.racks:
        return None
    height = site.rack_units or case.assumed.rack_units
    if not site.rack_units:
        case.assume(f"A rack has {height}U.")
    case.required = f"at most {counted(site.racks, 'rack')} of {height}U" if site.racks else f"at most {height}U a rack"
    units = equipment(case, needs_power=False)
    case.keys.append("compute.node_rack_units")
    for unit in units:
        if unit.units.high and unit.device.in_rack:
            case.show(f"{unit.device.quantity:,} × {unit.name}: {unit.units.text()}U each.")
    drawn = _heaviest_drawn(case, units, "units")
    if drawn and not within(drawn[1].low, height):
        case.offered = f"{drawn[1].text()}U"
        return fails(f"In the bid's own layout, {drawn[0]} holds {case.offered} of equipment in a {height}U rack.")
    return _fit(case, units, RackLimits(units=height), f"{height}U a rack")


@rule(
    "floor-load",
    "Floor load",
    TOPIC,
    requirement=("facility.max_rack_kg", "facility.floor_kg_m2"),
    settings=("assumptions.empty_rack_kg", "assumptions.rack_area_m2", "assumptions.rack_footprint_m2"),
    follows=("rack-power",),
    fails_when="a loaded rack is too heavy for its position, or for the floor even with its share of the aisles",
    why="A rack of GPU servers weighs up to a tonne and a half. This is a screen; a structural engineer signs it off.",
    remedy="Spread the equipment over more racks, or strengthen the floor.",
    question="What does each device weigh with its GPUs fitted, and what does each loaded rack weigh?",
)
def floor_load(case: Case) -> Outcome | None:
    site, assumed = case.tender.facility, case.assumed
    limits = [kg for kg in (site.max_rack_kg, (site.floor_kg_m2 or 0) * assumed.rack_area_m2) if kg]
    if not limits:
        return None
    most, empty = min(limits), assumed.empty_rack_kg
    case.required = f"at most {figure(most, 'kg')} a rack"
    case.assume(f"An empty rack with its power strips and cables weighs {figure(empty, 'kg')}.")
    if site.floor_kg_m2:
        case.show(f"{figure(site.floor_kg_m2, 'kg/m²')} × {assumed.rack_area_m2} m² for a rack and its share of aisle.")
    units = equipment(case, needs_power=False)
    case.keys.append("compute.node_weight_kg")
    if any(unit.device.whole_rack and not unit.device.weight_kg for unit in units):
        raise NotStatedError("the weight of a loaded rack", "compute.node_weight_kg")
    if drawn := _heaviest_drawn(case, units, "kg"):
        kg = drawn[1] + Span.of(empty)
        footprint = kg / assumed.rack_footprint_m2
        if site.floor_kg_m2 and footprint.low > site.floor_kg_m2:
            case.assume(f"The aisles share the load. On its own footprint the rack is {footprint.text('kg/m²')}.")
        outcome = case.at_most(kg, most, "kg", f"In the bid's own layout, {drawn[0]} weighs {{}}")
        if outcome.verdict != "pass":
            return outcome
    return _fit(case, units, RackLimits(kg=max(most - empty, 0)), f"{figure(most, 'kg')} a loaded rack")


@rule(
    "inlet-temperature",
    "Inlet temperature",
    TOPIC,
    requirement=("facility.max_inlet_c",),
    fails_when="the site's supply air can be warmer than the servers allow",
    why="Some GPU servers stop at 30 °C, below the limit of an ordinary data centre.",
    remedy="Offer servers rated for the site's supply air.",
    question="What is the highest inlet temperature at which the servers run at full speed?",
)
def inlet_temperature(case: Case) -> Outcome | None:
    warmest = case.tender.facility.max_inlet_c
    if not warmest:
        return None
    case.required = f"at least {figure(warmest, '°C')}"
    rated = case.need("compute.max_inlet_c", "the highest inlet temperature of the servers")
    return case.at_least(rated, warmest, "°C", "The servers take air up to {}")


@rule(
    "coolant-distribution",
    "Coolant distribution units",
    TOPIC,
    requirement=("facility.vendor_supplies_cdus",),
    follows=("cooling",),
    fails_when="a liquid-cooled bid has no coolant distribution unit (CDU); a lone one is queried",
    why="Cold plates cannot be plumbed to the building's water. If a lone CDU stops, every server does.",
    remedy="Include CDUs with a spare unit or redundant pumps, and the manifolds and leak detection.",
    question="Which CDUs are included, what is their capacity, and what happens when one fails?",
)
def coolant_distribution(case: Case) -> Outcome | None:
    if case.text("compute.cooling") != "direct-liquid":
        return None
    case.required = "CDUs included"
    units = case.count("facility.cdu_count")
    if units is None:
        raise NotStatedError("the coolant distribution units for its liquid-cooled servers", "facility.cdu_count")
    case.offered = counted(units, "CDU")
    if units == 0:
        return fails("The servers are liquid-cooled, and the bid includes no coolant distribution unit.")
    if units == 1 and not case.tender.facility.vendor_supplies_cdus:
        return unknown(
            "The bid has one coolant distribution unit. Unless it has spare pumps, its failure stops every server."
        )
    return passes(f"The bid includes {counted(units, 'coolant distribution unit')}.")


@rule(
    "air-heat",
    "Heat left to the air",
    TOPIC,
    requirement=("facility.air_kw_per_rack",),
    settings=("assumptions.liquid_share", "assumptions.rack_scale_liquid_share", "assumptions.air_kw_per_rack"),
    follows=("rack-power", "cooling"),
    fails_when="a rack puts more heat into the air than the room can remove",
    why="Cold plates take most of the heat, not all: a 132 kW rack still puts 17 kW into the room. "
    "Where the tender gives no limit, only liquid-cooled bids are checked, against a usual one.",
    remedy="Spread the equipment over more racks, or add rear doors.",
    question="How much heat does each rack put into the air at maximum draw?",
)
def air_heat(case: Case) -> Outcome | None:
    site = case.tender.facility
    if not site.air_kw_per_rack and not is_liquid_cooled(case):
        return None
    most = site.air_kw_per_rack or case.assumed.air_kw_per_rack
    case.required = f"at most {figure(most, 'kW')} into the air from a rack"
    if not site.air_kw_per_rack:
        case.assume(f"The room can remove {figure(most, 'kW')} from a rack; the tender gives no figure.")
    units = equipment(case)
    if is_liquid_cooled(case):
        case.keys.append("compute.liquid_share")
        case.assume(f"{percent(air_share(case))} of a server's heat goes to the air, and all of the other devices'.")
    in_room = load([(unit, unit.device.quantity) for unit in units], "air_kw")
    case.show(f"The whole system puts {in_room.text('kW')} into the air.")
    drawn = _heaviest_drawn(case, units, "air_kw")
    if drawn and decided(within(drawn[1].high, most), within(drawn[1].low, most)) == "fail":
        return case.at_most(drawn[1], most, "kW", f"In the bid's own layout, {drawn[0]} puts {{}} into the air")
    limits = RackLimits(air_kw=rack_limits(case).air_kw or most)
    return _fit(case, units, limits, f"{figure(most, 'kW')} of air cooling a rack")
