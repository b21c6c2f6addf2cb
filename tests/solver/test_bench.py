"""hetchem bench runs and counts its work correctly. No test asserts a speed."""

import json


def rows_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_chemistry_takes_the_steps_that_kpp_takes_on_the_workload(hetchem, shared):
    cells = shared / "workload" / "cells.csv"
    (row,) = rows_of(hetchem("bench", "chemistry", "--cells", cells, "--precision", "double", "--seconds", 0, "--json"))
    assert round(row["steps_per_cell"], 2) == 12.66
    assert row["kernel"].startswith("generated (built in)")


def test_the_default_parts_need_no_file(hetchem):
    rows = rows_of(hetchem("bench", "-n", 8, "--count", 32, "--precision", "single", "--seconds", 0, "--json"))
    assert [row["mechanism"] for row in rows if "mechanism" in row] == ["saprc99", "radm2"]
    assert all(value > 0 for row in rows for value in row.values() if not isinstance(value, str))
    assert {"single_gflops", "triad_gigabytes_per_second", "million_cell_sweeps_per_second"} <= set().union(*rows)


def test_an_unknown_part_is_refused(hetchem):
    assert "advection" in hetchem("bench", "everything", status=2).stderr
