"""What can be proved of the transport and gas kernels' GPU forms without a GPU."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HETCHEM_BUILD", SOURCE))


def run(*command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is absent")
    result = subprocess.run(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
        env=os.environ | {"CUDA_VISIBLE_DEVICES": ""},
    )
    assert result.returncode == 0, result.stdout
    return result.stdout


def test_oclgrind_finds_no_race_and_no_stray_access(tmp_path):
    program = BUILD / "tests/ppm/device.bin"
    if "#define HC_WITH_OPENCL" not in (BUILD / "config.h").read_text():
        pytest.skip("this build has no OpenCL")
    log = tmp_path / "oclgrind.log"
    # Oclgrind cannot interpret the aliasing hints that inlining leaves.
    checks = ["--data-races", "--uniform-writes", "--check-api", "--build-options", "-cl-opt-disable"]
    output = run("oclgrind", *checks, "--log", log, program, "brief")
    assert "PASSED" in output
    assert log.read_text() == ""


@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("architecture", ["sm_80", "sm_90"])
@pytest.mark.parametrize(("source", "kernels"), [("transport.cu", 4), ("gas/gas.cu", 2)])
def test_cuda_kernels_spill_nothing(tmp_path, source, kernels, architecture, bits):
    flags = [f"-I{SOURCE}", f"-I{SOURCE}/include", f"-DHC_PRECISION={bits}", f"-arch={architecture}", "--fmad=false"]
    output = run("nvcc", *flags, "-cubin", "-Xptxas=-v", "-o", tmp_path / "out.cubin", SOURCE / "ppm" / source)
    assert re.findall(r"(\d+) bytes spill stores, (\d+) bytes spill loads", output) == [("0", "0")] * kernels
