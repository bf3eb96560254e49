"""Published figures for memory, training time, checkpoints and failures."""

import pytest

from domain import sizing
from domain.assumptions import Assumptions
from domain.catalogue import built_in
from domain.requirements import Inference, Storage, Training

ASSUMED = Assumptions()


def shape(name):
    return built_in().models[built_in().model_named(name)]


def need(model, tokens, users, **more):
    return sizing.serving_need(
        shape(model), Inference(model=model, context_tokens=tokens, concurrent_users=users, **more), ASSUMED
    )


@pytest.mark.parametrize(
    ("model", "size"), [("deepseek-v3", 70_272), ("qwen2.5-72b", 327_680), ("llama-3.1-405b", 516_096)]
)
def test_kv_cache_per_token(model, size):
    """Insights into DeepSeek-V3, arXiv 2505.09343, table 1."""
    assert sizing.kv_bytes_per_token(shape(model)) == size


@pytest.mark.parametrize(
    ("model", "gib"), [("llama-3.1-8b", 15.62), ("llama-3.1-70b", 39.06), ("llama-3.1-405b", 61.52)]
)
def test_kv_cache_of_one_long_conversation(model, gib):
    """github.com/huggingface/blog, llama31.md. One edition doubles the last figure by counting 16 KV heads."""
    assert need(model, 128_000, 1).user_gb * 1e9 / 2**30 == pytest.approx(gib, rel=0.001)


def test_kv_cache_of_a_batch():
    """github.com/stas00/ml-engineering, inference/README.md."""
    assert need("llama-3.1-8b", 1024, 128).user_gb * 128 == pytest.approx(17.2, rel=0.01)


def test_eight_bit_weights_leave_the_cache_alone_and_it_outgrows_them():
    serving = need("llama-3.1-70b", 8000, 32, weight_bits=8)
    assert serving.user_gb * 32 == pytest.approx(83.9, rel=0.005)
    assert serving.weights_gb < 83.9


@pytest.mark.parametrize(("bits", "weights", "fits"), [(16, 810, False), (8, 405, True)])
def test_llama_405b_fits_one_h100_server_only_at_eight_bits(bits, weights, fits):
    """github.com/huggingface/blog, llama31.md."""
    serving = need("llama-3.1-405b", 1000, 1, weight_bits=bits)
    assert serving.weights_gb == pytest.approx(weights, rel=0.005)
    assert (sizing.serving_split(serving, 8, 8, 72) is not None) is fits


def test_a_copy_spans_servers_when_it_must():
    split = sizing.serving_split(need("llama-3.1-405b", 1000, 8), 32, 8, 72)
    assert (split.copies, split.gpus_each, split.users_each) == (2, 16, 4)


def test_a_split_may_fill_memory_exactly():
    serving = sizing.ServingNeed(weights_gb=100, user_gb=0.1, users=440)
    assert sizing.serving_split(serving, 2, 8, 72).copies == 1
    assert sizing.serving_split(sizing.ServingNeed(100, 0.1, 441), 2, 8, 72) is None
    assert sizing.serving_gpus(serving, 72) == 2


def test_experts_take_memory_but_only_the_active_ones_are_read():
    serving = need("deepseek-v3", 1, 1, weight_bits=8)
    assert serving.weights_gb == 671
    assert sizing.decode_ceiling(serving, 8, 1, 4.8) == pytest.approx(38_400 / 37, rel=0.001)


