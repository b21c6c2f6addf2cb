"""hetchem box: several series at once, and values in tables that cannot be real."""

import subprocess

import numpy as np
import pytest
from box_tools import columns, one_line, write_kpp, write_table


@pytest.fixture
def box(hetchem, tmp_path):
    """A is lost to the fixed species X, to light, and at the rate LOSS. Each keyword is a file of that option's."""
    equations = ["A + X = B : 1d-15*TEMP/300;", "A + hv = B : J(1);", "A = B : LOSS*COS(ANGLE/1d9);"]
    write_kpp(tmp_path / "m.kpp", equations, fixed="X", initial="A = 1e10; X = 1e11;")

    def run(*options, series=(), cells=None, status=0):
        files = [("--series", f"s{i}.csv", table) for i, table in enumerate(series, 1)]
        files += [("--cells", "cells.csv", cells)] if cells else []
        given = {name for *_, table in files for name in table}
        values = {"TEMP": 300, "J(1)": 0, "LOSS": 0, "ANGLE": 0}
        arguments = [f"--set={name}={value}" for name, value in values.items() if name not in given]
        for option, name, table in files:
            write_table(tmp_path / name, table)
            arguments += [option, name]
        return hetchem("box", "--mechanism=m.kpp", "--duration=1000", *arguments, *options, status=status)

    return run


def test_two_series_both_count(box):
    series = [{"time": [0, 1000], "X": [1e12, 1e12]}, {"time": [0, 1000], "TEMP": [300, 300]}]
    assert columns(box(series=series).stdout)["A"] == pytest.approx(1e10 / np.e, rel=0.01)


@pytest.mark.parametrize(("rtol", "error"), [(None, 1e-2), (3e-2, 0.1), (1e-10, 1e-7)])
@pytest.mark.parametrize("seed", range(3))
def test_each_series_keeps_its_own_times_jumps_and_pulses(box, rtol, error, seed):
    """A falls by the exponential of the areas under all three."""
    random, series, area = np.random.default_rng(seed), [], 0
    for name, scale in ("X", 1e15), ("J(1)", 1), ("LOSS", 1):
        inner = random.uniform(0, 900, 4)
        times = np.sort([0, *inner, *inner[:2], 1000])
        rates = random.uniform(0, 1e-3, len(times)) * random.integers(2, size=len(times))
        pulse = random.uniform(910, 990)
        times = [*times[:-1], pulse, pulse, pulse + 1, pulse + 1, 1000]
        rates = np.array([*rates[:-1], 0, 0.3, 0.3, 0, 0])
        area += np.diff(times) @ (rates[1:] + rates[:-1]) / 2
        series.append({name: scale * rates, "time": times})
    answer = columns(box(*([f"--rtol={rtol}"] if rtol else []), series=series).stdout)
    assert answer["A"] == pytest.approx(1e10 * np.exp(-area), rel=error)


def test_a_column_in_two_series_is_refused_by_name(box):
    series = [{"time": [0, 1000], "X": [1, 1]}, {"time": [0, 1000], "x": [1, 1]}]
    assert "s2.csv:1: x is also a column of s1.csv" in one_line(box(series=series, status=2))


IMPOSSIBLE = [
    *[("X", 1e12, value) for value in (-9999, -999, -1, 9.97e36, 9.96921e36, 1e20, 1.00000002e20, 9999)],
    *[("k(1)", 1e-15, value) for value in (-2e-15, 1e20, 1e15)],
    *[("TEMP", 300, value) for value in (0, -5, 25, 999.9, 1e20)],
    *[("ANGLE", -20, value) for value in (-999, -9999.9, -7777, -32767, 9.969209968386869e36)],
    ("J(1)", 0, -1e-7),
    ("J(1)", 0, 1e20),
    ("LOSS", 1e-3, -1e-3),
]


@pytest.mark.parametrize(("name", "usual", "value"), IMPOSSIBLE)
def test_an_impossible_value_in_a_table_is_refused_by_line(box, name, usual, value):
    column = {name: [usual, value, usual]}
    assert f"s1.csv:3: {name} is " in one_line(box(series=[{"time": [0, 500, 1000]} | column], status=2))
    assert f"cells.csv:3: {name} is " in one_line(box(cells=column, status=2))


@pytest.mark.parametrize(
    "column",
    [{"ANGLE": [-98, -99, -100]}, {"ANGLE": [-900, -999, 3]}, {"X": [2e19, 1e20, 5e19]}, {"X": [0, 1e15, 0]}],
)
def test_values_that_only_look_like_fill_values_are_taken(box, column):
    box(series=[{"time": [0, 500, 1000]} | column])
    box(cells=column)


def test_a_gap_outside_the_run_does_not_matter(box):
    series = {"time": [-500, 0, 1000, 1500], "X": [-9999, 1e12, 1e12, 9.97e36]}
    assert columns(box(series=[series]).stdout)["A"] == pytest.approx(1e10 / np.e, rel=0.01)


def test_a_variable_species_may_be_negative_but_not_missing(box):
    assert columns(box(cells={"B": [-0.5, 7]}).stdout)["B"].size == 2
    assert "cells.csv:3: A is -9999" in one_line(box(cells={"A": [1e9, -9999]}, status=2))


def test_the_replay_carries_every_series_and_takes_another_mechanism(box, tmp_path):
    series = [{"time": [0, 1000], "X": [1e11, 1e13]}, {"time": [-7, 2000], "LOSS": [0, 1e-2]}]
    box("--max-steps=2", "--replay=again.sh", series=series, status=1)
    (tmp_path / "m.kpp").rename(tmp_path / "other.kpp")
    command = ["sh", "again.sh", "--max-steps=1000", "--mechanism", "other.kpp"]
    replayed = subprocess.check_output(command, cwd=tmp_path, text=True)
    (tmp_path / "other.kpp").rename(tmp_path / "m.kpp")
    assert replayed == box(series=series).stdout


@pytest.mark.parametrize("option", ["--mechanism", "--cells", "--output", "--fluxes", "--rate-constants"])
def test_a_second_file_is_never_dropped(box, option):
    assert f"{option} takes one file" in one_line(box(option, "one", option, "two", status=2))
