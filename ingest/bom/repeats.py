"""Tables that say again what another table of the file says: summaries, second printings and unpriced copies."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal

from ingest.bom.arithmetic import ZERO
from ingest.bom.entries import SUMS, Entry, Item, figures_in, items_in
from ingest.bom.ledger import Ledger, is_final
from ingest.bom.likeness import Sketch, shared
from ingest.bom.scan import Found

_NEARBY = 4  # blocks


def _base(found: Found) -> list[Item]:
    return [item for item in items_in(found.entries) if not item.optional]


def _amounts(found: Found) -> Counter[int]:
    """Whatever a summary might quote from this table: its lines, its sections, its subtotals and its sum."""
    groups: dict[object, Decimal] = defaultdict(Decimal)
    items = items_in(found.entries)
    for item in items:
        for key in {("section", item.section), ("family", item.parent or item), ("all", item.optional)}:
            groups[key] += item.worth
    sums = {*groups.values(), *(figure.amount for figure in figures_in(found.entries, *SUMS, "other"))}
    return Counter(round(item.worth) for item in items if item.worth) | Counter(map(round, sums - {ZERO}))


def _summaries(tables: Sequence[Found]) -> list[Found]:
    amounts = {found: _amounts(found) for found in tables}
    pool: Counter[int] = Counter()
    by_block: dict[int, Decimal] = defaultdict(Decimal)
    for found in tables:
        pool.update(amounts[found])
        by_block[found.block] += sum(item.worth for item in _base(found))
    whole = sum(by_block.values(), ZERO)
    rows = sum(len(items_in(found.entries)) for found in tables)

    def likelihood(found: Found) -> tuple[bool, bool, int, int, int]:
        items = items_in(found.entries)
        priced = sum(bool(item.worth) for item in items)
        return (
            found.layout.shape == "lump-sums",
            "part" not in found.layout.roles,
            priced - len(items),
            priced,
            found.block,
        )

    summaries = []
    for found in sorted((each for each in tables if not each.assigned), key=likelihood, reverse=True):
        own = Counter(round(item.worth) for item in items_in(found.entries) if item.worth)
        total = sum((item.worth for item in _base(found)), ZERO)
        sheets = (
            {round(amount) for block, amount in by_block.items() if block != found.block}
            if len(own) < 50 > len(tables)
            else set()
        )
        missing = sum(
            count for key, count in own.items() if pool[key] - amounts[found][key] < count and key not in sheets
        )
        lumps = found.layout.shape == "lump-sums"
        halves = total > 0 and abs(whole - 2 * total) <= 1 and 2 * len(items_in(found.entries)) < rows
        if own and (
            not missing
            or (lumps and missing * 2 < own.total())
            or (halves and (lumps or "part" not in found.layout.roles))
        ):
            summaries.append(found)
            pool.subtract(amounts[found])
            whole -= total
            by_block[found.block] -= total
    return summaries


def _adds_up(tables: Sequence[Found], entries: list[Entry]) -> "Ledger | None":
    ledger = Ledger([item for found in tables for item in _base(found)], figures_in(entries))
    return ledger if ledger.by_arithmetic() else None


def _stray_lump_sums(tables: Sequence[Found], entries: list[Entry]) -> list[Found]:
    """Tables of amounts alone that are no part of the offer, such as running costs or a price list."""
    itemised = [found for found in tables if found.layout.shape == "priced"]
    lumps = [
        found
        for found in tables
        if found.layout.shape == "lump-sums"
        and _base(found)
        and ("part" not in found.layout.roles or (itemised and "amount" not in found.layout.roles))
    ]
    if not lumps or _adds_up(tables, entries):
        return []
    if not itemised:
        return [found for found in lumps if not figures_in(found.entries, *SUMS) and len(_base(found)) < 3]
    ledger = _adds_up(itemised, entries)
    reckoning = ledger.by_arithmetic() if ledger else None
    total = reckoning.printed if reckoning else None
    blocks = {found.block + step for found in itemised for step in range(_NEARBY)}
    return [
        found
        for found in lumps
        if found.block not in blocks
        or "part" in found.layout.roles
        or (total and (is_final(total) or total.block > found.block))
    ]


def _sketches(tables: Sequence[Found]) -> list[Sketch]:
    return [Sketch.of(item.part, item.title, item.quantity) for found in tables for item in items_in(found.entries)]


def _unpriced_copies(tables: Sequence[Found]) -> list[Found]:
    priced = [found for found in tables if any(item.worth for item in items_in(found.entries))]
    itemised = [found for found in priced if found.layout.shape == "priced"]
    known = _sketches(itemised) if len(priced) < len(tables) else []
    copies: list[Found] = []
    printings: set[tuple[str, ...]] = set()
    for found in tables:
        items = items_in(found.entries)
        if found in priced or found.assigned or any(item.parent and item.parent.table != found.id for item in items):
            continue
        printing = tuple(item.printed for item in items)
        overlap = shared(_sketches([found]), known) if len(copies) < 50 else 1
        own_list = overlap < 0.3 and ("part" in found.layout.roles or found.layout.shape == "priced")
        if (itemised and not own_list) or (len(printing) > 2 and printing in printings):
            copies.append(found)
        printings.add(printing)
    return copies


def repeated_tables(tables: Sequence[Found], entries: list[Entry]) -> dict[Found, str]:
    """The tables whose rows are not lines, each with the reason."""
    read = [found for found in tables if items_in(found.entries)]
    left_out = dict.fromkeys(_unpriced_copies(read), "copy")
    priced = [found for found in read if found not in left_out]
    if len(priced) > 1 and not _adds_up(priced, entries):
        left_out |= dict.fromkeys(_summaries(priced), "summary")
    rest = [found for found in priced if found not in left_out]
    strays = _stray_lump_sums(rest, entries)
    # The total tells later whether rows that are worded like options are options.
    return left_out | {found: "stray" for found in strays if not all(item.maybe_optional for item in _base(found))}
