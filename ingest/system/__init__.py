"""From a bid's rows, facts and schedules to the system that it offers."""

from collections.abc import Sequence

from domain.catalogue import Catalogue
from domain.facts import Claim
from domain.lines import Line
from ingest.system.assembly import assemble
from ingest.system.compute import compute_claims
from ingest.system.equipment import equipment_claims
from ingest.system.fabric import fabric_claims
from ingest.system.following import outdated
from ingest.system.further import further_claims
from ingest.system.survey import survey

__all__ = ["assemble", "bom_claims", "further_claims", "outdated"]


def bom_claims(lines: Sequence[Line], catalogue: Catalogue) -> tuple[Claim, ...]:
    """What classified lines prove. What they only suggest is left to `further_claims`, so that it yields to prose."""
    found = survey(lines, catalogue)
    return (
        *compute_claims(found.groups, found.items, catalogue),
        *fabric_claims(found.groups, found.items, found.links, catalogue),
        *equipment_claims(found.items),
    )
