"""Ranks that share no memory, and talk by TCP."""

import os
import subprocess

import pytest
from built import BUILD, SOURCE

ISOLATED = ["unshare", "-Urnm"]


def test_two_hosts_give_one_ranks_bits(reference, tmp_path):
    if subprocess.run([*ISOLATED, "true"], check=False).returncode:
        pytest.skip("this machine does not let the user make a network namespace")
    job = ("-n", "22x18x13", "--duration", "1200")
    environment = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "OMPI_MCA_pml": "ob1"}
    command = [SOURCE / "scripts/two-hosts", "1gbit", BUILD / "hetchem", *job, "--cpus", "1", "--output", "hosts.nc"]
    crossed = subprocess.check_output(command, cwd=tmp_path, env=os.environ | environment, timeout=120)
    assert (tmp_path / "hosts.nc").read_bytes() == reference(*job).data
    assert int(crossed) > 4 * 3 * 18 * 13 * 74 * 8, "four sweeps' halos, three cells deep, crossed the cable"
