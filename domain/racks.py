"""Placing whole devices in racks by power, cooling, space and weight.

This is bin packing. Bounds and greedy placement settle nearly every case at once; an exact search with a fixed
budget settles the tight ones, and says so where it cannot.
"""

import heapq
import math
import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

Limit = Literal["power", "cooling", "space", "weight"]
LIMITS: tuple[Limit, ...] = ("power", "cooling", "space", "weight")

_SEARCH_STEPS = 6_000
_SEARCH_RACKS = 150
_SEARCH_KINDS = 40
_SPREAD_DEVICES = 3_000

_Vector = tuple[int, ...]


@dataclass(frozen=True)
class Item:
    """Devices of one kind; the figures are for one."""

    name: str
    quantity: int
    kw: float = 0
    air_kw: float = 0  # heat left to the air
    units: float = 0
    kg: float = 0
    whole_rack: bool = False


@dataclass(frozen=True)
class RackLimits:
    """What one rack can take; None is no limit. `kg` is for the equipment alone."""

    kw: float | None = None
    air_kw: float | None = None
    units: float | None = None
    kg: float | None = None


@dataclass(frozen=True)
class FilledRack:
    count: int  # racks filled alike
    contents: tuple[tuple[Item, int], ...]


@dataclass(frozen=True)
class Placement:
    fits: bool | None  # None where the search ended with neither a layout nor a proof that there is none
    layout: tuple[FilledRack, ...] = ()


def place(items: Sequence[Item], limits: RackLimits, racks: int) -> Placement:
    """A layout in at most `racks` racks, with the load spread where that works."""
    items = [item for item in items if item.quantity > 0]
    if oversized(items, limits):
        return Placement(False)
    loose = [item for item in items if not item.whole_rack]
    whole = tuple(FilledRack(item.quantity, ((item, 1),)) for item in items if item.whole_rack)
    fits, patterns = _solve(*_problem(loose, limits), racks - sum(rack.count for rack in whole))
    if not fits:
        return Placement(fits)
    filled = (
        FilledRack(count, tuple((item, held) for item, held in zip(loose, pattern, strict=True) if held))
        for pattern, count in patterns
    )
    return Placement(True, (*whole, *filled))


def racks_needed(items: Sequence[Item], limits: RackLimits) -> int | None:
    """The fewest racks for which a layout was found, or None where some device fits no rack at all."""
    items = [item for item in items if item.quantity > 0]
    if oversized(items, limits):
        return None
    sizes, counts, room = _problem([item for item in items if not item.whole_rack], limits)
    least, most = _lower_bound(sizes, counts, room), sum(count for _, count in _greedy(sizes, counts, room))
    while least < most and len(sizes) <= _SEARCH_KINDS:
        middle = (least + most) // 2
        if _solve(sizes, counts, room, middle)[0]:
            most = middle
        else:
            least = middle + 1
    return most + sum(item.quantity for item in items if item.whole_rack)


def oversized(items: Sequence[Item], limits: RackLimits) -> tuple[Item, Limit] | None:
    """A device that is too much for an empty rack, and the limit that it breaks."""
    for item in items:
        for limit, size, room in zip(LIMITS, _figures(item), _figures(limits), strict=True):
            if room is not None and _exact(size) > _exact(room):
                return item, limit
    return None


def binding_limit(items: Sequence[Item], limits: RackLimits) -> Limit:
    """The limit that alone calls for the most racks."""
    if too_big := oversized(items, limits):
        return too_big[1]
    loose = [item for item in items if not item.whole_rack]

    def pressure(index: int) -> tuple[int, float]:
        room = _figures(limits)[index]
        if not room:
            return 0, 0
        sizes = [_exact(_figures(item)[index]) for item in loose]
        counts = [item.quantity for item in loose]
        return _bound(sizes, counts, _exact(room)), _dot(sizes, counts) / room

    return LIMITS[max(range(len(LIMITS)), key=pressure)]


