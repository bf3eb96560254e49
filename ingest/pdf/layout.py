"""From the text and rules of each page to the blocks of a document."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from ingest.document import Block, Heading, Paragraph, Table
from ingest.pdf.aligned import to_draft
from ingest.pdf.draft import Draft
from ingest.pdf.flows import side_by_side, to_flows
from ingest.pdf.grids import find_grids
from ingest.pdf.lines import to_lines
from ingest.pdf.margins import Margins, without_counters
from ingest.pdf.marks import BULLET, LABEL
from ingest.pdf.paragraphs import Passage, Speller, to_passages
from ingest.pdf.regions import Region, find_regions
from ingest.pdf.shapes import Layer, Line, Span
from ingest.pdf.stitch import absorb

Piece = Passage | Draft

_GRID = "\ufffc"  # stands for a ruled table among the lines
_CONTINUED = re.compile(r"\b(?:continue[sd]|cont(?:'?d|\.)|fortsetzung|vervolg|suite)(?!\w)", re.IGNORECASE)
_DEEPEST_HEADING = 6


def to_blocks(layers: list[Layer]) -> tuple[Block, ...]:
    grids: dict[int, Draft] = {}
    pages = [(layer, _lines(layer, grids)) for layer in layers if layer.spans]
    body_size = _body_size(pages)
    margins = Margins(pages)
    pieces: list[Piece] = []
    running: dict[str, Paragraph] = {}
    carried = None
    for layer, lines in pages:
        body, outer = margins.split(layer, lines, body_size)
        for line in outer:
            for passage in to_passages(layer, [line], layer.width):
                text = passage.lines[0].text
                running.setdefault(without_counters(text), Paragraph(text, layer.place(passage.rect), "margin"))
        found, carried = _page_pieces(layer, body, grids, carried, margins.letterhead(layer, body) if carried else 0)
        pieces += found
    return (*_blocks(_joined(pieces), body_size), *running.values())


def _lines(layer: Layer, grids: dict[int, Draft]) -> list[Line]:
    """The lines outside ruled tables, with a stand-in for each of those, which `grids` then knows by identity."""
    drafts, spans = find_grids(layer) if layer.verticals else ([], layer.spans)
    lines = to_lines(spans, layer.verticals)
    for draft in drafts:
        left, top, right, _ = draft.rect
        order = min((span.order for span in layer.spans if left <= span.x0 <= right and span.base > top), default=0)
        stand_in = Span([_GRID], [left], [right], top + 1, 1, order=order)
        grids[id(stand_in)] = draft
        lines.append(Line([stand_in]))
    return sorted(lines, key=lambda line: line.base) if drafts else lines


def _body_size(pages: list[tuple[Layer, list[Line]]]) -> float:
    """The size of most running text; of most text, where there is little but tables."""
    sizes: Counter[float] = Counter()
    for _, lines in pages:
        for line in lines:
            length = len(line.spans[0].text)
            if line.size > 1:
                sizes[round(line.size * 2) / 2] += length * (8 if length > 60 else 1)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def _page_pieces(
    layer: Layer, lines: list[Line], grids: dict[int, Draft], carried: Region | None, opening: int
) -> tuple[list[Piece], Region | None]:
    """A page's pieces in reading order, and the region that may go on over the page."""
    pieces: list[Piece] = []
    last, trailing = None, 0
    for flow in to_flows(lines, layer.width) if lines else ():
        margin = _right_margin(flow, layer)
        for is_grid, group in groupby(flow, key=lambda line: id(line.spans[0]) in grids):
            part = list(group)
            if is_grid:
                pieces += [grids[id(line.spans[0])] for line in part]
                last, opening = None, opening - len(part)
                continue
            done = 0
            for region in find_regions(layer, part, carried if opening >= 0 else None, max(opening, 0)):
                pieces += to_passages(layer, part[done : region.first], margin)
                pieces += _region_pieces(layer, part[region.first : region.stop], margin)
                last, done, trailing = region, region.stop, 0
            pieces += to_passages(layer, part[done:], margin)
            trailing, opening = trailing + len(part) - done, opening - len(part)
    return pieces, last if trailing <= 2 else None


def _right_margin(flow: list[Line], layer: Layer) -> float:
    """Where a full line ends. Short lines alone do not show that, so the left margin is mirrored."""
    ends = [line.x1 for line in flow if len(line.spans) < 3 and len(line.text) > 30]
    longest = max(ends, default=0)
    if sum(end > longest - 25 for end in ends) >= 3:
        return longest
    return max(longest, layer.width - max(min(line.x0 for line in flow), 0) - 12)


def _region_pieces(layer: Layer, lines: list[Line], margin: float) -> list[Piece]:
    if blocks := side_by_side(lines):
        return [passage for block in blocks for passage in to_passages(layer, block, layer.width)]
    if _is_numbered_list(lines):
        return [*to_passages(layer, lines, margin)]
    return [to_draft(layer, lines)]


