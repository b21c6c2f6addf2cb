"""bench/compare.py, without its peers: the table's arithmetic and its rule of equal error, never a speed."""

import subprocess
import sys

import pytest
from box_tools import write_table
from built import BUILD, SOURCE


def test_the_chosen_settings_err_no_more_than_the_host_s_on_both_sets_of_cells(tmp_path):
    for folder, cells in ("a", {"TEMP": [270, 300], "SUN": [0, 1]}), ("b", {"TEMP": [250, 290], "SUN": [0.5, 0.1]}):
        (tmp_path / folder).mkdir()
        write_table(tmp_path / folder / "cells.csv", cells)
    command = [sys.executable, SOURCE / "bench/compare.py", "--hetchem", BUILD / "hetchem", "--saprc99", "a", "b"]
    table = subprocess.check_output([*command, "--precision", "single", "--rounds", "1"], cwd=tmp_path, text=True)
    host, chosen = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[6:8])
    assert host[:2] == ["hetchem, double", "rodas3, standard, rms, rtol 0.001, atol 1, first step 1"]
    assert chosen[0] == "hetchem, single" and chosen[1] != host[1]
    for first in 2, 6:
        errors, bars = ([float(error) for error in row[first + 2].split(",")] for row in (chosen, host))
        assert all(0 < error <= bar < 0.1 for error, bar in zip(errors, bars, strict=True))
        assert float(chosen[first + 3]) == pytest.approx(float(host[first]) / float(chosen[first]), rel=0.02, abs=0.06)
