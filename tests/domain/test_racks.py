import random
import time
from collections import Counter

import pytest

from domain import racks
from domain.racks import Item, RackLimits


def dgx(quantity, kw=10.2):
    return Item("server", quantity, kw=kw, air_kw=kw, units=8, kg=130.45)


def assert_sound(placement, items, limits, available):
    assert sum(rack.count for rack in placement.layout) <= available
    placed = Counter()
    for rack in placement.layout:
        for item, count in rack.contents:
            placed[item] += count * rack.count
        for name in ("kw", "air_kw", "units", "kg"):
            limit = getattr(limits, name)
            assert limit is None or sum(getattr(item, name) * count for item, count in rack.contents) <= limit + 1e-6
    assert placed == {item: item.quantity for item in items}


@pytest.mark.parametrize(("kw", "needed"), [(10.2, 32), (15, 32), (20.4, 16), (30.6, 11), (40.8, 8), (8, None)])
def test_a_scalable_unit_of_dgx_h100(kw, needed):
    """DGX SuperPOD for H100, RA-11333-001 V11: one, two or four servers a rack, the last at over 40 kW."""
    assert racks.racks_needed([dgx(32)], RackLimits(kw=kw)) == needed


def test_47_kw_fits_two_25_kw_racks_only_if_the_rest_can_be_split():
    limits = RackLimits(kw=25)
    assert racks.racks_needed([dgx(4), Item("others", 2, kw=3.1)], limits) == 2
    assert racks.racks_needed([dgx(4), Item("others", 1, kw=6.2)], limits) == 3


@pytest.mark.parametrize(
    ("limits", "binds"),
    [
        (RackLimits(kw=25, units=42), "power"),
        (RackLimits(kw=100, units=42), "space"),
        (RackLimits(kw=45, air_kw=21, units=42), "cooling"),
        (RackLimits(kw=45, units=42, kg=300), "weight"),
    ],
)
def test_the_limit_that_binds_is_named(limits, binds):
    assert racks.binding_limit([dgx(16)], limits) == binds


def test_a_rack_scale_system_shares_with_nothing():
    items = [Item("NVL72", 2, kw=120, whole_rack=True), Item("switch", 1, kw=2)]
    assert racks.racks_needed(items, RackLimits(kw=140)) == 3
    assert racks.place(items, RackLimits(kw=140), 2).fits is False
    assert racks.place(items[:1], RackLimits(kw=140), 1).fits is False


def test_a_fit_that_greedy_placement_misses_is_found():
    items = [Item("a", 2, kw=4), Item("b", 4, kw=3)]
    placement = racks.place(items, RackLimits(kw=10), 2)
    assert placement.fits
    assert_sound(placement, items, RackLimits(kw=10), 2)
    items = [Item("a", 1, kw=5), Item("b", 1, kw=4), Item("c", 3, kw=3), Item("d", 1, kw=2)]
    assert racks.racks_needed(items, RackLimits(kw=10)) == 2


@pytest.mark.parametrize(
    ("supplies", "needed", "feeds", "full_speed"),
    [(6, 4, 2, False), (6, 4, 3, True), (6, 5, 2, False), (6, 5, 3, False), (12, 6, 2, True)],
)
def test_spare_supplies_are_not_a_spare_feed(supplies, needed, feeds, full_speed):
    """DGX H100 (4+2) and DGX B200 (5+1) user guides; Dell XE9780 technical guide (6+6)."""
    assert racks.keeps_full_speed(supplies, needed, feeds) is full_speed


def fits_by_trying_everything(devices, free):
    if not devices:
        return True
    (kw, units), rest = devices[0], devices[1:]
    return any(
        fits_by_trying_everything(rest, [*free[:index], (room[0] - kw, room[1] - units), *free[index + 1 :]])
        for index, room in enumerate(free)
        if room[0] >= kw and room[1] >= units and room not in free[:index]
    )


@pytest.mark.parametrize("seed", range(8))
def test_placement_agrees_with_trying_everything(seed):
    chance = random.Random(seed)
    for _ in range(60):
        limits = RackLimits(kw=chance.randint(12, 30), units=chance.randint(12, 24))
        items = [
            Item(str(kind), chance.randint(1, 3), kw=chance.randint(1, 12), units=chance.randint(1, 10))
            for kind in range(chance.randint(2, 5))
        ]
        devices = sorted(((item.kw, item.units) for item in items for _ in range(item.quantity)), reverse=True)
        needed = racks.racks_needed(items, limits)
        assert_sound(racks.place(items, limits, needed), items, limits, needed)
        assert racks.place(items, limits, needed - 1).fits is False
        assert not fits_by_trying_everything(devices, [(limits.kw, limits.units)] * (needed - 1))


@pytest.mark.parametrize("seed", range(4))
def test_hundreds_of_devices_are_placed_soundly_and_soon(seed):
    chance, started = random.Random(seed), time.process_time()
    for _ in range(10):
        limits = RackLimits(kw=chance.choice([17, 25, 45, 60, 140]), units=42, kg=1200)
        items = [dgx(chance.randint(32, 256), chance.choice([8.9, 10.2, 14.3]))]
        items += [
            Item(str(kind), chance.randint(2, 48), kw=chance.randint(1, 35) / 10, units=chance.choice([1, 2, 4]), kg=30)
            for kind in range(7)
        ]
        needed = racks.racks_needed(items, limits)
        assert_sound(racks.place(items, limits, needed), items, limits, needed)
        assert not racks.place(items, limits, needed - 1).fits
    assert time.process_time() - started < 10


def test_a_misread_quantity_does_not_hang():
    assert racks.racks_needed([dgx(10**9), Item("switch", 10**6, kw=1)], RackLimits(kw=25)) == 5 * 10**8
