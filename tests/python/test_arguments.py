"""What a notebook passes: labels, times, masks, views that overlap, and copies."""

import copy
import datetime
import pickle

import from_checkout  # noqa: F401
import netCDF4
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from pytest import approx

import hetchem as hc


@pytest.fixture
def load(tmp_path):
    def write(equation, initial="A = 1e10;", fixed=""):
        declared = f"#DEFVAR A = IGNORE; B = IGNORE;\n#DEFFIX {fixed}\n"
        (tmp_path / "m.kpp").write_text(f"{declared}#EQUATIONS {equation};\n#INITVALUES {initial}\n")
        return hc.Mechanism(tmp_path / "m.kpp")

    return write


@pytest.fixture
def ratio(load):
    return load("A = B : X/Y")


def rates(model, shape, inputs):
    """The rate constant that each cell was solved with."""
    state = np.tile(model.initial_state(), (*shape, 1))
    hc.Solver(model, ["X", "Y"], rtol=1e-6).solve(state, 1, inputs=inputs)
    return approx(-np.log(state[..., 0] / 1e10), rel=1e-4)


FRAME = pd.DataFrame({"Y": [2.0, 4.0], "X": [1.0, 3.0]}, index=["north", "south"])
GRID = xr.DataArray([[1.0, 2.0], [3.0, 4.0]], dims=("y", "x"), coords={"y": [50, 40], "x": [0, 10]})


@pytest.mark.parametrize(
    "values",
    [
        FRAME,
        FRAME.astype("Float64"),
        FRAME.set_index([["a", "a"], [1, 2]]),
        FRAME.set_axis([7, 7]),
        FRAME.to_records(index=False),
        FRAME.to_xarray(),
        FRAME.to_xarray().to_array(),
        FRAME.to_xarray().to_array().T,
        {"X": FRAME.X, "Y": FRAME.Y[::-1]},
        {"X": FRAME.X.rename_axis("site"), "Y": FRAME.Y[::-1].rename_axis("site").to_xarray()},
    ],
    ids=[
        "frame",
        "nullable",
        "two levels",
        "repeated",
        "records",
        "dataset",
        "names first",
        "names last",
        "series",
        "series and array",
    ],
)
def test_a_data_frames_columns_go_by_name(load, ratio, values):
    assert rates(ratio, (2,), values) == np.array([0.5, 0.75])
    if not (isinstance(values, xr.DataArray) and values.dims[0] == "variable"):
        assert hc.box(ratio, 1, cells=values).A.values[-1] == approx(1e10 * np.exp([-0.5, -0.75]), rel=0.01)
        assert load("A = B : X/Y").initial_state(values).shape == (2, 2)


def test_a_row_goes_by_name_and_numbered_columns_by_place(ratio):
    assert rates(ratio, (2,), FRAME.loc["south"]) == np.array([0.75, 0.75])
    for numbered in pd.DataFrame(FRAME.values), xr.DataArray(FRAME.values):
        assert rates(ratio, (2,), numbered) == np.array([2, 4 / 3])
    assert rates(ratio, (), pd.Series([1.0, 4.0])) == 0.25


@pytest.mark.parametrize("other", [GRID.T, GRID[::-1], GRID.T[::-1, ::-1]])
def test_data_arrays_are_paired_by_dimension(ratio, other):
    assert rates(ratio, (2, 2), {"X": GRID**2, "Y": other}) == GRID.values
    state = ratio.initial_state({"A": GRID, "B": other})
    assert state[..., 0].tolist() == state[..., 1].tolist() == GRID.values.tolist()
    final = hc.box(ratio, 1, cells={"X": GRID, "Y": other}).A[-1]
    assert final.values == approx(np.full((2, 2), 1e10 / np.e), rel=0.01) and list(final.y) == [50, 40]


def test_a_profile_runs_along_its_own_dimension(ratio):
    profile = GRID.isel(x=0, drop=True)
    assert rates(ratio, (2, 2), {"X": profile, "Y": GRID}) == (profile / GRID).values
    assert rates(ratio, (2, 3), {"X": profile, "Y": 1}) == np.array([[1] * 3, [3] * 3])
    assert ratio.initial_state({"A": profile, "B": GRID.isel(y=0, drop=True)})[1, 0].tolist() == [3, 1]


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"X": GRID, "Y": GRID.assign_coords(x=[0, 20])}, "labels along x differ"),
        ({"X": GRID.isel(x=0), "Y": 1}, "more than one way"),
        (FRAME.rename(columns={"Y": "Z"}), r"\['Z', 'X'\] are given"),
        (FRAME[["X", "Y", "X"]], "X twice"),
        (xr.DataArray([1.0, 2.0], coords={"name": ["P", "Q"]}), "are given"),
        ([FRAME.iloc[0], FRAME.iloc[1]], "labels would be lost"),
        ([np.ma.masked_equal([1.0, 2.0], 2), [1.0, 2.0]], "masked"),
        ({"X": [1.0, np.ma.masked], "Y": 1}, "masked"),
        ({"X": np.datetime64("2020-01-01"), "Y": 1}, "real numbers"),
    ],
)
def test_what_labels_and_masks_leave_open_is_refused(ratio, inputs, words):
    with pytest.raises(hc.BadInput, match=words):
        rates(ratio, (2, 2), inputs)


