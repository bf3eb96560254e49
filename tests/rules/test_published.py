"""The makers' own designs and figures, from their rows to their verdicts. A checker must not fail these."""

import pytest

import rules
from domain.catalogue import built_in
from domain.tender import Tender
from tests.ingest.parts.boms import offer
from tests.rules.builders import LESSER, finding, rack, run, servers

ASKED = {
    "fabric": {
        "max_oversubscription": 1,
        "min_gbit_s_per_gpu": 400,
        "separate_storage_network": True,
        "require_cabling": True,
        "management_network": True,
    },
    "facility": {"racks": 38, "kw_per_rack": 42, "cooling": ["air"]},
    "operations": {"min_control_nodes": 4},
}


def superpod(spines=16, switch_optics=1536, fibres=2040):
    """DGX SuperPOD for H100 with 127 servers: RA-11333-001 V11, tables 7 and 8, in our own words."""
    return f"""
        127 | | NVIDIA DGX H100
        4 | | UFM appliance
        4 | | Management server
        # Compute fabric
        32 | 920-9B210-00FN-0M0 | QM9700 leaf
        {spines} | 920-9B210-00FN-0M0 | QM9700 spine
        {fibres} | 980-9I570-00N030 | Fibre, 30 m
        {switch_optics} | 980-9I510-00NS00 | Twin-port transceiver for switches
        508 | 980-9I51A-00NS00 | Twin-port transceiver for servers
        # Storage fabric
        16 | 920-9B210-00FN-0M0 | QM9700
        254 | 980-9I693-00NS00 | QSFP112 transceiver
        # In-band network
        8 | 920-9N302-00F7-0C2 | SN4600C
        # Out-of-band network
        8 | 920-9N110-00F1-0C0 | SN2201
        """


def verdicts(rows, **asked):
    findings = rules.check(Tender(name="Test", country="US", currency="USD", **asked), offer(rows))
    return {each.rule: each for each in findings if each.verdict != "not-applicable"}


def test_the_superpods_bom_meets_every_requirement_and_raises_no_alarm():
    found = verdicts(superpod(), **ASKED)
    raised = {name for name, each in found.items() if each.verdict != "pass"}
    assert raised == {"price-arithmetic", "not-stated"}  # its table has no prices and no terms
    assert {"fabric-non-blocking", "storage-network", "optics-count", "optics-type", "rack-power"} < found.keys()


@pytest.mark.parametrize("less", [{"spines": 15}, {"switch_optics": 768}, {"fibres": 1528}], ids=str)
def test_the_superpod_fails_with_a_spine_or_half_its_optics_removed(less):
    assert verdicts(superpod(**less), **ASKED)["fabric-non-blocking"].verdict == "fail"


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param(
            "8 | | DGX B200\n2 | | QM9700\n64 | | NDR AOC, server to switch\n32 | | NDR AOC, switch to switch",
            id="DGX BasePOD, docs.nvidia.com/dgx-basepod",
        ),
        pytest.param(
            "64 | | HGX H200 8-GPU server, 8 x 400GbE\n8 | | SN5600 leaf\n8 | | SN5600 spine\n"
            "512 | | 400G AOC, leaf to spine",
            id="2-8-9-400 with 64 servers, github.com/NVIDIA/enterprise-ras",
        ),
        pytest.param(
            "128 | | HGX B300 8-GPU server, 16 x 400GbE\n32 | | SN5610 leaf, two planes\n"
            "16 | | SN5610 spine, two planes\n2048 | | 400G AOC, leaf to spine",
            id="2-8-9-800 with 128 servers, github.com/NVIDIA/enterprise-ras",
        ),
        pytest.param(
            "2 | | GB300 NVL72\n8 | | SN5610 leaf, two planes\n4 | | SN5610 spine, two planes\n"
            "288 | | 400G AOC, tray to leaf\n288 | | 400G AOC, leaf to spine",
            id="NVL72 AI Factory with two GB300 racks, NVIDIA Enterprise RA, March 2026",
        ),
    ],
)
def test_smaller_reference_designs_are_non_blocking(rows):
    assert verdicts(rows, fabric={"max_oversubscription": 1})["fabric-non-blocking"].verdict == "pass"


@pytest.mark.parametrize(
    ("name", "figures"),
    [("DGX H100", (10.2, 4, 8, 130.45)), ("DGX B200", (14.3, 5, 10, 142.4))],
)
def test_the_catalogue_has_the_user_guides_figures(name, figures):
    """docs.nvidia.com/dgx: the introductions to DGX H100/H200 and DGX B200."""
    entry = built_in().servers[name]
    assert (entry.max_kw, entry.psu_needed, entry.rack_units, entry.weight_kg) == figures


