"""Runs with devices give the cores' bits, shown on PoCL."""

import pytest
from built import SOURCE, WITH_CUDA, WITH_OPENCL, build_policy

JOB = ("-n", "13x9x4", "--duration", 1200, "--species", "O3,NO,NO2,PAN,OH,XN")

with_opencl = pytest.mark.skipif(not WITH_OPENCL, reason="built without OpenCL")


def pocl(devices=1):
    return {
        "POCL_DEVICES": " ".join(["pthread"] * devices),
        "POCL_MAX_PTHREAD_COUNT": "1",
        "POCL_WORK_GROUP_METHOD": "loops",
    }


@pytest.fixture(scope="module")
def turns(tmp_path_factory):
    return build_policy((SOURCE / "tests/run/turns.c").read_text(), tmp_path_factory.mktemp("turns"))


def busy_workers(finished):
    """The rank and kind of each worker that solved chemistry."""
    return sorted((row["rank"], row["kind"]) for row in finished.report["workers"] if row["chemistry_seconds"] > 0)


@with_opencl
@pytest.mark.parametrize("precision", ["double", "mixed", "single"])
@pytest.mark.parametrize(("ranks", "cpus", "devices"), [(1, 1, 1), (2, 1, 1), (1, 0, 2)])
def test_opencl_gives_the_cores_bits(run, reference, turns, precision, ranks, cpus, devices):
    job = (*JOB, "--precision", precision)
    workers = ("--cpus", cpus, "--opencl", devices, *(("--scheduler", "turns") if cpus else ()))
    finished = run(*job, "--tile", 4, *workers, ranks=ranks, env=pocl(devices) | turns)
    assert finished.same_as(reference(*job))
    assert finished.report["scheduler"] == ("turns" if cpus else "dmda")
    kinds = ["cpu"] * cpus + ["opencl"] * devices
    assert busy_workers(finished) == [(rank, kind) for rank in range(ranks) for kind in kinds]


@with_opencl
def test_a_state_larger_than_the_device_runs(run, reference):
    job = ("-n", "32x16x8", "--duration", 20, "--step", 10)
    finished = run(*job, "--tile", 4, "--cpus", 0, "--opencl", 1, env=pocl() | {"STARPU_LIMIT_OPENCL_MEM": "1"})
    assert finished.report["state_bytes"] > 2.5 * 2**20
    assert finished.same_as(reference(*job))


@with_opencl
def test_a_cell_that_fails_on_a_device_is_named_as_on_a_core(hetchem, mechanism):
    own = mechanism("SO2 X", "SO2 = X : 1e-9 * SQRT(MAX(41000 - TIME, 3e-9 - C(ind_SO2) / C_M));")
    job = ("-n", "24x24x6", "--mechanism", own, "--output", "none", "--quiet")
    on_core = hetchem(*job, status=1).stderr
    on_device = hetchem(*job, "--cpus", 0, "--opencl", 1, status=1, env=pocl()).stderr
    assert on_device.splitlines()[:-1] == on_core.splitlines()[:-1] != []


def test_devices_that_are_asked_for_must_exist(hetchem):
    no_devices = {"CUDA_VISIBLE_DEVICES": "", "OCL_ICD_VENDORS": "/dev/null"}
    for option, kind, built in (("--gpus", "CUDA", WITH_CUDA), ("--opencl", "OpenCL", WITH_OPENCL)):
        (line,) = hetchem("-n", 4, option, 1, status=2, ranks=2, env=no_devices).stderr.splitlines()
        assert kind in line and ("no rank of this job sees" if built else "built without") in line
