"""A figure that is known only within a range. It decides a verdict only where both ends agree."""

from dataclasses import dataclass

from rules.words import figure


@dataclass(frozen=True)
class Span:
    """Neither end is negative."""

    low: float
    high: float

    @classmethod
    def of(cls, *values: float) -> "Span":
        return cls(min(values), max(values))

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    @property
    def exact(self) -> bool:
        return self.low == self.high

    def __add__(self, other: "Span") -> "Span":
        return Span(self.low + other.low, self.high + other.high)

    def __mul__(self, other: "Span | float") -> "Span":
        other = other if isinstance(other, Span) else Span.of(other)
        return Span(self.low * other.low, self.high * other.high)

    def __truediv__(self, other: "Span | float") -> "Span":
        other = other if isinstance(other, Span) else Span.of(other)
        return Span(self.low / other.high, self.high / other.low)

    def text(self, unit: str = "") -> str:
        low, high = figure(self.low), figure(self.high)
        return figure(self.low, unit) if low == high else f"{low} to {figure(self.high, unit)}"


NOTHING = Span(0, 0)
