"""What `run` and `flow` share: their options, their balance, and how they stand up to their surroundings."""

import json
import os
import re
import subprocess

import netCDF4
import pytest
from built import BUILD

TINY = ("-n", 4, "--mechanism", "chapman", "--duration", 600)
SOD = ("flow", "sod", "-n", "16x1x1")


@pytest.mark.parametrize(
    ("job", "option"),
    [
        (SOD, "--rtol 1e-6"),
        (SOD, "--freeze-rates"),
        (SOD, "--balance counted"),
        (SOD, "--dmda-alpha 2"),
        ((*SOD, "--output", "none", "--scheduler", "dmda"), "--method ros2"),
        ((*TINY, "--output", "none"), "--every 60"),
        ((*TINY, "--output", "none"), "--species O3"),
        (("tune", *SOD, "--repeats", 2, "--trial-steps", 1, "--scheduler", "lws", "--tile", 16), "--checkpoint state"),
    ],
)
def test_an_option_that_can_have_no_effect_is_reported(hetchem, job, option):
    assert re.findall(r"(\S+) has no effect", hetchem(*job, *option.split()).stderr) == option.split()[:1]


def test_so_is_a_key(hetchem, tmp_path):
    (tmp_path / "case.yaml").write_text("time: {utc_offset: 2}\n")
    assert "time/utc_offset has no effect" in hetchem(*TINY, "case.yaml").stderr


def test_an_option_without_effect_may_change_at_a_restart(hetchem):
    hetchem(*SOD, "--steps", 2, "--rtol", 1e-6, "--checkpoint", "state")
    hetchem(*SOD, "--restart", "state")


def test_a_flag_and_its_key_are_one_option(hetchem, tmp_path):
    flags = "--rtol 1e-4 --norm rms --step 5min --tile 8 --executor table --species O3 --species O --output mine.nc"
    (tmp_path / "case.yaml").write_text(hetchem(*TINY, *flags.split(), "--print-case").stdout)
    hetchem("case.yaml")
    by_keys = (tmp_path / "mine.nc").read_bytes()
    hetchem(*TINY, *flags.split())
    assert (tmp_path / "mine.nc").read_bytes() == by_keys
    with netCDF4.Dataset(tmp_path / "mine.nc") as output:
        assert set(output.variables) == {"time", "z", "y", "x", "O3", "O"}


def test_a_flows_case_takes_the_shared_keys_and_prints_its_flags(hetchem, tmp_path):
    printed = hetchem(*SOD, "--precision", "single", "--report", "report.json", "--print-case").stdout
    (tmp_path / "case.yaml").write_text(printed)
    hetchem("flow", "case.yaml")
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["cells"], report["precision"]) == (16, "single")


def test_a_flow_moves_tiles_and_keeps_its_bits(hetchem, tmp_path):
    """Only the hot end has costly chemistry."""
    rate = "MERGE(1e5 * (1.1 + SIN(1e6 * TIME)), 0.0, TEMP > 500)"
    (tmp_path / "own.kpp").write_text(f"#DEFVAR\nA = IGNORE; B = IGNORE;\n#EQUATIONS\nA = B : {rate}; B = A : 1e5;\n")
    regions = [{"density": 1.2, "pressure": 1e5, "species": {"A": 1e-6}}, {"box": {"x": [0, 0.25]}, "density": 0.4}]
    case = {"cells": [32, 8, 8], "duration": 1e-3, "every": 1e-4, "gamma": 1.4, "molar_mass": 0.029, "regions": regions}
    (tmp_path / "case.yaml").write_text(json.dumps(case | {"chemistry": {"mechanism": "own.kpp"}}))
    job = ("flow", "case.yaml", "--rtol", 1e-5, "--executor", "table")
    hetchem(*job, "--tile", 4, "--balance", "counted", "--report", "report.json", "--output", "moved.nc", ranks=2)
    assert json.loads((tmp_path / "report.json").read_text())["balance"]["moved_tiles"] > 0
    hetchem(*job, "--output", "still.nc")
    assert (tmp_path / "moved.nc").read_bytes() == (tmp_path / "still.nc").read_bytes()


@pytest.mark.parametrize("job", [TINY, SOD])
def test_a_closed_pipe_does_not_end_the_run(tmp_path, job):
    command = [BUILD / "hetchem", *map(str, job), "--output", "out.nc"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        process.stderr.close()
    assert process.returncode == 0 and (tmp_path / "out.nc").exists()


@pytest.mark.parametrize(("command", "uses"), [("run", "output: {species: [%s]}"), ("flow", "species: [%s]")])
def test_aliases_of_a_long_text_take_little_memory(tmp_path, command, uses):
    (tmp_path / "case.yaml").write_text(f'title: &a "{"x" * 500_000}"\n{uses % ",".join(["*a"] * 2000)}\n')
    with subprocess.Popen([BUILD / "hetchem", command, "case.yaml"], cwd=tmp_path, stderr=subprocess.PIPE) as process:
        assert b"aliases" in process.stderr.read()
        assert os.wait4(process.pid, 0)[2].ru_maxrss < 300_000