@pytest.mark.parametrize(("kw", "verdict"), [(142, "pass"), (141, "fail")])
def test_a_gb300_rack_draws_142_kw_though_its_shelves_are_rated_at_264(kw, verdict):
    """NVIDIA Enterprise RA, NVL72 AI Factory with GB300, March 2026."""
    rows = "1 | | GB300 NVL72 rack with 8 x 33 kW power shelves"
    assert verdicts(rows, facility={"kw_per_rack": kw})["rack-power"].verdict == verdict


def test_eight_gb200_racks_fit_a_scalable_units_power():
    """DGX SuperPOD for GB200, docs.nvidia.com/dgx-superpod: 1.2 MW for a unit of eight racks."""
    rows = "8 | | DGX GB200\n32 | | QM9700 leaf\n24 | | QM9700 spine"
    assert verdicts(rows, facility={"total_kw": 1200})["site-power"].verdict == "pass"


@pytest.mark.parametrize(("kw", "verdict"), [(20.4, "pass"), (13.6, "fail")])
def test_three_feeds_must_each_carry_half_a_rack(kw, verdict):
    """DGX SuperPOD data centre design guide for H100, as quoted in github.com/patjenkinsGIT/netbox-gpu-pod."""
    asked = {"facility": {"feeds": 3, "kw_per_feed": kw, "kw_per_rack": 45}}
    layout = {"devices": (servers(), *LESSER), "racks": (rack("A", {"GPU server": 4}),)}
    assert finding("feed-loss", asked=asked, **layout).verdict == verdict


@pytest.mark.parametrize(
    ("gpus", "read", "write"),
    [(256, 15, 7), (256, 40, 20), (256, 125, 62), (1024, 60, 30), (576, 40, 20), (576, 125, 62), (2304, 160, 80)],
)
def test_every_level_of_nvidias_storage_guidance_passes(gpus, read, write):
    """DGX SuperPOD for H100, RA-11333-001 V11, table 6; for GB200, RA11338001, table 5.2."""
    facts = {"compute.gpu_count": gpus, "storage.read_measured_gb_s": read, "storage.write_measured_gb_s": write}
    asked = {"storage": {"min_read_gb_s": None, "min_write_gb_s": None}}
    assert finding("storage-baseline", facts, asked=asked).verdict == "pass"


def test_blooms_checkpoint_is_written_in_about_forty_seconds():
    """github.com/stas00/ml-engineering, training/fault-tolerance/README.md: 2.3 TB in 40 s."""
    asked = {"workload": {"training": {"parameters_b": 176, "tokens_b": 1}}}
    found = finding("checkpoint-write", {"storage.write_measured_gb_s": 2300 / 40}, asked=asked)
    assert float(found.offered.split()[0]) == pytest.approx(40, rel=0.08)


@pytest.mark.parametrize(
    ("gpu", "mark"),
    [("A100", 228), ("H100", 460), ("H200", 431), ("MI300X", 314), ("MI300X", 304)],
)
def test_a_single_servers_threshold_is_no_pass_mark_for_a_cluster(gpu, mark):
    """github.com/Azure/azurehpc-health-checks, conf/; the last from github.com/ROCm/system-acceptance-docs."""
    facts = {"compute.gpu_model": gpu, "acceptance.nccl_busbw_gb_s": None, "acceptance.nccl_single_node_gb_s": mark}
    assert (finding("nccl-criterion", facts).verdict, finding("nccl-scope", facts).verdict) == ("unknown", "fail")


@pytest.mark.parametrize(("gpu", "mark"), [("MI300X", 304), ("MI355X", 350)])
def test_amds_pass_marks_between_servers_are_credible(gpu, mark):
    """github.com/ROCm/system-acceptance-docs, docs/network/validation.md."""
    facts = {"compute.gpu_model": gpu, "compute.gpu_memory_gb": None, "acceptance.nccl_busbw_gb_s": mark}
    asked = {"acceptance": {"min_nccl_busbw_gb_s": None}}
    assert finding("nccl-plausible", facts, asked=asked).verdict == "pass"


@pytest.mark.parametrize(("gpus", "busbw"), [(72, 834.57), (1440, 405.74)])
def test_a_rack_scale_result_above_its_links_is_not_called_impossible(gpus, busbw):
    """github.com/coreweave/nccl-tests, README.md: one GB200 rack, and twenty."""
    facts = {
        "compute.gpu_model": "GB200",
        "compute.gpu_form": "rack",
        "compute.gpu_count": gpus,
        "fabric.ports_per_node": 4,
    }
    logs = (run("nccl-tests", peak_busbw_gb_s=busbw, nodes=gpus // 4),)
    assert finding("nccl-plausible", facts, measurements=logs) is None
