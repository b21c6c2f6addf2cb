"""The solver's device kernels under Oclgrind, and as ptxas compiles them."""

import pytest
from device_checks import assert_no_spills, assert_oclgrind_finds_nothing


def test_oclgrind_finds_no_race_in_a_team(tmp_path):
    assert_oclgrind_finds_nothing("tests/gpu/device.bin", tmp_path / "oclgrind.log")


@pytest.mark.parametrize(
    ("source", "kernels"),
    [
        ("codelets/solver/solver_team.cu", 1),
        ("codelets/solver/solver_thread.cu", 2),
        ("bench/gpu/operations.cu", 6),
        ("bench/gpu/forcing.cu", 3),
        ("bench/gpu/limits.cu", 2),
    ],
)
def test_cuda_kernels_spill_nothing(source, kernels):
    assert_no_spills(source, kernels)
