"""Figures and lists as a reader expects to see them."""

from collections.abc import Iterable

_PLURALS = ("years", "weeks", "days", "hours", "GPUs", "servers", "racks", "ports")
_TOOLS = {"ior": "IOR", "io500": "IO500", "dcgm": "DCGM", "hpl": "HPL", "mlperf-storage": "MLPerf Storage"}


def figure(value: float, unit: str = "") -> str:
    """A number with no more digits than mean something."""
    digits = 2 if abs(value) < 100 else 1 if abs(value) < 1000 else 0
    text = f"{value:,.{digits}f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return f"{text} {unit[:-1] if text == '1' and unit in _PLURALS else unit}".strip()


def duration(hours: float) -> str:
    return counted(hours * 60, "minute") if hours < 1 else figure(hours, "hours")


def tool_name(tool: str) -> str:
    return _TOOLS.get(tool, tool)


def counted(count: float, one: str, many: str = "") -> str:
    return f"{figure(count)} {one if count == 1 else many or one + 's'}"


def percent(share: float) -> str:
    return f"{share:.0%}"


def listed(names: Iterable[str], joint: str = "and", most: int = 8) -> str:
    """Such as "a, b and c". A long list is cut, with the number left out."""
    items = list(dict.fromkeys(names))
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def clipped(text: str, most: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1].rstrip(" ,;") + "…"


def lowered(label: str) -> str:
    """A label for the middle of a sentence. Acronyms keep their capitals."""
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
