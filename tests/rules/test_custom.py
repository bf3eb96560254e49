"""A tender's own rules, and the mistakes that are caught when it is loaded."""

import pytest
from pydantic import ValidationError

import rules
from tests.rules.builders import finding, tender


def own(expression, **more):
    return {"custom_rules": [{"name": "own", "title": "Our rule", "passes_when": expression, **more}]}


@pytest.mark.parametrize(
    ("expression", "verdict"),
    [
        ("compute.node_rack_units <= 8", "pass"),
        ("compute.node_rack_units < 8", "fail"),
        ("3 * compute.node_max_kw == 30.6", "pass"),
        ("commercial.total / compute.gpu_count < 4e6", "fail"),
        ("'IN' in support.spares_countries and fabric.technology in ('infiniband', 'roce')", "pass"),
        ("'h200' in lower(compute.gpu_model) and not fabric.rail_optimised", "fail"),
        ("version('12.10') > version('12.9') and ceil(compute.gpu_count / 5) == 7", "pass"),
        ("compute.psu_count >= 6", "unknown"),
        ("not compute.psu_count >= 6", "unknown"),
        ("compute.psu_count >= 6 or compute.gpu_count == 32", "pass"),
        ("compute.psu_count >= 6 and compute.gpu_count > 32", "fail"),
        ("compute.gpu_count / (compute.node_count - 4) > 1", "unknown"),
    ],
)
def test_expressions_over_facts(expression, verdict):
    assert rules.mistakes(tender(**own(expression))) == []
    found = finding("own", asked=own(expression))
    assert (found.verdict, found.severity) == (verdict, "blocking")


def test_a_recalled_figure_has_its_band_here_too():
    facts = {"compute.node_weight_kg": {"value": 100, "basis": "catalogue", "grade": "recalled"}}
    assert finding("own", facts, asked=own("compute.node_weight_kg < 120")).verdict == "unknown"
    assert finding("own", facts, asked=own("compute.node_weight_kg < 130")).verdict == "pass"


def test_without_an_expression_a_person_ticks_it():
    found = finding("own", asked=own("", severity="advisory", question="Attach the letter."))
    assert (found.manual, found.verdict, found.severity, found.question) == (
        True,
        "unknown",
        "advisory",
        "Attach the letter.",
    )


@pytest.mark.parametrize(
    ("expression", "told"),
    [
        ("compute.gpu_cuont > 8", "Did you mean compute.gpu_count?"),
        ("gpu_count > 8", "Did you mean compute.gpu_count?"),
        ("fabric.technology == 'InfiniBand'", "It is one of infiniband"),
        ("compute.gpu_count >", "not an expression"),
        ("compute.gpu_count + 1", "true or false"),
        ("compute.gpu_model > 5", "cannot be worked out"),
        ("compute.gpu_model * 99999999 == ''", "arithmetic needs numbers"),
        ("1 < 2", "reads no fact"),
        ("compute.gpu_count ** 99999999 > 1", "may use only"),
        ("[x for x in support.spares_countries] == []", "may use only"),
        ("compute.gpu_model.__class__ == 1", "No fact is called"),
        ("open('notes.txt') == 1", "not a function"),
        ("compute.gpu_model.upper() == 'A'", "not a function"),
        ("+".join(["1"] * 300) + " > compute.gpu_count", "too long"),
    ],
)
def test_a_bad_expression_is_an_error_at_load(expression, told):
    [(path, message)] = rules.mistakes(tender(**own(expression)))
    assert path == ("custom_rules", 0, "passes_when")
    assert told in message


@pytest.mark.parametrize(
    ("sections", "path", "told"),
    [
        ({"severity": {"rack-pwoer": "off"}}, ("severity", "rack-pwoer"), "rack-power"),
        ({"clauses": {"waranty": "7"}}, ("clauses", "waranty"), "warranty"),
        (own("", name="budget"), ("custom_rules", 0, "name"), "already"),
        (
            {"workload": {"inference": {"model": "lama-3.1-70b", "context_tokens": 1, "concurrent_users": 1}}},
            ("workload", "inference", "model"),
            "llama-3.1-70b",
        ),
        (
            {"workload": {"training": None}, "storage": {"max_checkpoint_write_s": 60}},
            ("storage", "max_checkpoint_write_s"),
            "workload.training",
        ),
    ],
)
def test_misspelt_names_get_the_nearest_valid_one(sections, path, told):
    [(found_path, message)] = rules.mistakes(tender(**sections))
    assert found_path == path
    assert told in message


def test_a_custom_rule_can_have_a_clause():
    assert rules.mistakes(tender(**own(""), clauses={"own": 9})) == []


@pytest.mark.parametrize("sections", [{"clauses": {"warranty": 5.10}}, {"operations": {"min_cuda": 12.10}}])
def test_a_number_that_would_lose_its_zero_must_be_quoted(sections):
    with pytest.raises(ValidationError, match="in quotes"):
        tender(**sections)


@pytest.mark.parametrize(("fx", "verdict"), [({"USD": 65}, "pass"), ({"USD": 88}, "fail"), ({}, "unknown")])
def test_a_price_is_compared_in_the_tenders_currency(fx, verdict):
    facts = {"commercial.currency": "USD", "commercial.total": 1_900_000}
    assert finding("own", facts, asked={**own("commercial.total < 125000000"), "fx": fx}).verdict == verdict
