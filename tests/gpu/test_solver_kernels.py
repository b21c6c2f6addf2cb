"""The solver's device kernels under Oclgrind, and as ptxas compiles them."""

import pytest
from device_checks import assert_no_spills, assert_oclgrind_finds_nothing


def test_oclgrind_finds_no_race_in_a_team(tmp_path):
    assert_oclgrind_finds_nothing("tests/gpu/device.bin", tmp_path / "oclgrind.log")


@pytest.mark.parametrize("source", ["solver_team.cu", "solver_thread.cu"])
def test_cuda_kernels_spill_nothing(source):
    assert_no_spills(f"codelets/solver/{source}", kernels=2)
