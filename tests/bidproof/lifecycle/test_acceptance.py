"""The acceptance plan, and the logs that it must and must not accept."""

import pytest

from bidproof.lifecycle import acceptance_report as report
from bidproof.lifecycle.acceptance import Plan
from bidproof.lifecycle.handover import judge
from tests.bidproof.lifecycle import logs, vendor
from tests.bidproof.lifecycle.tenders import SAMPLE, bid_of, filled, sample, tender


def winner(changes=None, asked=SAMPLE, promises=False):
    workbook = filled(changes)
    if not promises:
        del workbook["Acceptance"]
    return bid_of({"response.xlsx": vendor.saved(workbook)}, asked)


@pytest.fixture(scope="module")
def planned():
    return Plan(SAMPLE, winner())


def judged(planned, changes=None):
    files = {name: text for name, text in (logs.good() | (changes or {})).items() if text}
    return judge(planned, bid_of(files))


def short(handover):
    return {each.test.name: (each.status, each.found) for each in handover.results if each.status != "passed"}


def test_each_pass_mark_is_the_stricter_of_the_tenders_and_the_bids():
    marks = {test.name: test.term for test in Plan(SAMPLE, winner({"acceptance.nccl_busbw_gb_s": 300})).tests}
    assert [marks[name].value for name in ("burn-in", "nccl", "storage-read", "storage-write")] == [
        96,
        320,
        81.5,
        41.25,
    ]
    assert "The tender asks for 72 h. The bid gives 96 h (response.xlsx, sheet Questions" in marks["burn-in"].basis


def test_a_promise_of_deeper_diagnostics_raises_the_level():
    promise = "Before handover we will run DCGM level 4 diagnostics on all servers, and every test must pass."
    workbook = filled()
    del workbook["Acceptance"]
    planned = Plan(SAMPLE, bid_of({"response.xlsx": vendor.saved(workbook), "offer.txt": promise}))
    assert "below level 4" in short(judged(planned))["dcgm"][1]


def test_good_logs_pass(planned):
    handover = judged(planned)
    assert (handover.status, len(handover.results), short(handover)) == ("passed", 6, {})


