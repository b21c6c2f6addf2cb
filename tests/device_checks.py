"""What can be proved of a file of device kernels without a GPU."""

import re
import shutil
import subprocess

import pytest
from built import BUILD, WITH_CUDA


def assert_oclgrind_finds_nothing(program, log):
    """Runs a test program's brief form under Oclgrind, which looks for races and stray accesses."""
    if not (BUILD / program).exists() or not shutil.which("oclgrind"):
        pytest.skip("this needs a build with OpenCL, and Oclgrind")
    # Oclgrind cannot interpret the aliasing hints that inlining leaves.
    checks = ["--data-races", "--uniform-writes", "--check-api", "--build-options", "-cl-opt-disable"]
    command = ["oclgrind", *checks, "--log", log, BUILD / program, "brief"]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    assert result.returncode == 0 and "PASSED" in result.stdout, result.stdout
    assert log.read_text() == ""


def assert_no_spills(source, kernels, precisions=(32, 64)):
    """Reads what ptxas said as the build compiled the source, which has that many kernels."""
    if not WITH_CUDA:
        pytest.skip("this build has no CUDA")
    for bits in precisions:
        report = (BUILD / f"generated/{source}.f{bits}.fatbin.txt").read_text()
        assert re.findall(r"entry function '\w+' for '(\w+)'", report) == ["sm_80"] * kernels + ["sm_90"] * kernels
        assert set(re.findall(r"(\d+) bytes spill (?:stores|loads)", report)) == {"0"}
