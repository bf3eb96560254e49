"""The pages, in the order of the work."""

from collections.abc import Callable
from dataclasses import dataclass

from bidproof.workspace import Workspace
from ui.dashboard.pages import compare


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    icon: str  # a name from Material Symbols
    draw: Callable[[Workspace], None]
    needs_bids: bool = True


MENU: dict[str, tuple[Page, ...]] = {
    "Prepare": (),
    "Evaluate": (Page("compare", "Compare", "leaderboard", compare.page),),
    "Award": (),
}
