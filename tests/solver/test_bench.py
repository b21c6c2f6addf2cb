"""hetchem bench runs and counts its work correctly. No test asserts a speed."""

import json


def rows_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_workload_takes_kpps_steps_with_its_settings_and_few_more_at_defaults(hetchem, shared):
    bench = ("bench", "chemistry", "--cells", shared / "workload/cells.csv", "--precision", "double", "--seconds", 0)
    kpp = ("--norm", "rms", "--method", "rodas3", "--controller", "standard", "--atol", 1, "--first-step", 1)
    (as_kpp,), (default,) = (rows_of(hetchem(*bench, "--json", *options)) for options in (kpp, ()))
    assert round(as_kpp["steps_per_cell"], 2) == 12.66
    assert default["steps_per_cell"] <= 1.15 * 12.66
    assert default["kernel"].startswith("generated (built in)")


def test_the_default_parts_need_no_file(hetchem):
    rows = rows_of(hetchem("bench", "-n", 8, "--count", 32, "--precision", "single", "--seconds", 0, "--json"))
    assert [row["mechanism"] for row in rows if "mechanism" in row] == ["saprc99", "radm2"]
    assert all(value > 0 for row in rows for value in row.values() if not isinstance(value, str))
    assert {"single_gflops", "triad_gigabytes_per_second", "million_cell_sweeps_per_second"} <= set().union(*rows)


def test_an_unknown_part_is_refused(hetchem):
    assert "advection" in hetchem("bench", "everything", status=2).stderr
