"""Where and in what order tasks run never shows in the answer."""

import re
from pathlib import Path

import pytest

JOB = ("-n", "22x18x13", "--duration", 1200, "--species", "all")
TINY = ("-n", "13x9x5", "--duration", 1200, "--tile", 4)


@pytest.mark.parametrize(("ranks", "tile"), [(1, "4"), (1, "12x5"), (2, "8"), (3, "8x4")])
def test_any_ranks_and_tiles(run, reference, ranks, tile):
    finished = run(*JOB, "--tile", tile, ranks=ranks)
    assert finished.same_as(reference(*JOB))
    assert {worker["rank"] for worker in finished.report["workers"] if worker["tasks"]} == set(range(ranks))


def test_single_precision_and_ppb_on_three_ranks(run, reference):
    job = (*JOB, "--precision", "single", "--ppb", "O3,NO2")
    assert run(*job, ranks=3).same_as(reference(*job))


def test_64_ranks_of_which_some_idle(run, reference):
    job = ("-n", "34x30x2", "--duration", 300, "--species", "O3")
    finished = run(*job, ranks=64)
    assert finished.same_as(reference(*job))
    assert finished.stderr.count("8 of the 64 ranks are idle") == 1


def test_sub_cycled_steps(run, reference):
    job = ("-n", "40x8x5", "--duration", 3000, "--step", 3000)
    finished = run(*job, ranks=2)
    assert finished.report["transport"]["cell_sweeps"] >= 3 * 6 * 74 * 1600
    assert finished.same_as(reference(*job))


def test_every_scheduler(hetchem, run, reference):
    names = re.findall(r"^[ *] ([a-z2-]+)  ", hetchem("devices").stdout.split("Schedulers:")[1], re.MULTILINE)
    assert {"lws", "eager", "dmda"} < set(names)
    for name in names:
        finished = run(*TINY, "--scheduler", name)
        assert finished.report["scheduler"] == name
        assert finished.same_as(reference(*TINY)), name


def test_either_executor(run, reference):
    finished = run(*JOB, "--executor", "table")
    assert finished.report["chemistry"]["kernel"].startswith("table")
    assert reference(*JOB).report["chemistry"]["kernel"].startswith("generated")
    assert finished.same_as(reference(*JOB))


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize(("isa", "flag"), [("scalar", "fma"), ("avx2", "avx2"), ("avx512", "avx512dq")])
def test_every_instruction_set(run, reference, isa, flag, precision):
    if flag not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"this machine lacks {flag}")
    job = (*TINY, "--precision", precision)
    finished = run(*job, env={"HETCHEM_ISA": isa})
    assert finished.report["isa"] == isa
    assert finished.same_as(reference(*job))
