"""The solver's device kernels under Oclgrind, and as ptxas compiles them."""

import json
import re
import subprocess

import pytest
from built import BUILD, WITH_CUDA
from device_checks import assert_no_spills, assert_oclgrind_finds_nothing


def test_oclgrind_finds_no_race_in_a_team(tmp_path):
    assert_oclgrind_finds_nothing("tests/gpu/device.bin", tmp_path / "oclgrind.log")


@pytest.mark.parametrize(
    ("source", "kernels"),
    [
        ("codelets/solver/solver_team.cu", 1),
        ("codelets/solver/solver_thread.cu", 2),
        ("bench/gpu/operations.cu", 6),
        ("bench/gpu/forcing.cu", 4),
        ("bench/gpu/limits.cu", 2),
    ],
)
def test_cuda_kernels_spill_nothing(source, kernels):
    assert_no_spills(source, kernels)


@pytest.mark.skipif(not WITH_CUDA, reason="this build has no CUDA")
def test_nvrtc_keeps_sixteen_cells_of_saprc99_on_the_chip(tmp_path):
    command = [BUILD / "bench/gpu/solver-image", "saprc99", "double", "90", tmp_path / "kernel.cubin"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["cells"] == 16
    assert set(re.findall(r"(\d+) bytes (?:spill|stack)", result.stderr)) == {"0"}
    assert (tmp_path / "kernel.cubin").read_bytes().startswith(b"\x7fELF")
