"""One page of a PDF as layers of visible text, with notices for what is left out."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import pypdfium2.raw as raw

from ingest.document import QUOTE_LENGTH, Notice, Paragraph, Place
from ingest.pdf import engine, rules
from ingest.pdf.glyphs import DIAGONAL, Run, read_runs
from ingest.pdf.graphics import Graphics, read_graphics
from ingest.pdf.shapes import Layer, around, transform
from ingest.pdf.visibility import STRUCK, Sight

_WRITTEN_ON = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STRIKEOUT)
_WATERMARK_SIZE = 28


@dataclass(slots=True)
class Reading:
    layers: list[Layer] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    watermarks: list[Paragraph] = field(default_factory=list)


def read_page(document: Any, number: int) -> Reading:
    page = _load(document, number)
    try:
        runs, graphics = read_runs(page), read_graphics(page)
        return _text_layers(page, number, runs, graphics)
    finally:
        page.close()


def _load(document: Any, number: int) -> Any:
    """The page, with filled fields, typed notes and strike marks made part of its content."""
    page = document[number - 1]
    kinds = set()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kinds.add(raw.FPDFAnnot_GetSubtype(annotation))
        raw.FPDFPage_CloseAnnot(annotation)
    if kinds.isdisjoint(_WRITTEN_ON):
        return page
    engine.render(page, 0.05)  # makes pdfium draw up the appearances that the file lacks
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    page.close()
    return document[number - 1]


def _is_watermark(run: Run) -> bool:
    if run.style.turn == DIAGONAL:
        return True
    *colour, opacity = run.style.colour
    return run.span.size >= _WATERMARK_SIZE and (opacity < 140 or 150 < min(colour) <= max(colour) < 245)


def _text_layers(page: Any, number: int, runs: list[Run], graphics: Graphics) -> Reading:
    reading = Reading()
    turns: dict[int, list[Run]] = {}
    for run in runs:
        turns.setdefault(DIAGONAL if _is_watermark(run) else run.style.turn, []).append(run)
    marks = [run.span.text for run in turns.pop(DIAGONAL, []) if not run.style.invisible]
    if marks:
        text = ("" if all(len(mark) == 1 for mark in marks) else " ").join(
            dict.fromkeys(marks) if len(marks[0]) > 1 else marks
        )
        reading.watermarks.append(Paragraph(text, Place(number), "margin"))
    for turn in sorted(turns, key=lambda turn: (turn - page.get_rotation() // 90) % 4):
        sight = Sight(page, turn, graphics, turns[turn])
        layer = Layer(number, sight.width, sight.height, sight.to_view, [])
        for reason, group in groupby(sight.judged(), key=lambda pair: pair[1]):
            spans = [run.span for run, _ in group]
            if not reason:
                layer.spans += spans
            elif any(map(str.isalnum, text := " ".join(span.text for span in spans))):
                reading.notices.append(_left_out(text, reason, layer.place(around(span.rect for span in spans))))
        matrix = engine.frame(page.get_bbox(), turn)[0]
        strokes = [transform(stroke, matrix) for stroke in graphics.strokes]
        if sight.strikes:
            strokes = [stroke for stroke in strokes if (stroke[1] + stroke[3]) / 2 not in sight.strikes]
        layer.horizontals, layer.verticals = rules.from_strokes(strokes)
        layer.shade_edges = rules.from_shading([transform(fill.rect, matrix) for fill in graphics.fills])
        reading.layers.append(layer)
    return reading


def _left_out(text: str, reason: str, place: Place) -> Notice:
    what = "Struck-through text" if reason == STRUCK else f"Hidden text ({reason})"
    return Notice("hidden-text", f'{what} was left out: "{text[:QUOTE_LENGTH]}"', place)
