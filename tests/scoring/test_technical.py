import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from domain.award import Award
from domain.finding import Ruling
from domain.statements import PromisedTest
from scoring import Entry, mistakes, rank
from tests.scoring.bids import SOURCE, entry, finding, marked, standings, tender


def score(measure, *others, **fields):
    award = {"criteria": {"only": {"weight": 1, "measures": [measure]}}}
    return standings({"award": award}, entry("A", 100, **fields), *others)["A"].technical


def ruled(verdict):
    return Ruling(verdict=verdict, who="Asha", reason="Agreed.")


@pytest.mark.parametrize(
    ("fields", "points"),
    [
        ({"headroom": 0}, 60),
        ({"headroom": 0.25}, 80),
        ({"headroom": 3}, 100),
        ({"verdict": "fail", "headroom": -0.4}, 18),
        ({"verdict": "fail", "headroom": -0.4, "ruling": ruled("waived")}, 18),
        ({"verdict": "unknown"}, 0),
        ({"verdict": "unknown", "headroom": 2}, 0),
        ({"verdict": "unknown", "ruling": ruled("waived")}, 0),
        ({"verdict": "unknown", "ruling": ruled("pass")}, 60),
        ({"headroom": 1, "ruling": ruled("fail")}, 0),
    ],
)
def test_points_from_a_finding(fields, points):
    assert score({"rule": "warranty"}, findings=[finding(**fields)]) == points


@pytest.mark.parametrize(
    ("measure", "value", "points"),
    [
        ({"fact": "commercial.delivery_weeks", "worst": 20, "best": 4}, 8, 75),
        ({"fact": "commercial.delivery_weeks", "worst": 20, "best": 4}, 30, 0),
        ({"fact": "fabric.technology", "choices": {"roce": 80}}, "roce", 80),
        ({"fact": "fabric.rail_optimised"}, True, 100),
        ({"fact": "software.driver", "stated": True}, "570", 100),
    ],
)
def test_points_from_a_fact(measure, value, points):
    assert score(measure, facts={measure["fact"]: value}) == points


def test_a_bid_that_is_out_does_not_set_the_highest_offered():
    rival = entry("B", 100, facts={"compute.gpu_count": 40})
    out = entry("C", 100, facts={"compute.gpu_count": 400}, findings=[finding(verdict="fail")])
    assert score({"fact": "compute.gpu_count"}, rival, out, facts={"compute.gpu_count": 32}) == 80


def test_a_promised_test_earns_more_with_a_pass_mark():
    tests = [PromisedTest(kind="dcgm", pass_mark="No failure", source=SOURCE)]
    assert score({"test": "dcgm"}, tests=tests) == 75


@given(st.floats(-5, 5), st.floats(0.1, 1000))
def test_silence_never_scores_better_than_an_answer(headroom, hours):
    said = finding(verdict="pass" if headroom >= 0 else "fail", headroom=headroom, severity="advisory")
    honest = entry("Honest", 100, findings=[said], facts={"support.replacement_hours": hours})
    found = standings({}, honest, entry("Silent", 100, findings=[finding(verdict="unknown", severity="advisory")]))
    assert found["Silent"].score <= found["Honest"].score


def test_each_markers_mark_is_kept_and_averaged():
    found = standings({"award": marked()}, Entry(entry("A", 100).bid, marks={"quality": {"Ben": 90, "Asha": 60}}))["A"]
    assert [(each.title, each.score) for each in found.criteria[0].measures] == [("Asha", 60), ("Ben", 90)]
    assert (found.technical, found.status) == (75, "qualified")


def test_an_unmarked_bid_is_provisional():
    assert standings({"award": marked()}, entry("A", 100))["A"].reasons == ("Quality has not been marked.",)


def test_default_criteria_share_out_100_among_those_that_apply():
    bid = entry("A", 100, facts={"commercial.delivery_weeks": 4}, findings=[finding("cooling", "not-applicable")])
    ranking = rank(tender(), [bid])
    assert " ".join(each.name for each in ranking.criteria) == "compute fabric storage support acceptance delivery"
    assert ranking.standings[0].technical == pytest.approx(100 * 10 / 90)
    assert all(measure.why for each in ranking.standings[0].criteria for measure in each.measures)


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        ({}, "needs a rule"),
        ({"fact": "compute.gpus"}, "no fact is called"),
        ({"fact": "compute.gpu_model"}, "not a number"),
        ({"fact": "compute.gpu_count", "best": 3}, "both worst and best"),
        ({"fact": "commercial.total", "stated": True}, "price cannot"),
    ],
)
def test_a_measure_that_cannot_be_scored_is_refused(measure, message):
    with pytest.raises(ValidationError, match=message):
        Award(criteria={"x": {"weight": 1, "measures": [measure]}})


def test_a_misspelt_rule_is_a_mistake():
    settings = tender(award={"criteria": {"x": {"weight": 1, "measures": [{"rule": "waranty"}]}}})
    path = ("award", "criteria", "x", "measures", 0, "rule")
    assert mistakes(settings, {"warranty"}) == [(path, "no rule is called waranty")]
