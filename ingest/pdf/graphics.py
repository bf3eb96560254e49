"""What a page draws besides text: lines, filled shapes and pictures, in PDF space."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from ingest.pdf import engine
from ingest.pdf.engine import Colour
from ingest.pdf.shapes import IDENTITY, Matrix, Rect, area, common, compose, transform

THICKEST_RULE = 3.2
_MOST_SEGMENTS = 5_000  # a longer path is artwork
_DEEPEST_FORM = 20

Point = tuple[float, float]


class Fill(NamedTuple):
    rect: Rect
    depth: int  # later objects are painted over earlier ones
    colour: Colour | None  # None unless it is a plain opaque rectangle


@dataclass(slots=True)
class Graphics:
    strokes: list[Rect] = field(default_factory=list)  # level or upright, and thin
    white_strokes: list[Rect] = field(default_factory=list)  # these show only on shading
    dots: list[Rect] = field(default_factory=list)  # browsers draw bullets as shapes
    fills: list[Fill] = field(default_factory=list)  # in painting order, pictures included
    pictures: list[Rect] = field(default_factory=list)
    depths: dict[int, int] = field(default_factory=dict)  # of each text object
    curves: int = 0  # a great many may be text turned into outlines


def read_graphics(page: Any) -> Graphics:
    found = Graphics()
    handle = engine.address(page)
    items = list(map(engine.page_object, repeat(handle), range(engine.page_object_count(handle))))
    for depth, (item, kind, outer) in enumerate(_walk(items, IDENTITY, 0)):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            found.depths[item] = depth
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(found, item, outer, depth)
        elif _is_thin(rect := _bounds(item, outer)):
            found.strokes.append(rect)
        else:
            found.fills.append(Fill(rect, depth, None))
            if kind == raw.FPDF_PAGEOBJ_IMAGE:
                found.pictures.append(rect)
    shading = [fill.rect for fill in found.fills if fill.colour and min(fill.colour[:3]) < 245][:2000]
    for x0, y0, x1, y1 in found.white_strokes:
        if any(area(common((x0 - 1, y0 - 1, x1 + 1, y1 + 1), rect)) > 0.4 * (x1 - x0 + y1 - y0) for rect in shading):
            found.strokes.append((x0, y0, x1, y1))
    return found


def _walk(items: list[int], outer: Matrix, nesting: int) -> Iterator[tuple[int, int, Matrix]]:
    for item, kind in zip(items, map(engine.object_type, items), strict=True):
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield item, kind, outer
        elif nesting < _DEEPEST_FORM:
            inner = list(map(engine.form_object, repeat(item), range(engine.form_object_count(item))))
            yield from _walk(inner, compose(_matrix(item), outer), nesting + 1)


def _matrix(item: int) -> Matrix:
    engine.object_matrix(item, engine.FLOAT_SLOTS[0])
    a, b, c, d, e, f = engine.FLOATS[:]
    return a, b, c, d, e, f


def _bounds(item: int, outer: Matrix) -> Rect:
    engine.object_bounds(item, *engine.FLOAT_SLOTS)
    left, bottom, right, top = engine.FLOATS[:4]
    return transform((left, bottom, right, top), outer)


def _is_thin(rect: Rect) -> bool:
    return min(rect[2] - rect[0], rect[3] - rect[1]) <= THICKEST_RULE


def _add_path(found: Graphics, item: int, outer: Matrix, depth: int) -> None:
    engine.path_mode(item, *engine.INTEGER_SLOTS[:2])
    filled, stroked = engine.INTEGERS[:2]
    if engine.path_length(item) > _MOST_SEGMENTS:
        found.curves += _MOST_SEGMENTS
        found.fills.append(Fill(_bounds(item, outer), depth, None))
        return
    figures = _figures(item, compose(_matrix(item), outer))
    for points, curves in figures:
        found.curves += curves
        sides = [
            (min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
            for (x0, y0), (x1, y1) in pairwise(points)
            if abs(x1 - x0) < 0.6 or abs(y1 - y0) < 0.6
        ]
        if stroked:
            (found.white_strokes if _is_white(item, engine.stroke_colour) else found.strokes).extend(sides)
        if filled and len(points) > 2:
            xs, ys = zip(*points, strict=True)
            rect = min(xs), min(ys), max(xs), max(ys)
            if curves and 1.5 < rect[2] - rect[0] < 7 and abs(rect[2] - rect[0] - rect[3] + rect[1]) < 0.3:
                found.dots.append(rect)
            elif not _is_thin(rect):
                plain = len(points) <= 5 and len(sides) == len(points) - 1 >= 3 and len(figures) == 1
                opaque = plain and not engine.object_is_transparent(item)
                found.fills.append(Fill(rect, depth, engine.colour_of(item) if opaque else None))
            elif not curves:
                (found.white_strokes if _is_white(item, engine.fill_colour) else found.strokes).append(rect)


def _is_white(item: int, getter: Callable[..., Any]) -> bool:
    *colour, opacity = engine.colour_of(item, getter)
    return min(colour) > 250 or opacity < 8


def _figures(item: int, matrix: Matrix) -> list[tuple[list[Point], int]]:
    """The points of each figure in a path, and how many of them belong to curves."""
    a, b, c, d, e, f = matrix
    figures: list[list[Point]] = []
    curves: list[int] = []
    for segment in map(engine.path_segment, repeat(item), range(engine.path_length(item))):
        engine.segment_point(segment, *engine.FLOAT_SLOTS[:2])
        x, y = engine.FLOATS[:2]
        kind = engine.segment_type(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO or not figures:
            figures.append([])
            curves.append(0)
        figures[-1].append((a * x + c * y + e, b * x + d * y + f))
        curves[-1] += kind == raw.FPDF_SEGMENT_BEZIERTO
    return list(zip(figures, curves, strict=True))