@pytest.mark.parametrize(
    ("billions", "tokens_b", "tflops", "reported", "mfu"),
    [
        pytest.param(7, 2000, 312, 184_320, 0.406, id="llama-2-7b"),
        pytest.param(13, 2000, 312, 368_640, 0.377, id="llama-2-13b"),
        pytest.param(70, 2000, 312, 1_720_320, 0.435, id="llama-2-70b"),
        pytest.param(8, 15_000, 989, 1_460_000, 0.139, id="llama-3.1-8b"),
        pytest.param(70, 15_000, 989, 7_000_000, 0.253, id="llama-3.1-70b"),
        pytest.param(405, 15_000, 989, 30_840_000, 0.332, id="llama-3.1-405b"),
    ],
)
def test_reported_gpu_hours_follow_at_the_implied_utilisation(billions, tokens_b, tflops, reported, mfu):
    """github.com/meta-llama/llama-models, the model cards."""
    training = Training(parameters_b=billions, tokens_b=tokens_b, mfu=mfu)
    assert sizing.training_gpu_hours(training, tflops) == pytest.approx(reported, rel=0.005)


def test_a_mixture_of_experts_trains_at_its_active_size():
    """github.com/deepseek-ai/DeepSeek-V3, README.md."""
    training = Training(parameters_b=671, active_parameters_b=37, tokens_b=14_800, mfu=0.346)
    assert sizing.training_gpu_hours(training, 989) == pytest.approx(2_664_000, rel=0.005)


def test_training_days():
    assert sizing.training_days(Training(parameters_b=8, tokens_b=100), 32 * 990) == pytest.approx(4.38, rel=0.005)
    assert sizing.training_days(Training(parameters_b=70, tokens_b=1400), 32 * 989) == pytest.approx(538, rel=0.005)


def test_training_state_dwarfs_the_weights():
    assert sizing.training_state_gb(Training(parameters_b=7, tokens_b=1), ASSUMED) == 112
    assert sizing.training_state_gb(Training(parameters_b=405, tokens_b=1), ASSUMED) == 6480
    assert sizing.training_state_gb(Training(parameters_b=7, tokens_b=1, method="lora"), ASSUMED) == 14


def test_gpus_for_training_are_set_by_memory_or_by_time():
    assert sizing.training_gpus(Training(parameters_b=405, tokens_b=1), 989, 72, ASSUMED) == 113  # 8,100 GB
    assert sizing.training_gpus(Training(parameters_b=8, tokens_b=100, max_days=7), 990, 72, ASSUMED) == 21


@pytest.mark.parametrize(("billions", "published_gb"), [(8, 105), (70, 912), (405, 5290), (176, 2300)])
def test_checkpoint_size(billions, published_gb):
    """github.com/mlcommons/storage, Submission_guidelines.md, table 2; BLOOM from github.com/stas00/ml-engineering."""
    training = Training(parameters_b=billions, tokens_b=1)
    assert sizing.checkpoint_gb(training, ASSUMED) == pytest.approx(published_gb, rel=0.08)


def test_checkpoint_interval():
    assert sizing.checkpoint_interval(2, 10_080) == pytest.approx(200.8, abs=0.05)


@pytest.mark.parametrize(("gpus", "hours"), [(16_384, 54 * 24 / 419), (256, 8.2 * 24), (32, 66 * 24)])
def test_failures_scale_with_the_job(gpus, hours):
    """The Llama 3 Herd of Models, arXiv 2407.21783, section 3.3: 419 interruptions in 54 days."""
    assert sizing.hours_between_failures(gpus, ASSUMED) == pytest.approx(hours, rel=0.02)


@pytest.mark.parametrize(("days", "spares"), [(0, 0), (2, 1), (14, 3), (30, 6)])
def test_slower_repair_needs_more_spares(days, spares):
    assert sizing.spare_nodes(256, days, ASSUMED) == spares


def test_spares_for_a_huge_cluster_do_not_underflow():
    assert 1100 < sizing.spare_nodes(100_000, 30, ASSUMED) < 1200


def test_storage_need():
    storage = Storage(datasets_tb=100, checkpoints_kept=10, growth=0.5)
    training = Training(parameters_b=70, tokens_b=1)
    assert sizing.storage_need_tb(storage, training, ASSUMED) == pytest.approx((100 + 9.8) * 1.5 / 0.8)
