import pickle

import pytest

from domain.base import BidproofError
from domain.catalogue import ENTRY_TYPES, built_in
from domain.names import squashed

CATALOGUE = built_in()


@pytest.mark.parametrize(
    ("text", "gpu"),
    [
        ("8xH200", "H200 SXM"),
        ("H200 NVL", "H200 NVL"),
        ("NVIDIA H100 94GB", "H100 NVL"),
        ("GH200 144GB", "GH200 144GB"),
        ("Instinct MI-325X", "MI325X"),
        ("H2000", None),
        ("H100 or H200", None),
    ],
)
def test_a_gpu_is_found_by_whole_words(text, gpu):
    assert CATALOGUE.gpu_named(text) == gpu


@pytest.mark.parametrize("name", ["meta-llama/Llama-3.3-70B-Instruct", "Llama 3.1 70B", "llama_3.1_70b_fp8"])
def test_a_model_is_found_in_any_usual_spelling(name):
    assert CATALOGUE.model_named(name) == "llama-3.1-70b"


@pytest.mark.parametrize("section", ENTRY_TYPES)
def test_no_spelling_stands_for_two_entries_and_each_has_a_source(section):
    entries, owners = getattr(CATALOGUE, section), {}
    for name, entry in entries.items():
        assert entry.source != "the tender"
        assert entry.marks.keys() <= type(entry).model_fields.keys()
        assert all(owners.setdefault(squashed(spelling), name) == name for spelling in (name, *entry.names))


def test_an_override_changes_only_its_own_figures():
    entry = CATALOGUE.extended({"servers": {"g593": {"max_kw": 11}}}).servers["Gigabyte G593"]
    assert (entry.max_kw, entry.grade("max_kw")) == (11, "published")
    assert (entry.rack_units, entry.grade("rack_units")) == (5, "recalled")
    assert CATALOGUE.servers["Gigabyte G593"].max_kw is None


def test_an_added_gpu_is_recognised():
    extended = CATALOGUE.extended({"gpus": {"Z900": {"form": "pcie", "memory_gb": 64, "names": ["ZX-9"]}}})
    assert extended.gpu_named("4 x ZX-9 cards") == "Z900"


@pytest.mark.parametrize(
    ("additions", "told"),
    [
        ({"gpu": {}}, "no section 'gpu'"),
        ({"gpus": {"Z900": {"form": "pcie"}}}, "memory_gb is missing"),
        ({"servers": {"DGX H100": {"max_kW": 9}}}, "did you mean 'max_kw'"),
        ({"servers": {"Z": {"gpu": "H200 SXN"}}}, "did you mean 'H200 SXM'"),
        ({"models": {"m": {"parameters_b": 7, "layers": 32, "heads": 32}}}, "kv_heads and head_dim"),
    ],
)
def test_a_faulty_entry_is_named_with_its_cause(additions, told):
    with pytest.raises(BidproofError, match=told):
        CATALOGUE.extended(additions)


def test_a_used_catalogue_can_be_sent_to_a_worker():
    assert CATALOGUE.find("switches", "MQM9700-NS2F") == "QM9700"
    assert pickle.loads(pickle.dumps(CATALOGUE)).find("switches", "MQM9700-NS2F") == "QM9700"
