"""Drawn lines, joined into the rules that a person sees."""

from collections.abc import Iterable

from pdfplumber.table import merge_edges

from ingest.pdf.shapes import Rect, Rule

_SNAP = 2.5  # parallel lines this close are one rule, such as the two of a double border
_JOIN = 3.0  # a break this short is no break
_SHORTEST = 6.0


def joined(pieces: Iterable[Rule], snap: float = _SNAP) -> list[Rule]:
    """The rules that pieces of one direction make, in order across the page."""
    edges = [
        {"orientation": "h", "top": at, "bottom": at, "x0": start, "x1": end, "width": end - start, "height": 0}
        for at, start, end in pieces
    ]
    if len(edges) > 1:
        edges = merge_edges(edges, snap, snap, _JOIN, _JOIN)
    rules = [Rule._make((edge["top"], edge["x0"], edge["x1"])) for edge in edges]
    return sorted(rule for rule in rules if rule.end - rule.start >= _SHORTEST)


def from_strokes(strokes: list[Rect]) -> tuple[list[Rule], list[Rule]]:
    """Horizontal and vertical rules."""
    level = [Rule((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in strokes if x1 - x0 > y1 - y0]
    upright = [Rule((x0 + x1) / 2, y0, y1) for x0, y0, x1, y1 in strokes if x1 - x0 < y1 - y0]
    return joined(level), joined(upright)


def from_shading(boxes: list[Rect]) -> list[Rule]:
    return joined((Rule(y, x0, x1) for x0, y0, x1, y1 in boxes for y in (y0, y1)), snap=1)
