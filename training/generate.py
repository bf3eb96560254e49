"""Labelled passages from the templates. README.md gives their notation."""

import random
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

TEMPLATES = Path(__file__).parent / "templates"
KEYS = {
    "warranty": "support.warranty_years",
    "replacement": "support.replacement_hours",
    "burn_in": "acceptance.burn_in_hours",
    "delivery": "commercial.delivery_weeks",
    "validity": "commercial.validity_days",
    "spares": "support.spares_countries",
    "total": "commercial.total",
    "node_max": "compute.node_max_kw",
    "usable": "storage.usable_tb",
    "read_quoted": "storage.read_quoted_gb_s",
    "write_quoted": "storage.write_quoted_gb_s",
    "read_measured": "storage.read_measured_gb_s",
    "write_measured": "storage.write_measured_gb_s",
    "nccl": "acceptance.nccl_busbw_gb_s",
}
PLACES = {"Pune": "IN", "Dubai": "AE", "Germany": "DE", "Leeds": "GB", "Singapore": "SG", "Ohio": "US", "Lyon": "FR"}
PLACES |= {"the Netherlands": "NL", "Oslo": "NO", "Sydney": "AU", "Canada": "CA", "Osaka": "JP", "Madrid": "ES"}


def _scaled(*units: tuple[str, float, Any]) -> list[tuple[str, Any]]:
    return [(wording.format(number), number * size) for wording, size, numbers in units for number in numbers]


_RATES = _scaled(
    ("{} GB/s", 1, range(12, 700, 7)),
    ("{} GiB/s", 1.0737, range(20, 300, 23)),
    ("{:,} MB/s", 0.001, range(21000, 150000, 17000)),
)
# What may fill a figure's slot: its wording and its value in the fact's unit.
VALUES: dict[str, list[tuple[str, Any]]] = {
    "warranty": _scaled(("{} years", 1, [2, 3, 3, 4, 5, 5, 6, 7]), ("{} months", 1 / 12, [12, 18, 24, 36, 48, 60, 84])),
    "short": _scaled(("{} days", 1 / 365, [90, 180]), ("{} months", 1 / 12, [3, 6, 12])),
    "replacement": _scaled(
        ("{} hours", 1, [2, 4, 6, 8, 12, 24, 36, 48, 72, 96]),
        ("{} business days", 24, [1, 2, 3, 5]),
        ("{} days", 24, [2, 7, 10, 14]),
    ),
    "response": _scaled(("{} hours", 1, [1, 2, 4, 8]), ("{} minutes", 1 / 60, [15, 30])),
    "days": _scaled(("{} days", 24, [10, 15, 30])),
    "burn_in": _scaled(
        ("{} hours", 1, [8, 12, 24, 36, 48, 72, 96, 100, 120, 168, 240]),
        ("{} days", 24, [2, 3, 5, 7, 10, 14]),
        ("{} weeks", 168, [1, 2]),
    ),
    "delivery": _scaled(
        ("{} weeks", 1, range(3, 32, 2)),
        ("8-{} weeks", 1, [10, 12, 14]),
        ("{} days", 1 / 7, [30, 45, 60, 90, 120]),
        ("{} months", 30 / 7, [2, 3, 4, 6]),
    ),
    "quick": _scaled(("{} weeks", 1, range(2, 8))),
    "slow": _scaled(("{} weeks", 1, range(10, 30))),
    "validity": _scaled(
        ("{} days", 1, [7, 14, 21, 30, 45, 60, 90, 120, 150, 180, 210]),
        ("{} months", 30, [1, 2, 3, 4, 6]),
        ("{} weeks", 7, [2, 4, 6, 12]),
    ),
    "spares": list(PLACES.items()),
    "total": _scaled(
        *((sign + "{:,}", 1, range(410_500, 90_000_000, 3_777_700)) for sign in ("$", "EUR ", "£", "Rs. "))
    ),
    "node_max": _scaled(
        ("{} kW", 1, [each / 10 for each in range(28, 165, 4)]),
        ("{:,} W", 0.001, range(3200, 15000, 900)),
        ("{} kVA", 1, [9.5, 12.5]),
        ("{:,} BTU/hr", 0.000293, [34800, 44000]),
    ),
    "idle": _scaled(("{} kW", 1, [1.3, 1.8, 2.1, 2.5])),
    "gpu": _scaled(("{:,} W", 0.001, [1200, 1400, 2700])),
    "rack": _scaled(("{} kW", 1, [21.2, 25, 28.6, 31.8, 42])),
    "usable": _scaled(
        ("{} TB", 1, range(100, 1900, 57)),
        ("{} PB", 1000, [1.2, 1.5, 2, 2.4, 3.2, 5, 10]),
        ("{} TiB", 1.0995, [410, 500, 900]),
    ),
    "local": _scaled(("{} TB", 1, [23, 30.7, 61])),
    **dict.fromkeys(["read_quoted", "write_quoted", "read_measured", "write_measured", "nccl"], _RATES),
}