def per_rack(item: Item, limits: RackLimits) -> int:
    """How many of one device an empty rack takes, up to its quantity."""
    sizes, _, room = _problem([item], limits)
    return _room_for(sizes[0], room, 1 if item.whole_rack else item.quantity)


def keeps_full_speed(supplies: int, needed: int, feeds: int) -> bool:
    """Whether a server whose supplies are spread evenly over the feeds has enough left when one feed is lost."""
    return supplies - math.ceil(supplies / feeds) >= needed


def _figures(of: Item | RackLimits) -> tuple[float | None, ...]:
    return of.kw, of.air_kw, of.units, of.kg


def _exact(figure: float | None) -> int:
    """In millionths, so that sums are exact."""
    return round((figure or 0) * 1_000_000)


def _dot(left: Sequence[int], right: Sequence[int]) -> int:
    return sum(a * b for a, b in zip(left, right, strict=True))


def _problem(items: Sequence[Item], limits: RackLimits) -> tuple[tuple[_Vector, ...], _Vector, _Vector]:
    """Sizes, counts and room, in the dimensions that have a limit."""
    limited = [index for index, room in enumerate(_figures(limits)) if room is not None]
    sizes = tuple(tuple(_exact(_figures(item)[index]) for index in limited) for item in items)
    return sizes, tuple(item.quantity for item in items), tuple(_exact(_figures(limits)[index]) for index in limited)


