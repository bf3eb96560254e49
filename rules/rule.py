"""How a rule is declared. The engine, `bidproof explain` and the reference page all work from this."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from domain.bid import Bid
from domain.finding import Envelope, Severity
from domain.tender import Tender
from rules.case import Case, Outcome

# None means that the rule has no bearing on this bid.
Check = Callable[[Case], Outcome | None]


@dataclass(frozen=True)
class Rule:
    name: str
    title: str
    topic: str
    fails_when: str
    why: str
    remedy: str
    question: str
    check: Check
    requirement: tuple[str, ...] = ()  # keys of `tender.yaml`; setting any of them makes the rule blocking
    settings: tuple[str, ...] = ()  # other keys that it reads
    envelope: Envelope = "technical"
    core: bool = False  # always gives a finding, and is not applicable without its requirement
    severity: Severity | None = None  # where it does not follow from the requirement
    manual: bool = False
    follows: tuple[str, ...] = ()  # rules whose same verdict is the root cause of this one's
    subjects: Callable[[Tender, Bid], Iterable[str]] | None = None  # for a rule with a finding for each

    def is_required(self, tender: Tender) -> bool:
        return any(_is_set(value_at(tender, key)) for key in self.requirement)

    def severity_in(self, tender: Tender) -> Severity | None:
        """None where the tender switches the rule off."""
        chosen = tender.severity.get(self.name)
        if chosen == "off":
            return None
        return chosen or self.severity or ("blocking" if self.is_required(tender) else "advisory")


def rule(name: str, title: str, topic: str, **declaration: Any) -> Callable[[Check], Rule]:
    return lambda check: Rule(name, title, topic, check=check, **declaration)


def value_at(tender: Tender, key: str) -> Any:
    """The value of a dotted key of `tender.yaml`; None where a section on the way is absent."""
    value: Any = tender
    for name in key.split("."):
        value = None if value is None else getattr(value, name)
    return value


def _is_set(value: object) -> bool:
    return value is not None and value is not False and value != ()
