"""Compare."""

from bidproof.workspace import Workspace
from ui.dashboard import show


def page(desk: Workspace) -> None:
    show.title("Compare", desk.seen.ranking.recommendation)
