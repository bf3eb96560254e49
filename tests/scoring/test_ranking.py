import pytest

from domain.finding import Ruling
from scoring import rank
from tests.scoring.bids import entry, finding, line, marked, standings, tender

FAIL, OPEN = finding(verdict="fail"), finding("burn-in", "unknown")


def ranking(*entries, **award):
    return rank(tender(award=marked(**award)), entries)


@pytest.mark.parametrize(
    ("found", "status", "place"),
    [
        (FAIL, "disqualified", None),
        (OPEN, "provisional", 1),
        (finding(verdict="fail", severity="advisory"), "qualified", 1),
        (finding(verdict="fail", ruling=Ruling(verdict="waived", who="Asha", reason="Minor.")), "qualified", 1),
        (finding(verdict="unknown", ruling=Ruling(verdict="fail", who="Asha", reason="No.")), "disqualified", None),
    ],
)
def test_gates(found, status, place):
    standing = standings({}, entry("A", 100, findings=[found]))["A"]
    assert (standing.status, standing.rank) == (status, place)


def test_with_no_qualifier_the_nearest_is_named():
    found = ranking(entry("A", 1, 99, [FAIL, finding("cooling", "fail")]), entry("B", 9, 10, [FAIL]))
    assert (found.winner, found.nearest) == (None, "B")
    assert found.recommendation == "No bid qualifies. The nearest is B, which fails 1 requirement."


def test_no_bids():
    assert ranking().recommendation == "There are no bids yet."


def test_the_default_method_says_that_it_is_one():
    assert "70% technical and 30% evaluated price. The tender names no method" in ranking().method
    assert "names no method" not in ranking(method="weighted").method


def test_lowest_price_shows_no_blended_score_and_keeps_the_pass_mark():
    bids = [entry("A", 90, 69.9), entry("B", 100, 70), entry("C", 110, 99), entry("Unmarked", 50)]
    found = ranking(*bids, method="lowest-price", pass_mark=70)
    assert [(each.bid, each.status, each.rank, each.score) for each in found.standings] == [
        ("B", "qualified", 1, None),
        ("C", "qualified", 2, None),
        ("Unmarked", "provisional", None, None),
        ("A", "disqualified", None, None),
    ]
    assert found.recommendation == "B leads (evaluated price USD 100), but Unmarked cannot be ranked yet."


def test_no_points_gives_no_price_per_point():
    found = ranking(entry("A", 1, 0), entry("B", 100, 50), method="price-per-point")
    assert [(each.rank, each.price_per_point) for each in found.standings] == [(1, 2), (None, None)]


@pytest.mark.parametrize(("tie_break", "winner"), [("lower-cost", "A"), ("higher-technical", "C"), ("none", None)])
def test_tie_breaks(tie_break, winner):
    found = ranking(entry("A", 50, 50), entry("C", 100, 100), technical_weight=0.5, tie_break=tie_break)
    assert (found.winner, found.sensitivity.close) == (winner, True)


def test_sealed_bids_get_technical_scores_and_no_price():
    over_budget = finding("budget", "fail", envelope="commercial")
    found = ranking(entry("A", 777, 60, [over_budget], sealed=True), entry("B", 777, 80, [FAIL], sealed=True))
    assert (found.stage, found.recommendation) == ("technical", "Technically qualified: A. Prices are sealed.")
    assert [each.technical for each in found.standings] == [60, 80]
    assert "777" not in found.model_dump_json()


def test_a_qualified_bid_that_is_still_sealed_holds_up_the_award():
    found = ranking(entry("A", 100, 60), entry("B", 1, 80, sealed=True))
    assert found.recommendation.endswith("but B cannot be ranked yet.")


def test_the_order_of_the_bids_does_not_matter():
    bids = [entry("A", 120, 75), entry("B", 100, 80, [OPEN]), entry("C", 110, 90), entry("D", 110, 90, [FAIL])]
    assert ranking(*bids) == ranking(*reversed(bids))


def test_the_weight_and_prices_at_which_the_winner_changes():
    found = ranking(entry("A", 125, 90), entry("B", 100, 83)).sensitivity
    # 90w + 80(1 - w) = 83w + 100(1 - w); 58.1 + 30 = 63 + 30 B / 125; 63 + 3000 / A = 88.1.
    assert [(each.weight, each.winner) for each in found.weights] == [(pytest.approx(20 / 27), "A")]
    assert {each.bid: each.cost for each in found.prices} == pytest.approx({"B": 104.58, "A": 119.52}, abs=0.01)
    assert "A wins if the technical weight is above 74.1%." in found.summary


def test_a_lead_that_no_price_can_close():
    found = ranking(entry("A", 100, 95), entry("B", 100, 20)).sensitivity
    assert found.summary == (
        "A wins at every technical weight.",
        "A wins at any price.",
        "B would not win at any price.",
    )
    assert not found.close


def test_open_questions_that_could_change_the_winner():
    found = ranking(entry("A", 100, 80, [OPEN]), entry("B", 100, 70), entry("C", 100))
    assert found.recommendation.startswith("A leads provisionally")
    assert {each.label: each.winners for each in found.sensitivity.scenarios if each.changes} == {
        "If A fails an open requirement": ("B",),
        "If C earns full points on all it left open": ("C",),
    }


def test_what_ifs_for_loadings_and_exchange_rates():
    bare = entry("A", 95, currency="EUR", lines=[line("gpu-server", 95), line("optic", 20, optional=True)])
    found = rank(tender(fx={"EUR": 1}, award={"method": "lowest-price"}), [bare, entry("B", 100)])
    assert found.winner == "A"
    assert [each.kind for each in found.sensitivity.scenarios if each.changes] == ["loading", "exchange-rate"]


@pytest.mark.parametrize(("price", "is_condition"), [(101, True), (500, False)])
def test_a_rival_whose_answers_could_win_is_a_condition_of_the_award(price, is_condition):
    criteria = {"acceptance": {"weight": 1, "measures": [{"rule": "burn-in"}]}}
    bids = [entry("A", 100, findings=[finding("burn-in")]), entry("B", price, findings=[OPEN])]
    found = rank(
        tender(acceptance={"min_burn_in_hours": 48}, award={"criteria": criteria, "technical_weight": 0.5}), bids
    )
    condition = "B: Its answers could change the winner. It has yet to show: Burn-in."
    assert (found.winner, condition in found.conditions) == ("A", is_condition)


def test_opening_an_envelope_with_the_delivery_time_does_not_move_the_technical_score():
    technical = {"support.warranty_years": 5}
    sealed = entry("A", facts=technical, sealed=True)
    opened = entry("A", 100, facts={**technical, "commercial.delivery_weeks": 8})
    before, after = (standings({"two_envelopes": True}, each)["A"].technical for each in (sealed, opened))
    assert before == after > 0
