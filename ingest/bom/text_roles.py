"""The description, the part number and the line number, among the columns that hold no figures."""

from collections.abc import Sequence

from domain.lines import ColumnRole
from ingest.bom.columns import Column


def _is_words(column: Column) -> bool:
    return column.codes < 0.7 and column.figures <= 0.5


def text_roles(columns: Sequence[Column]) -> dict[int, ColumnRole]:
    roles: dict[int, ColumnRole] = {}
    filled = [column for column in columns if column.cells]
    numbers = [c for c in filled if c.hint in ("number", "item", "", "section") and c.serials >= 0.7 and c.index <= 1]
    if numbers:
        roles[min(numbers, key=lambda column: column.hint != "number").index] = "number"
    rest = [column for column in filled if column.index not in roles]
    ranks = {"description": 4, "item": 3, "detail": 2, "": 1, "section": 1, "number": 0, "part": 1.5, "payment": 0}
    wordy = [c for c in rest if c.hint in ranks and c.wordiness and (c.hint == "description" or _is_words(c))]
    # The header may read like something else, as "Power and cooling" or "Price component" does.
    wordy = wordy or [c for c in rest if c.wordiness > len(c.cells) and _is_words(c) and c.counts < 0.5]
    if wordy:
        most = max(column.wordiness for column in wordy)
        chosen = max(
            wordy,
            key=lambda c: (
                ranks.get(c.hint, 0) - 2.5 * (c.wordiness * 6 < most and c.hint != "description"),
                c.wordiness,
            ),
        )
        roles[chosen.index] = "description"
    parts = [
        c
        for c in rest
        if c.index not in roles
        and (
            c.hint == "part"
            or (c.hint in ("item", "number", "maker", "") and c.codes >= 0.6 and (c.hint or c.figures < 0.9))
        )
        and (c.hint != "maker" or any(char.isdecimal() for cell in c.cells for char in cell.text))
    ]
    if parts:
        chosen = max(
            parts, key=lambda c: (c.hint == "part", c.codes > 0.5, "maker" in c.said, c.figures < 0.9, c.hint == "item")
        )
        roles[chosen.index] = "part"
    for column in wordy:
        if column.index not in roles and column.hint in ("item", "description"):
            roles[column.index] = "note"
    return roles
