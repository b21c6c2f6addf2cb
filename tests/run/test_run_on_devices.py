"""Runs with devices give the cores' bits: on PoCL, and on a stand-in for CUDA's runtime."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HETCHEM_BUILD", SOURCE))
CONFIGURATION = (BUILD / "config.h").read_text()
JOB = ("-n", "13x9x4", "--duration", 1200, "--species", "O3,NO,NO2,PAN,OH,XN")
TINY = ("-n", "9x8x3", "--tile", 4, "--mechanism", "chapman", "--duration", 1200)

with_opencl = pytest.mark.skipif("#define HC_WITH_OPENCL" not in CONFIGURATION, reason="built without OpenCL")
with_cuda = pytest.mark.skipif("#define HC_WITH_CUDA" not in CONFIGURATION, reason="built without CUDA")


def pocl(devices=1):
    return {
        "POCL_DEVICES": " ".join(["pthread"] * devices),
        "POCL_MAX_PTHREAD_COUNT": "1",
        "POCL_WORK_GROUP_METHOD": "loops",
    }


def busy_workers(finished):
    """The rank and kind of each worker that solved chemistry."""
    return sorted((row["rank"], row["kind"]) for row in finished.report["workers"] if row["chemistry_seconds"] > 0)


@with_opencl
@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize(("ranks", "cpus", "devices"), [(1, 1, 1), (2, 1, 1), (1, 0, 2)])
def test_opencl_gives_the_cores_bits(run, reference, precision, ranks, cpus, devices):
    job = (*JOB, "--precision", precision)
    finished = run(*job, "--tile", 4, "--cpus", cpus, "--opencl", devices, ranks=ranks, env=pocl(devices))
    assert finished.same_as(reference(*job))
    assert finished.report["scheduler"] == "dmda"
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
    for option, kind in (("--gpus", "CUDA"), ("--opencl", "OpenCL")):
        (line,) = hetchem("-n", 4, option, 1, status=2, ranks=2, env=no_devices).stderr.splitlines()
        built = f"#define HC_WITH_{kind.upper()}" in CONFIGURATION
        assert kind in line and ("no rank of this job sees" if built else "built without") in line


def kernel_reports(fatbin):
    """What ptxas said of each kernel: its name, its architecture and the rest."""
    parts = Path(f"{fatbin}.txt").read_text().split("Compiling entry function ")[1:]
    return [re.match(r"'(\w+)' for '(\w+)'(.*)", part, re.DOTALL).groups() for part in parts]


@with_cuda
def test_every_kernel_compiles_for_both_gpus_without_spills():
    fatbins = [path for path in BUILD.glob("generated/**/*.fatbin") if "bench" not in path.relative_to(BUILD).parts]
    assert len(fatbins) >= 8
    for fatbin in fatbins:
        reports = kernel_reports(fatbin)
        assert {architecture for _, architecture, _ in reports} >= {"sm_80", "sm_90"}
        for name, architecture, text in reports:
            assert " 0 bytes spill stores, 0 bytes spill loads" in text, (fatbin.name, name, architecture)


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    """Builds tests/run/cuda_stand_in.cc and the kernels for it, and returns the environment that preloads it."""
    folder = tmp_path_factory.mktemp("stand_in")
    cuda = Path(re.search(r"^NVCC = (.*)", (BUILD / "Makefile").read_text(), re.MULTILINE)[1]).resolve().parents[1]
    libraries = subprocess.check_output(["pkg-config", "--cflags", "--libs", "glib-2.0", "cmocka"], text=True).split()
    flags = ["-shared", "-fPIC", "-O1", "-ffp-contract=off", f"-I{SOURCE}", f"-I{SOURCE}/include"]
    sources = ["-x", "c", SOURCE / "tests/emulator.c", "-x", "c++", SOURCE / "tests/run/cuda_stand_in.cc"]
    builds = [["gcc", *flags, f"-I{cuda}/include", *sources, *libraries, "-lstdc++", "-o", "stand_in.so"]]
    for name in ("transport", "cells", "solver_team", "solver_thread"):
        (fatbin,) = BUILD.glob(f"generated/**/{name}.cu.f64.fatbin")
        source = fatbin.relative_to(BUILD / "generated").with_name(f"{name}.cu")
        lines = ['#include "tests/run/cuda_stand_in.h"', "#define HC_EMULATED", "#define HC_LANES 1", 'extern "C" {']
        lines += [f'#include "{source}"']
        for kernel in {kernel for kernel, _, _ in kernel_reports(fatbin)}:
            lines += [f"bound_kernel bind_{kernel}(void **arguments) {{ return bind_arguments({kernel}, arguments); }}"]
        (folder / f"{name}.cc").write_text("\n".join([*lines, "}\n"]))
        (folder / fatbin.name).symlink_to(fatbin)
        builds.append(["g++", *flags, f"{name}.cc", "-o", f"{fatbin.name}.so"])
    assert not any([build.wait() for build in [subprocess.Popen(command, cwd=folder) for command in builds]])
    return {"LD_PRELOAD": str(folder / "stand_in.so"), "STAND_IN_KERNELS": str(folder), "XDG_CACHE_HOME": str(folder)}


@with_cuda
@pytest.mark.parametrize(("job", "solver"), [((*JOB, "--ppb", "NO2"), "thread"), (TINY, "team")])
def test_cuda_alone_gives_the_cores_bits(run, reference, stand_in, job, solver):
    finished = run(*job, "--tile", 4, "--cpus", 0, "--gpus", 1, env=stand_in | {"HETCHEM_DEVICE_SOLVER": solver})
    assert finished.same_as(reference(*job))
    assert busy_workers(finished) == [(0, "cuda")]


@with_cuda
@pytest.mark.parametrize(("ranks", "gpus", "owners"), [(2, 1, [0]), (3, 2, [0, 1]), (None, 2, [0, 0])])
def test_each_gpu_goes_to_one_rank_and_works_beside_the_cores(run, reference, stand_in, tmp_path, ranks, gpus, owners):
    settings = {"STAND_IN_GPUS": str(gpus), "HETCHEM_DEVICE_SOLVER": "thread", "XDG_CACHE_HOME": str(tmp_path)}
    finished = run(
        *TINY, "--cpus", 1, "--scheduler", "random" if ranks is None else "dmda", ranks=ranks, env=stand_in | settings
    )
    assert finished.same_as(reference(*TINY))
    assert [row["rank"] for row in finished.report["workers"] if row["kind"] == "cuda" and row["tasks"]] == owners


@with_cuda
def test_tiles_stay_on_the_gpu_and_copies_are_pinned(hetchem, stand_in, tmp_path):
    job = ("-n", "8x8x4", "--tile", 4, "--cpus", 0, "--output", "none", "--step", 1)
    settings = stand_in | {"HETCHEM_DEVICE_SOLVER": "thread"}
    hetchem("devices", env=settings)
    for steps in (1, 5):
        hetchem(*job, "--duration", steps, env=settings | {"STAND_IN_TALLY": "tally"})
    short, long = map(json.loads, (tmp_path / "tally").read_text().splitlines())
    assert long["launches"] > 3 * short["launches"]
    assert long["copied_bytes"] - short["copied_bytes"] < 4 * 4 * 1024, "a step brings back one small outcome a tile"
    assert long["pageable_bytes"] == short["pageable_bytes"], "only the solver's tables come from unpinned memory"


@with_cuda
@pytest.mark.parametrize(
    ("call", "words"), [("launch", "cannot launch"), ("allocation", "cannot allocate"), ("pin", "cannot pin")]
)
def test_a_failed_cuda_call_ends_every_rank_with_one_message(hetchem, stand_in, tmp_path, call, words):
    settings = {"STAND_IN_FAIL": call, "HETCHEM_DEVICE_SOLVER": "thread"}
    result = hetchem(*TINY, "--quiet", ranks=2, status=1, env=stand_in | settings, timeout=60)
    assert result.stderr.count(words) == 1
    assert not (tmp_path / "hetchem.nc").exists()
