"""Puts back the columns that a spreadsheet, too wide for its paper, printed on later pages."""

from collections import Counter
from dataclasses import replace

from ingest.pdf import rules
from ingest.pdf.marks import is_figure
from ingest.pdf.shapes import Layer, Rule, compose

_FURTHEST = 40  # pages between the two parts of a row
_LEAST_ROWS = 3
_GUTTER = 12.0


def rejoined(layers: list[Layer]) -> list[Layer]:
    kept: list[Layer] = []
    for layer in layers:
        earlier = range(len(kept) - 1, max(len(kept) - _FURTHEST, 0) - 1, -1) if _has_only_figures(layer) else ()
        at = next((at for at in earlier if _spills_onto(kept[at], layer)), None)
        if at is None:
            kept.append(layer)
        else:
            kept[at] = _side_by_side(kept[at], layer)
    return kept


def _has_only_figures(layer: Layer) -> bool:
    """But for headings, totals' labels and a running header or footer."""
    if layer.ocr or sum(len(span.words) > 3 and not is_figure(span.text) for span in layer.spans) > 2:
        return False
    figures = sum(is_figure(span.text) for span in layer.spans)
    return figures >= _LEAST_ROWS and 3 * figures > len(layer.spans)


def _describes(layer: Layer) -> bool:
    return sum(len(span.words) > 2 and not is_figure(span.text) for span in layer.spans) >= _LEAST_ROWS


def _spills_onto(left: Layer, right: Layer) -> bool:
    """Whether the rows of the two stand at the very same heights, and only the left one says what they are."""
    if left.page == right.page or abs(left.height - right.height) > 1 or not _describes(left):
        return False
    cells = Counter(round(span.base, 1) for span in left.spans)
    rows = {base for base, count in cells.items() if count > 1}
    figures = {round(span.base, 1) for span in right.spans if is_figure(span.text)}
    if len(rows & figures) < max(_LEAST_ROWS, 0.7 * len(rows)) or len(figures - cells.keys()) > _LEAST_ROWS:
        return False
    # The next page of one table has its rows at the same heights too, and its cells in the same columns.
    starts, ends = {round(span.x0) for span in left.spans}, {round(span.x1) for span in left.spans}
    return sum(round(span.x0) in starts or round(span.x1) in ends for span in right.spans) < 0.8 * len(right.spans)


def _side_by_side(left: Layer, right: Layer) -> Layer:
    if left.verticals and right.verticals:
        seam = left.verticals[-1].at
        shift = seam - right.verticals[0].at
    else:
        seam = max(span.x1 for span in left.spans) + _GUTTER / 2
        shift = seam + _GUTTER / 2 - min(span.x0 for span in right.spans)

    def moved(found: list[Rule]) -> list[Rule]:
        return [Rule(at, start + shift, end + shift) for at, start, end in found]

    spans = [
        replace(span, starts=[x + shift for x in span.starts], ends=[x + shift for x in span.ends], order=0)
        for span in right.spans
    ]
    return replace(
        left,
        width=right.width + shift,
        spans=[replace(span, order=0) for span in left.spans] + spans,
        horizontals=rules.joined(left.horizontals + moved(right.horizontals)),
        verticals=rules.joined(left.verticals + [rule._replace(at=rule.at + shift) for rule in right.verticals]),
        shade_edges=rules.joined(left.shade_edges + moved(right.shade_edges)),
        overflows=((seam, replace(right, to_view=compose((1, 0, 0, 1, -shift, 0), right.to_view))), *left.overflows),
    )
