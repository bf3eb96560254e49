import pytest

from domain.system import ServerGroup
from tests.rules.builders import finding

NO_GPU = {"compute.gpu_model": None, "compute.gpu_memory_gb": None}
# 100 GB of weights, and 1 GB of cache for each user.
TOY = {"catalogue": {"models": {"toy": {"parameters_b": 50, "layers": 10, "heads": 8, "latent_dim": 500}}}}


def serving(users, **more):
    inference = {"model": "toy", "context_tokens": 100_000, "concurrent_users": users, **more}
    return {**TOY, "workload": {"inference": inference}}


def training(**more):
    return {"workload": {"training": {"parameters_b": 8, "tokens_b": 100, "max_days": 7, **more}}}


@pytest.mark.parametrize(("users", "verdict"), [(2780, "pass"), (2781, "fail")])
def test_serving_may_fill_ninety_percent_of_memory(users, verdict):
    assert finding("inference-memory", {"compute.gpu_memory_gb": 100}, asked=serving(users)).verdict == verdict


def test_serving_is_unknown_without_the_gpu():
    assert finding("inference-memory", NO_GPU).verdict == "unknown"


def test_too_little_memory_per_gpu_is_the_root_cause():
    found = finding("inference-memory", {"compute.gpu_memory_gb": 80}, asked=serving(3000))
    assert (found.verdict, found.caused_by) == ("fail", "gpu-memory")
    assert "44" in found.remedy  # 3,100 GB at 72 GB a GPU


def test_a_job_too_large_for_any_compliant_bid_is_its_own_cause():
    assert finding("inference-memory", {"compute.gpu_memory_gb": 80}, asked=serving(9000)).caused_by == ""


def test_training_deadline_on_the_limit():
    days = 6 * 8e9 * 100e9 / (32 * 989e12 * 0.4) / 86_400
    assert finding("training-deadline", asked=training(max_days=days)).verdict == "pass"
    assert finding("training-deadline", asked=training(max_days=days - 0.001)).verdict == "fail"
    assert finding("training-deadline", NO_GPU).verdict == "unknown"


@pytest.mark.parametrize(("max_days", "verdict"), [(11.6, "pass"), (9, "unknown"), (6.9, "fail")])
def test_a_recalled_figure_decides_only_outside_its_band(max_days, verdict):
    """At 500 TFLOPS the job takes 8.68 days; 25% either side gives 6.94 to 11.57."""
    gpu = {"form": "pcie", "memory_gb": 96, "bf16_tflops": 500, "evidence": "recalled"}
    asked = {**training(max_days=max_days), "catalogue": {"gpus": {"Z900": gpu}}}
    found = finding("training-deadline", {"compute.gpu_model": "Z900"}, asked=asked)
    assert found.verdict == verdict
    assert any("25%" in assumption for assumption in found.assumptions)


def test_a_planning_value_decides_nothing():
    memory = {"value": 141, "basis": "catalogue", "grade": "planning"}
    assert finding("gpu-memory", {"compute.gpu_model": None, "compute.gpu_memory_gb": memory}).verdict == "unknown"


@pytest.mark.parametrize(("max_days", "verdict"), [(5.3, "pass"), (4.8, "unknown"), (4.3, "fail")])
def test_an_ambiguous_gpu_must_pass_as_either_part(max_days, verdict):
    """4.39 days on the H200 SXM, 5.20 on the H200 NVL."""
    assert (
        finding("training-deadline", {"compute.gpu_form": None}, asked=training(max_days=max_days)).verdict == verdict
    )


def test_an_unknown_gpu_is_named():
    found = finding("training-deadline", {"compute.gpu_model": "Z900"})
    assert found.verdict == "unknown"
    assert "Z900" in found.message
    assert "Z900" in finding("unknown-parts", {"compute.gpu_model": "Z900"}).message


@pytest.mark.parametrize(("total", "verdict"), [(40, "pass"), (32, "fail")])
def test_small_gpus_do_not_count_towards_the_large_ones_asked_for(total, verdict):
    small = ServerGroup(name="small", count=2, gpus_each=4, gpu_model="L40S", gpu_memory_gb=48)
    groups = (ServerGroup(name="large", count=(total - 8) // 8, gpus_each=8), small)
    assert finding("gpu-memory", {"compute.gpu_count": total}, groups=groups).verdict == verdict


@pytest.mark.parametrize(("least", "verdict"), [(192, "pass"), (193, "fail")])
def test_memory_bandwidth_caps_each_users_speed(least, verdict):
    """8 GPUs x 4,800 GB/s over 100 GB of weights and 100 users' caches."""
    assert finding("decode-speed", asked=serving(400, min_tokens_s_per_user=least)).verdict == verdict
    assert finding("decode-speed", NO_GPU, asked=serving(400, min_tokens_s_per_user=least)).verdict == "unknown"


def test_workloads_take_turns_unless_the_tender_says_otherwise():
    found = finding("combined-workloads", asked=serving(3000))
    assert (found.verdict, found.severity) == ("pass", "advisory")
    assert "in turn" in found.message


def test_a_model_spread_over_pcie_cards_is_advised_against():
    cards = {"compute.gpu_model": "L40S", "compute.gpu_form": "pcie", "compute.gpu_memory_gb": 48}
    found = finding("gpu-interconnect", cards)
    assert (found.verdict, found.severity) == ("fail", "advisory")


@pytest.mark.parametrize(
    ("model", "workload", "verdict"),
    [
        ("H200", {}, "pass"),
        ("L40S", {"training": {"parameters_b": 29, "tokens_b": 1}}, "pass"),
        ("L40S", {"training": {"parameters_b": 30, "tokens_b": 1}}, "fail"),
        ("A100 80GB", serving(1, weight_bits=8)["workload"], "fail"),
        (
            "H200",
            {
                "training": None,
                "min_gpu_memory_gb": None,
                "inference": {"model": "llama-3.1-8b", "context_tokens": 4000, "concurrent_users": 20},
            },
            "fail",
        ),
    ],
)
def test_gpu_class_against_the_job(model, workload, verdict):
    facts = {"compute.gpu_model": model, "compute.gpu_memory_gb": None}
    assert finding("gpu-class", facts, asked={**TOY, "workload": workload}).verdict == verdict
