"""The words and figures of a schedule."""

import re
from typing import Literal

from ingest.parts.vocabulary import cue

Level = Literal["maximum", "typical"]

# Until a vendor gives one, an apparent power is turned into a real one at this factor.
POWER_FACTOR = 0.95
KW_PER_UNIT = {"kw": 1.0, "w": 0.001, "mw": 1000.0, "kva": POWER_FACTOR, "va": POWER_FACTOR / 1000, "btu": 1 / 3412}
KG_PER_POUND = 0.45359237

NUMBER = r"\d{1,3}(?:[ ,.']\d{3}){1,2}(?:[.,]\d{1,2})?(?!\d)|\d{1,7}(?:[.,]\d{1,4})?"
UNIT = r"kw|kilowatts?|kva|va|mw|w|watts?|btu"
POWER = re.compile(rf"(?<![\w.,])({NUMBER}) ?({UNIT})(?![a-z])")
_UNIT = re.compile(rf"(?<![a-z/])({UNIT})(?![a-z])(?!/ )")
_FIGURE = re.compile(
    rf"(?:[~<≤≈]|ca\.?|approx\.?|about|max\.?|up to)? ?(?:(?:{NUMBER}) ?(?:-|to) ?)?"
    rf"({NUMBER})(?! ?x)(?![\d.,]\d) ?([a-z]*)"
)


def says(name: str, text: str) -> bool:
    return pattern(name).search(text) is not None


def pattern(name: str) -> re.Pattern[str]:
    return cue(name, "ingest.schedules")


def level_of(text: str) -> Level | None:
    maximum, typical = says("maximum", text), says("typical", text)
    return None if maximum == typical else "maximum" if maximum else "typical"


def unit_of(text: str) -> str | None:
    match = _UNIT.search(text)
    return match and _unit(match[1])


def _unit(word: str) -> str:
    return "w" if word.startswith("watt") else "kw" if word.startswith("kilo") else word


def value_of(figure: str, *, small: bool) -> float:
    """A number in any usual notation. "1.720" is a decimal where values are `small`, and otherwise 1720."""
    figure = figure.replace(" ", "").replace("'", "")
    groups = re.split(r"[.,]", figure)
    marks = re.findall(r"[.,]", figure)
    thousands = len(groups[-1]) == 3 and groups[0] != "0" and len(set(marks)) == 1 and (len(marks) > 1 or not small)
    if not marks or thousands:
        return float("".join(groups))
    return float("".join(groups[:-1]) + "." + groups[-1])


def kilowatts(figure: str, unit: str, *, small: bool = True) -> float:
    """`small` says that the figure is for one device or rack, and so cannot be thousands of kilowatts."""
    unit = _unit(unit)
    return round(value_of(figure, small=unit == "mw" or (small and unit in ("kw", "kva"))) * KW_PER_UNIT[unit], 4)


def figure_in(text: str) -> tuple[str, str] | None:
    """The number that a cell begins with, and the word after it. Of a range, the upper end."""
    match = _FIGURE.match(text)
    return (match[1], match[2]) if match else None