@dataclass
class Passage:
    text: str
    facts: dict[str, Any] = field(default_factory=dict)
    absent: Collection[str] = tuple(KEYS.values())  # what it is known not to state, unless among its facts


def _lines(name: str) -> list[str]:
    lines = (TEMPLATES / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith(";")]


def _templates(name: str) -> Iterator[tuple[str, str]]:
    subject = ""
    for line in _lines(name):
        if line.startswith("# "):
            subject = line[2:]
        else:
            yield subject, line


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.slots = {name: choices.split("|") for name, choices in (line.split(": ", 1) for line in _lines("slots"))}

    def worded(self, template: str) -> str:
        text = re.sub(r"\[([^\]]*)\]", lambda found: self.random.choice(found[1].split("|")), template)
        text = re.sub(r"<(\w+)>", lambda found: self.random.choice(self.slots[found[1]]), text)
        return re.sub(r" +([.,;])(?!\.)", r"\1", re.sub(r" +", " ", text)).replace("\\n", "\n").strip()

    def passage(self, subject: str, template: str) -> Passage:
        facts: dict[str, Any] = {}
        used: list[Any] = []

        def fill(slot: re.Match[str]) -> str:
            label, _, source = slot[1].partition(":")
            label = label or subject
            choices = VALUES[source or (subject if label == "-" else label)]
            wording, value = self.random.choice([each for each in choices if each[1] not in used] or choices)
            used.append(value)
            if label == "spares":
                facts.setdefault(KEYS[label], []).append(value)
            elif label != "-":
                facts[KEYS[label]] = value
            return wording

        text = re.sub(r"\{([^}]*)\}", fill, self.worded(template))
        return Passage(text[0].upper() + text[1:], facts)

    def joined(self, first: Passage, second: Passage) -> Passage:
        """Two passages as one, so that the classifier learns which words belong to which figure."""
        one_line = "\n" not in first.text + second.text and first.text.endswith(".")
        joint = self.random.choice([". ", ". ", "; ", ", and "]) if one_line else "\n"
        rest = second.text if joint in (". ", "\n") else second.text[0].lower() + second.text[1:]
        return Passage(first.text.removesuffix("." if one_line else "") + joint + rest, first.facts | second.facts)


def generated(each: int = 14, seed: int = 1) -> list[Passage]:
    writer = Writer(seed)
    templates = [template for name in ("terms", "ratings") for template in _templates(name)]
    written = [(subject, writer.passage(subject, template)) for subject, template in templates for _ in range(each)]
    passages = [passage for _, passage in written]
    for subject, template in _templates("neutral"):
        passages += [writer.passage(subject, template + ".") for _ in range(each)]
        for frame in _lines("frames") * 3:
            passages.append(Passage(writer.passage(subject, frame.replace("{}", template)).text))
    for _ in range(len(written) // 3):
        (one, first), (other, second) = writer.random.sample(written, 2)
        if one[:4] != other[:4] and not first.facts.keys() & second.facts.keys():
            passages.append(writer.joined(first, second))
    return passages