@pytest.mark.parametrize(
    ("changes", "test", "cause"),
    [
        ({"all_reduce.log": logs.all_reduce(logs.HOSTS[:1], busbw=478)}, "nccl", "covers 1 server and 8 GPUs"),
        ({"all_reduce.log": logs.all_reduce(gpus_each=1)}, "nccl", "covers 4 servers and 4 GPUs"),
        ({"all_reduce.log": logs.all_reduce(crashed=True)}, "nccl", "crashed"),
        ({"earlier.log": logs.all_reduce(crashed=True)}, "nccl", "crashed or was cut off: earlier.log"),
        ({"all_reduce.log": logs.all_reduce((*logs.HOSTS, "lab1", "lab2"))}, "nccl", "more of them"),
        ({"all_reduce.log": logs.all_reduce().replace("H200", "B200")}, "nccl", "on other GPUs"),
        ({"all_reduce.log": logs.all_reduce(busbw=330)}, "nccl", "330 GB/s, short of 345 GB/s"),
        ({"all_reduce.log": logs.all_reduce(busbw=900)}, "nccl", "more than the servers' links can carry"),
        ({"all_reduce.log": logs.all_reduce().replace("validation: 1", "validation: 0")}, "nccl", "did not check"),
        ({"dcgm-gpu02.log": logs.dcgm("gpu02", "Skip")}, "dcgm", "skipped 5 tests: dcgm-gpu02.log"),
        ({"dcgm-gpu02.log": logs.dcgm("gpu02", targeted_stress="Skip")}, "dcgm", "skipped 1 test"),
        ({"dcgm-gpu02.log": logs.dcgm("gpu02", memory="Fail")}, "dcgm", "failed: dcgm-gpu02.log"),
        ({"dcgm-gpu02.log": logs.dcgm("gpu02", tests=("memory", "pcie"))}, "dcgm", "below level 3"),
        ({"dcgm-gpu02.log": None}, "dcgm", "24 of the 32 GPUs"),
        ({"dcgm-gpu02.log": logs.dcgm("gpu01")}, "dcgm", "24 of the 32 GPUs"),
        ({"burn-gpu03.log": logs.burn("gpu03", hours=72)}, "burn-in", "72 hours, short of 96 hours"),
        ({"burn-gpu03.log": logs.burn("gpu03", faulty=True)}, "burn-in", "failed: burn-gpu03.log"),
        ({"burn-gpu03.log": logs.burn("gpu03", finished=False)}, "burn-in", "cut off"),
        ({"smi-gpu04.log": logs.inventory("gpu04", gpus=7)}, "inventory", "31 of the 32 GPUs"),
        ({"smi-gpu04.log": "again\n" + logs.inventory("gpu01")}, "inventory", "24 of the 32 GPUs"),
        ({"smi-gpu04.log": logs.inventory("gpu04", "NVIDIA H100 80GB HBM3")}, "inventory", "shows the NVIDIA H100"),
        ({"smi-gpu04.log": logs.inventory("gpu04", "NVIDIA H200 NVL")}, "inventory", "offers the H200 SXM"),
        ({"smi-gpu04.log": logs.inventory("gpu04", memory_mib=81559)}, "inventory", "not 141 GB"),
        ({"ior.log": logs.ior(write=35)}, "storage-write", "35 GB/s, short of 41.25 GB/s"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_log_that_falls_short_is_not_accepted(planned, changes, test, cause):
    handover = judged(planned, changes)
    assert (handover.status, list(short(handover))) == ("not-accepted", [test])
    assert cause in short(handover)[test][1]


@pytest.mark.parametrize(("log", "cause"), [(logs.ior(nodes=1), "from 1 client"), (logs.ior(seconds=9), "9 seconds")])
def test_a_storage_run_from_one_client_or_of_seconds_is_not_accepted(planned, log, cause):
    found = short(judged(planned, {"ior.log": log}))
    assert list(found) == ["storage-read", "storage-write"]
    assert cause in found["storage-read"][1]


def test_the_logs_that_came_with_the_bid_prove_nothing():
    submitted = {"response.xlsx": vendor.saved(filled()), "lab.log": logs.all_reduce(), "lab-ior.log": logs.ior()}
    handover = judged(Plan(SAMPLE, bid_of(submitted)), {"ior.log": f"Handover\n{logs.ior()}"})
    assert {short(handover)[name][0] for name in ("nccl", "storage-read", "storage-write")} == {"missing"}
    assert "It came with the bid" in next(each.reason for each in handover.files if each.file == "all_reduce.log")


def test_the_logs_of_one_server_pass_nothing(planned):
    one = {name: text for name, text in logs.good().items() if "gpu01" in name}
    one |= {"all_reduce.log": logs.all_reduce(logs.HOSTS[:1], busbw=478), "ior.log": logs.ior(nodes=1)}
    assert {each.status for each in judge(planned, bid_of(one)).results} == {"failed"}


def test_what_no_log_can_show_or_no_mark_decides_is_left_to_a_person():
    asked = tender(workload={"min_gpus": 32})
    handover = judged(Plan(asked, winner({"acceptance.nccl_busbw_gb_s": None}, asked, promises=True)))
    assert handover.status == "to-witness"
    assert list(short(handover)) == ["nccl", "links", "checkpoint", "failure", "workload"]
    assert "371 GB/s on 32 GPUs" in short(handover)["nccl"][1]


def test_a_timed_checkpoint_is_in_the_plan():
    tests = Plan(sample(storage={"max_checkpoint_write_s": 60}), winner()).tests
    assert tests[-1].pass_mark == "A checkpoint of 112 GB is written within 60 s"


def test_each_failed_or_missing_test_has_a_place_for_owner_remedy_and_retest(planned):
    handover = judged(planned, {"ior.log": None, "=1+1.log": logs.all_reduce(crashed=True)})
    workbook = vendor.opened(report.workbook(handover))
    sheet = workbook["Results"]
    top = vendor.heading(sheet, "Owner")
    assert [cell.value for cell in sheet[top.row][-3:]] == ["Owner", "Remedy", "Retest date"]
    rows = [sheet[top.row + 1 + index] for index in range(6)]
    assert [row[2].value for row in rows] == ["Passed"] * 3 + ["Failed", "Missing", "Missing"]
    assert [all(not cell.protection.locked for cell in row[-3:]) for row in rows] == [False] * 3 + [True] * 3
    assert report.verdict(handover) == "Not accepted: of 6 tests, 1 failed and 2 missing."
    assert not [cell for each in workbook for row in each.iter_rows() for cell in row if cell.data_type == "f"]
    delivery = list(workbook["Delivery"].iter_rows(values_only=True))
    assert ("VL-8200", vendor.SERVER, 4, None, None) in delivery
    assert ("Time to replace a part", "12 h") in [(row[0], row[2]) for row in delivery]
    assert "SUP-6" not in [row[0] for row in delivery]