def _room_for(size: _Vector, room: Sequence[int], most: int) -> int:
    return min([most, *(free // part for part, free in zip(size, room, strict=True) if part)])


def _less(room: Sequence[int], size: _Vector, count: int) -> _Vector:
    return tuple(free - part * count for part, free in zip(size, room, strict=True))


def _share(size: _Vector, room: _Vector) -> float:
    return max((part / full for part, full in zip(size, room, strict=True) if full), default=0)


def _bound(sizes: Sequence[int], counts: Sequence[int], room: int) -> int:
    """Racks needed in one dimension, counting the space that large devices must waste."""
    if room <= 0:
        return 0
    best = math.ceil(_dot(sizes, counts) / room)
    # Fekete and Schepers: round each size down to whole k-ths of a rack.
    for k in range(1, 13):
        rounded = [size * k if size * (k + 1) % room == 0 else size * (k + 1) // room * room for size in sizes]
        best = max(best, -(-_dot(rounded, counts) // (room * k)))
    # Carlier, Clautiaux and Moukrim: count in slots of one device's size.
    for slot in {size for size in sizes if 0 < 2 * size <= room}:
        slots = room // slot
        taken = [
            2 * (slots - (room - size) // slot) if 2 * size > room else slots if 2 * size == room else size // slot * 2
            for size in sizes
        ]
        best = max(best, -(-_dot(taken, counts) // (2 * slots)))
    return best


def _lower_bound(sizes: Sequence[_Vector], counts: _Vector, room: _Vector) -> int:
    bounds = (_bound([size[index] for size in sizes], counts, full) for index, full in enumerate(room))
    return max([1 if any(counts) else 0, *bounds])


@lru_cache(maxsize=256)
def _solve(
    sizes: tuple[_Vector, ...], counts: _Vector, room: _Vector, racks: int
) -> tuple[bool | None, tuple[tuple[_Vector, int], ...]]:
    """Whether the devices fit, and each rack's pattern of counts with the number of racks that follow it."""
    if _lower_bound(sizes, counts, room) > racks:
        return False, ()
    patterns = _spread(sizes, counts, room, racks) or _greedy(sizes, counts, room)
    if sum(count for _, count in patterns) <= racks:
        return True, patterns
    if racks > _SEARCH_RACKS or len(sizes) > _SEARCH_KINDS:
        return None, ()
    search = _Search(sizes, room)
    found = search.fill(counts, racks)
    if found is None:
        return (False if search.steps > 0 else None), ()
    return True, _grouped(found)


def _grouped(patterns: Sequence[Sequence[int]]) -> tuple[tuple[_Vector, int], ...]:
    return tuple(Counter(tuple(pattern) for pattern in patterns if any(pattern)).items())


def _largest_first(sizes: Sequence[_Vector], room: _Vector) -> list[int]:
    return sorted(range(len(sizes)), key=lambda kind: -_share(sizes[kind], room))


def _spread(sizes: Sequence[_Vector], counts: _Vector, room: _Vector, racks: int) -> tuple[tuple[_Vector, int], ...]:
    """Each device into the emptiest rack that takes it, largest first. Empty where that fails."""
    if sum(counts) > _SPREAD_DEVICES:
        return ()
    racks = min(racks, sum(counts))
    patterns = [[0] * len(sizes) for _ in range(racks)]
    emptiest = [(0.0, rack, room) for rack in range(racks)]
    for kind in _largest_first(sizes, room):
        size, full = sizes[kind], []
        for _ in range(counts[kind]):
            while emptiest and not _room_for(size, emptiest[0][2], 1):
                full.append(heapq.heappop(emptiest))
            if not emptiest:
                return ()
            _, rack, free = emptiest[0]
            free = _less(free, size, 1)
            patterns[rack][kind] += 1
            heapq.heapreplace(emptiest, (_share(_less(room, free, 1), room), rack, free))
        emptiest = sorted(emptiest + full)
    return _grouped(patterns)


def _greedy(sizes: Sequence[_Vector], counts: _Vector, room: _Vector) -> tuple[tuple[_Vector, int], ...]:
    """First fit decreasing, in the best of several orders. A rack's pattern is repeated while devices last."""
    orders = [_largest_first(sizes, room)]
    orders += [_largest_first([(size[index],) for size in sizes], (full,)) for index, full in enumerate(room)]
    layouts = []
    for order in orders if len(sizes) <= _SEARCH_KINDS else orders[:1]:
        left, layout = list(counts), []
        while any(left):
            pattern, free = [0] * len(sizes), room
            order = [kind for kind in order if left[kind]]
            for kind in order:
                if all(map(operator.le, sizes[kind], free)):
                    pattern[kind] = _room_for(sizes[kind], free, left[kind])
                    free = _less(free, sizes[kind], pattern[kind])
            repeats = _room_for(tuple(pattern), left, sum(left))
            left = list(_less(left, tuple(pattern), repeats))
            layout.append((tuple(pattern), repeats))
        layouts.append(tuple(layout))
    return min(layouts, key=lambda layout: sum(count for _, count in layout))


class _Search:
    """Rack by rack, trying only fillings that hold the largest device left and have no room for another."""

    def __init__(self, sizes: Sequence[_Vector], room: _Vector) -> None:
        self.sizes, self.room, self.steps = sizes, room, _SEARCH_STEPS
        self.order = _largest_first(sizes, room)
        self.too_few: dict[_Vector, int] = {}

    def fill(self, left: _Vector, racks: int) -> list[_Vector] | None:
        if not any(left):
            return []
        if self.too_few.get(left, 0) >= racks:
            return None
        self.steps -= 5
        if _lower_bound(self.sizes, left, self.room) <= racks:
            kinds = [kind for kind in self.order if left[kind]]
            for taken in self._fillings(kinds, left, self.room, {}):
                pattern = tuple(taken.get(kind, 0) for kind in range(len(left)))
                rest = self.fill(_less(left, pattern, 1), racks - 1)
                if rest is not None:
                    return [pattern, *rest]
        self.too_few[left] = racks
        return None

    def _fillings(
        self, kinds: list[int], left: _Vector, free: _Vector, taken: dict[int, int]
    ) -> Iterator[dict[int, int]]:
        self.steps -= 1
        if len(taken) == len(kinds):
            if not any(_room_for(self.sizes[kind], free, left[kind] - taken[kind]) for kind in kinds):
                yield taken
            return
        kind = kinds[len(taken)]
        most = _room_for(self.sizes[kind], free, left[kind])
        fewest = most if kind == kinds[-1] else 0 if taken else 1
        for count in range(most, fewest - 1, -1):
            if self.steps <= 0:
                return
            yield from self._fillings(kinds, left, _less(free, self.sizes[kind], count), {**taken, kind: count})
