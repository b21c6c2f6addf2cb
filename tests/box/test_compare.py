"""bench/compare.py, without MICM: the table's shape and its arithmetic, never a speed."""

import subprocess
import sys

import pytest
from box_tools import write_table
from built import BUILD, SOURCE


def test_a_peer_s_time_is_divided_by_ours(tmp_path):
    write_table(tmp_path / "cells.csv", {"TEMP": [270, 300], "SUN": [0, 1]})
    command = [sys.executable, SOURCE / "bench/compare.py", "--hetchem", BUILD / "hetchem", "--cells", "cells.csv"]
    command += ["--no-micm", "--repeats", "1", "--peer", "other=echo warming up; echo 50000"]
    table = subprocess.check_output(command, cwd=tmp_path, text=True)
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[4:]]
    assert [row[0] for row in rows] == ["hetchem, double", "hetchem, single", "other"]
    assert [float(ratio) for ratio in rows[2][-2:]] == pytest.approx([5e4 / float(row[1]) for row in rows[:2]], 1e-2)
    assert 0 < float(rows[0][3]) < 1e-2

    tighter = subprocess.check_output([*command, "--rtol", "1e-5"], cwd=tmp_path, text=True).splitlines()[4].split("|")
    assert float(tighter[3]) > 2 * float(rows[0][2]) and 0 < float(tighter[4]) < float(rows[0][3]) / 10
