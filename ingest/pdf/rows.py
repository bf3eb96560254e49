"""Which lines of a table make one row.

Rules and spacing decide where they can. Otherwise a row starts with its figures, and the way in which the
text wraps shows whether they stand at the top, the middle or the bottom of the row.
"""

from collections import Counter
from itertools import pairwise

from ingest.pdf.draft import Column, Strip
from ingest.pdf.marks import is_figure, is_money
from ingest.pdf.shapes import Span

Row = list[Strip]

_LOOSEST_LEADING = 1.7  # in font sizes; lines further apart are not one wrapped text


class Rows:
    """Splits the bands that a table's horizontal rules make."""

    def __init__(self, bands: list[list[Strip]], columns: list[Column], drawn: bool) -> None:
        self.columns, self.drawn = columns, drawn
        strips = [strip for band in bands for strip in band]
        found = {id(strip): {at for at, span in strip.cells.items() if is_figure(span.text)} for strip in strips}
        self.figure_columns = _figure_columns(strips, found)
        self.figures = {key: held & self.figure_columns for key, held in found.items()}
        self.staggered = not any(held == self.figure_columns for held in self.figures.values())
        self.leading = _leading(bands)
        self.limits = [
            max((s.cells[at].x1 for s in strips if at in s.cells and at not in s.reach), default=right)
            for at, (_, right) in enumerate(columns)
        ]
        counts = [len(self._anchors(band)) for band in bands]
        if self.figure_columns:
            self.ruled = counts.count(1) >= 2 and 2 * counts.count(1) > sum(count for count in counts if count > 1)
        else:
            self.ruled = len(bands) >= 3 or (drawn and max(map(len, bands), default=0) < 6)

    def split(self, band: list[Strip]) -> list[Row]:
        if len(band) < 2:
            return [band] if band else []
        anchors = self._anchors(band)
        if (self.ruled and not self._are_rows(anchors)) or (self.drawn and self.figure_columns and len(anchors) < 2):
            return [band] if self.drawn else self._without_captions(band, anchors)
        clusters = self._clusters(band)
        if not self.figure_columns:
            spaced = len(clusters) > 1 and 4 * len(clusters) > sum(0 in strip.cells for strip in band)
            return clusters if spaced else [row for cluster in clusters for row in self._from_top(cluster, set())]
        starts = set(map(id, anchors))
        rows = [row for cluster in clusters for row in self._best_rows(cluster, starts)]
        return self._with_notes_attached(rows, starts)

    def _anchors(self, band: list[Strip]) -> list[Strip]:
        """One line with figures for each row."""
        anchors: list[Strip] = []
        held: set[int] = set()
        for strip in band:
            if figures := self.figures[id(strip)]:
                near = bool(anchors) and strip.base - anchors[-1].base < 0.8 * strip.size
                if anchors and (near or self.staggered) and not figures & held and not is_total(strip):
                    held |= figures
                else:
                    anchors.append(strip)
                    held = set(figures)
        return anchors

    def _are_rows(self, anchors: list[Strip]) -> bool:
        """Whether lines between two rules are rows even so, in a table where rules part most rows."""
        if len(anchors) < 2 or any(len(strip.cells) < 2 for strip in anchors):
            return False
        shapes = {frozenset(self.figures[id(strip)]) for strip in anchors}
        alike = len(shapes) == 1 and len(next(iter(shapes))) >= 2
        return alike or all(is_total(strip) for strip in anchors)

    def _without_captions(self, band: list[Strip], anchors: list[Strip]) -> list[Row]:
        """A ruled row, less any heading above it and any note below it that runs across the columns."""
        if not anchors:
            return [band]
        first = next(at for at, strip in enumerate(band) if strip is anchors[0])
        top = max((at + 1 for at in range(first) if band[at].reach or self._is_caption(*band[at : at + 2])), default=0)
        end = next((at for at in range(first + 1, len(band)) if band[at].reach), len(band))
        return [row for row in (band[:top], band[top:end], band[end:]) if row]

    def _is_caption(self, strip: Strip, below: Strip) -> bool:
        return strip.bold and not below.bold and below.base - strip.base > 1.5 * strip.size

    def _clusters(self, band: list[Strip]) -> list[Row]:
        clusters = [[band[0]]]
        for above, strip in pairwise(band):
            if strip.base - above.base > 1.12 * self.leading * max(above.size, strip.size) + 0.4:
                clusters.append([])
            clusters[-1].append(strip)
        return clusters

    def _best_rows(self, cluster: Row, starts: set[int]) -> list[Row]:
        anchors = [at for at, strip in enumerate(cluster) if id(strip) in starts]
        if len(anchors) == len(cluster):
            return [[strip] for strip in cluster]
        best = self._from_top(cluster, starts)
        if not anchors:
            return best
        score = self._score(best) + (0.5 if anchors[0] == 0 else -2.5)
        for rows in (_around_middle(cluster, anchors), _from_bottom(cluster, anchors)):
            if rows and not any(_has_heading(row, starts) for row in rows) and self._score(rows) > score:
                best, score = rows, self._score(rows)
        return best

    def _from_top(self, cluster: Row, starts: set[int]) -> list[Row]:
        rows = [[cluster[0]]]
        for strip in cluster[1:]:
            offset = strip.base - rows[-1][-1].base < 0.8 * strip.size
            if id(strip) in starts:
                new = not offset or any(id(other) in starts for other in rows[-1])
            else:
                new = not offset and self._stands_alone(strip, rows[-1])
            if new:
                rows.append([])
            rows[-1].append(strip)
        return rows

    def _stands_alone(self, strip: Strip, row: Row) -> bool:
        """Whether a line without figures is a row of its own, rather than more of the one above."""
        if self.figures[id(strip)]:
            return False
        above = {at: span for other in row for at, span in other.cells.items()}
        if strip.reach.keys() != row[-1].reach.keys() and any(at not in above or at == 0 for at in strip.reach):
            return True
        if any(at not in above or (span.bold and not above[at].bold) for at, span in strip.cells.items()):
            return bool(self.figure_columns) or min(strip.cells) == 0
        if len(strip.cells) == 1:
            return 0 in strip.cells and 0 in self.figure_columns
        if not self.figure_columns and (0 not in strip.cells or strip.cells[0].text[0].islower()):
            return 0 in strip.cells and not self._wraps(above[0], strip.cells[0], 0)
        if any(above[at].text.endswith("-") and len(above[at].text) > 1 for at in strip.cells):
            return False
        if not self.figure_columns and len(strip.cells) == len(self.columns):
            return True
        return not all(self._wraps(above[at], span, at) for at, span in strip.cells.items())

    def _wraps(self, above: Span, below: Span, column: int) -> bool:
        """Whether the lower line's first word had no room on the upper."""
        return above.x1 + 0.3 * above.size + below.ends[0] - below.x0 > self.limits[column]

    def _score(self, rows: list[Row]) -> float:
        """How well the text of these rows reads as wrapped cells."""
        score = 0.0
        for row in rows:
            above: dict[int, Span] = {}
            for strip in row:
                for at, span in strip.cells.items():
                    if at in above:
                        score += 1 if self._wraps(above[at], span, at) else 0
                    elif span.text[0].islower() and at not in self.figure_columns:
                        score -= 1
                    above[at] = span
            score -= sum(span.text.endswith(",") for span in above.values())
        return score

    def _with_notes_attached(self, rows: list[Row], starts: set[int]) -> list[Row]:
        """Plain text set a little apart, under a row's own text, is more of that row."""
        kept: list[Row] = []
        for at, row in enumerate(rows):
            following = rows[at + 1] if at + 1 < len(rows) else None
            if kept and not any(id(strip) in starts for strip in row) and self._is_note(row, kept[-1], following):
                kept[-1] = kept[-1] + row
            else:
                kept.append(row)
        return kept

    def _is_note(self, row: Row, above: Row, below: Row | None) -> bool:
        columns = {at for strip in row for at in strip.cells}
        if len(columns) > 1 or row[0].bold or columns & self.figure_columns or any(strip.reach for strip in row):
            return False
        if not any(columns <= strip.cells.keys() and not strip.reach for strip in above):
            return False
        before = row[0].base - above[-1].base
        after = below[0].base - row[-1].base if below else before + row[0].size
        return len(row) > 1 or before < after - 0.15 * row[0].size