def _is_numbered_list(lines: list[Line]) -> bool:
    firsts = [line.spans[0].text for line in lines if len(line.spans) > 1]
    if len(firsts) < 2 or any(len(line.spans) > 2 for line in lines) or not all(map(str.isdecimal, firsts)):
        return False
    return len(firsts[0]) < 4 and firsts == [str(int(firsts[0]) + at) for at in range(len(firsts))]


def _text(piece: Piece) -> str:
    if isinstance(piece, Passage):
        return " ".join([line.text for line in piece.lines])
    return " ".join([cell.text for row in piece.rows for cell in row])


def _joined(pieces: list[Piece]) -> list[Piece]:
    """The pieces, with tables and paragraphs that run on made whole."""
    texts = [_text(piece) for piece in pieces]
    keys = [
        (without_counters(text) if len(text) < 80 else text, round(piece.rect[0] / 10))
        for piece, text in zip(pieces, texts, strict=True)
    ]
    pages: dict[tuple[str, int], set[int]] = {}
    for key, piece in zip(keys, pieces, strict=True):
        pages.setdefault(key, set()).add(piece.layer.page)
    kept: list[Piece] = []
    table: Draft | None = None
    latest: Draft | None = None
    for key, text, piece in zip(keys, texts, pieces, strict=True):
        page = piece.layer.page
        if table and latest and isinstance(piece, Draft):
            adjoins = page == latest.layer.page + 1 or (page == latest.layer.page and kept[-1] is table)
            if adjoins and absorb(table, latest, piece):
                latest = piece
                continue
        if isinstance(piece, Passage) and kept and isinstance(kept[-1], Passage) and _runs_on(kept[-1], piece):
            kept[-1].lines += piece.lines
            kept[-1].runs_on = piece.runs_on
            continue
        # A letterhead or a "continued" note may stand between the pieces of a table.
        over_page = latest is not None and page > latest.layer.page
        recurs = (
            page - 1 in pages[key] if over_page else page + 1 in pages[key] and piece.rect[1] > piece.layer.height / 2
        )
        is_heading = isinstance(piece, Passage) and key[0] != text and piece.lines[0].bold and "#" in key[0][-2:]
        passing = table is not None and ((recurs and not is_heading) or (len(text) < 70 and _CONTINUED.search(text)))
        kept.append(piece)
        if not passing:
            table = latest = piece if isinstance(piece, Draft) else None
    return kept


def _runs_on(before: Passage, passage: Passage) -> bool:
    """Whether a paragraph is the rest of the one that ended the page or column before."""
    above, line = before.lines[-1], passage.lines[0]
    moved_on = passage.layer is not before.layer or line.base < above.base - line.size
    if not (moved_on and before.runs_on) or abs(line.size - above.size) > 0.1 * line.size or line.bold != above.bold:
        return False
    if passage.is_item or LABEL.match(line.text):
        return False
    return line.text[0].islower() or len(before.lines) > 1


def _blocks(pieces: list[Piece], body_size: float) -> Iterator[Block]:
    passages = [piece for piece in pieces if isinstance(piece, Passage)]
    speller = Speller(passages)
    ranks = {id(passage): rank for passage in passages if (rank := _heading_rank(passage, body_size))}
    levels = {rank: min(at, _DEEPEST_HEADING) for at, rank in enumerate(sorted(set(ranks.values()), reverse=True), 1)}
    for piece in pieces:
        place = piece.layer.place(piece.rect)
        if isinstance(piece, Draft):
            yield Table(tuple(map(tuple, piece.rows)), place)
            continue
        text = speller.text(piece.lines)
        if id(piece) in ranks:
            yield Heading(text, place, levels[ranks[id(piece)]])
        elif BULLET.match(text) and text[1:].strip():
            yield Paragraph(text[1:].strip(), place, "item")
        else:
            yield Paragraph(text, place, "item" if piece.is_item else "body")


def _heading_rank(passage: Passage, body_size: float) -> int:
    """The type size of a heading; 0 for a paragraph."""
    first = passage.lines[0]
    if len(passage.lines) > 3:
        return 0
    text = _text(passage)
    large = first.size > (1.3 if passage.layer.ocr else 1.14) * body_size
    bold = all(line.bold for line in passage.lines) and first.size > 0.9 * body_size
    if not (large or bold) or len(text) > (140 if large else 90) or BULLET.match(text):
        return 0
    if text.endswith((".", ",", ";")) or sum(map(str.isalpha, text)) < 0.4 * len(text):
        return 0
    label = LABEL.match(text)
    if label and not large and any(map(str.isdigit, text[label.end() :])):
        return 0
    return round(first.size)