def test_the_gaps_of_a_netcdf_variable_and_of_a_series_are_not_data(ratio, tmp_path):
    with netCDF4.Dataset(tmp_path / "x.nc", "w") as file:
        file.createDimension("cell", 2)
        file.createVariable("X", "f8", ("cell",))[0] = 1
        with pytest.raises(hc.BadInput, match="masked"):
            rates(ratio, (2,), {"X": file["X"], "Y": 1})
    with pytest.raises(hc.CellsFailed, match="1 of 2"):
        rates(ratio, (2,), {"X": pd.Series([1, None], dtype="Int64"), "Y": 1})


@pytest.mark.parametrize(
    "time",
    [
        np.timedelta64(1200 * 10**9, "ns"),
        np.timedelta64(20, "m"),
        datetime.timedelta(minutes=20),
        pd.Timedelta("20min"),
        xr.DataArray(np.timedelta64(1200 * 10**9, "ns")),
    ],
    ids=["ns", "minutes", "datetime", "pandas", "xarray"],
)
def test_a_time_difference_is_not_a_count_of_seconds(load, time):
    model = load("A = B : TIME/TAU**2")
    expected = hc.box(model, 2400, every=1200, start=1200, first_step=1200, cells={"TAU": [1200]})
    assert hc.box(model, 2 * time, every=time, start=time, first_step=time, cells={"TAU": [time]}).identical(expected)
    model.set("TAU", time)
    state = model.initial_state()
    hc.Solver(model).solve(state, time, start=time)
    assert state[model.index("A")] == approx(1e10 * np.exp(-1.5), rel=0.01)


@pytest.mark.parametrize(
    "time", [np.datetime64("2020-01-01T00:00:00", "ns"), pd.Timestamp(0), np.timedelta64(1, "M"), np.ma.masked, pd.NaT]
)
def test_a_date_or_a_month_is_no_length_of_time(load, time):
    with pytest.raises(hc.BadInput, match="start"):
        hc.box(load("A = B : 1"), 1, start=time)


def test_arguments_that_overlap_are_refused_and_those_that_interleave_are_not(ratio):
    solver, block = hc.Solver(ratio, ["X", "Y"], track_fluxes=True), np.ones((5, 4, 6))[:, 1:]
    state = block[..., :2]
    apart = {"inputs": block[..., 2:4], "step_sizes": block[..., 4], "fluxes": block[..., 5:]}
    for change in (
        {"inputs": block[..., 1:3]},
        {"inputs": {"X": state[0, 0, :1], "Y": 1}},
        {"step_sizes": state[::-1, :, 1]},
        {"fluxes": state[..., :1]},
        {"fluxes": block[..., 4:5]},
        {"step_sizes": np.lib.stride_tricks.as_strided(np.zeros(3), (5, 3), (0, 8))},
    ):
        with pytest.raises(hc.BadInput, match="overlap"):
            solver.solve(state, 1, **apart | change)
    assert (block == 1).all()
    solver.solve(state, 1, **apart)
    assert block[..., 5] == approx(np.full((5, 3), 1 - 1 / np.e), rel=0.01)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_of_a_mechanism_does_not_change_the_original(ratio, tmp_path, monkeypatch, duplicate):
    monkeypatch.chdir(tmp_path)
    original = hc.Mechanism("m.kpp")
    original.define("X", "2*Z")
    for name, value in ("Z", 9), ("Y", 4), ("Z", 1):
        original.set(name, value)
    monkeypatch.chdir("/")
    twin = duplicate(original)
    assert twin.rate_constants() == [0.5] and twin.source == "m.kpp"
    twin.set("Z", 2)
    assert (twin.rate_constants(), original.rate_constants(), duplicate(original).rate_constants()) == (1, 0.5, 0.5)
    assert duplicate(hc.Mechanism("chapman")).species == ("O1D", "O", "O3")
    (tmp_path / "m.kpp").write_text((tmp_path / "m.kpp").read_text().replace("X/Y", "X*Y"))
    with pytest.raises(hc.BadInput, match="files have changed"):
        duplicate(original)


def test_a_mechanisms_own_values_take_the_concentration_unit(load, hetchem, tmp_path):
    model = load("A + M = B : 1e-22", "A = 1e10; M = 1e19;", "M = IGNORE;")
    assert hc.box(model, 1000, concentration_unit="M").A.values.ravel()[-1] == approx(1e-9 / np.e, rel=0.01, abs=0)
    start = hc.box(model, 0, cells={"M": [2e19, 0], "B": 3e-9}, concentration_unit="M").isel(time=0)
    assert (list(start.A), list(start.B)) == ([5e-10, 0], [3e-9, 3e-9])
    model.define("M", "6e21/TEMP")
    assert model.initial_state({"TEMP": 300}, "M").tolist() == [5e-10, 0]
    (tmp_path / "air.csv").write_text("time,M\n0,1e19\n20,3e19\n")
    command = "box --mechanism m.kpp --concentration-unit M --series air.csv --set B=3e-9 --start 10 --duration 0"
    command += " --hold-time"
    assert list(map(float, hetchem(*command.split()).stdout.split()[1].split(","))) == [5e-10, 3e-9]
