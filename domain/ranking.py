"""The outcome of scoring."""

from typing import Literal

from domain.base import Model

Status = Literal["qualified", "provisional", "disqualified"]


class Standing(Model):
    """Where one bid stands, and why."""

    bid: str
    status: Status
    reasons: tuple[str, ...] = ()
    score: float | None = None
    rank: int | None = None


class Ranking(Model):
    standings: tuple[Standing, ...] = ()  # best first
    recommendation: str = ""
