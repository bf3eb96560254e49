"""Port maps of the compute fabric."""

import re
from collections.abc import Iterator

from domain.facts import Claim
from domain.statements import PortMapRow
from ingest.parts import figures, networks, vocabulary
from ingest.parts.vocabulary import plain
from ingest.schedules.contents import how_many
from ingest.schedules.grids import Grid, Row, text_of, whole_number
from ingest.schedules.ratings import quantity_column
from ingest.schedules.words import says

_PORT_RANGE = re.compile(r"(?:ports? |p|swp)?(\d{1,3}) ?(?:-|to) ?(?:p|swp)?(\d{1,3})(?![\dg])")


def port_map_in(grid: Grid) -> list[PortMapRow]:
    down, up = grid.column("downlinks"), grid.column("uplinks", "downlinks")
    if down is None or up is None or _is_other_network(grid):
        return []
    quantity = quantity_column(grid)
    if quantity is None:
        quantity = next(
            (i for i, header in enumerate(grid.headers) if i and header.endswith("switches") and i < min(down, up)),
            None,
        )
    quantity = None if quantity in (down, up) else quantity
    found = []
    for row in grid.rows:
        name = " ".join(
            text_of(cell) for index, cell in enumerate(row[: min(down, up)]) if index != quantity and cell.text
        )
        tier = networks.tier_named(plain(name)) or ("leaf" if re.fullmatch(r"l(f)?-?\d+.*", plain(name)) else None)
        if (
            tier is None
            or networks.network_named(plain(name)) not in (None, "compute")
            or says("total_row", plain(name))
        ):
            continue
        count = (quantity is not None and whole_number(row[quantity])) or how_many(plain(name))
        (links_down, down_speed), (links_up, up_speed) = (_links(grid, row, index, count) for index in (down, up))
        if links_down is not None or links_up is not None:
            found.append(
                PortMapRow(
                    name=name,
                    tier=tier,
                    count=count,
                    down=links_down,
                    up=links_up,
                    down_gbit_s=down_speed,
                    up_gbit_s=up_speed,
                    source=grid.source(row),
                )
            )
    return found


def _is_other_network(grid: Grid) -> bool:
    titles = [text for text in grid.context if len(text) < 80]
    named = {networks.network_named(title) for title in titles} - {None}
    return bool(named) and "compute" not in named


def _links(grid: Grid, row: Row, index: int, switches: int) -> tuple[int | None, float | None]:
    """One switch's links in a cell such as "32", "16 x 800G", "8 (to Spine-1)" or "ports 1-32", and their speed."""
    header, text = grid.headers[index], plain(row[index].text)
    speed = next(iter(figures.speeds(text) or figures.speeds(header)), None)
    if span := _PORT_RANGE.match(text):
        return int(span[2]) - int(span[1]) + 1, speed
    match = re.match(r"(\d{1,4})(?![\d.,:]| ?(?:g|tb|to each|per spine))", text)
    if match is None:
        return None, speed
    count = int(match[1])
    return (count // switches if says("in_total", header) and not says("per_unit", header) else count), speed


def link_claims(grid: Grid) -> Iterator[Claim]:
    """The uplinks in a table of the fabric's segments, such as "Leaf to spine | 512"."""
    column = next(
        (
            i
            for i, header in enumerate(grid.headers)
            if i and re.fullmatch(r"(?:no\.? of |number of |total )?(?:links|connections)", header)
        ),
        None,
    )
    if column is None or _is_other_network(grid):
        return
    rows = [
        row
        for row in grid.rows
        if vocabulary.says("uplink", label := plain(row[0].text))
        and vocabulary.says("leaf", label)
        and not re.search(r"\d|per|each", label)
    ]
    if (
        len(rows) == 1
        and networks.network_named(plain(rows[0][0].text)) in (None, "compute")
        and (count := whole_number(rows[0][column]))
    ):
        yield Claim(key="fabric.uplink_count", value=count, source=grid.source(rows[0], column), confidence=0.85)
