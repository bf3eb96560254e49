"""Worked examples from procurement guidance and the literature; docs/scoring.md lists their origins."""

import pytest

from scoring import rank
from tests.scoring.bids import entry, finding, marked, standings, tender


def scores(award, *entries):
    return {name: each.score for name, each in standings({"award": marked(**award)}, *entries).items()}


def flagged(prices, **commercial):
    found = standings({"commercial": commercial}, *(entry(f"{price}", price) for price in prices))
    assert all(each.rank for each in found.values())
    return {int(name): each.price.abnormally_low for name, each in found.items() if each.price.abnormally_low}


def test_o1_a_rejected_bid_does_not_set_the_lowest_price():
    award = {"technical_weight": 0.8, "rescale_technical": True}
    # The example marks out of 300.
    bids = [
        entry(name, cost, points / 3)
        for name, points, cost in [("A", 190, 5200000), ("B", 200, 4999999), ("C", 205, 4400000), ("D", 240, 4800000)]
    ]
    rejected = entry("E", 1100000, 145 / 3, [finding("price-explained", "fail")])
    expected = {"A": 80.2564, "B": 84.2667, "C": 88.3333, "D": 98.3333, "E": None}
    assert scores(award, *bids, rejected) == pytest.approx(expected, abs=0.005)
    assert scores(award, *bids, entry("E", 1100000, 145 / 3))["D"] == pytest.approx(84.5833, abs=0.005)


def test_o2_rescaled_at_forty_per_cent():
    found = scores({"technical_weight": 0.4, "rescale_technical": True}, entry("A", 8e6, 60), entry("B", 7.25e6, 47.5))
    assert found == pytest.approx({"A": 94.375, "B": 91.6667}, abs=1e-4)


def test_o3_many_bids_use_the_population_standard_deviation():
    prices = [1145142, 1330191, 1342106, 1378232, 1462176, 1476269, 1486226, 1579100]
    prices += [1613371, 1657703, 1856166, 1900885, 1912355, 2099006, 2149893, 2242001]
    found = flagged(prices)
    assert sorted(found) == prices[:3]
    assert "USD 1,348,452" in found[1145142]


def test_o4_few_bids_use_the_estimate():
    assert flagged([85862863, 115494160, 158012899, 165385533], estimate=150003863) == {
        85862863: "42.8% below the buyer's estimate",
        115494160: "23.0% below the buyer's estimate",
    }


def test_o5_removing_the_cheapest_widens_the_gap():
    bids = [entry("A", 40, 0), entry("B", 50, 0), entry("C", 80, 0)]
    assert scores({"technical_weight": 0.5}, *bids) == {"A": 50, "B": 40, "C": 25}
    assert scores({"technical_weight": 0.5}, *bids[1:]) == {"B": 50, "C": 31.25}


def test_o6_raw_and_rescaled():
    bids = [entry("A", 120, 75), entry("B", 100, 80), entry("C", 110, 90)]
    assert scores({}, *bids) == pytest.approx({"A": 77.5, "B": 86.0, "C": 90.2727}, abs=1e-4)
    rescaled = scores({"rescale_technical": True}, *bids)
    assert rescaled == pytest.approx({"A": 83.3333, "B": 92.2222, "C": 97.2727}, abs=1e-4)


def test_o7_price_scores():
    found = standings({}, entry("A", 15000), entry("B", 10000), entry("C", 30000))
    assert [found[name].price_score for name in "ABC"] == pytest.approx([66.7, 100, 33.3], abs=0.05)


def test_o8_the_middle_bid_loses_unless_priced_per_point():
    bids = [entry("A", 50, 50), entry("B", 75, 75), entry("C", 100, 100)]
    assert scores({"technical_weight": 0.5}, *bids) == pytest.approx({"A": 75, "B": 70.8333, "C": 75}, abs=1e-4)
    per_point = standings({"award": marked(method="price-per-point", tie_break="none")}, *bids)
    assert [(each.price_per_point, each.rank) for each in per_point.values()] == [(1, 1)] * 3


def test_o9_a_loser_reverses_the_ranking_and_that_is_reported():
    a, b, c = entry("A", 125, 90), entry("B", 100, 83), entry("C", 75, 70)
    assert scores({}, a, b) == {"B": 88.1, "A": 87.0}
    assert scores({}, a, b, c) == {"A": 81.0, "B": 80.6, "C": 79.0}
    sensitivity = rank(tender(award=marked()), [a, b, c]).sensitivity
    assert [(each.label, each.winners) for each in sensitivity.scenarios if each.changes] == [
        ("If C withdraws", ("B",))
    ]