def is_total(strip: Strip) -> bool:
    """A label and one sum of money."""
    texts = [span.text for span in strip.cells.values()]
    return len(texts) == 2 and not is_figure(texts[0]) and is_money(texts[1])


def _figure_columns(strips: list[Strip], figures: dict[int, set[int]]) -> set[int]:
    """The columns that hold mostly figures, counted from the first line that has one."""
    first = next((at for at, strip in enumerate(strips) if figures[id(strip)]), len(strips))
    filled = Counter(at for strip in strips[first:] if figures[id(strip)] or len(strip.cells) > 1 for at in strip.cells)
    counts = Counter(at for held in figures.values() for at in held)
    return {at for at, count in counts.items() if count >= 0.6 * filled[at] and (count > 1 or len(filled) > 2)}


def _leading(bands: list[list[Strip]]) -> float:
    """The distance between the lines of a wrapped cell, in font sizes."""
    pitches = [_LOOSEST_LEADING / 1.12]
    for band in bands:
        above: dict[int, Span] = {}
        for strip in band:
            for at, span in strip.cells.items():
                if at in above and abs(span.size - above[at].size) < 0.15 * span.size:
                    pitches.append((span.base - above[at].base) / span.size)
                above[at] = span
    return min(pitch for pitch in pitches if pitch > 0.9)


def _around_middle(cluster: Row, anchors: list[int]) -> list[Row] | None:
    """Rows that reach as far below their figures as above, if the lines allow that."""
    rows, top = [], 0
    for anchor, stop in zip(anchors, [*anchors[1:], len(cluster)], strict=True):
        floor, slack = 2 * cluster[anchor].base - cluster[top].base, 0.4 * cluster[anchor].size
        end = next((at for at in range(anchor + 1, stop) if cluster[at].base > floor + slack), stop)
        if cluster[end - 1].base < floor - slack:
            return None
        rows.append(cluster[top:end])
        top = end
    return rows if top == len(cluster) else None


def _from_bottom(cluster: Row, anchors: list[int]) -> list[Row] | None:
    if anchors[-1] != len(cluster) - 1:
        return None
    return [cluster[above + 1 : anchor + 1] for above, anchor in pairwise([-1, *anchors])]


def _has_heading(row: Row, starts: set[int]) -> bool:
    """Whether a row would begin with a line that is set as a heading over the rest."""
    if id(row[0]) in starts or len(row) < 2 or row[1].base - row[0].base < 0.8 * row[0].size:
        return False
    return bool(row[0].reach) or (row[0].bold and not row[-1].bold and id(row[-1]) in starts)
